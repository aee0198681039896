import { and, eq, sql } from "drizzle-orm";
import { z } from "zod";
import { findBatch } from "../commands/approvals/batches.ts";
import { type Batch, batches } from "../commands/approvals/schema.ts";
import { referenceInput } from "../commands/draft.ts";
import { fieldOf, paramsOf } from "../commands/payees.ts";
import type { Command } from "../commands/schema.ts";
import type { Caller } from "../merchants/requests/audit.ts";
import type { Services } from "../merchants/services.ts";
import type { Db } from "../platform/db/database.ts";
import { everyPage } from "../platform/db/page.ts";
import { sumOf } from "../platform/values/money.ts";
import { kindOf } from "../providers/registry.ts";
import { storeBatch } from "./create.ts";
import { IN_ROWS, repetitionInput } from "./items.ts";
import { pageOfItems } from "./results.ts";
import type { BatchView } from "./view.ts";

export const retryInput = z.strictObject({
  reference: referenceInput.optional().describe("By default the batch's own, with -retry, then -retry-2 and so on."),
  ...repetitionInput.shape,
});

async function nextReference(db: Db, { merchant, reference }: Batch): Promise<string> {
  const first = `${reference.slice(0, 240)}-retry`;
  const taken = await db.$count(batches, and(eq(batches.merchant, merchant), sql`starts_with(reference, ${first})`));
  return taken ? `${first}-${taken + 1}` : first;
}

/** A refund is left out, since a batch's item cannot say what it refunds. */
const canRetry = (command: Command): boolean =>
  Boolean(kindOf(command).batching) && !command.erased_hash && !command.refund_of;

/** A party is paid where it is paid today, which is often why the first payout failed. */
function destinationOf(command: Command): object {
  const { kind, party, currency } = command;
  const amount = { amount: `${(command.amount ?? 0n) + sumOf(command.taxes ?? [])}`, currency };
  const params = { ...paramsOf(command), amount };
  if (!party) return { kind, params };
  const [account_id, description] = (["source_account", "description"] as const).map(
    (field) => fieldOf(command, params, field) ?? undefined,
  );
  return { party, params: { account_id, description, amount } };
}

/** Makes a new batch of a batch's unpaid items, under their own references. It waits for approval like any other. */
export async function retryBatch(
  services: Services,
  caller: Caller,
  id: string,
  input: z.infer<typeof retryInput>,
): Promise<BatchView> {
  const { db } = services;
  const batch = await findBatch(db, caller.merchant, id);
  const unpaid: Command[] = [];
  for await (const page of everyPage((position) =>
    pageOfItems(db, caller.merchant, id, { ...position, only: "unpaid" }),
  ))
    unpaid.push(...page.filter(canRetry));
  const entries = unpaid.map((command) => ({
    place: command.place ?? 0,
    item: {
      ...destinationOf(command),
      reference: command.reference,
      account: command.account ?? undefined,
      withhold: command.taxes?.length
        ? Object.fromEntries(command.taxes.map(({ account, amount }) => [account.split(":").at(-1), amount]))
        : undefined,
    },
    name: command.counterparty_name,
    document: command.counterparty_document,
  }));
  // A batch that was never approved no longer blocks its file from being paid again, so its retry takes that over.
  const file_hash = (!batch.approved_at && !input.corrects && batch.file_hash) || undefined;
  const reference = input.reference ?? (await nextReference(db, batch));
  return storeBatch(
    services,
    caller,
    {
      ...input,
      source: batch.source,
      reference,
      entries,
      naming: IN_ROWS,
      file_hash,
      retries: batch,
      skipped: batch.skipped ? [] : undefined,
    },
    { action: "batch.retry", detail: id },
  );
}
