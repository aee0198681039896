import { readFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { describeBatch } from "../batches.ts";
import { Client } from "../client.ts";
import { ACCOUNT } from "./events.ts";
import type { DemoSetup } from "./setup.ts";

const FILE = new URL("../../../examples/payroll.csv", import.meta.url);

/** A payroll whose maker may not approve it, whose answer is lost, and of which the bank declines one payment. */
export async function runPayroll({ client, env, mono, settled }: DemoSetup): Promise<string> {
  const query = { reference: "payroll-march", account_id: ACCOUNT, account: "expenses:payroll" };
  const { id, total } = await client.post("/v1/batches/files", { body: await readFile(FILE), query });
  const approve = (by: Client) => by.post("/v1/batches/{id}/approval", { path: { id }, body: { total } });
  const refusal = await approve(client).catch((error: Error) => error.message.split(".")[0]);
  mono.faults.writes.push("drop");
  await approve(new Client({ ...env, ASIENTO_API_TOKEN: env.APPROVER_TOKEN }));

  const read = () => client.get("/v1/batches/{id}", { path: { id } });
  while ((await read()).state !== "accepted") await sleep(50);
  for (const { row: number, id: command } of await client.all("/v1/batches/{id}/items", { path: { id } })) {
    const transfer = mono.rows.bank_transfer.find(({ entity_id }) => entity_id === command);
    const breb = mono.rows.outgoing_transfer.find(({ external_id }) => external_id === command);
    if (transfer && number === 3) transfer.declination_reason = "account_closed";
    if (transfer) await mono.move("bank_transfer", transfer, number === 3 ? "declined" : "approved");
    if (breb) await mono.move("outgoing_transfer", breb, "successful");
  }
  await settled();
  return `Its maker tries to approve it: ${refusal}.\n\n${describeBatch(await read())}`;
}
