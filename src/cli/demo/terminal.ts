import { todayIn } from "../../platform/values/calendar.ts";
import { toJson } from "../../platform/values/json.ts";
import { BoldStandIn } from "../../providers/bold/stand-in.ts";
import { balancesTable, fetchBalances } from "../balances.ts";
import { gatewaysTable } from "../gateways.ts";
import { deliver } from "../send.ts";
import type { DemoSetup } from "./setup.ts";

/** A Bold terminal's sale with a tip, and another terminal that is known only by its report. */
export async function sellAtTerminals({ client, env, settled }: DemoSetup): Promise<string> {
  const bold = new BoldStandIn();
  bold.sell(88_000, { tip: 8000 });
  for (const notice of bold.unsent) await deliver(env, "bold", Buffer.from(toJson(notice)));
  await settled();
  await client.post("/v1/settlements", { query: { source: "bold" }, body: Buffer.from(bold.report()) });
  await client.post("/v1/sources", { body: { name: "datafono" } });
  const rows = ["Id;Fecha;Valor;Comisión;Neto", `t1;${todayIn("America/Bogota")};50.000,00;1.500,00;48.500,00`];
  await client.post("/v1/settlements", { query: { source: "datafono" }, body: Buffer.from(rows.join("\n")) });
  await settled();
  const report = await client.get("/v1/reports/gateways");
  const owed = gatewaysTable({
    ...report,
    data: report.data.filter(({ source }) => source === "bold" || source === "datafono"),
  });
  return `${owed}\n\n${balancesTable(await fetchBalances(client, { account: "liabilities:tips" }))}`;
}
