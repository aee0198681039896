// The busiest paths must go by indexes while PostgreSQL has no statistics. It counts the rows and index entries that are read.

import { expect, it } from "vitest";
import { query } from "../support/cluster.ts";
import { deliverThrough } from "../support/endure.ts";
import { capture, credited, refund } from "../support/events.ts";
import { uploaded } from "../support/gateways.ts";
import { lacksPostgres, launch } from "../support/launch.ts";
import { pooled, until } from "../support/wait.ts";

const LARGE = [
  "inbox_events",
  "event_outcomes",
  "resources",
  "journal_rows",
  "posting_rows",
  "balances",
  "expected_payments",
  "allocations",
];
const SIZE = 8000;

/** A session reports its counts when it ends. */
async function rowsRead(app) {
  const url = app.storage.DATABASE_URL;
  await app.stop();
  const others = "select from pg_stat_activity where datname = current_database() and pid <> pg_backend_pid()";
  await until("the sessions' end", async () => !(await query(url, others)).length);
  const rows = await query(
    url,
    `select relname, seq_tup_read + (select sum(idx_tup_read) from pg_stat_user_indexes i where i.relid = t.relid) as read
     from pg_stat_user_tables t`,
  );
  return Object.fromEntries(LARGE.map((name) => [name, Number(rows.find(({ relname }) => relname === name).read)]));
}

it.skipIf(lacksPostgres())(
  "posts an event and a report, registers an order, and reads a balance, a payment and a list, without reading a table through",
  async () => {
    const first = await launch();
    for (const table of LARGE) await first.sql(`alter table ${table} set (autovacuum_enabled = off)`);
    const references = Array.from({ length: SIZE }, (_, index) => `order-${index + 1}`);
    const order = (reference) => ({
      reference,
      amount: 1000,
      currency: "COP",
      splits: [{ account: `liabilities:sellers:${reference}`, amount: 1000 }],
    });
    await pooled(32, references, (reference) => first.post("/v1/expected-payments", order(reference)));
    await deliverThrough(
      [first],
      references.map((external_id) => credited({ external_id })),
      [],
    );
    await first.post("/v1/expected-payments", order("order-0"));
    // The paid orders have left dead index entries, which are read once and never again.
    await first.play(credited());
    const before = await rowsRead(first);
    // What starting alone reads.
    const idle = await rowsRead(await launch(first.storage));

    const app = await launch(first.storage);
    const [event] = await app.play(
      credited({ id: "cint_1", external_id: "order-0" }),
      capture("pay_1", 500),
      refund("pay_1", "ref_1", 200),
    );
    await app.event(event);
    expect((await app.post("/v1/expected-payments", order("order-late"))).status).toBe(201);
    const report = "Id,Date,Gross,Fee,Net\npay_1,2026-03-11,5.00,1.00,4.00";
    expect(
      (await uploaded(app, "payments", report, { id_column: 1, date_column: 2, gross_column: 3, net_column: 5 })).json,
    ).toMatchObject({ new_rows: 1 });
    for (const account of ["liabilities:sellers:order-0", "assets"]) await app.get("/v1/balances", { account });
    await app.get("/v1/balances", { account: "liabilities:sellers:order-0", as_of: "2026-03-31" });
    await app.get("/v1/resources/mono/collection_intent/cint_1");
    await app.get("/v1/search", { q: "order-0" });
    await app.get("/v1/expected-payments/order-0");
    for (const list of ["events", "journals", "expected-payments"]) await app.get(`/v1/${list}`, { limit: 10 });
    const after = await rowsRead(app);
    const read = LARGE.map((name) => [name, after[name] - 2 * idle[name] + before[name]]);
    // A new order looks through the last 1,000 journals.
    expect(read.filter(([name, rows]) => rows > (name === "journal_rows" ? 2000 : 1000))).toEqual([]);
    expect(read.filter(([, rows]) => rows <= 0)).toEqual([]);

    // With statistics, the few events of a quiet source or of a rare type are found without walking the rest.
    await query(app.storage.DATABASE_URL, "analyze inbox_events");
    const analysed = await launch(first.storage);
    expect((await analysed.get("/v1/events", { source: "payments", limit: 10 })).data).toHaveLength(3);
    expect((await analysed.get("/v1/events", { type: "never_sent", limit: 10 })).data).toEqual([]);
    expect((await rowsRead(analysed)).inbox_events - after.inbox_events).toBeLessThan(1000);
  },
);
