CREATE TABLE "reference_links" (
	"merchant" text collate "C" NOT NULL,
	"source" text collate "C" NOT NULL,
	"link_key" text collate "C" NOT NULL,
	"payment_id" text collate "C",
	"reference" text,
	CONSTRAINT "reference_links_merchant_source_link_key_pk" PRIMARY KEY("merchant","source","link_key")
);
--> statement-breakpoint
ALTER TABLE "allocations" ADD COLUMN "counted" integer;--> statement-breakpoint
ALTER TABLE "expected_payments" ADD COLUMN "net_by_day" jsonb;--> statement-breakpoint
ALTER TABLE "statement_layouts" ADD COLUMN "shape" jsonb;--> statement-breakpoint
ALTER TABLE "statements" ADD COLUMN "layout" text;