-- The guards below run once for each statement, not for each row, which is why a batch pays almost nothing for them.
-- They also stand in for foreign keys between the append-only tables: what is checked on insert can never go away.
-- Their lookups go through EXECUTE, because a plan kept from when the tables were tiny would scan them for ever.

CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  RAISE EXCEPTION '% is append-only: % is refused', TG_TABLE_NAME, TG_OP USING ERRCODE = 'restrict_violation';
END $$;
--> statement-breakpoint
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON journals EXECUTE FUNCTION refuse_change();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON postings EXECUTE FUNCTION refuse_change();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON audit_entries EXECUTE FUNCTION refuse_change();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON closings EXECUTE FUNCTION refuse_change();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON inbox_events EXECUTE FUNCTION refuse_change();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON redeliveries EXECUTE FUNCTION refuse_change();
--> statement-breakpoint
CREATE FUNCTION check_journals() RETURNS trigger LANGUAGE plpgsql
SET enable_seqscan = off SET jit = off SET search_path FROM CURRENT AS $$
DECLARE
  fault text;
BEGIN
  EXECUTE $check$
  SELECT problem FROM (
    SELECT merchant, min(number) AS first, max(number) AS last, array_agg(number) AS numbers, min(effective_at) AS earliest,
      array_agg(DISTINCT event_seq) FILTER (WHERE event_seq IS NOT NULL) AS events,
      array_agg(reverses) FILTER (WHERE reverses IS NOT NULL) AS originals
    FROM added GROUP BY merchant
  ) a, LATERAL (
    SELECT CASE
      WHEN cardinality(numbers) > (
        SELECT count(*) FROM (
          SELECT journal_number FROM postings p WHERE p.merchant = a.merchant AND journal_number BETWEEN first AND last AND line = 1
          INTERSECT SELECT unnest(numbers)) whole)
        THEN 'a journal has no postings; insert a journal and its postings in one statement'
      WHEN cardinality(events) > (
        SELECT count((SELECT true FROM inbox_events e WHERE (e.merchant, e.seq) = (a.merchant, wanted))) FROM unnest(events) wanted)
        THEN 'a journal names an event that is not in the inbox'
      WHEN cardinality(originals) > (
        SELECT count((SELECT true FROM journals o WHERE (o.merchant, o.number) = (a.merchant, wanted))) FROM unnest(originals) wanted)
        THEN 'a journal reverses a journal that does not exist'
      WHEN earliest < (SELECT max(c.open_from) FROM closings c WHERE c.merchant = a.merchant)
        THEN 'a journal is dated in a closed period'
      END AS problem OFFSET 0
  ) checked
  WHERE problem IS NOT NULL LIMIT 1 $check$ INTO fault;
  IF fault IS NOT NULL THEN RAISE EXCEPTION '%', fault USING ERRCODE = 'check_violation'; END IF;
  RETURN NULL;
END $$;
--> statement-breakpoint
CREATE TRIGGER check_journals AFTER INSERT ON journals REFERENCING NEW TABLE AS added EXECUTE FUNCTION check_journals();
--> statement-breakpoint
-- A journal states its number of postings, and one statement must bring lines 1 to that number. The primary key then
-- leaves no line free, so nothing can be added to an old journal.
CREATE FUNCTION check_postings() RETURNS trigger LANGUAGE plpgsql
SET enable_seqscan = off SET jit = off SET search_path FROM CURRENT AS $$
DECLARE
  fault text;
