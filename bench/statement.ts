import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { buffer } from "node:stream/consumers";
import { writeXlsx } from "../src/sheets/write/xlsx.ts";
import { signatureOf } from "../test/support/client.ts";
import { credited } from "../test/support/events.ts";
import { sleep } from "../test/support/wait.ts";
import { ask, CASH, percentile, timed } from "./load.ts";

const HEADINGS = ["Fecha", "Referencia", "Concepto", "Valor"];
const WEBHOOK_EVERY_MS = 20;

export const peakMegabytes = (pid) =>
  (/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1] * 1024) / 1e6;

/** A statement of the account's first `count` journals, half of its lines without a reference, in both formats. */
export async function statementFiles(server, count) {
  const rows = [];
  for (let cursor = ""; rows.length < count; ) {
    const page = await server.get("/v1/journals", { account: CASH, limit: 1000, cursor });
    for (const { effective_at, resource_id } of page.data)
      rows.push([effective_at, rows.length % 2 ? resource_id : "", "Recaudo PSE", "$ 1,00"]);
    cursor = page.next_cursor;
  }
  rows.length = count;
  return {
    CSV: [HEADINGS, ...rows].map((row) => row.join(";")).join("\n"),
    XLSX: await buffer(writeXlsx({ name: "Extracto", headings: HEADINGS, rows: [rows] })),
  };
}

/** Uploads a statement while webhooks arrive on a fixed beat, whether or not the last was answered. */
export async function timeStatement(server, file, count) {
  const { pid } = server.child;
  const waits = [];
  let reader_mb = 0;
  let isBusy = true;
  async function sendWebhooks() {
    for (; isBusy; await sleep(WEBHOOK_EVERY_MS)) {
      const event = credited({ account: "acc_other" });
      waits.push(
        timed(() => ask(server, "/webhooks/mono", { headers: signatureOf(event), body: JSON.stringify(event.body) })),
      );
      try {
        reader_mb = Math.max(
          reader_mb,
          peakMegabytes(readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").trim()),
        );
      } catch {
        // No file is being read.
      }
    }
  }
  const sending = sendWebhooks();
  const upload_ms = await timed(async () => {
    const { json } = await server.request("POST", `/v1/statements?account=${CASH}&amount_sign=money_in`, file);
    assert.ok(json.lines === count && json.matched >= count / 2, json.message);
  });
  isBusy = false;
  await sending;
  const p99_ms = percentile(await Promise.all(waits), 0.99);
  const memory = `the server's peak ${Math.round(peakMegabytes(pid))} MB, the reader's ${Math.round(reader_mb)} MB`;
  return `${(upload_ms / 1000).toFixed(1)} s; webhooks' p99 ${Math.round(p99_ms)} ms; ${memory}`;
}
