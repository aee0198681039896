import { expect } from "vitest";
import { cop, newId } from "./events.ts";
import { fetched } from "./gateways.ts";
import { reaches } from "./mono.ts";
import { until } from "./wait.ts";

export const GATEWAYS = ["stripe", "wompi", "mercadopago"];

/** Each gateway's word for how a buyer's try ends. */
const ENDS = {
  stripe: { paid: "succeeded", declined: "failed", pending: "pending" },
  wompi: { paid: "APPROVED", declined: "DECLINED", pending: "PENDING" },
  mercadopago: { paid: "approved", declined: "rejected", pending: "pending" },
};

export const buy = (gateways, source, url, end = "paid") => gateways[source].payAt(url, ENDS[source][end]);

export const checkoutOf = (source, reference, amount = 100_000, params = {}) => ({
  source,
  kind: "checkout",
  reference,
  params: { amount: cop(amount), ...params },
});

export const refundOf = (source, refund_of, amount, reference = newId("refund")) => ({
  source,
  kind: "refund",
  reference,
  refund_of,
  params: amount ? { amount: cop(amount) } : {},
});

/** A shop's steps, on a server from `launchWithGateways`. */
export function charging({ app, clock, ...gateways }) {
  /** Delivers the gateways' webhooks, and waits for all that follows. */
  async function hear() {
    await app.play(...gateways.unsent());
    await fetched(app);
  }

  /** Moves the clock on while no call is under way, so that retries and lookups come due. */
  const hurry = ({ attempts, lookups }) =>
    attempts.length && [...attempts, ...lookups].every(({ finished_at }) => finished_at) && clock.skip(2000);

  async function send(body, states = "accepted settled") {
    const { status, json } = await app.post("/v1/commands", body);
    expect(status, json.message).toBe(202);
    return reaches(app, json, states, hurry);
  }

  const order = (reference) => app.get(`/v1/expected-payments/${encodeURIComponent(reference)}`);
  const statesOf = async (reference) =>
    (await order(reference)).attempts.map(({ source, state }) => `${source} ${state}`);

  return {
    hear,
    hurry,
    send,
    order,
    statesOf,
    becomes: (reference, states) =>
      until(`the attempts ${states}`, async () => `${await statesOf(reference)}` === `${states}`, 20),
    /** A paid checkout. Gives the gateway's own record of the payment, and its id. */
    async sell(source, amount = 100_000, more = {}) {
      const checkout = await send({ ...checkoutOf(source, newId("order"), amount), ...more });
      const payment = buy(gateways, source, checkout.answer.url);
      await hear();
      // Its link takes many payments, and so is ended once the order is paid.
      if (source === "mercadopago")
        await until(
          "the link's end",
          async () => (await app.get(`/v1/commands/${checkout.id}`)).endings[0]?.finished_at,
        );
      return { checkout, payment, id: String(payment.id), reference: checkout.reference };
    },
  };
}

/** What a gateway has really refunded of a payment, one amount for each refund. */
export function refundsAt(gateways, source, payment) {
  if (source === "mercadopago") return payment.refunds.map(({ amount }) => Math.round(amount * 100));
  if (source === "stripe")
    return gateways.stripe.all("refund").flatMap(({ charge, amount }) => (charge === payment.id ? amount : []));
  return gateways.wompi.refunds.flatMap((each) =>
    each.transaction_id === payment.id && each.status !== "DECLINED" ? each.amount_in_cents : [],
  );
}
