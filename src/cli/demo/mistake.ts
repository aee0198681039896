import { describeEffect } from "../../ledger/effects.ts";
import { paymentEvent, pesos } from "./events.ts";
import type { DemoSetup } from "./setup.ts";

/** A test payment gets into the real books, and is voided. */
export async function undoMistake({ client, send, settled }: DemoSetup): Promise<string> {
  const payment_id = "pay_test";
  await send(
    paymentEvent("evt_test", "payment.captured", new Date().toISOString(), { payment_id, amount: pesos(1000) }),
  );
  await settled();
  const body = { source: "payments", resource_id: payment_id, note: "Una prueba que llegó a los libros reales" };
  const { effects } = await client.post("/v1/voidings", { body: { ...body, dry_run: true } });
  await client.post("/v1/voidings", { body });
  await settled();
  const { state, journals } = await client.get("/v1/resources/{source}/{kind}/{id}", {
    path: { source: "payments", kind: "payment", id: payment_id },
  });
  const posted = journals.map(({ id, reverses }) => `#${id}${reverses ? ` reverses #${reverses}` : ""}`);
  return [
    "The preview:",
    ...effects.map(describeEffect),
    `The payment is now ${state}. Its journals: ${posted.join(", ")}`,
  ].join("\n");
}
