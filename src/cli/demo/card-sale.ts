import { follow } from "../follow.ts";
import { gatewaysTable } from "../gateways.ts";
import { ACCOUNT, monoEvent, pesos } from "./events.ts";
import type { DemoSetup } from "./setup.ts";
/** A card sale through Stripe, whose payout then arrives at Mono. Gives what the gateway owes before and after that. */
export async function sellByCard({ client, stripe, send, settled, hearGateways }: DemoSetup): Promise<string> {
  stripe.charge(pesos(180_000).amount, { reference: "order-1045" });
  const payout = stripe.payOut();
  await hearGateways();
  await follow("/v1/reconciliations", { source: "stripe" }, client);
  async function owed(): Promise<string> {
    await settled();
    const report = await client.get("/v1/reports/gateways");
    return gatewaysTable({ ...report, data: report.data.filter(({ source }) => source === "stripe") });
  }
  const before = await owed();
  await send(
    monoEvent("account_credited", {
      id: "tx_1045",
      account: { id: ACCOUNT },
      amount: { amount: payout.amount, currency: "COP" },
      transaction_at: new Date().toISOString(),
      payer: { name: "STRIPE PAYMENTS" },
    }),
  );
  return `${before}\n\nOnce the deposit has reached Mono:\n${(await owed()).split("\n\n")[0]}`;
}
