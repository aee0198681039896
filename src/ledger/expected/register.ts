import type { SQL } from "drizzle-orm";
import { sql } from "drizzle-orm";
import { z } from "zod";
import type { Books } from "../../merchants/books/write.ts";
import type { Merchant } from "../../merchants/merchant.ts";
import type { Caller } from "../../merchants/requests/audit.ts";
import { sharingCommits } from "../../merchants/requests/write-together.ts";
import { hasText } from "../../platform/db/columns.ts";
import type { Db } from "../../platform/db/database.ts";
import { arrayOf, insertRows, parameter, writeTogether } from "../../platform/db/rows.ts";
import { accountInput } from "../../platform/values/account.ts";
import { dayOrInstantInput } from "../../platform/values/calendar.ts";
import { canonicalJson } from "../../platform/values/json.ts";
import { listInput } from "../../platform/values/list.ts";
import { coded, moneyOf } from "../../platform/values/message.ts";
import { amountInput, currencyInput, minorUnitsInput } from "../../platform/values/money.ts";
import { checked, Refusal } from "../../platform/values/refusal.ts";
import { idInput, isDotSegment } from "../../platform/values/text.ts";
import { loadSpeller, respelt } from "../accounts/find.ts";
import { loadOrders, loadVersions } from "../allocation/orders.ts";
import { reallocate } from "../allocation/plan.ts";
import type { ExpectedPayment } from "../allocation/schema.ts";
import { expectedPayments, orderAccounts } from "../allocation/schema.ts";
import type { Split } from "../allocation/shares.ts";
import { CHARGEBACK_BEARERS } from "../allocation/shares.ts";
import { releaseDates } from "../allocation/unreleased.ts";
import { isSourceAccount, isUnder } from "../chart.ts";
import { say } from "../messages.ts";
import { loadParts, loadSettlements } from "../resources/load.ts";
import { reportEarlierNearReferences } from "./near-references.ts";
import { type ExpectedPaymentView, toExpectedView } from "./view.ts";

export const MAX_SPLITS = 100;

export const shareInput = z.strictObject({ account: accountInput, amount: minorUnitsInput });

const splitInput = shareInput
  .extend({
    hold: z.boolean().optional().describe("Its share cannot be withdrawn until it is released."),
    hold_until: dayOrInstantInput
      .optional()
      .describe("Holds it, and releases it then at the latest. A date is the start of that day."),
  })
  .refine(({ account, hold, hold_until }) => !(hold || hold_until) || isUnder(account, "liabilities"), {
    error: coded(say.hold_needs_liability()),
    path: ["hold"],
  })
  .refine(({ hold, hold_until }) => hold !== false || !hold_until, {
    error: coded(say.hold_until_without_hold()),
    path: ["hold_until"],
  });

export const splitsInput = listInput(z.array(splitInput), MAX_SPLITS).describe(
  "Whose money it is. They must add up to the amount.",
);

export const chargebacksInput = z
  .enum(CHARGEBACK_BEARERS)
  .describe("Who bears a chargeback: you, or the splits in proportion.");

export const expectedPaymentInput = z.strictObject({
  reference: idInput
    .refine((text) => !isDotSegment(text), coded(say.reference_is_dots()))
    .describe("What its payments will have as their external id or reference."),
  amount: amountInput,
  currency: currencyInput,
  splits: splitsInput.default([]),
  chargebacks: chargebacksInput.default("merchant"),
});
export type ExpectedPaymentInput = z.infer<typeof expectedPaymentInput>;

export const storedSplits = (splits: ExpectedPaymentInput["splits"]): ExpectedPayment["splits"] =>
  splits.map(({ account, amount, hold, hold_until }) => ({
    account,
    amount: `${amount}`,
    ...((hold || hold_until) && { hold: true }),
    ...(hold_until && { hold_until }),
  }));

/** The write that lets these orders be found by the accounts of their splits. */
export function listingAccounts({ merchant }: Books, orders: readonly Pick<ExpectedPayment, "id" | "splits">[]): SQL[] {
  const rows = orders.flatMap(({ id, splits }) => splits.map(({ account }) => ({ expected_payment: id, account })));
  return rows.length ? [sql`${insertRows(orderAccounts, merchant.id, rows)} on conflict do nothing`] : [];
}

export function objectionToSplits(
  merchant: Merchant,
  { amount, currency, splits, chargebacks }: Omit<ExpectedPaymentInput, "reference">,
): Refusal | undefined {
  if (chargebacks === "shares" && !splits.length)
    return Refusal.field(422, "invalid_field", "chargebacks", say.chargebacks_need_splits());
  const sum = splits.reduce((total, split) => total + split.amount, 0n);
  if (splits.length && sum !== amount)
    return Refusal.field(
      422,
      "unbalanced",
      "splits",
      say.splits_differ({ sum: moneyOf(sum, currency), amount: moneyOf(amount, currency) }),
    );
  const index = splits.findIndex(({ account }) => isSourceAccount(merchant, account));
  return index < 0
    ? undefined
    : Refusal.field(
        422,
        "invalid_field",
        `splits.${index}.account`,
        say.split_to_cash({ source: splits[index]?.account.split(":")[1] }),
      );
}

