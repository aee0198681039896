import assert from "node:assert/strict";
import { CASH, timed } from "./load.ts";

/** Uploads a statement of the account's first `count` journals, half of its lines without a reference. */
export async function timeStatement(server, count) {
  const lines = [];
  for (let cursor = ""; lines.length < count; ) {
    const page = await server.get("/v1/journals", { account: CASH, limit: 1000, cursor });
    for (const { effective_at, resource_id } of page.data)
      lines.push(`${effective_at};${lines.length % 2 ? resource_id : ""};Recaudo PSE;$ 1,00`);
    cursor = page.next_cursor;
  }
  const file = ["Fecha;Referencia;Concepto;Valor", ...lines.slice(0, count)].join("\n");
  return timed(async () => {
    const { json } = await server.request("POST", `/v1/statements?account=${CASH}`, file);
    assert.ok(json.lines === count && json.matched >= count / 2, json.message);
  });
}
