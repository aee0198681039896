import { and, asc, desc, eq, gte, lt, sql } from "drizzle-orm";
import { z } from "zod";
import type { Merchant } from "../../merchants/merchant.ts";
import type { Db } from "../../platform/db/database.ts";
import { type Page, pageInput, readCursor, toPage } from "../../platform/db/page.ts";
import { inIndexOrder } from "../../platform/db/snapshot.ts";
import { accountInput } from "../../platform/values/account.ts";
import { dayOrInstantInput, startOf } from "../../platform/values/calendar.ts";
import { amountOutput } from "../../platform/values/money.ts";
import { Refusal } from "../../platform/values/refusal.ts";
import { searchInput } from "../../platform/values/text.ts";
import { loadOrders, loadVersions } from "../allocation/orders.ts";
import { allocations, type ExpectedPayment, expectedPayments } from "../allocation/schema.ts";
import { CHARGEBACK_BEARERS, EXPECTED_STATES, excessOf, isSharedOut, netOf, sharesOf } from "../allocation/shares.ts";
import { accountsOnHold } from "../allocation/unreleased.ts";
import { correctionView } from "../effects.ts";
import { say } from "../messages.ts";
import { resourceView, toResourceView } from "../resources/find.ts";
import { toLocated } from "../resources/load.ts";
import { resources } from "../resources/schema.ts";

const shareView = z.object({ account: z.string(), amount: amountOutput });

const splitView = shareView.extend({ hold: z.boolean().optional(), hold_until: z.string().optional() });

export const expectedPaymentView = z
  .object({
    reference: z.string(),
    state: z.enum(EXPECTED_STATES),
    amount: amountOutput,
    currency: z.string(),
    paid: amountOutput.describe("Before fees, and without what was undone."),
    refunded: amountOutput,
    disputed: amountOutput.describe("What chargebacks have taken."),
    owed_back: amountOutput.describe(
      "What it holds of its buyer's: paid too much, or for what was returned or canceled.",
    ),
    chargebacks: z.enum(CHARGEBACK_BEARERS),
    splits: z.array(splitView),
    shares: z.array(shareView).describe("What each account has of it now."),
    unreleased: z.array(shareView).describe("The part of those that is on hold."),
    on_hold: z.array(z.string()).describe("The accounts that are still to be released."),
    created_at: z.string(),
  })
  .meta({ id: "ExpectedPayment" });
export type ExpectedPaymentView = z.infer<typeof expectedPaymentView>;

export const expectedPaymentDetailView = expectedPaymentView.extend({
  movements: z
    .array(resourceView.extend({ is_applied: z.boolean().describe("A person applied it.") }))
    .describe("Its first 1,000 payments and refunds."),
  versions: z
    .array(
      z.object({
        version: z.int(),
        at: z.string(),
        amount: amountOutput,
        splits: z.array(splitView),
        returned: z.array(shareView).nullable().describe("What a return took off."),
        is_canceled: z.boolean(),
        by: z.string().nullable().describe("Null for the first."),
        note: z.string().nullable(),
      }),
    )
    .describe("Oldest first."),
  releases: z.array(z.object({ account: z.string(), at: z.string(), by: z.string().nullable(), is_undo: z.boolean() })),
});
export type ExpectedPaymentDetail = z.infer<typeof expectedPaymentDetailView>;

export const correctedOrderView = expectedPaymentDetailView.extend(correctionView.shape);
export type CorrectedOrder = z.infer<typeof correctedOrderView>;

export function toExpectedView(order: ExpectedPayment): ExpectedPaymentView {
  const { reference, state, amount, currency, paid, refunded, splits, created_at } = order;
  const shares = isSharedOut(order)
    ? sharesOf(order, netOf(order, order)).map((share) => ({ ...share, amount: `${share.amount}` }))
    : [];
  return {
    reference,
    state,
    amount: `${amount}`,
    currency,
    paid: `${paid}`,
    refunded: `${refunded}`,
    disputed: `${order.disputed}`,
    owed_back: `${excessOf(order, order) > 0n ? excessOf(order, order) : 0n}`,
    chargebacks: order.chargebacks,
    splits,
    shares,
    unreleased: Object.entries(order.unreleased).map(([account, amount]) => ({ account, amount })),
    on_hold: accountsOnHold(order),
    created_at,
  };
}

