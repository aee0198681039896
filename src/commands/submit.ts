import { randomBytes, randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { and, eq, inArray, sum } from "drizzle-orm";
import { z } from "zod";
import { accountInput } from "../ledger/chart.ts";
import { resources } from "../ledger/resources/schema.ts";
import { isSettled } from "../lifecycle/resource.ts";
import type { Books } from "../platform/books/write.ts";
import type { Caller } from "../platform/requests/audit.ts";
import { writeOnce } from "../platform/requests/write-once.ts";
import { instantAt } from "../platform/values/clock.ts";
import { toJson } from "../platform/values/json.ts";
import { formatMoney } from "../platform/values/money.ts";
import { Refusal } from "../platform/values/refusal.ts";
import { idInput } from "../platform/values/text.ts";
import { COMMAND_KINDS, moneyOf, OPERATIONS } from "../providers/mono/commands.ts";
import { COMMAND_PREFIX } from "./link.ts";
import type { Outbox } from "./outbox.ts";
import { holderOf, isCommand } from "./rows.ts";
import { commands, SENDS_MONEY } from "./schema.ts";
import { LIVE_STATES } from "./state.ts";
import { type CommandDetail, getCommand } from "./view.ts";

export const commandInput = z.strictObject({
  source: idInput,
  kind: z.enum(COMMAND_KINDS),
  reference: idInput
    .refine((text) => text === text.trim(), "must not start or end with a space")
    .describe("Your own identity for the payment."),
  params: z.record(z.string(), z.unknown()).describe("Mono's own fields for one item, with the account's id."),
  refund_of: idInput.optional().describe("The id of a posted PSE intent, Bre-B attempt or deposit."),
  account: accountInput.optional().describe("The ledger account to debit."),
  priority: z
    .enum(["interactive", "batch"])
    .optional()
    .describe("By default batch for what sends money, unless the request waits."),
});
type Input = z.infer<typeof commandInput>;

function readParams({ kind, params, refund_of, account }: Input): Record<string, unknown> {
  if (account && !SENDS_MONEY.includes(kind))
    throw Refusal.field(400, "invalid_field", "account", `a ${kind} debits no account`);
  if (refund_of && !kind.endsWith("_transfer"))
    throw Refusal.field(400, "invalid_field", "refund_of", "only a transfer can be a refund");
  const parsed = z.object({ params: OPERATIONS[kind].params }).safeParse({ params });
  if (!parsed.success) throw Refusal.invalid(parsed.error);
  if (refund_of && !moneyOf(parsed.data.params))
    throw Refusal.field(400, "invalid_field", "params.amount", "is needed for a refund");
  return parsed.data.params;
}

/** Called once the refund is inserted, under the merchant's lock, so that it counts itself and every other. */
async function refuseOverRefund(
  { tx, merchant }: Books,
  id: string,
  money: { amount: bigint; currency: string },
): Promise<void> {
  const isPayment = and(
    eq(resources.merchant, merchant.id),
    eq(resources.id, id),
    inArray(resources.kind, ["collection_intent", "collection_attempt", "deposit"]),
  );
  const payment = (await tx.select().from(resources).where(isPayment)).find(isSettled);
  const refuse = (code: string, why: string) => Refusal.field(422, code, "refund_of", why);
  if (!payment?.amount) throw refuse("not_refundable", `no PSE intent, Bre-B attempt or deposit ${id} is posted`);
  if (payment.currency !== money.currency) throw refuse("not_refundable", `${id} was paid in ${payment.currency}`);
  const [refunds] = await tx
    .select({ total: sum(commands.amount) })
    .from(commands)
    .where(and(eq(commands.merchant, merchant.id), eq(commands.refund_of, id), inArray(commands.state, LIVE_STATES)));
  const left = payment.amount - BigInt(refunds?.total ?? 0) + money.amount;
  if (money.amount > left) {
    throw refuse(
      "refund_too_large",
      `${formatMoney(left > 0n ? left : 0n, money.currency)} of ${id} is left to refund, counting refunds in flight`,
    );
  }
}

/** Commits a command with the exact bytes and key that Mono will get. Waits up to `wait_s` for Mono's answer. */
export async function submitCommand(outbox: Outbox, caller: Caller, input: Input, wait_s = 0): Promise<CommandDetail> {
  const { db, clock } = outbox;
  const { source, kind, reference, refund_of } = input;
  const [operation, params, sendsMoney] = [OPERATIONS[kind], readParams(input), SENDS_MONEY.includes(kind)];

  const command = await writeOnce(
    db,
    caller,
    { action: "command.create", detail: `${kind} ${reference}` },
    async (books) => {
      const { tx, merchant } = books;
      const { product } = operation;
      const priority = input.priority ?? (sendsMoney && !wait_s ? "batch" : "interactive");
      const { fingerprint } = outbox.clientOf(merchant, source, product).paceFor({ product, priority });
      const [id, now, money] = [COMMAND_PREFIX + randomBytes(12).toString("hex"), instantAt(clock()), moneyOf(params)];
      const { count } = await tx
        .insert(commands)
        .values({
          merchant: merchant.id,
          id,
          source,
          kind,
          reference,
          refund_of,
          ...money,
          priority,
          credential: fingerprint,
          holds_reference: sendsMoney,
          account: input.account ?? (refund_of && "income:refunds"),
          body: toJson(operation.body(params, id)),
          mono_key: randomUUID(),
          state: "queued",
          created_by: caller.token,
          created_at: now,
          changed_at: now,
          due_at: now,
        })
        .onConflictDoNothing();
      if (!count) {
        const holder = await holderOf(books, reference);
        throw Refusal.field(
          409,
          "reference_in_use",
          "reference",
          `the command ${holder?.id} for it is ${holder?.state}; a new attempt is allowed only once that has failed`,
        );
      }
      if (refund_of && money) await refuseOverRefund(books, refund_of, money);
      books.changes.push(["command", id, "queued", null, null]);
      return getCommand(tx, merchant, id);
    },
  );
  outbox.wake();
  if (!wait_s) return command;

  const isQueued = and(isCommand({ merchant: caller.merchant.id, id: command.id }), eq(commands.state, "queued"));
  const deadline_ms = performance.now() + wait_s * 1000;
  while (performance.now() < deadline_ms && (await db.$count(commands, isQueued))) await sleep(25);
  return getCommand(db, caller.merchant, command.id);
}
