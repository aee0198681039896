CREATE TABLE "pending_attempts" (
	"resource" bigint PRIMARY KEY NOT NULL,
	"since" timestamp with time zone NOT NULL,
	"due_at" timestamp with time zone NOT NULL,
	"tries" integer DEFAULT 0 NOT NULL,
	"merchant" text collate "C" NOT NULL
);
--> statement-breakpoint
ALTER TABLE "commands" ADD COLUMN "link_state" text collate "C";--> statement-breakpoint
ALTER TABLE "commands" ADD COLUMN "expires_at" timestamp with time zone;--> statement-breakpoint
ALTER TABLE "commands" ADD COLUMN "page_url" text;--> statement-breakpoint
ALTER TABLE "commands" ADD COLUMN "payment_id" text collate "C";--> statement-breakpoint
ALTER TABLE "commands" ADD COLUMN "known_through" bigint;--> statement-breakpoint
CREATE INDEX "pending_attempts_due" ON "pending_attempts" USING btree ("merchant","due_at");--> statement-breakpoint
CREATE UNIQUE INDEX "commands_one_live_link" ON "commands" USING btree ("merchant","reference") WHERE link_state = 'live';--> statement-breakpoint
CREATE INDEX "commands_by_payment" ON "commands" USING btree ("merchant","payment_id") WHERE payment_id is not null;--> statement-breakpoint
CREATE UNIQUE INDEX "commands_one_per_authorization" ON "commands" USING btree ("source","payment_id") WHERE payment_id is not null and not sends_money and state in ('queued', 'unknown', 'accepted');