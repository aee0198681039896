-- The busiest statement. As a function it is planned once for each connection, behind a pooler too; it reads no table,
-- so that plan cannot age. The bodies are one run of bytes. Returns null if every event was new, and otherwise a line
-- "source event_id" for each that was. Servers of 0.1 call store_events instead, while they wait to be replaced.
CREATE FUNCTION store_new_events(
  merchants text[], sources text[], event_ids text[], types text[], content_hashes text[], are_healing boolean[],
  sizes int[], starts int[], bodies bytea, OUT lines text
) LANGUAGE plpgsql SET plan_cache_mode = force_generic_plan SET search_path FROM CURRENT AS $$
BEGIN
  WITH stored AS (
    INSERT INTO inbox_events (merchant, source, event_key, type, content_hash, is_from_reconciliation, body)
    SELECT merchant, source, event_key_of(event_id), type, decode(content_hash, 'hex'), is_healing, substring(bodies, start, size)
    FROM (
      SELECT unnest(merchants), unnest(sources), unnest(event_ids), unnest(types), unnest(content_hashes), unnest(are_healing), unnest(starts), unnest(sizes)
    ) AS given (merchant, source, event_id, type, content_hash, is_healing, start, size)
    ON CONFLICT (source, event_key) DO NOTHING
    RETURNING merchant, seq, source, event_key, octet_length(body) AS size
  ), queued AS (
    INSERT INTO inbox_queue (merchant, lane, event_seq, size_bytes) SELECT merchant, 0, seq, size FROM stored
  )
  SELECT (SELECT coalesce(string_agg(source || ' ' || event_id_of(event_key), E'\n'), '') FROM stored) INTO lines
  FROM stored HAVING count(*) < cardinality(event_ids);
END $$;
--> statement-breakpoint
-- Each check that reads a table is planned anew, and only if the batch needs it. A batch's journals, events and resources
-- mostly have numbers that follow each other. Where every number of such a range is there, one count shows it.
CREATE OR REPLACE FUNCTION check_journals() RETURNS trigger LANGUAGE plpgsql
SET enable_seqscan = off SET jit = off SET search_path FROM CURRENT AS $$
DECLARE
  a record;
  fault text;
BEGIN
  FOR a IN
    SELECT merchant, min(effective_at) AS earliest, array_agg(number) AS numbers, min(number) AS first, max(number) AS last,
      array_agg(event_seq) FILTER (WHERE event_seq IS NOT NULL) AS events, min(event_seq) AS first_event, max(event_seq) AS last_event,
      array_agg(resource) FILTER (WHERE resource IS NOT NULL) AS moved, min(resource) AS first_moved, max(resource) AS last_moved,
      array_agg(reverses) FILTER (WHERE reverses IS NOT NULL) AS originals
    FROM added GROUP BY merchant
  LOOP
    EXECUTE $check$ SELECT CASE
      WHEN cardinality($2) > (
        SELECT count(*) FROM posting_rows WHERE merchant = $1 AND journal_number BETWEEN $3 AND $4 AND line = 1
          AND ($4 - $3 < cardinality($2) OR journal_number = ANY ($2)))
        THEN 'a journal has no postings; insert a journal and its postings in one statement'
      WHEN $5 < (SELECT max(open_from) FROM closings WHERE merchant = $1) THEN 'a journal is dated in a closed period' END
    $check$ INTO fault USING a.merchant, a.numbers, a.first, a.last, a.earliest;

    IF fault IS NULL AND a.events IS NOT NULL THEN
      EXECUTE $check$ SELECT CASE
        WHEN $4 - $3 < cardinality($2) AND $4 - $3 < (SELECT count(*) FROM inbox_events WHERE merchant = $1 AND seq BETWEEN $3 AND $4) THEN NULL
        WHEN cardinality($2) > (SELECT count((SELECT true FROM inbox_events WHERE (merchant, seq) = ($1, wanted))) FROM unnest($2) wanted)
          THEN 'a journal names an event that is not in the inbox' END
      $check$ INTO fault USING a.merchant, a.events, a.first_event, a.last_event;
    END IF;
    IF fault IS NULL AND a.moved IS NOT NULL THEN
      EXECUTE $check$ SELECT CASE
        WHEN $4 - $3 < cardinality($2) AND $4 - $3 < (SELECT count(*) FILTER (WHERE merchant = $1) FROM resources WHERE number BETWEEN $3 AND $4) THEN NULL
        WHEN cardinality($2) > (SELECT count(*) FILTER (WHERE (SELECT merchant FROM resources WHERE number = wanted) = $1) FROM unnest($2) wanted)
          THEN 'a journal names a resource that its merchant does not have' END
      $check$ INTO fault USING a.merchant, a.moved, a.first_moved, a.last_moved;
    END IF;
    IF fault IS NULL AND a.originals IS NOT NULL THEN
      EXECUTE $check$ SELECT CASE
        WHEN cardinality($2) > (SELECT count((SELECT true FROM journal_rows WHERE (merchant, number) = ($1, wanted))) FROM unnest($2) wanted)
          THEN 'a journal reverses a journal that does not exist' END
      $check$ INTO fault USING a.merchant, a.originals;
    END IF;
    IF fault IS NOT NULL THEN RAISE EXCEPTION '%', fault USING ERRCODE = 'check_violation'; END IF;
  END LOOP;
  RETURN NULL;
END $$;
