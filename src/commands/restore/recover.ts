// Makes a lost command again from its transfer, so that its account, its hold and its reference count as they did.

import { randomUUID } from "node:crypto";
import { and, desc, eq, isNull, sql } from "drizzle-orm";
import { z } from "zod";
import type { exceptions } from "../../exceptions/schema.ts";
import { allocateByCommand } from "../../ledger/allocation/plan.ts";
import { digitsOf } from "../../ledger/allocation/rules.ts";
import { readFunds } from "../../ledger/floors.ts";
import { loadWithParts } from "../../ledger/resources/load.ts";
import { scopeOf } from "../../lifecycle/resource.ts";
import type { Books } from "../../merchants/books/write.ts";
import type { Merchant } from "../../merchants/merchant.ts";
import type { Db } from "../../platform/db/database.ts";
import { accountInput } from "../../platform/values/account.ts";
import type { Message } from "../../platform/values/message.ts";
import { Refusal } from "../../platform/values/refusal.ts";
import { idInput } from "../../platform/values/text.ts";
import { kindOf } from "../../providers/registry.ts";
import { updateCommand, withRecord } from "../change.ts";
import { referenceInput } from "../draft.ts";
import { holdsFor, storedHolds } from "../holds.ts";
import { causeOf } from "../link.ts";
import { say } from "../messages.ts";
import { accountOfRefund } from "../refunds.ts";
import { attemptsOf, holderOf, isInDoubt, lockCommand } from "../rows.ts";
import { type Command, commands } from "../schema.ts";

export const assignmentInput = z.object({
  account: accountInput.optional().describe("For `assign`: the ledger account that the transfer was paid from."),
  refund_of: idInput
    .optional()
    .describe("For `assign`, in place of an account: the payment that the transfer refunded."),
  reference: referenceInput.optional().describe("For `assign`: the reference that it was sent under, if you know it."),
});
type Assignment = z.infer<typeof assignmentInput>;

/** Nothing of it can have reached the provider. */
const isUnsent = async ({ tx }: Books, command: Command): Promise<boolean> =>
  command.state === "queued" && !isInDoubt(await attemptsOf(tx, command, "send"));

/** Cancels the newest unsent payouts that the recovered one has left without cover. */
async function cancelUncovered(books: Books, recovered: Command): Promise<void> {
  const { tx, merchant } = books;
  const isQueued = and(eq(commands.merchant, merchant.id), eq(commands.state, "queued"), isNull(commands.refund_of));
  for (const { account, currency, available } of await readFunds(books, recovered.holds)) {
    let lacking = -available;
    const holdsAccount = sql`holds @> ${JSON.stringify([{ account, currency }])}::text::jsonb`;
    for (const command of await tx
      .select()
      .from(commands)
      .where(and(isQueued, holdsAccount))
      .orderBy(desc(commands.seq))
      .for("update")) {
      if (lacking <= 0n || !(await isUnsent(books, command))) continue;
      await updateCommand(books, command, {
        decision: "cancel",
        decision_note: say.covered_by_lost({ id: recovered.id, account }),
      });
      lacking -= command.amount ?? 0n;
    }
  }
}

/** Refuses before it has written anything. */
export async function recoverCommand(
  books: Books,
  lost: Pick<typeof exceptions.$inferSelect, "source" | "resource_id" | "message">,
  { account: given, refund_of: refunded, reference: named }: Assignment,
  by: string,
): Promise<void> {
  const { tx, merchant } = books;
  const id = String(lost.message.params.command);
  const { source, resource } =
    (await loadWithParts(tx, merchant, [lost.resource_id ?? ""])).find(
      (each) => each.source === lost.source && each.resource.id === lost.resource_id,
    ) ?? {};
  const cause = source && resource && causeOf(merchant, { source, resource });
  if (!source || !resource || !cause) throw new Refusal(409, "not_processed", say.lost_not_processed());
  const { amount, currency, counterparty_name, counterparty_document } = resource;

  const { provider, kind } = cause;
  // A gateway's refund says itself which payment it is of.
  const payment_id = scopeOf(resource) || undefined;
  const refund_of = payment_id ?? refunded;
  const account = refund_of
    ? await accountOfRefund(books, { source, provider, kind, refund_of, account: given })
    : given;
  if (!account && !refund_of) throw Refusal.field(422, "invalid_field", "account", say.needed_for_lost());

  const reference = named ?? id;
  const repeat = named ? await holderOf(books, named) : undefined;
  if (repeat && (repeat.batch || !(await isUnsent(books, repeat))))
    throw Refusal.field(409, "reference_in_use", "reference", say.reference_in_use(repeat));
  if (repeat) await updateCommand(books, repeat, { decision: "cancel", decision_note: say.repeats_lost({ id }) });

  const draft = {
    id,
    source,
    provider,
    kind,
    reference,
    body: "{}",
    amount,
    currency,
    account: account ?? null,
    taxes: null,
    refund_of: refund_of ?? null,
    payment_id,
  };
  // The provider may have made two transfers for one command.
  await tx
    .insert(commands)
    .values({
      ...draft,
      merchant: merchant.id,
      priority: "batch",
      sends_money: true,
      holds_reference: true,
      holds: storedHolds(await holdsFor(books, draft)),
      idempotency_key: randomUUID(),
      state: "accepted",
      stop: "held",
      is_recovered: true,
      counterparty_name,
      counterparty_document,
      created_by: by,
      created_at: sql`now()`,
      changed_at: sql`now()`,
    })
    .onConflictDoNothing();
  const command = await lockCommand(books, id);
  const recovered = await updateCommand(books, command, {
    records: withRecord(command.records, { id: resource.id, batch_id: null }),
  });
  await allocateByCommand(books, [resource.number], recovered);
  await cancelUncovered(books, recovered);
}

/**
 * Why a call must wait for a person: one of its payouts has the amount and the payee of a transfer that was recovered in the
 * last ten days without its reference. A floor guards those that it covers.
 */
export async function reasonToHoldAsRecovered(
  db: Db,
  merchant: Merchant,
  call: readonly Command[],
): Promise<Message | undefined> {
  const unguarded = call.filter(({ holds_reference, holds }) => holds_reference && !holds.length);
  if (!unguarded.length) return undefined;
  const recovered = await db
    .select()
    .from(commands)
    .where(
      and(
        eq(commands.merchant, merchant.id),
        sql`is_recovered and created_at > now() - interval '10 days' and reference = id and holds_reference`,
      ),
    );
  const documentOf = (command: Command) =>
    digitsOf(
      command.counterparty_document ??
        kindOf(command).movementOf?.(JSON.parse(command.body)).counterparty_document ??
        null,
    );
  const twin = recovered.find((lost) =>
    unguarded.some((command) => {
      if (command.amount !== lost.amount || command.currency !== lost.currency) return false;
      const documents = [documentOf(command), documentOf(lost)];
      return documents.includes(undefined) || documents[0] === documents[1];
    }),
  );
  return twin && say.held_for_lost({ id: twin.provider_id });
}
