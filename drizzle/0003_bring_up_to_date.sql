-- Fills the new columns from what version 0.1 stored. It changes no state, and posts nothing.

-- Each credential's pace is in "credential_paces" now. A server of 0.1 sends nothing without this table.
DROP TABLE paces;
--> statement-breakpoint
-- Step: marking open resources and commands
UPDATE resources SET is_pending = true
WHERE (kind, state) IN (
    ('payment', 'created'), ('payment', 'authorized'), ('refund', 'pending'),
    ('collection_intent', 'created'), ('collection_intent', 'in_progress'), ('collection_intent', 'approved_in_provider'),
    ('collection_attempt', 'created'), ('bank_transfer', 'created'), ('bank_transfer', 'in_progress'),
    ('outgoing_transfer', 'created'), ('outgoing_transfer', 'processing'), ('outgoing_transfer', 'target_resolved'),
    ('outgoing_transfer', 'held'), ('outgoing_transfer', 'sent_to_breb_provider'))
  OR (kind = 'refund' AND state = 'succeeded' AND NOT is_posted AND before_start ->> 'state' IS DISTINCT FROM 'succeeded');
--> statement-breakpoint
UPDATE exceptions SET facts = CASE WHEN subject LIKE 'order/%' THEN '2 payments' ELSE amount || ' ' || currency END
WHERE kind = 'lookalike';
UPDATE exceptions SET decided_facts = ARRAY[coalesce(facts, message)] WHERE action IN ('post', 'dismiss');
UPDATE notifications SET failing_since = now() WHERE tries > 1 AND last_error IS NOT NULL;
--> statement-breakpoint
UPDATE commands SET
  changed_at = created_at,
  last_result = reason,
  stop = CASE WHEN state = 'queued' OR state = 'canceled' THEN NULL WHEN state = 'rejected' THEN 'declined'
    WHEN state = 'failed' AND provider_id IS NULL AND reason !~ '^\S+ said not paid: ' THEN 'exhausted' ELSE 'held' END,
  decision = CASE WHEN state = 'canceled' THEN 'cancel'
    WHEN state = 'settled' AND reason ~ '^\S+ said paid: ' THEN 'paid'
    WHEN state = 'failed' AND reason ~ '^\S+ said not paid: ' THEN 'not_paid' END,
  records = CASE WHEN provider_id IS NULL THEN '[]' ELSE jsonb_build_array(jsonb_build_object(
    'id', provider_id, 'batch_id', batch_id,
    'batch_state', CASE WHEN reason = 'its batch was canceled at Mono' THEN 'canceled' END)) END;
UPDATE commands SET decision_note = reason WHERE decision IS NOT NULL;
--> statement-breakpoint
-- Of a second payment, only its exception knew.
UPDATE commands c SET records = records || jsonb_build_object('id', substring(e.message FROM ' and again as (.*)$'), 'batch_id', NULL)
FROM exceptions e WHERE (e.merchant, e.subject, e.kind) = (c.merchant, 'command/' || c.id, 'paid_twice');
--> statement-breakpoint
-- A payout that was paid after it had failed takes its reference back, unless another has it.
UPDATE commands c SET holds_reference = true
FROM (
  SELECT DISTINCT ON (merchant, reference) merchant, id FROM commands paid
  WHERE state = 'settled' AND kind IN ('bank_transfer', 'breb_transfer', 'disbursement')
    AND NOT EXISTS (SELECT FROM commands h WHERE (h.merchant, h.reference) = (paid.merchant, paid.reference) AND h.holds_reference)
  ORDER BY merchant, reference, seq
) free WHERE (c.merchant, c.id) = (free.merchant, free.id);
--> statement-breakpoint
-- A server of 0.1 that is still running would leave the new columns wrong. It takes this error for an outage: it goes on
-- storing deliveries, and leaves posting and commands to the new servers.
CREATE FUNCTION refuse_old_server() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF current_setting('application_name') = 'asiento' AND current_setting('asiento.format', true) IS DISTINCT FROM '2' THEN
    RAISE EXCEPTION 'a newer release of Asiento has migrated this database; upgrade this server' USING ERRCODE = 'cannot_connect_now';
  END IF;
  RETURN NULL;
END $$;
--> statement-breakpoint
CREATE TRIGGER refuse_old_server BEFORE INSERT OR UPDATE OF state ON commands EXECUTE FUNCTION refuse_old_server();
CREATE TRIGGER refuse_old_server BEFORE UPDATE ON exceptions EXECUTE FUNCTION refuse_old_server();