export async function findOrder(db: Db, merchant: Merchant, reference: string): Promise<ExpectedPayment> {
  const [order] = await loadOrders(db, merchant, [reference]);
  if (!order) throw new Refusal(404, "not_found", say.expected_payment_not_found({ reference }));
  return order;
}

export async function readExpectedPayment(
  tx: Db,
  merchant: Merchant,
  reference: string,
): Promise<ExpectedPaymentDetail> {
  const order = await findOrder(tx, merchant, reference);
  const rows = await tx
    .select({ row: resources, is_applied: allocations.is_applied })
    .from(allocations)
    .innerJoin(resources, eq(resources.number, allocations.resource))
    .where(eq(allocations.expected_payment, order.id))
    .orderBy(asc(resources.occurred_at), asc(resources.number))
    .limit(1000);
  const movements = rows.filter(({ row }) => row.kind !== "payment");
  const appliedPayments = new Set(rows.flatMap(({ row }) => (row.kind === "payment" ? `${row.source} ${row.id}` : [])));
  const first = { ...order, version: 1, at: order.created_at, returned: null, changed_by: null, note: null };
  const versions = order.first_amount ? await loadVersions(tx, [order]) : [first];
  return {
    ...toExpectedView(order),
    movements: movements.map(({ row, is_applied }) => ({
      ...toResourceView(row.source, toLocated(row).resource),
      is_applied: is_applied || appliedPayments.has(`${row.source} ${row.scope}`),
    })),
    releases: order.releases,
    versions: versions.map(({ version, at, amount, splits, returned, is_canceled, changed_by, note }) => ({
      returned,
      version,
      at,
      amount: `${amount}`,
      splits,
      is_canceled,
      by: changed_by,
      note,
    })),
  };
}

export const expectedPaymentsInput = pageInput.extend({
  state: z.enum(EXPECTED_STATES).optional(),
  from: dayOrInstantInput.optional().describe("Registered at or after."),
  to: dayOrInstantInput.optional().describe("Registered before."),
  reference: searchInput.optional(),
  account: accountInput.optional().describe("Those in which this account has, or has had, a split."),
  unreleased: z.enum(["true"]).optional().describe("Only those with money on hold; with `account`, of that account."),
  older_than_days: z.coerce.number().int().min(0).max(36_600).optional(),
});

/** Newest first. */
export async function listExpectedPayments(
  db: Db,
  merchant: Merchant,
  input: z.infer<typeof expectedPaymentsInput>,
): Promise<Page<ExpectedPaymentView>> {
  const { state, from, to, older_than_days: days, reference, account, limit } = input;
  const { id, created_at } = expectedPayments;
  const before = readCursor(input.cursor, z.int());
  const where = and(
    eq(expectedPayments.merchant, merchant.id),
    state && eq(expectedPayments.state, state),
    from ? gte(created_at, startOf(from, merchant.time_zone)) : undefined,
    to ? lt(created_at, startOf(to, merchant.time_zone)) : undefined,
    days === undefined ? undefined : sql`${created_at} < now() - make_interval(days => ${days})`,
    reference ? eq(expectedPayments.reference, reference) : undefined,
    account
      ? sql`${id} = any(array(select expected_payment from order_accounts where merchant = ${merchant.id} and account = ${account}))`
      : undefined,
    input.unreleased && (account ? sql`unreleased ->> ${account} is not null` : sql`unreleased <> '{}'`),
    before === undefined ? undefined : lt(id, before),
  );
  const read = (tx: Db) =>
    tx
      .select()
      .from(expectedPayments)
      .where(where)
      .orderBy(desc(id))
      .limit(limit + 1);
  const page = toPage(await (reference || account ? read(db) : inIndexOrder(db, read)), limit, (order) => order.id);
  return { ...page, data: page.data.map(toExpectedView) };
}
