import { execFileSync } from "node:child_process";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { findProgram } from "../support/cluster.ts";
import { assertBooks } from "../support/compare.ts";
import { deliverThrough } from "../support/endure.ts";
import { credited, newId, refund } from "../support/events.ts";
import { storm } from "../support/histories.ts";
import { embeddedStorage, emptyPostgres, lacksPostgres, lacksProgram, launch, tempDir } from "../support/launch.ts";
import { cli } from "../support/process.ts";

it("counts deliveries by outcome, and shows the backlog and exceptions, to the merchant's token only", async () => {
  const OTHER_TOKEN = newId("token");
  const app = await launch({
    OTHER_TOKEN,
    merchants: { other: { tokens: { other: { secret_env: "OTHER_TOKEN", scopes: ["read"] } } } },
  });
  const event = credited();
  await app.play(event, event, refund("pay_1", "ref_1", 5));
  await app.deliver(event, { "mono-signature": "t=1,v1=00" });
  expect(`${await app.get("/metrics")}`.split("\n")).toEqual(
    expect.arrayContaining([
      'asiento_deliveries_total{source="mono",outcome="accepted"} 1',
      'asiento_deliveries_total{source="mono",outcome="duplicate"} 1',
      'asiento_deliveries_total{source="mono",outcome="signature_mismatch"} 1',
      "asiento_acknowledgement_seconds_count 4",
      "asiento_processing_lag_seconds_count 2",
      "asiento_oldest_pending_seconds 0",
      "asiento_exceptions_open 1",
    ]),
  );
  const as = (token) => app.request("GET", "/metrics", undefined, { authorization: `Bearer ${token}` });
  expect((await as("unknown")).status).toBe(401);
  expect(`${(await as(OTHER_TOKEN)).bytes}`).not.toMatch(/source="mono"|exceptions_open 1/);
});

/** Fills a database, lets `carry` take it elsewhere, and finds there the same books, which go on working. */
async function carryBooks(storage, carry) {
  const [before, after] = [storm(60, 51), storm(20, 52)];
  const first = await launch(storage);
  await deliverThrough([first], before.deliveries, []);
  await first.stop();
  const second = await launch(await carry(first.storage));
  const receipts = await deliverThrough([second], before.deliveries, []);
  expect(new Set(receipts.map(({ status }) => status))).toEqual(new Set(["duplicate"]));
  await deliverThrough([second], after.deliveries, []);
  await assertBooks(second, [...before.histories, ...after.histories]);
  return second;
}

it("restores the embedded database from a copy of its folder", () =>
  carryBooks(embeddedStorage(), ({ ASIENTO_DATA_DIR }) => {
    const copy = tempDir();
    cpSync(ASIENTO_DATA_DIR, copy, { recursive: true });
    return { ASIENTO_DATA_DIR: copy };
  }));

describe.skipIf(lacksPostgres())("on PostgreSQL", () => {
  it.skipIf(lacksProgram("pg_dump"))("restores from pg_dump, guards included", async () => {
    const app = await carryBooks({}, async ({ DATABASE_URL }) => {
      const [dump, target] = [join(tempDir(), "asiento.dump"), await emptyPostgres()];
      execFileSync(findProgram("pg_dump"), ["--format=custom", "--file", dump, DATABASE_URL]);
      execFileSync(findProgram("pg_restore"), ["--single-transaction", "--dbname", target.DATABASE_URL, dump]);
      return target;
    });
    await expect(app.sql("delete from postings")).rejects.toThrow("append-only");
  });

  it("moves from the embedded database, but never into one that has rows", async () => {
    const app = await carryBooks(embeddedStorage(), async (storage) => {
      const target = await emptyPostgres();
      expect(await cli(["move-to-postgres"], { ...storage, ...target })).toMatchObject({ code: 0 });
      const again = await cli(["move-to-postgres"], { ...storage, ...target });
      expect(again).toMatchObject({ code: 1, stderr: expect.stringContaining("already has rows") });
      return target;
    });
    await expect(app.sql("delete from postings")).rejects.toThrow("append-only");
  });
});
