ALTER TABLE inbox_events ADD COLUMN erased_hash bytea;
ALTER TABLE redeliveries ADD COLUMN erased_hash bytea;
ALTER TABLE commands ADD COLUMN erased_hash bytea;
--> statement-breakpoint
-- An erasure may change the columns that can hold a person, and no other. Nothing else may change any.
CREATE OR REPLACE TRIGGER append_only BEFORE UPDATE OF seq, received_at, is_from_reconciliation, merchant, source, type, event_key, content_hash
  OR DELETE OR TRUNCATE ON inbox_events EXECUTE FUNCTION refuse_change();
CREATE OR REPLACE TRIGGER append_only BEFORE UPDATE OF merchant, event_seq, id, received_at
  OR DELETE OR TRUNCATE ON redeliveries EXECUTE FUNCTION refuse_change();
CREATE OR REPLACE TRIGGER append_only BEFORE UPDATE OF number, effective_at, original_at, recorded_at, reverses, event_seq, resource, ordinal,
  posting_count, merchant, own_key, reference OR DELETE OR TRUNCATE ON journal_rows EXECUTE FUNCTION refuse_change();
CREATE OR REPLACE TRIGGER append_only BEFORE UPDATE OF merchant, id, at, token, action, subject, request_id
  OR DELETE OR TRUNCATE ON audit_entries EXECUTE FUNCTION refuse_change();
CREATE OR REPLACE TRIGGER append_only BEFORE UPDATE OF id, source, kind, reference, amount, currency, mono_key
  OR DELETE OR TRUNCATE ON commands EXECUTE FUNCTION refuse_change();
CREATE FUNCTION is_erasing() RETURNS boolean LANGUAGE sql STABLE RETURN coalesce(current_setting('asiento.erasing', true) = 'on', false);
CREATE TRIGGER erasure_only BEFORE UPDATE ON inbox_events WHEN (NOT is_erasing()) EXECUTE FUNCTION refuse_change();
CREATE TRIGGER erasure_only BEFORE UPDATE ON redeliveries WHEN (NOT is_erasing()) EXECUTE FUNCTION refuse_change();
CREATE TRIGGER erasure_only BEFORE UPDATE ON journal_rows WHEN (NOT is_erasing()) EXECUTE FUNCTION refuse_change();
CREATE TRIGGER erasure_only BEFORE UPDATE ON audit_entries WHEN (NOT is_erasing()) EXECUTE FUNCTION refuse_change();
CREATE TRIGGER erasure_only BEFORE UPDATE OF body, erased_hash ON commands FOR EACH ROW
  WHEN (NOT is_erasing() OR old.state IN ('queued', 'unknown')) EXECUTE FUNCTION refuse_change();
