CREATE TABLE "parties" (
	"merchant" text collate "C" NOT NULL,
	"id" text collate "C" NOT NULL,
	"kind" text NOT NULL,
	"account" text collate "C" NOT NULL,
	"payee" text NOT NULL,
	"expected_payee" text,
	"expected_account" text,
	"expected_by" jsonb,
	"changed_at" timestamp with time zone,
	"is_paused" boolean DEFAULT false NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "parties_merchant_id_pk" PRIMARY KEY("merchant","id")
);
--> statement-breakpoint
CREATE TABLE "order_accounts" (
	"expected_payment" bigint NOT NULL,
	"merchant" text collate "C" NOT NULL,
	"account" text collate "C" NOT NULL,
	CONSTRAINT "order_accounts_merchant_account_expected_payment_pk" PRIMARY KEY("merchant","account","expected_payment")
);
--> statement-breakpoint
ALTER TABLE "expected_payments" DROP CONSTRAINT "expected_payments_have_an_amount";--> statement-breakpoint
ALTER TABLE "batches" ADD COLUMN "skipped" text;--> statement-breakpoint
ALTER TABLE "commands" ADD COLUMN "party" text collate "C";--> statement-breakpoint
ALTER TABLE "allocations" ADD COLUMN "is_dispute" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "expected_payments" ADD COLUMN "chargebacks" text DEFAULT 'merchant' NOT NULL;--> statement-breakpoint
ALTER TABLE "expected_payments" ADD COLUMN "disputed" numeric DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE "expected_payments" ADD COLUMN "releases" jsonb DEFAULT '[]'::jsonb NOT NULL;--> statement-breakpoint
ALTER TABLE "expected_payments" ADD COLUMN "unreleased" jsonb DEFAULT '{}'::jsonb NOT NULL;--> statement-breakpoint
ALTER TABLE "expected_payments" ADD COLUMN "release_due_at" timestamp with time zone;--> statement-breakpoint
ALTER TABLE "order_versions" ADD COLUMN "chargebacks" text DEFAULT 'merchant' NOT NULL;--> statement-breakpoint
ALTER TABLE "order_versions" ADD COLUMN "returned" jsonb;--> statement-breakpoint
ALTER TABLE "order_versions" ADD COLUMN "refund_reference" text;--> statement-breakpoint
ALTER TABLE "balances" ADD COLUMN "unreleased" numeric DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE "parent_balances" ADD COLUMN "unreleased" numeric DEFAULT 0 NOT NULL;--> statement-breakpoint
CREATE UNIQUE INDEX "parties_one_per_liability" ON "parties" USING btree ("merchant","account") WHERE starts_with(account, 'liabilities');--> statement-breakpoint
CREATE INDEX "commands_refunding" ON "commands" USING btree ("merchant","seq") WHERE refund_of is not null and state in ('awaiting_approval', 'queued', 'unknown', 'accepted');--> statement-breakpoint
CREATE INDEX "commands_by_account" ON "commands" USING btree ("merchant","account","seq") WHERE account is not null;--> statement-breakpoint
CREATE INDEX "commands_by_party" ON "commands" USING btree ("merchant","party","seq") WHERE party is not null;--> statement-breakpoint
CREATE INDEX "expected_payments_to_release" ON "expected_payments" USING btree ("release_due_at") WHERE release_due_at is not null;--> statement-breakpoint
ALTER TABLE "expected_payments" ADD CONSTRAINT "expected_payments_have_an_amount" CHECK (amount > 0 or (amount = 0 and first_amount is not null));--> statement-breakpoint
INSERT INTO order_accounts (expected_payment, merchant, account)
SELECT DISTINCT id, merchant, split ->> 'account' FROM (
  SELECT id, merchant, splits FROM expected_payments UNION ALL SELECT expected_payment, merchant, splits FROM order_versions
) versions, jsonb_array_elements(splits) AS split;
--> statement-breakpoint
CREATE OR REPLACE FUNCTION check_order_version() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
  IF NOT coalesce((
    SELECT (amount, splits, is_canceled, chargebacks) = (new.amount, new.splits, new.is_canceled, new.chargebacks)
    FROM order_versions WHERE expected_payment = new.id ORDER BY version DESC LIMIT 1), false)
  THEN RAISE EXCEPTION 'an order changes only by a new version' USING ERRCODE = 'check_violation'; END IF;
  RETURN new;
END $$;
DROP TRIGGER latest_version ON expected_payments;
CREATE TRIGGER latest_version BEFORE UPDATE OF amount, splits, is_canceled, chargebacks ON expected_payments FOR EACH ROW
  EXECUTE FUNCTION check_order_version();
CREATE TRIGGER terms_append_only BEFORE UPDATE OF chargebacks, returned, refund_reference ON order_versions EXECUTE FUNCTION refuse_change();
