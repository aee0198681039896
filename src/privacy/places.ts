/** A table that can hold a person. Every text here is SQL over its row, as `t`. */
export interface Place {
  table: string;
  /** What a report calls its rows. */
  record: RecordKind;
  /** Its primary key, after the merchant. */
  key: string[];
  /** The columns that can hold a person, the largest first. */
  columns: string[];
  /** Its one column is `body`, of bytes. */
  isBytes?: boolean;
  /** Shown beside them, and searched, but never changed. */
  reference?: string;
  /** The id that a user knows the row by. */
  id: string;
  /** What its age is counted from. */
  time: string;
  /** Nothing personal is added to a row after its `time`. */
  isWrittenOnce?: boolean;
  /** All that it holds came from a provider or a bank, or went to one. */
  isForeign?: boolean;
  /** It has `erased_hash`, the hash of its `body` as the last erasure left it. */
  hasErasedHash?: boolean;
  /** The labels that a row of the person's gives out, and the one that makes a row theirs. */
  gives?: string;
  takes?: string;
  /** Holds for a row that must stay as it is for now. */
  isHeld?: string;
}

export const RECORD_KINDS = [
  "resource",
  "event",
  "journal",
  "command",
  "party",
  "exception",
  "statement",
  "booking_rule",
  "closing",
  "decision",
  "change",
  "stored_answer",
  "audit_entry",
  "run",
] as const;
export type RecordKind = (typeof RECORD_KINDS)[number];

const event = (what: string, seq: string) =>
  `(select ${what} from inbox_events e where (e.merchant, e.seq) = (t.merchant, t.${seq}))`;
const EVENT_ID = "e.source || '/' || event_id_of(e.event_key)";

/** In an order in which labels are given before they are taken. */
export const PLACES: Place[] = [
  {
    table: "resources",
    record: "resource",
    key: ["number"],
    columns: ["description", "counterparty_name", "counterparty_document"],
    reference: "coalesce(t.external_id, t.reference)",
    id: "t.source || '/' || t.kind || '/' || t.id",
    time: event("e.received_at", "event_seq"),
    gives: `array['resource ' || t.number, 'record ' || t.id] || array(select 'event ' || event_seq from event_outcomes where resource = t.number)`,
  },
  {
    table: "journal_rows",
    record: "journal",
    key: ["number"],
    columns: ["description", "counterparty_name", "counterparty_document"],
    reference: "t.reference",
    id: "t.number",
    time: "t.recorded_at",
    isWrittenOnce: true,
    gives: "array['journal ' || t.number]",
    takes: "'resource ' || t.resource",
  },
  {
    table: "posting_parties",
    record: "journal",
    key: ["journal_number", "line"],
    columns: ["counterparty_name", "counterparty_document"],
    id: "t.journal_number",
    time: "(select recorded_at from journal_rows j where (j.merchant, j.number) = (t.merchant, t.journal_number))",
  },
  // Its body is kept only while it may have to be sent again.
  {
    table: "vouchers",
    record: "command",
    key: ["id"],
    columns: ["body"],
    id: "t.reference",
    time: "t.created_at",
    isHeld: "t.body is not null",
  },
  {
    table: "commands",
    record: "command",
    key: ["id"],
    columns: ["body", "answer", "reason", "last_result", "decision_note", "counterparty_name", "counterparty_document"],
    reference: "t.reference",
    id: "t.id",
    time: "coalesce(t.changed_at, t.created_at)",
    isForeign: true,
    hasErasedHash: true,
    gives: "array['command ' || t.id]",
    takes: "'record ' || t.provider_id",
    // A call is sent whole, so each of its bodies must stay while any other may be sent.
    isHeld: `(t.state in ('awaiting_approval', 'queued', 'unknown')
      or exists (select from commands other where other.call_id = t.call_id and other.state in ('queued', 'unknown')))`,
  },
  {
    table: "parties",
    record: "party",
    key: ["id"],
    columns: ["payee", "expected_payee"],
    reference: "t.id || ' ' || t.account",
    id: "t.id",
    // It is in use for as long as it is registered, so no retention takes it.
    time: "now()",
  },
  {
    table: "attempts",
    record: "command",
    key: ["command_id", "purpose", "number"],
    columns: ["error"],
    id: "t.command_id",
    time: "t.started_at",
    isForeign: true,
    takes: "'command ' || t.command_id",
  },
  {
    table: "inbox_events",
    record: "event",
    key: ["seq"],
    columns: ["body"],
    id: "t.source || '/' || event_id_of(t.event_key)",
    time: "t.received_at",
    isWrittenOnce: true,
    isForeign: true,
    hasErasedHash: true,
    isBytes: true,
    takes: "'event ' || t.seq",
  },
  {
    table: "redeliveries",
    record: "event",
    key: ["event_seq", "id"],
    columns: ["body"],
    id: event(EVENT_ID, "event_seq"),
    time: "t.received_at",
    isWrittenOnce: true,
    isForeign: true,
    hasErasedHash: true,
    isBytes: true,
    takes: "'event ' || t.event_seq",
  },
  {
    table: "event_outcomes",
    record: "event",
    key: ["event_seq"],
    columns: ["reason"],
    id: event(EVENT_ID, "event_seq"),
    time: "t.received_at",
  },
  {
    table: "exceptions",
    record: "exception",
    key: ["id"],
    columns: ["message", "note", "facts", "decided_facts"],
    id: "t.id",
    time: "coalesce(t.resolved_at, t.opened_at)",
    takes: "replace(t.subject, '/', ' ')",
  },
  {
    table: "statement_items",
    record: "statement",
    key: ["version", "position"],
    columns: ["description", "refs"],
    id: "coalesce((select id from statements s where (s.merchant, s.version) = (t.merchant, t.version)), 0)",
    time: "coalesce((select uploaded_at from statements s where (s.merchant, s.version) = (t.merchant, t.version)), now())",
    isForeign: true,
  },
  { table: "booking_rules", record: "booking_rule", key: ["id"], columns: ["contains"], id: "t.id", time: "now()" },
  {
    table: "closings",
    record: "closing",
    key: ["id"],
    columns: ["note", "reopening_note"],
    id: "t.through",
    time: "t.closed_at",
  },
  {
    table: "decisions",
    record: "decision",
    key: ["id"],
    columns: ["note"],
    id: "t.id",
    time: "t.at",
    isWrittenOnce: true,
  },
  { table: "order_versions", record: "decision", key: ["id"], columns: ["note"], id: "t.id", time: "t.at" },
  {
    table: "change_sets",
    record: "change",
    key: ["last_position"],
    columns: ["changes"],
    id: "t.last_position",
    time: "t.recorded_at",
    isWrittenOnce: true,
  },
  {
    table: "idempotency_keys",
    record: "stored_answer",
    key: ["key"],
    columns: ["answer"],
    id: "t.key",
    time: "t.created_at",
    isWrittenOnce: true,
  },
  {
    table: "audit_entries",
    record: "audit_entry",
    key: ["id"],
    columns: ["detail"],
    id: "t.id",
    time: "t.at",
    isWrittenOnce: true,
    takes: "split_part(t.action, '.', 1) || ' ' || t.subject",
  },
  { table: "runs", record: "run", key: ["id"], columns: ["result", "error"], id: "t.id", time: "t.created_at" },
];