/** The movements that came before their orders did. */
async function paidAlready({ tx, merchant }: Books, references: readonly string[]): Promise<number[]> {
  const named = await tx.execute<{ number: number; kind: string; id: string }>(sql`
    select found.* from unnest(${arrayOf(references, "text")}) as wanted (text), lateral (
      select number::float8, kind, id, merchant from resources where ${hasText(sql`external_id`, sql`wanted.text`)}
      union all select number, kind, id, merchant from resources where ${hasText(sql`reference`, sql`wanted.text`)} offset 0
    ) found where merchant = ${parameter(merchant.id)}`);
  const payments = named.flatMap(({ kind, id }) => (kind === "payment" ? id : []));
  const parts = [...(await loadParts(tx, merchant, payments)), ...(await loadSettlements(tx, merchant, payments))];
  return [...named, ...parts.map(({ resource }) => resource)].map(({ number }) => number);
}

/** Registers each order, and shares out what was already paid of it. The same one again changes nothing. */
async function registerOrders(
  books: Books,
  given: readonly ExpectedPaymentInput[],
): Promise<(ExpectedPaymentView | Refusal)[]> {
  const { tx, merchant } = books;
  const spell = await loadSpeller(
    tx,
    merchant,
    given.flatMap(({ splits }) => splits.map(({ account }) => account)),
  );
  const objections: (Refusal | undefined)[] = [];
  const inputs = given.map((input) => {
    const splits = respelt(input.splits, spell, "splits");
    objections.push(splits instanceof Refusal ? splits : objectionToSplits(merchant, input));
    return splits instanceof Refusal ? input : { ...input, splits };
  });
  const rows = inputs.map(({ reference, amount, currency, splits, chargebacks }) => ({
    reference,
    amount,
    currency,
    chargebacks,
    splits: storedSplits(splits),
    release_due_at: releaseDates({ splits: storedSplits(splits), releases: [] }, merchant.time_zone)[0]?.at ?? null,
    state: "awaiting" as const,
  }));
  const sound = rows.filter((_, index) => !objections[index]);
  const added = sound.length
    ? await tx.execute<{ id: number; reference: string; splits: Split[] }>(
        sql`${insertRows(expectedPayments, merchant.id, sound)} on conflict do nothing returning id::float8, reference, splits`,
      )
    : [];
  for (const { id } of added) books.changes.push(["expected_payment", id, "awaiting", null, "0", "0"]);
  if (added.length) {
    const references = added.map(({ reference }) => reference);
    await writeTogether(tx, listingAccounts(books, added));
    const numbers = await paidAlready(books, references);
    if (numbers.length) await reallocate(books, numbers);
    await reportEarlierNearReferences(books, references);
  }
  const stored = new Map(
    (
      await loadOrders(
        tx,
        merchant,
        sound.map(({ reference }) => reference),
      )
    ).map((order) => [order.reference, order]),
  );
  // An app may register an order again after a person has amended it.
  const earlier = await loadVersions(
    tx,
    [...stored.values()].filter(({ first_amount }) => first_amount),
  );
  return rows.map(({ reference, amount, currency, splits, chargebacks }, index) => {
    const order = stored.get(reference);
    if (objections[index] || !order) return objections[index] as Refusal;
    const versions = [order, ...earlier.filter(({ expected_payment }) => expected_payment === order.id)];
    const isKnown = versions.some(
      (each) =>
        each.amount === amount &&
        each.chargebacks === chargebacks &&
        canonicalJson(each.splits) === canonicalJson(splits),
    );
    if (isKnown && order.currency === currency) return toExpectedView(order);
    return Refusal.field(
      409,
      "reference_in_use",
      "reference",
      say.expected_otherwise({ reference, amount: moneyOf(order.amount, order.currency) }),
    );
  });
}

/** What a command may say of the order that it collects for. */
export type OrderTerms = { [Name in "splits" | "chargebacks"]?: ExpectedPaymentInput[Name] | undefined };

/** Registers the order that a command collects for. */
export async function expectOrder(
  books: Books,
  {
    reference,
    amount,
    currency,
    splits = [],
    chargebacks = "merchant",
  }: Omit<ExpectedPaymentInput, keyof OrderTerms> & OrderTerms,
): Promise<void> {
  const expected = checked(expectedPaymentInput.pick({ reference: true, amount: true }), {
    reference,
    amount: `${amount}`,
  });
  const [result] = await registerOrders(books, [{ ...expected, currency, splits, chargebacks }]);
  if (result instanceof Refusal) throw result;
}

const register = sharingCommits({
  weightOf: ({ splits }: ExpectedPaymentInput) => 2 + splits.length,
  write: async (books, inputs) => ({ answers: await registerOrders(books, inputs), writes: [] }),
});

export const expectPayment = (db: Db, caller: Caller, input: ExpectedPaymentInput): Promise<ExpectedPaymentView> =>
  register(db, caller, { action: "expected_payment.create", subject: input.reference }, input);
