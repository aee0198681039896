// An idempotency key means nothing to another provider, so the order decides whether there may be another attempt.

import type { z } from "zod";
import { loadOrders } from "../../ledger/allocation/orders.ts";
import type { ExpectedPayment } from "../../ledger/allocation/schema.ts";
import type { OrderTerms } from "../../ledger/expected/register.ts";
import { expectOrder } from "../../ledger/expected/register.ts";
import type { Books } from "../../merchants/books/write.ts";
import { instantAt } from "../../platform/values/clock.ts";
import type { Instant } from "../../platform/values/instant.ts";
import { moneyOf } from "../../platform/values/message.ts";
import { Refusal } from "../../platform/values/refusal.ts";
import type { LinkRules } from "../../providers/api.ts";
import type { checkoutInput } from "../../providers/gateway-commands.ts";
import { updateCommand } from "../change.ts";
import { say } from "../messages.ts";
import { lockCommand } from "../rows.ts";
import type { Command } from "../schema.ts";
import type { OrderAttempt } from "./attempts.ts";
import { attemptInFlight, isPaid, loadAttempts } from "./attempts.ts";

const MINUTE_MS = 60_000;
const DEFAULT_MINUTES = 60;
const MAX_MINUTES = 30 * 24 * 60;

/** A link is given again only if the buyer still has this long to use it. */
const REUSED_WITH_MS = 5 * MINUTE_MS;

/** How long a new checkout waits for the earlier link to be ended, if that provider does not answer. */
const WAIT_FOR_END_MS = 10_000;

interface Asked extends OrderTerms {
  source: string;
  kind: string;
  reference: string;
  params: z.output<typeof checkoutInput>;
}

/** A refusal for a payment that is undecided. That one is looked up from then on. */
export class PaymentInFlight extends Refusal {
  constructor(
    attempt: OrderAttempt,
    readonly resource: number | undefined,
  ) {
    const { source, state, payment_id, command_id } = attempt;
    super(
      409,
      "attempt_in_flight",
      say.attempt_in_flight({ source, state, id: payment_id ?? command_id }),
      "#/reference",
    );
  }
}

/** Refuses to collect for an order that is paid or canceled. */
export function refuseClosed(order: ExpectedPayment | undefined): void {
  if (order?.is_canceled) throw Refusal.field(409, "order_canceled", "reference", say.order_is_canceled(order));
  if (order && isPaid(order)) throw Refusal.field(409, "already_paid", "reference", say.order_is_paid(order));
}

function expiryOf(asked: Instant | undefined, { minutes }: LinkRules, now_ms: number): Instant {
  const { least = 0, most = MAX_MINUTES } = minutes ?? {};
  const life_ms = asked ? Date.parse(asked) - now_ms : DEFAULT_MINUTES * MINUTE_MS;
  if (life_ms > least * MINUTE_MS && life_ms <= most * MINUTE_MS) return instantAt(now_ms + life_ms);
  throw Refusal.field(422, "invalid_field", "params.expires_at", say.expiry_out_of_range({ least, hours: most / 60 }));
}

/** Registers the order, or holds the checkout against what is left to pay of it. */
async function checkOrder(
  books: Books,
  { reference, params: { amount: money }, splits, chargebacks }: Asked,
): Promise<void> {
  const load = async () => (await loadOrders(books.tx, books.merchant, [reference]))[0];
  const known = await load();
  refuseClosed(known);
  if (!known || splits || chargebacks)
    await expectOrder(books, { reference, splits, chargebacks, ...money, ...(known && { amount: known.amount }) });
  // Its money may have come before it was registered.
  const order = known ?? ((await load()) as ExpectedPayment);
  refuseClosed(order);
  const left = order.amount - order.paid + order.refunded;
  if (money.amount !== left || money.currency !== order.currency)
    throw Refusal.field(
      409,
      "reference_in_use",
      "params.amount",
      say.order_lacks_other_amount({ reference, left: moneyOf(left, order.currency) }),
    );
}

/**
 * Decides on a checkout. Gives the live one where a buyer has clicked twice; or else ends that one, and gives the new
 * one's expiry and the moment by which it is sent.
 */
export async function admitCheckout(
  books: Books,
  asked: Asked,
  rules: LinkRules,
  now_ms: number,
): Promise<{ twin: Command } | { expires_at: Instant; due_at: Instant }> {
  const { source, kind, reference, params } = asked;
  const expires_at = expiryOf(params.expires_at, rules, now_ms);
  await checkOrder(books, asked);
  const { attempts, payments, live } = await loadAttempts(books.tx, books.merchant, reference, now_ms);
  const own = attempts.find(({ command_id }) => command_id === live?.id);
  const lastsUntil_ms = params.expires_at ? Date.parse(expires_at) - REUSED_WITH_MS : now_ms + REUSED_WITH_MS;
  const isSame =
    live?.source === source &&
    live.kind === kind &&
    (own?.state === "creating" || own?.state === "open") &&
    Date.parse(live.expires_at ?? "") >= lastsUntil_ms;
  const blocking = attemptInFlight(attempts.filter((each) => !isSame || each !== own));
  if (blocking) {
    const payment = payments.find(
      (each) => each.source === blocking.source && each.resource.id === blocking.payment_id,
    );
    throw new PaymentInFlight(blocking, payment?.resource.number);
  }
  if (isSame) return { twin: live };
  if (live) await updateCommand(books, await lockCommand(books, live.id), { link_state: "ending" });
  return { expires_at, due_at: instantAt(now_ms + (live ? WAIT_FOR_END_MS : 0)) };
}
