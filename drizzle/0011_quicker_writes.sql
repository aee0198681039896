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
-- A batch's journals, events and resources mostly have numbers that follow each other. Where every number of such a
-- range is there, one count shows it; only otherwise is each looked up. That takes a third of the time.
CREATE OR REPLACE FUNCTION check_journals() RETURNS trigger LANGUAGE plpgsql
SET enable_seqscan = off SET jit = off SET search_path FROM CURRENT AS $$
DECLARE
  fault text;
BEGIN
  EXECUTE $check$
  SELECT problem FROM (
    SELECT merchant, count(*) AS journals, min(number) AS first, max(number) AS last, array_agg(number) AS numbers, min(effective_at) AS earliest,
      array_agg(event_seq) FILTER (WHERE event_seq IS NOT NULL) AS events, min(event_seq) AS first_event, max(event_seq) AS last_event,
      array_agg(resource) FILTER (WHERE resource IS NOT NULL) AS moved, min(resource) AS first_moved, max(resource) AS last_moved,
      array_agg(reverses) FILTER (WHERE reverses IS NOT NULL) AS originals
    FROM added GROUP BY merchant
  ) a, LATERAL (
    SELECT CASE
      WHEN journals > (
        SELECT count(*) FROM posting_rows p WHERE p.merchant = a.merchant AND journal_number BETWEEN first AND last AND line = 1
          AND (last - first < journals OR journal_number = ANY (numbers)))
        THEN 'a journal has no postings; insert a journal and its postings in one statement'
      WHEN CASE WHEN last_event - first_event < journals AND last_event - first_event < (
          SELECT count(*) FROM inbox_events e WHERE e.merchant = a.merchant AND e.seq BETWEEN first_event AND last_event) THEN false
        ELSE cardinality(events) > (
          SELECT count((SELECT true FROM inbox_events e WHERE (e.merchant, e.seq) = (a.merchant, wanted))) FROM unnest(events) wanted) END
        THEN 'a journal names an event that is not in the inbox'
      WHEN CASE WHEN last_moved - first_moved < journals AND last_moved - first_moved < (
          SELECT count(*) FILTER (WHERE r.merchant = a.merchant) FROM resources r WHERE r.number BETWEEN first_moved AND last_moved) THEN false
        ELSE cardinality(moved) > (
          SELECT count(*) FILTER (WHERE (SELECT r.merchant FROM resources r WHERE r.number = wanted) = a.merchant) FROM unnest(moved) wanted) END
        THEN 'a journal names a resource that its merchant does not have'
      WHEN cardinality(originals) > (
        SELECT count((SELECT true FROM journal_rows o WHERE (o.merchant, o.number) = (a.merchant, wanted))) FROM unnest(originals) wanted)
        THEN 'a journal reverses a journal that does not exist'
      WHEN earliest < (SELECT max(c.open_from) FROM closings c WHERE c.merchant = a.merchant)
        THEN 'a journal is dated in a closed period'
      END AS problem OFFSET 0
  ) checked
  WHERE problem IS NOT NULL LIMIT 1 $check$ INTO fault;
  IF fault IS NOT NULL THEN RAISE EXCEPTION '%', fault USING ERRCODE = 'check_violation'; END IF;
  RETURN NULL;
END $$;
