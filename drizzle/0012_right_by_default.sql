ALTER TABLE batches ADD COLUMN follows jsonb DEFAULT '[]'::jsonb NOT NULL;
ALTER TABLE commands ADD COLUMN journal_number bigint, ADD COLUMN is_recovered boolean DEFAULT false NOT NULL;
ALTER TABLE allocations ADD COLUMN payout bigint;
ALTER TABLE resources ADD COLUMN repeats text;
ALTER TABLE closings ADD COLUMN forced boolean DEFAULT false NOT NULL, ADD COLUMN note text;
ALTER TABLE statements ADD COLUMN split_days jsonb DEFAULT '[]'::jsonb NOT NULL;
-- The changes that are there keep their ids.
ALTER TABLE change_sets ADD COLUMN is_stamped boolean DEFAULT false NOT NULL;
ALTER TABLE change_sets ALTER COLUMN is_stamped SET DEFAULT true;
--> statement-breakpoint
CREATE INDEX commands_marked_paid ON commands (merchant) WHERE decision = 'paid' and journal_number is null;
CREATE UNIQUE INDEX commands_once_per_journal ON commands (merchant, journal_number) WHERE journal_number is not null;
CREATE INDEX commands_recovered ON commands (merchant, created_at) WHERE is_recovered;
CREATE UNIQUE INDEX allocations_once_per_payout ON allocations (payout) WHERE payout is not null;
CREATE INDEX resources_deposits ON resources (merchant, occurred_at) WHERE kind = 'deposit';
--> statement-breakpoint
-- A closing's note may name a person, so an erasure may change it.
CREATE OR REPLACE TRIGGER append_only BEFORE UPDATE OF merchant, through, open_from, closed_at, closed_by, forced
  OR DELETE OR TRUNCATE ON closings EXECUTE FUNCTION refuse_change();
CREATE TRIGGER erasure_only BEFORE UPDATE ON closings WHEN (NOT is_erasing()) EXECUTE FUNCTION refuse_change();
--> statement-breakpoint
-- A server of 0.2 would post a movement that is left out, and take payouts that no floor covers. Like one of 0.1, it now
-- goes on storing deliveries, and leaves posting and commands to the new servers.
CREATE OR REPLACE FUNCTION refuse_old_server() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF current_setting('application_name') = 'asiento' AND current_setting('asiento.format', true) IS DISTINCT FROM '3' THEN
    RAISE EXCEPTION 'a newer release of Asiento has migrated this database; upgrade this server' USING ERRCODE = 'cannot_connect_now';
  END IF;
  RETURN NULL;
END $$;
--> statement-breakpoint
-- Nothing is moved here. This run tells a person what the new defaults would move.
INSERT INTO runs (merchant, kind, input, requested_by)
SELECT merchant, 'upgrade', '{}', 'upgrade' FROM merchants m WHERE EXISTS (SELECT FROM resources r WHERE r.merchant = m.merchant);
