// A whole shop: it sells one thing, offers another gateway when one declines, and refunds. Asiento keeps the orders.
// Set ASIENTO_URL, ASIENTO_API_TOKEN (with read and pay), and GATEWAYS, the sources to try in their order.
//
//   POST /orders/7/pay      sends the buyer to a gateway
//   GET  /orders/7          says how the order stands
//   POST /orders/7/refund   refunds it. A real shop keeps this behind its staff's sign-in.

import { createServer } from "node:http";
import { AsientoError, createClient } from "asiento/client";

const { ASIENTO_URL, ASIENTO_API_TOKEN, GATEWAYS = "wompi,stripe", PORT = "4000" } = process.env;
const asiento = createClient({ url: ASIENTO_URL, token: ASIENTO_API_TOKEN });
const PRICE = { amount: "12000000", currency: "COP" };

const readOrder = (reference) => asiento.get("/v1/expected-payments/{reference}", { path: { reference } });

/** Clicking twice gives the same link. Asiento refuses while an attempt is undecided, and once the order is paid. */
async function pay(reference) {
  const { attempts } = await readOrder(reference).catch((error) =>
    error.status === 404 ? { attempts: [] } : Promise.reject(error),
  );
  const gateways = GATEWAYS.split(",");
  const source = gateways[attempts.filter(({ state }) => state === "failed").length % gateways.length];
  const params = { amount: PRICE, description: "Café de Huila, 2 kg" };
  const { answer, reason } = await asiento.post("/v1/commands", {
    body: { source, kind: "checkout", reference, params },
    wait_s: 20,
  });
  return answer?.url ? { status: 303, location: answer.url } : { status: 503, text: `Try again. ${reason ?? ""}` };
}

/** The key and the reference name this refund, so asking again, even after a crash, refunds once. */
async function refund(reference) {
  const paid = (await readOrder(reference)).attempts.find(({ state }) => state === "paid");
  if (!paid) return { status: 409, text: "It is not paid." };
  const body = { source: paid.source, kind: "refund", reference: `refund-${reference}`, refund_of: paid.payment_id };
  const { state } = await asiento.post("/v1/commands", { body, key: body.reference, wait_s: 20 });
  return { status: 202, text: `The refund is ${state}.` };
}

async function answer({ method, url }) {
  const [, number, action = ""] = /^\/orders\/(\d+)(?:\/(pay|refund))?$/.exec(url) ?? [];
  const reference = `order-${number}`;
  if (method === "POST" && action) return { pay, refund }[action](reference);
  return number ? { status: 200, text: `Your order is ${(await readOrder(reference)).state}.` } : { status: 404 };
}

createServer(async (request, response) => {
  const { status, location, text } = await answer(request).catch((error) => {
    if (error instanceof AsientoError && error.code) return { status: error.status, text: error.code };
    console.error(error);
    return { status: 500 };
  });
  response.writeHead(status, { "content-type": "text/plain; charset=utf-8", ...(location && { location }) }).end(text);
}).listen(Number(PORT), "127.0.0.1");

// Where a real shop writes to the buyer. It would keep `cursor`, and go on from there after a restart.
for await (const { changes } of asiento.follow({ poll_ms: 200 }))
  for (const { type, data } of changes) {
    if (type === "attempt.failed")
      console.log(`${data.reference}: ${data.state} at ${data.source}; offer another gateway`);
    if (type === "expected_payment.changed") console.log(`${data.reference}: ${data.state}`);
  }
