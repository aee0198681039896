import assert from "node:assert/strict";
import { cop, manual } from "../test/support/events.ts";
import { AMOUNT, ask, flood, median, nextEvent } from "./load.ts";

const seller = (number) => `liabilities:sellers:${String(number).padStart(7, "0")}`;

async function addSellers(server, from, to) {
  for (let first = from; first < to; first += 500) {
    const credits = Array.from({ length: 500 }, (_, index) => ({
      account: seller(first + index),
      direction: "credit",
      ...cop(1),
    }));
    const postings = [{ account: "assets:bank", direction: "debit", ...cop(500) }, ...credits];
    assert.equal((await server.post("/v1/journals", { ...manual("", "", 1), postings })).status, 201);
  }
}

async function timeReports(server) {
  const reads = {
    "A page of balances": "/v1/balances",
    "A page of balances as of a date": "/v1/balances?as_of=2026-03-31",
    "The trial balance at depth 2": "/v1/reports/trial-balance?depth=2",
    "Daily totals of all sellers": "/v1/reports/daily-totals?account=liabilities&from=2026-03-01&to=2026-04-01",
  };
  const times = {};
  for (const [name, path] of Object.entries(reads)) times[name] = await median(21, () => ask(server, path));
  return times;
}

export async function marketplace(server, { baseline, count, report }) {
  const rate = (result) => `${Math.round(result.rate).toLocaleString("en")}/s`;
  const journals = (many) =>
    flood(server, many, { eventAt: () => ({ path: "/v1/journals", body: manual("expenses:fees", "assets:bank", 1) }) });
  await journals(count / 10);
  const posted = await journals(count / 2);
  assert.equal(await server.net("expenses:fees"), BigInt(count / 10 + count / 2));
  report(
    "Journals through the API, all on one account",
    `${rate(posted)}; ${(posted.rate / baseline.rate).toFixed(1)} times the textbook`,
  );

  await flood(server, count / 5);
  const plain = await flood(server, count);
  const events = Array.from({ length: count }, nextEvent);
  const orderOf = (index) => ({
    reference: events[index].body.event.data.external_id,
    ...cop(AMOUNT),
    splits: [
      { account: seller(index % 1000), amount: AMOUNT - 12 },
      { account: "income:commission", amount: 10 },
      { account: "liabilities:iva", amount: 2 },
    ],
  });
  report(
    "Orders registered",
    rate(await flood(server, count, { eventAt: (index) => ({ path: "/v1/expected-payments", body: orderOf(index) }) })),
  );
  const split = await flood(server, count, { eventAt: (index) => events[index] });
  assert.equal(await server.net("income:commission"), BigInt(-10 * count));
  report(
    "Webhooks split three ways, among 1,000 sellers",
    `${rate(split)}; ${Math.round((100 * split.rate) / plain.rate)}% of plain ones`,
  );

  await addSellers(server, 0, 2000);
  const few = await timeReports(server);
  await addSellers(server, 2000, 200_000);
  const many = await timeReports(server);
  for (const name in few)
    report(`${name}, with 2,000 then 200,000 accounts`, `${few[name].toFixed(1)} ms, then ${many[name].toFixed(1)} ms`);
  const began = performance.now();
  const lines = (await server.get("/v1/exports/trial-balance")).toString().split("\n").length;
  assert.ok(lines > 200_000);
  report("Exporting that whole trial balance", `${((performance.now() - began) / 1000).toFixed(1)} s`);
}
