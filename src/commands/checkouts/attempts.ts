// The order is the purchase, and an attempt is one checkout, or one payment that came without a checkout.

import { and, desc, eq, isNotNull, sql } from "drizzle-orm";
import { z } from "zod";
import type { ExceptionKey } from "../../exceptions/record.ts";
import type { ExpectedPayment } from "../../ledger/allocation/schema.ts";
import { expectedPaymentDetailView, readExpectedPayment } from "../../ledger/expected/view.ts";
import type { Located, Saved } from "../../ledger/resources/load.ts";
import { loadNumbered, resourceKey } from "../../ledger/resources/load.ts";
import { compareText } from "../../lifecycle/order.ts";
import type { Fact } from "../../lifecycle/resource.ts";
import { isOpen } from "../../lifecycle/resource.ts";
import { isFailure, isPartOfPayment } from "../../lifecycle/tables.ts";
import type { Merchant } from "../../merchants/merchant.ts";
import { sourceOf } from "../../merchants/merchant.ts";
import type { Services } from "../../merchants/services.ts";
import { hasText } from "../../platform/db/columns.ts";
import type { Db } from "../../platform/db/database.ts";
import { arrayOf } from "../../platform/db/rows.ts";
import { inSnapshot } from "../../platform/db/snapshot.ts";
import type { Instant } from "../../platform/values/instant.ts";
import { EPOCH, toInstant } from "../../platform/values/instant.ts";
import { amountOutput } from "../../platform/values/money.ts";
import { PROVIDERS } from "../../providers/all.ts";
import { COMMAND_PREFIX } from "../../providers/command-ids.ts";
import { urlIn } from "../../providers/fields.ts";
import { kindOf, kindsWhere } from "../../providers/registry.ts";
import type { Command } from "../schema.ts";
import { commands } from "../schema.ts";

const ATTEMPT_STATES = [
  "creating",
  "open",
  "pending",
  "authorized",
  "unknown",
  "paid",
  "failed",
  "expired",
  "ended",
  "abandoned",
] as const;
type AttemptState = (typeof ATTEMPT_STATES)[number];

/** Money may yet come of it, so there must be no other. */
const IN_FLIGHT: readonly AttemptState[] = ["creating", "pending", "authorized", "unknown"];

const MAX_ATTEMPTS = 100;

/** After this, a payment that its payer only opened is taken to be left. */
const ABANDONED_AFTER_MS = 2 * 3_600_000;

const text = z.string().nullable();

const attemptView = z
  .object({
    source: z.string(),
    state: z.enum(ATTEMPT_STATES),
    command_id: text.describe("Its checkout."),
    payment_id: text.describe("The provider's id of the payment that decides its state."),
    amount: amountOutput.nullable(),
    currency: text,
    url: text.describe("Only while the link is offered."),
    expires_at: text,
    created_at: z.string(),
  })
  .meta({ id: "OrderAttempt" });
export type OrderAttempt = z.infer<typeof attemptView>;

export const orderWithAttemptsView = expectedPaymentDetailView.extend({
  attempts: z
    .array(attemptView)
    .describe(`Oldest first: its latest ${MAX_ATTEMPTS} checkouts, and as many payments without one.`),
  safe_to_retry: z.boolean().describe("A checkout would be taken now: it is not paid, and no attempt is in flight."),
});
export type OrderWithAttempts = z.infer<typeof orderWithAttemptsView>;

/** A gateway's payment, or a PSE or Bre-B one. */
export const isAttempt = ({ kind, lifecycle }: Pick<Fact, "kind" | "lifecycle">): boolean =>
  kind === "payment" || (Boolean(lifecycle.isSale) && !isPartOfPayment(kind));

/** A gateway's pending payment has been sent to a bank. Any other source also reports one that was merely opened. */
export const mayBeAbandoned = (merchant: Merchant, { source, resource }: Located<Fact>): boolean =>
  resource.state === resource.lifecycle.abandoned && !PROVIDERS[sourceOf(merchant, source).provider].gateway;

/** The key of the exception that puts a pending payment to a person. */
export const pendingAlarmOf = ({ source, resource }: Located): ExceptionKey => ({
  kind: "attempt_pending",
  subject: resourceKey(source, resource),
});

interface Payment extends Located<Saved> {
  state: AttemptState;
  received_at: Instant;
}

