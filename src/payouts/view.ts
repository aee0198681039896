import { and, desc, eq, isNull, lt, sql } from "drizzle-orm";
import { z } from "zod";
import { findBatch, needsSecondPerson } from "../commands/approvals/batches.ts";
import { type Batch, batches } from "../commands/approvals/schema.ts";
import { COMMAND_STATES, type CommandState } from "../commands/state.ts";
import type { Merchant } from "../merchants/merchant.ts";
import type { Db } from "../platform/db/database.ts";
import { type Page, pageInput, readCursor, toPage } from "../platform/db/page.ts";
import { fromStored, Message, nullableWordingOutput, readMessage, wordingOutput } from "../platform/values/message.ts";
import { amountOutput } from "../platform/values/money.ts";

const BATCH_VIEW_STATES = [
  "awaiting_approval",
  "sending",
  "awaiting_code",
  "unknown",
  "accepted",
  "settled",
  "partly_paid",
  "failed",
  "canceled",
] as const;
const MAX_REASONS = 20;
const MAX_ACCOUNTS = 20;

const text = z.string().nullable();
export const batchView = z
  .object({
    id: z.string(),
    source: z.string(),
    reference: z.string(),
    state: z.enum(BATCH_VIEW_STATES).describe("`awaiting_code` is Mono's wait for its own administrator."),
    count: z.int(),
    total: amountOutput,
    currency: z.string(),
    source_accounts: z.array(z.string()).describe("Mono's ids."),
    debits: z
      .array(
        z.object({
          account: text.describe("Null where the posting rules decide."),
          count: z.int(),
          amount: amountOutput,
        }),
      )
      .describe(`The ${MAX_ACCOUNTS} ledger accounts that it takes most from.`),
    needs_second_approver: z.boolean(),
    progress: z
      .array(
        z.object({
          state: z.enum(COMMAND_STATES),
          reason: nullableWordingOutput,
          count: z.int(),
          amount: amountOutput,
        }),
      )
      .describe(`Its items by state, and by the ${MAX_REASONS} commonest reasons.`),
    warnings: z.array(wordingOutput),
    created_by: z.string(),
    created_at: z.string(),
    approved_by: text,
    approved_at: text,
    canceled_by: text,
    canceled_at: text,
  })
  .meta({ id: "Batch" });
export type BatchView = z.infer<typeof batchView>;

type Progress = BatchView["progress"];

function stateOfBatch(progress: Progress): BatchView["state"] {
  const has = (...states: CommandState[]) => progress.some(({ state }) => states.includes(state));
  if (has("awaiting_approval")) return "awaiting_approval";
  if (has("queued")) return "sending";
  if (has("unknown")) return "unknown";
  if (progress.some(({ reason }) => reason instanceof Message && reason.code === "waits_for_code"))
    return "awaiting_code";
  if (has("accepted")) return "accepted";
  if (has("settled")) return has("failed", "rejected", "canceled") ? "partly_paid" : "settled";
  return has("failed", "rejected") ? "failed" : "canceled";
}

async function readProgress(db: Db, { merchant, id }: Batch): Promise<Progress> {
  const rows = await db.execute<{ state: CommandState; reason: string | null; count: number; amount: string }>(sql`
    select state, case when rank <= ${MAX_REASONS} then reason end as reason, sum(count)::int as count, sum(amount) as amount
    from (
      select state, reason, count(*), sum(amount) as amount, row_number() over (partition by state order by count(*) desc, reason) as rank
      from commands where merchant = ${merchant} and batch = ${id} group by state, reason
    ) reasons group by 1, 2 order by 1, 3 desc`);
  return rows.map((row) => ({ ...row, reason: row.reason === null ? null : readMessage(row.reason) }));
}

async function toView(db: Db, merchant: Merchant, batch: Batch): Promise<BatchView> {
  const progress = await readProgress(db, batch);
  return batchView.parse({
    ...batch,
    state: stateOfBatch(progress),
    total: `${batch.total}`,
    needs_second_approver: needsSecondPerson(merchant, { amount: batch.total, currency: batch.currency }),
    debits: await db.execute(sql`
      select account, count(*)::int as count, sum(amount)::text as amount from commands
      where merchant = ${batch.merchant} and batch = ${batch.id} group by account order by sum(amount) desc, account limit ${MAX_ACCOUNTS}`),
    progress,
    warnings: fromStored(batch.warnings),
  });
}

export async function getBatch(db: Db, merchant: Merchant, id: string): Promise<BatchView> {
  return toView(db, merchant, await findBatch(db, merchant, id));
}

export const batchesInput = pageInput.extend({ state: z.enum(["awaiting_approval"]).optional() });

/** Newest first. */
export async function listBatches(
  db: Db,
  merchant: Merchant,
  input: z.infer<typeof batchesInput>,
): Promise<Page<BatchView>> {
  const before = readCursor(input.cursor, z.int());
  const where = and(
    eq(batches.merchant, merchant.id),
    input.state && and(isNull(batches.approved_at), isNull(batches.canceled_at)),
    before === undefined ? undefined : lt(batches.seq, before),
  );
  const page = toPage(
    await db
      .select()
      .from(batches)
      .where(where)
      .orderBy(desc(batches.seq))
      .limit(input.limit + 1),
    input.limit,
    ({ seq }) => seq,
  );
  const data: BatchView[] = [];
  for (const batch of page.data) data.push(await toView(db, merchant, batch));
  return { ...page, data };
}
