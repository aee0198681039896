import { randomBytes } from "node:crypto";
import { and, desc, eq, or, type SQL, sql } from "drizzle-orm";
import type { Books } from "../../merchants/books/write.ts";
import type { Merchant } from "../../merchants/merchant.ts";
import type { Caller } from "../../merchants/requests/audit.ts";
import type { Db } from "../../platform/db/database.ts";
import { type Message, toStored } from "../../platform/values/message.ts";
import { Refusal } from "../../platform/values/refusal.ts";
import { kindOf } from "../../providers/registry.ts";
import type { CommandDraft } from "../draft.ts";
import { say } from "../messages.ts";
import type { Command } from "../schema.ts";
import { type Batch, batches } from "./schema.ts";

export const isBatch = (merchant: Merchant, id: string) => and(eq(batches.merchant, merchant.id), eq(batches.id, id));

export async function findBatch(db: Db, merchant: Merchant, id: string): Promise<Batch> {
  const [batch] = await db.select().from(batches).where(isBatch(merchant, id));
  if (!batch) throw new Refusal(404, "not_found", say.batch_not_found({ id }));
  return batch;
}

/** A currency that the setting does not name always needs one. */
export function needsSecondPerson(
  { second_approver_over: limits }: Merchant,
  money: { amount: bigint; currency: string },
): boolean {
  return limits !== undefined && money.amount > (limits[money.currency] ?? 0n);
}

/** Whether a token that stands for these names is someone who may approve the batch. */
export const mayApprove = (
  merchant: Merchant,
  { total: amount, currency, makers }: Batch,
  names: readonly string[],
): boolean => !needsSecondPerson(merchant, { amount, currency }) || !names.some((name) => makers.includes(name));

export interface BatchLabels {
  reference: string;
  is_single?: boolean;
  content_hash?: string | undefined;
  file_hash?: string | undefined;
  repeats?: readonly string[];
  follows?: string[];
  warnings?: readonly Message[];
  skipped?: readonly object[] | undefined;
}

const sourceAccountOf = (command: Pick<Command, "provider" | "kind" | "body" | "amount">): string =>
  kindOf(command).askedBy(command).account_id ?? "";

/** The latest batch that matches and was not canceled before sending. */
const nameTaken = (id: string | undefined): Refusal =>
  Refusal.field(409, "reference_in_use", "reference", say.batch_reference_taken({ id }));

/** Where another batch has this name. */
export async function refusalOfName(books: Books, reference: string): Promise<Refusal | undefined> {
  const namesake = await lastWhere(books, and(eq(batches.reference, reference), eq(batches.is_single, false)));
  return namesake && nameTaken(namesake.id);
}

async function lastWhere({ tx, merchant }: Books, test: SQL | undefined): Promise<Batch | undefined> {
  const counts = sql`(canceled_at is null or approved_at is not null)`;
  const [batch] = await tx
    .select()
    .from(batches)
    .where(and(eq(batches.merchant, merchant.id), counts, test))
    .orderBy(desc(batches.seq))
    .limit(1);
  return batch;
}

/** Stores a batch that waits for approval, without its commands, and gives its id. */
export async function addBatch(
  books: Books,
  caller: Caller,
  drafts: readonly CommandDraft[],
  {
    reference,
    is_single = false,
    content_hash,
    file_hash,
    repeats = [],
    follows = [],
    warnings = [],
    skipped,
  }: BatchLabels,
  source_accounts = [...new Set(drafts.map(sourceAccountOf))],
): Promise<string> {
  const [{ source, currency, created_at }] = drafts as [CommandDraft];
  const twin =
    content_hash && file_hash
      ? await lastWhere(books, or(eq(batches.content_hash, content_hash), eq(batches.file_hash, file_hash)))
      : undefined;
  if (twin && !repeats.includes(twin.id))
    throw new Refusal(
      409,
      "batch_repeated",
      say.batch_repeated({ reference: twin.reference, id: twin.id }),
      "#/repeats",
    );

  const id = `bch_${randomBytes(12).toString("hex")}`;
  const { count } = await books.tx
    .insert(batches)
    .values({
      ...{
        merchant: books.merchant.id,
        id,
        source,
        reference,
        is_single,
        content_hash,
        file_hash,
        repeats: repeats.join(),
        follows,
        source_accounts,
        created_at,
      },
      count: drafts.length,
      total: drafts.reduce((sum, { amount }) => sum + (amount ?? 0n), 0n),
      currency: currency ?? "",
      warnings: toStored(warnings),
      skipped: skipped && toStored(skipped),
      created_by: caller.token,
      makers: [...(caller.stands_for ?? [caller.token])],
    })
    .onConflictDoNothing();
  if (!count) throw (await refusalOfName(books, reference)) ?? nameTaken(undefined);
  books.trouble.push({ kind: "batch_waiting", label: reference });
  return id;
}
