import { sql } from "drizzle-orm";
import {
  boolean,
  check,
  index,
  integer,
  jsonb,
  pgTable,
  primaryKey,
  text,
  uniqueIndex,
  uuid,
} from "drizzle-orm/pg-core";
import type { Taxes } from "../ledger/allocation/taxes.ts";
import type { Posting } from "../ledger/movements.ts";
import { byHash, bytes, counter, instant, key, message, minorUnits } from "../platform/db/columns.ts";
import type { Priority } from "../providers/client.ts";
import type { ProviderName } from "../providers/registry.ts";

import type { CommandState, Decision, Stop } from "./state.ts";

/** Something that the provider made for a command. There is more than one only when the provider has acted twice. */
export interface ProviderRecord {
  id: string;
  batch_id: string | null;
  /** As an answer gave it. */
  batch_state?: string | null;
  /** It is the row of a settlement report that shows a refund. */
  is_row?: boolean;
}

/** A checkout's link is `live` until it expires or is `ending`. A link that is `used` took a payment before it could be ended. */
export type LinkState = "live" | "ending" | "ended" | "expired" | "used";

export const commands = pgTable(
  "commands",
  {
    merchant: key().notNull(),
    /** Also its external id at the provider. */
    id: key().notNull(),
    seq: counter().generatedByDefaultAsIdentity(),
    source: key().notNull(),
    provider: text().$type<ProviderName>().notNull(),
    kind: text().notNull(),
    sends_money: boolean().notNull(),
    priority: key().$type<Priority>().notNull(),
    reference: key().notNull(),
    /** While it is live, unless another took the reference while it seemed to have failed. */
    holds_reference: boolean().notNull(),
    refund_of: key(),
    /** What a payout withholds, or below zero the IVA that a refund takes back. */
    taxes: jsonb().$type<Taxes>(),
    account: text(),
    amount: minorUnits(),
    currency: text(),
    /** What every attempt sends, by itself or merged with the others of its call. */
    body: text().notNull(),
    /** The hash of the body as an erasure left it. */
    erased_hash: bytes(),
    idempotency_key: uuid().notNull(),
    /** The fingerprint of the host and the credential that it is for. */
    credential: text(),
    /** With the attempts and the provider's resources, these five give the state. `Known` describes them. */
    records: jsonb().$type<ProviderRecord[]>().notNull().default([]),
    stop: text().$type<Stop>(),
    last_result: message(),
    decision: text().$type<Decision>(),
    decision_note: message(),
    state: key().$type<CommandState>().notNull(),
    reason: message(),
    /** When it entered its state. */
    changed_at: instant(),
    /** The ids of the provider's record that decides its state. */
    provider_id: key(),
    batch_id: key(),
    /** The provider's answer, as JSON. */
    answer: text(),
    created_by: text().notNull(),
    created_at: instant().notNull(),
    /** When to send it, or if it is unknown to look it up. During a call, the end of the lease. */
    due_at: instant(),
    /** The last Retry-After. */
    not_before: instant(),
    /** The postings that it will make to accounts with a floor, with amounts as text. */
    holds: jsonb().$type<(Omit<Posting, "amount"> & { amount: string })[]>().notNull().default([]),
    /** Those amounts are held: it is live, and its journal is not posted. */
    is_holding: boolean().notNull().default(false),
    /** When a person approved it, or last had it sent again. */
    resent_at: instant(),
    /** The attempts made before a person last had it sent again, which no longer count against its retries. */
    forgiven_attempts: integer().notNull().default(0),
    /** Asiento's own batch, where `batch_id` is the provider's, and its row or its number from 1 there. */
    batch: key(),
    place: integer(),
    /** The first of the commands that go to the provider in one call. They share its key and its attempts. */
    call_id: key(),
    /** As a batch named the payee. A Bre-B body has only their key. */
    counterparty_name: text(),
    counterparty_document: text(),
    /** The journal that a person posted for it, since no event did. */
    journal_number: counter(),
    /** It was made from its transfer, after a restore had lost the original. It is never sent. */
    is_recovered: boolean().notNull().default(false),
    /** The three are a checkout's. It has a `page_url` where Asiento serves the buyer's page. */
    link_state: key().$type<LinkState>(),
    expires_at: instant(),
    page_url: text(),
    /** The payment at its own source that it refunds, captures or cancels. */
    payment_id: key(),
    /** The highest number among that payment's resources when it was made. No refund up to there is its own. */
    known_through: counter(),
    /** The id of the party that it pays. */
    party: key(),
  },
  (table) => [
    primaryKey({ columns: [table.merchant, table.id] }),
    uniqueIndex("commands_one_per_reference").on(table.merchant, table.reference).where(sql`holds_reference`),
    check(
      "commands_hold_their_reference",
      sql`holds_reference or state not in ('awaiting_approval', 'queued', 'unknown', 'accepted') or not sends_money`,
    ),
    index("commands_in_order").on(table.merchant, table.seq),
    index("commands_by_state").on(table.merchant, table.state, table.seq),
    // Links stay accepted for ever, and are of no concern here.
    index("commands_by_change")
      .on(table.merchant, table.state, table.changed_at)
      .where(sql`state in ('failed', 'rejected') or (state = 'accepted' and holds_reference)`),
    index("commands_by_reference").on(table.merchant, table.reference),
    index("commands_by_provider_id").on(table.merchant, table.provider_id),
    index("commands_by_batch").on(table.merchant, table.batch_id),
    index("commands_by_refund").on(table.merchant, table.refund_of).where(sql`refund_of is not null`),
    uniqueIndex("commands_in_batch").on(table.merchant, table.batch, table.place).where(sql`batch is not null`),
    index("commands_by_call").on(table.call_id, table.state).where(sql`call_id is not null`),
    index("commands_marked_paid").on(table.merchant).where(sql`decision = 'paid' and journal_number is null`),
    uniqueIndex("commands_once_per_journal")
      .on(table.merchant, table.journal_number)
      .where(sql`journal_number is not null`),
    index("commands_recovered").on(table.merchant, table.created_at).where(sql`is_recovered`),
    uniqueIndex("commands_one_live_link").on(table.merchant, table.reference).where(sql`link_state = 'live'`),
    index("commands_by_payment").on(table.merchant, table.payment_id).where(sql`payment_id is not null`),
    uniqueIndex("commands_one_per_authorization")
      .on(table.source, table.payment_id)
      .where(sql`payment_id is not null and not sends_money and state in ('queued', 'unknown', 'accepted')`),
    index("commands_refunding")
      .on(table.merchant, table.seq)
      .where(sql`refund_of is not null and state in ('awaiting_approval', 'queued', 'unknown', 'accepted')`),
    index("commands_by_account").on(table.merchant, table.account, table.seq).where(sql`account is not null`),
    index("commands_by_party").on(table.merchant, table.party, table.seq).where(sql`party is not null`),
    index("commands_holding").on(table.merchant).where(sql`is_holding`),
    index("commands_due").on(table.source, table.priority, table.due_at).where(sql`due_at is not null`),
  ],
);
export type Command = typeof commands.$inferSelect;

/** Each is committed before its call, so one that never finished shows a crash. */
export const attempts = pgTable(
  "attempts",
  {
    merchant: key().notNull(),
    command_id: key().notNull(),
    purpose: key().$type<"send" | "lookup" | "end">().notNull(),
    number: integer().notNull(),
    started_at: instant().notNull(),
    finished_at: instant(),
    http_status: integer(),
    request_id: text(),
    error: message(),
    /** False only when the provider certainly did not act on it. */
    may_have_acted: boolean().notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.merchant, table.command_id, table.purpose, table.number] }),
    index("attempts_by_request").on(byHash("request_id")).where(sql`request_id is not null`),
  ],
);
export type Attempt = typeof attempts.$inferSelect;
