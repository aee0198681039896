import { setTimeout as sleep } from "node:timers/promises";
import { formatMoney } from "../../platform/values/currency.ts";
import { skippedTable } from "../batches.ts";
import { describeExpected } from "../expected.ts";
import { describePartyStatement } from "../parties.ts";
import { ACCOUNT, monoEvent, pesos } from "./events.ts";
import type { DemoSetup } from "./setup.ts";

const SELLERS = { ana: "Ana Example", beto: "Beto Example" };

const accountOf = (seller: string) => `liabilities:sellers:${seller}`;

const splitsOf = (amounts: Record<string, number>) =>
  Object.entries(amounts).map(([account, amount]) => ({ account, amount: pesos(amount).amount }));

/** A marketplace's week: one order is delivered and has an item returned, one is still on its way, and one is underpaid. */
export async function sellForOthers({ client, mono, send, settled }: DemoSetup): Promise<string> {
  for (const [index, [id, name]] of Object.entries(SELLERS).entries()) {
    const destination = { bank_code: "007", type: "savings_account", number: `00000001${index}` };
    await client.post("/v1/parties", {
      body: { id, name, document_type: "CC", document_number: `100000001${index}`, destination },
    });
  }
  async function sell(number: number, amounts: Record<string, number>, paid?: number): Promise<string> {
    const reference = `order-${number}`;
    const total = Object.values(amounts).reduce((sum, amount) => sum + amount);
    const splits = splitsOf(amounts).map((split) => ({ ...split, hold: split.account.startsWith(accountOf("")) }));
    await client.post("/v1/expected-payments", { body: { reference, ...pesos(total), splits } });
    const payment = { id: `cint_${number}`, state: "account_credited", account_id: ACCOUNT, external_id: reference };
    await send(
      monoEvent("collection_intent_credited", {
        ...payment,
        amount: pesos(paid ?? total),
        updated_at: new Date().toISOString(),
      }),
    );
    await settled();
    return reference;
  }
  const [ana, beto] = [accountOf("ana"), accountOf("beto")];
  const path = {
    reference: await sell(1046, {
      [ana]: 176_200,
      [beto]: 26_430,
      "income:commission": 23_000,
      "liabilities:iva": 4370,
    }),
  };
  await sell(1056, { [beto]: 88_100, "income:commission": 10_000, "liabilities:iva": 1900 });
  await sell(1057, { [ana]: 44_050, "income:commission": 5000, "liabilities:iva": 950 }, 30_000);

  const item = splitsOf({ [beto]: 26_430, "income:commission": 3000, "liabilities:iva": 570 });
  const payee = {
    name: "Example Buyer",
    document_type: "CC",
    document_number: "1000000020",
    bank_account: { bank_code: "007", type: "savings_account", number: "000000020" },
  };
  const refund = {
    source: "mono",
    kind: "bank_transfer",
    reference: "return-1046",
    refund_of: "cint_1046",
    splits: item,
    params: { account_id: ACCOUNT, amount: pesos(30_000), payee },
  };
  await client.post("/v1/commands", { body: refund, wait_s: 25 });
  await client.post("/v1/expected-payments/{reference}/releases", { path, body: {} });

  const run = await client.post("/v1/payout-runs", { body: { account_id: ACCOUNT, reference: "sellers-week-1" } });
  await client.post("/v1/batches/{id}/approval", { path: { id: run.id }, body: { total: run.total } });
  while ((await client.get("/v1/batches/{id}", { path: { id: run.id } })).state !== "accepted") await sleep(50);
  for (const row of mono.rows.bank_transfer.slice(-2)) await mono.move("bank_transfer", row, "approved");
  await settled();

  return [
    "Beto's item of order-1046 is returned, and the rest is delivered. Order-1056 has not shipped, and order-1057 is underpaid.",
    describeExpected(await client.get("/v1/expected-payments/{reference}", { path })),
    `The week's run pays ${formatMoney(run.total, run.currency)}.\n${skippedTable(run.skipped)}`,
    describePartyStatement(await client.get("/v1/parties/{id}/statement", { path: { id: "ana" } })),
  ].join("\n\n");
}
