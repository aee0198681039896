import { setTimeout as sleep } from "node:timers/promises";
import { and, eq } from "drizzle-orm";
import { z } from "zod";
import { expectedPaymentInput, registerOrders, splitsInput } from "../ledger/expected/register.ts";
import { Funds, hasPayoutFloor } from "../ledger/floors.ts";
import type { Books } from "../merchants/books/write.ts";
import type { Caller } from "../merchants/requests/audit.ts";
import { writeOnce } from "../merchants/requests/write-once.ts";
import type { Services } from "../merchants/services.ts";
import { accountInput } from "../platform/values/account.ts";
import { checked, Refusal } from "../platform/values/refusal.ts";
import { idInput } from "../platform/values/text.ts";
import type { CommandKind } from "../providers/api.ts";
import { COMMAND_KINDS, kindOf } from "../providers/registry.ts";
import { addBatch, needsSecondPerson } from "./approvals/batches.ts";
import { draftOf, kindAt, referenceInput, UNAPPROVED } from "./draft.ts";
import { adoptHolds, changeHeld, holdsFor, storedHolds } from "./holds.ts";
import { say } from "./messages.ts";
import { accountOfRefund, refuseOverRefund } from "./refunds.ts";
import { holderOf, isCommand } from "./rows.ts";
import { commands } from "./schema.ts";
import { type CommandDetail, getCommand } from "./view.ts";

export const commandInput = z.strictObject({
  source: idInput,
  kind: z.enum(COMMAND_KINDS),
  reference: referenceInput.describe("Your own identity for the payment."),
  params: z.record(z.string(), z.unknown()).describe("The provider's own fields for one item, with the account's id."),
  refund_of: idInput.optional().describe("The id of a posted PSE intent, Bre-B attempt or deposit."),
  account: accountInput
    .optional()
    .describe("The ledger account to debit. Refused for a refund of an order with splits."),
  splits: splitsInput
    .optional()
    .describe("For a link or a collection: registers its reference as an expected payment."),
  priority: z
    .enum(["interactive", "batch"])
    .optional()
    .describe("By default batch for what sends money, unless the request waits."),
});
type Input = z.infer<typeof commandInput>;

function readParams(
  operation: CommandKind,
  { kind, params, refund_of, account, splits }: Input,
): Record<string, unknown> {
  if (account && !operation.sendsMoney)
    throw Refusal.field(400, "invalid_field", "account", say.debits_no_account({ kind }));
  if (splits && !operation.collects) throw Refusal.field(400, "invalid_field", "splits", say.only_collections_split());
  if (refund_of && !operation.refunds)
    throw Refusal.field(400, "invalid_field", "refund_of", say.only_transfers_refund());
  const parsed = z.object({ params: operation.params }).safeParse({ params });
  if (!parsed.success) throw Refusal.invalid(parsed.error);
  if (refund_of && !operation.amountOf(parsed.data.params))
    throw Refusal.field(400, "invalid_field", "params.amount", say.needed_for_refund());
  return parsed.data.params;
}

/** Without an amount of its own, a collection expects what its splits come to, in pesos. */
async function expectSplits(
  books: Books,
  { reference, splits = [] }: Input,
  money: { amount: bigint; currency: string } | undefined,
): Promise<void> {
  const expected = checked(expectedPaymentInput.pick({ reference: true, amount: true }), {
    reference,
    amount: `${money?.amount ?? splits.reduce((sum, { amount }) => sum + amount, 0n)}`,
  });
  const [result] = await registerOrders(books, [{ ...expected, currency: money?.currency ?? "COP", splits }]);
  if (result instanceof Refusal) throw result;
}

/** Commits a command with the exact bytes and key that the provider will get. Waits up to `wait_s` for the provider's answer. */
export async function submitCommand(
  services: Services,
  caller: Caller,
  input: Input,
  wait_s = 0,
): Promise<CommandDetail> {
  const { db } = services;
  const { source, kind, reference, refund_of } = input;
  const { provider } = kindAt(caller.merchant, source, kind);
  const operation = kindOf({ provider, kind });
  const { sendsMoney } = operation;
  const params = readParams(operation, input);
  if (sendsMoney) await adoptHolds(db, caller.merchant);

  const command = await writeOnce(
    db,
    caller,
    { action: "command.create", detail: `${kind} ${reference}` },
    async (books) => {
      const { tx, merchant } = books;

      const priority = input.priority ?? (sendsMoney && !wait_s ? "batch" : "interactive");
      const money = operation.amountOf(params);
      const refund = refund_of && money && { source, provider, kind, refund_of, money, account: input.account };
      const account = refund ? await accountOfRefund(books, refund) : input.account;
      const draft = draftOf(services, caller, { ...input, provider, params, priority, account });
      const { id } = draft;
      if (sendsMoney && !money && merchant.second_approver_over)
        throw Refusal.field(422, "invalid_field", "params.amount", say.needed_for_approval());
      const batch =
        sendsMoney &&
        money &&
        needsSecondPerson(merchant, money) &&
        (await addBatch(books, caller, [draft], { reference, is_single: true }));
      const start = batch ? { ...UNAPPROVED, batch, place: 1 } : { state: "queued" as const, due_at: draft.created_at };
      const holds = await holdsFor(books, draft);
      const { count } = await tx
        .insert(commands)
        .values({ ...draft, ...start, merchant: merchant.id, holds: storedHolds(holds), is_holding: holds.length > 0 })
        .onConflictDoNothing();
      if (!count) {
        const holder = await holderOf(books, reference);
        throw Refusal.field(
          409,
          "reference_in_use",
          "reference",
          say.reference_in_use({ id: holder?.id, state: holder?.state }),
        );
      }
      if (refund) await refuseOverRefund(books, refund);
      // A buyer's refund is sent even if the seller has already withdrawn the money.
      const isOwed = refund && !input.account;
      const refusal = !isOwed && (await Funds.load(books, holds, hasPayoutFloor)).take(holds, "account");
      if (refusal) throw refusal;
      await changeHeld(books, storedHolds(holds), 1n);
      if (input.splits) await expectSplits(books, input, money);
      books.changes.push(["command", id, start.state, null, null]);
      return getCommand(tx, merchant, id);
    },
  );
  services.wake();
  if (!wait_s) return command;

  const isQueued = and(isCommand({ merchant: caller.merchant.id, id: command.id }), eq(commands.state, "queued"));
  const deadline_ms = performance.now() + wait_s * 1000;
  while (performance.now() < deadline_ms && (await db.$count(commands, isQueued))) await sleep(25);
  return getCommand(db, caller.merchant, command.id);
}
