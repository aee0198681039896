-- Servers of earlier versions are stopped before an upgrade, so nothing is kept for them.
DROP FUNCTION refuse_old_server() CASCADE;--> statement-breakpoint
DROP FUNCTION store_events;--> statement-breakpoint
-- Step: naming each command's provider
ALTER TABLE "commands" RENAME COLUMN "mono_key" TO "idempotency_key";--> statement-breakpoint
ALTER TABLE "commands" ADD COLUMN "provider" text DEFAULT 'mono' NOT NULL, ADD COLUMN "sends_money" boolean DEFAULT true NOT NULL;--> statement-breakpoint
UPDATE "commands" SET "sends_money" = false WHERE kind NOT IN ('bank_transfer', 'breb_transfer', 'disbursement');--> statement-breakpoint
ALTER TABLE "commands" ALTER COLUMN "provider" DROP DEFAULT, ALTER COLUMN "sends_money" DROP DEFAULT,
  DROP CONSTRAINT "commands_hold_their_reference",
  ADD CONSTRAINT "commands_hold_their_reference" CHECK (holds_reference or state not in ('awaiting_approval', 'queued', 'unknown', 'accepted') or not sends_money);--> statement-breakpoint
CREATE TRIGGER fixed_provider BEFORE UPDATE OF provider, sends_money ON commands EXECUTE FUNCTION refuse_change();--> statement-breakpoint
-- One name for a difference at any provider.
UPDATE "exceptions" SET kind = replace(kind, '_at_mono', '_at_provider') WHERE kind IN ('differs_at_mono', 'missing_at_mono');--> statement-breakpoint
UPDATE "runs" SET result = replace(
  regexp_replace(regexp_replace(result, '"at_provider":"-?\d+",', '', 'g'), '"at_mono":', '"at_provider":', 'g'),
  '"kind":"missing_at_mono"', '"kind":"missing_at_provider"')
WHERE kind = 'reconciliation' AND result LIKE '%at_mono%';