/** The payments under an order's reference, the undecided ones first. One that only a refund has told of is none. */
async function loadPayments(db: Db, merchant: Merchant, reference: string, now_ms: number): Promise<Payment[]> {
  const rows = await db.execute<{ number: number; received_at: string }>(sql`
    select number::float8, (select received_at from inbox_events e where (e.merchant, e.seq) = (named.merchant, first_seq)) as received_at
    from (
      select * from resources where ${hasText(sql`external_id`, reference)}
      union select * from resources where ${hasText(sql`reference`, reference)} and (external_id is null or starts_with(external_id, ${COMMAND_PREFIX}))
      offset 0
    ) named
    where merchant = ${merchant.id} and kind = any(${arrayOf(
      kindsWhere((lifecycle) => isAttempt({ kind: lifecycle.kind, lifecycle })),
      "text",
    )})
      and occurred_at > ${EPOCH} and not is_voided and repeats is null
    order by is_pending desc, first_seq desc limit ${MAX_ATTEMPTS}`);
  const found = await loadNumbered(
    db,
    rows.map(({ number }) => number),
  );
  const dismissed = await db.execute<{ subject: string }>(sql`
    select subject from exceptions where merchant = ${merchant.id} and kind = 'attempt_pending' and action = 'dismiss'
      and subject = any(${arrayOf(
        found.map((each) => pendingAlarmOf(each).subject),
        "text",
      )})`);
  const times = new Map(rows.map(({ number, received_at }) => [number, toInstant(received_at)]));

  function stateOf(payment: Located<Saved>, received_at: Instant): AttemptState {
    const { resource } = payment;
    if (!isOpen(resource)) return isFailure(resource.lifecycle, resource.state) ? "failed" : "paid";
    const isLeft = mayBeAbandoned(merchant, payment) && Date.parse(received_at) + ABANDONED_AFTER_MS < now_ms;
    if (isLeft || dismissed.some(({ subject }) => subject === pendingAlarmOf(payment).subject)) return "abandoned";
    return resource.state === "authorized" ? "authorized" : "pending";
  }

  return found.map((each) => {
    const received_at = times.get(each.resource.number) ?? EPOCH;
    return { ...each, received_at, state: stateOf(each, received_at) };
  });
}

/** From the most telling to the least. */
const PAYMENT_STATES: readonly AttemptState[] = ["paid", "authorized", "pending", "abandoned", "failed"];

/** The state of a checkout that has no payment. */
function stateOfLink({ state, link_state, expires_at, answer }: Command, now_ms: number): AttemptState {
  if (link_state === "used") return "pending";
  if (link_state === "expired") return "expired";
  if (link_state !== "live") return !answer && (state === "rejected" || state === "failed") ? "failed" : "ended";
  if (state === "queued" || state === "unknown") return state === "queued" ? "creating" : "unknown";
  return Date.parse(expires_at ?? "") <= now_ms ? "expired" : "open";
}

export interface Attempts {
  attempts: OrderAttempt[];
  payments: Payment[];
  /** The checkout whose link is live, or is being made. */
  live: Command | undefined;
}

export async function loadAttempts(db: Db, merchant: Merchant, reference: string, now_ms: number): Promise<Attempts> {
  const checkouts = await db
    .select()
    .from(commands)
    .where(and(eq(commands.merchant, merchant.id), eq(commands.reference, reference), isNotNull(commands.link_state)))
    .orderBy(desc(commands.seq))
    .limit(MAX_ATTEMPTS);
  const payments = await loadPayments(db, merchant, reference, now_ms);
  payments.sort(
    (a, b) =>
      PAYMENT_STATES.indexOf(a.state) - PAYMENT_STATES.indexOf(b.state) || b.resource.number - a.resource.number,
  );
  const alone = new Set(payments);

  const ofCheckouts = checkouts.toReversed().map((command): OrderAttempt => {
    const { id, source, records, link_state, amount, currency, expires_at, created_at } = command;
    const [payment, ...others] = payments.filter((each) => {
      const field = each.source === source && kindOf(command).linkOf(each.resource);
      return field && records.some((record) => record.id === each.resource[field]);
    });
    // A second payment through one link is listed by itself.
    for (const each of [payment, ...others.filter(({ state }) => state === "failed")]) alone.delete(each as Payment);
    // The payment that was found as the link was ended may not be posted yet.
    const isAwaited = link_state === "used" && command.state === "accepted" && payment?.state === "failed";
    const state = payment && !isAwaited ? payment.state : stateOfLink(command, now_ms);
    const isOffered = link_state === "live" && state !== "paid" && state !== "expired";
    const url = isOffered ? urlIn(JSON.parse(command.answer ?? "{}"), "url") : null;
    return {
      source,
      state,
      command_id: id,
      payment_id: payment?.resource.id ?? null,
      amount: `${amount}`,
      currency,
      url,
      expires_at,
      created_at,
    };
  });
  const ofPayments = [...alone].map(
    ({ source, state, resource: { id, amount, currency }, received_at }): OrderAttempt => ({
      source,
      state,
      command_id: null,
      payment_id: id,
      amount: amount?.toString() ?? null,
      currency,
      url: null,
      expires_at: null,
      created_at: received_at,
    }),
  );
  return {
    attempts: [...ofCheckouts, ...ofPayments].sort((a, b) => compareText(a.created_at, b.created_at)),
    payments,
    live: checkouts.find(({ link_state }) => link_state === "live"),
  };
}

/** An order that was paid in full takes no more, even once it is refunded. */
export const isPaid = ({ amount, paid }: Pick<ExpectedPayment, "amount" | "paid">): boolean => paid >= amount;

export const attemptInFlight = (attempts: readonly OrderAttempt[]): OrderAttempt | undefined =>
  attempts.find(({ state }) => IN_FLIGHT.includes(state));

export function getOrderWithAttempts(
  { db, clock }: Services,
  merchant: Merchant,
  reference: string,
): Promise<OrderWithAttempts> {
  return inSnapshot(db, async (tx) => {
    const order = await readExpectedPayment(tx, merchant, reference);
    const { attempts } = await loadAttempts(tx, merchant, reference, clock());
    const isOwed = order.state !== "canceled" && !isPaid({ amount: BigInt(order.amount), paid: BigInt(order.paid) });
    return { ...order, attempts, safe_to_retry: isOwed && !attemptInFlight(attempts) };
  });
}