BEGIN
  EXECUTE $check$
  SELECT format('journal %s %s', journal_number, CASE WHEN is_balanced
    THEN 'takes exactly the postings that it was written with' ELSE 'does not sum to zero in each currency' END)
  FROM (
    SELECT merchant, journal_number, bool_and(net = 0) AS is_balanced, sum(lines) AS lines, max(last_line) AS last_line,
      min(first_at) AS first_at, max(last_at) AS last_at
    FROM (
      SELECT merchant, journal_number, sum(CASE direction WHEN 'debit' THEN amount ELSE -amount END) AS net,
        count(*)::int AS lines, max(line) AS last_line, min(effective_at) AS first_at, max(effective_at) AS last_at
      FROM added GROUP BY journal_number, merchant, currency
    ) by_currency
    GROUP BY journal_number, merchant
  ) a
  WHERE NOT is_balanced OR (
    SELECT j.posting_count = a.lines AND j.posting_count = a.last_line AND j.effective_at = a.first_at AND j.effective_at = a.last_at
    FROM journals j WHERE (j.merchant, j.number) = (a.merchant, a.journal_number)
  ) IS NOT TRUE
  LIMIT 1 $check$ INTO fault;
  IF fault IS NOT NULL THEN RAISE EXCEPTION '%', fault USING ERRCODE = 'check_violation'; END IF;

  WITH smallest AS (
    SELECT merchant, account, currency, floor(date_part('epoch', date_trunc('second', effective_at)))::bigint >> 6 AS span,
      coalesce(sum(amount) FILTER (WHERE direction = 'debit'), 0) AS debits,
      coalesce(sum(amount) FILTER (WHERE direction = 'credit'), 0) AS credits
    FROM added GROUP BY 1, 2, 3, 4
  ), spans AS (
    INSERT INTO balance_spans AS s (merchant, account, currency, bits, span, debits, credits)
    SELECT merchant, account, currency, bits, span >> (bits - 6), sum(debits), sum(credits)
    FROM smallest, unnest(ARRAY[6, 12, 18, 24]) AS bits GROUP BY 1, 2, 3, 4, 5
    ON CONFLICT (merchant, account, currency, bits, span)
    DO UPDATE SET debits = s.debits + excluded.debits, credits = s.credits + excluded.credits
  )
  INSERT INTO balances AS b (merchant, account, currency, debits, credits)
  SELECT merchant, account, currency, sum(debits), sum(credits) FROM smallest GROUP BY 1, 2, 3
  ON CONFLICT (merchant, account, currency)
  DO UPDATE SET debits = b.debits + excluded.debits, credits = b.credits + excluded.credits;
  RETURN NULL;
END $$;
--> statement-breakpoint
CREATE TRIGGER check_postings AFTER INSERT ON postings REFERENCING NEW TABLE AS added EXECUTE FUNCTION check_postings();
--> statement-breakpoint
-- Every attempt at a command must send the same key and bytes, and what was sent to a bank is never forgotten.
CREATE TRIGGER append_only BEFORE UPDATE OF id, source, kind, reference, amount, currency, body, mono_key OR DELETE OR TRUNCATE ON commands
EXECUTE FUNCTION refuse_change();
--> statement-breakpoint
-- The busiest statement. As a function it is planned once for each connection, behind a pooler too; it reads no table,
-- so that plan cannot age. The bodies are one run of bytes. Returns a line "seq source event_id" for each new event.
CREATE FUNCTION store_events(
  merchants text[], sources text[], event_ids text[], types text[], content_hashes text[], are_healing boolean[],
  sizes int[], starts int[], bodies bytea, OUT lines text
) LANGUAGE plpgsql SET plan_cache_mode = force_generic_plan SET search_path FROM CURRENT AS $$
BEGIN
  WITH stored AS (
    INSERT INTO inbox_events (merchant, source, event_id, type, content_hash, is_from_reconciliation, body)
    SELECT unnest(merchants), unnest(sources), unnest(event_ids), unnest(types), unnest(content_hashes),
      unnest(are_healing), substring(bodies, unnest(starts), unnest(sizes))
    ON CONFLICT (source, event_id) DO NOTHING
    RETURNING merchant, seq, source, event_id, octet_length(body) AS size
  ), queued AS (
    INSERT INTO inbox_queue (merchant, lane, event_seq, size_bytes) SELECT merchant, 0, seq, size FROM stored
  )
  SELECT string_agg(concat_ws(' ', seq, source, event_id), E'\n') INTO lines FROM stored;
END $$;
--> statement-breakpoint
-- The queue is emptied all the time, and shrinking its file would lock out deliveries.
ALTER TABLE inbox_queue SET (vacuum_truncate = false);
-- Compressing the feed costs more time than its bytes are worth.
ALTER TABLE change_sets ALTER COLUMN changes SET STORAGE EXTERNAL;
