import { describeExpected } from "../expected.ts";
import { pesos } from "./events.ts";
import type { DemoSetup } from "./setup.ts";

/** A decline at Wompi, a second attempt at Stripe, and a refund whose answer is lost. */
export async function retryAndRefund({ client, stripe, wompi, hearGateways }: DemoSetup): Promise<string> {
  const reference = "order-1047";
  const submit = (body: object) => client.post("/v1/commands", { body, wait_s: 25 });
  const checkout = (source: string) =>
    submit({ source, kind: "checkout", reference, params: { amount: pesos(120_000) } });
  const urlAt = async (source: string) => String((await checkout(source)).answer?.url);

  wompi.payAt(await urlAt("wompi"), "DECLINED");
  await hearGateways();
  const charge = stripe.payAt(await urlAt("stripe"));
  await hearGateways();
  const third = await checkout("wompi").catch((error: Error) => error.message);

  stripe.writeFaults.push("drop");
  const { attempts } = await submit({
    source: "stripe",
    kind: "refund",
    reference: "return-1047",
    refund_of: charge?.id,
    params: { amount: pesos(20_000) },
  });
  await hearGateways();
  const order = await client.get("/v1/expected-payments/{reference}", { path: { reference } });
  const refunds = stripe.all("refund").filter((each) => each.charge === charge?.id);
  return `${describeExpected(order)}\n\nA third link: ${third}\nAttempts to refund: ${attempts.length}. Refunds that Stripe made: ${refunds.length}`;
}
