import { formatMoney } from "../../platform/values/currency.ts";
import { describeExpected } from "../expected.ts";
import { ACCOUNT, monoEvent, pesos } from "./events.ts";
import type { DemoSetup } from "./setup.ts";

const SELLER = "liabilities:sellers:ana";

/** An order that is paid before it is registered, and a seller who asks for more than she has. */
export async function sellForOthers({ client, send, settled, pay }: DemoSetup): Promise<string> {
  const reference = "order-1046";
  await send(
    monoEvent("collection_intent_credited", {
      id: "cint_1046",
      state: "account_credited",
      account_id: ACCOUNT,
      external_id: reference,
      amount: pesos(200_000),
      updated_at: new Date().toISOString(),
    }),
  );
  await settled();
  const splits = Object.entries({ [SELLER]: 176_200, "income:commission": 20_000, "liabilities:iva": 3800 }).map(
    ([account, amount]) => ({
      account,
      amount: pesos(amount).amount,
    }),
  );
  const order = await client.post("/v1/expected-payments", {
    body: {
      reference,
      ...pesos(200_000),
      splits,
    },
  });
  const outcomes: string[] = [];
  for (const [index, amount] of [150_000, 50_000].entries()) {
    const outcome = await pay(`withdrawal-${index + 1}`, amount, SELLER).then(
      ({ state }) => state,
      (error: Error) => error.message,
    );
    outcomes.push(`She withdraws ${formatMoney(BigInt(pesos(amount).amount), "COP")}: ${outcome}`);
  }
  return `${describeExpected(order)}\n\n${outcomes.join("\n")}`;
}
