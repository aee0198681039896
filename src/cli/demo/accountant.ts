import { incomeRows } from "../../accounting/statements.ts";
import { todayIn } from "../../platform/values/calendar.ts";
import { describeVoucherRun, statementRowsTable } from "../accounting.ts";
import { follow } from "../follow.ts";
import type { DemoSetup } from "./setup.ts";

/** The accountant names an account, reads the month, and sends it to Siigo, which loses an answer. */
export async function handToAccountant({ client, siigo }: DemoSetup): Promise<string> {
  await client.post("/v1/accounts", {
    body: { account: "expenses:fees", name: "Comisiones de pasarelas", code: "52950501" },
  });
  const statement = await client.get("/v1/reports/income-statement");
  const today = todayIn("America/Bogota");
  siigo.writeFaults.push("drop");
  const run = await follow(
    "/v1/voucher-runs",
    { target: "siigo", from: today, through: today, vouchers: "day", name_payers: false },
    client,
  );
  return `${statementRowsTable(incomeRows(statement, "en"))}\n\n${describeVoucherRun(run)} Vouchers that Siigo has: ${siigo.journals.length}`;
}
