import assert from "node:assert/strict";
import { groupBy } from "../../src/platform/values/list.ts";
import { dayInBogota } from "./histories.ts";
import { everyOrder } from "./orders.ts";
import { pooled } from "./wait.ts";

export function tally(rows) {
  const sums = {};
  for (const [name, amount] of rows) sums[name] = (sums[name] ?? 0n) + BigInt(amount);
  return Object.fromEntries(Object.entries(sums).filter(([, sum]) => sum !== 0n));
}

const isStanding = ({ status }) => status !== "voided";

const netsOfMoves = (moves) =>
  moves.flatMap(([debited, credited, amount, fee = 0]) => [
    [debited, amount - fee],
    ["expenses:fees", fee],
    [credited, -amount],
  ]);

const netsOfJournals = (journals) =>
  journals.flatMap(({ postings }) =>
    postings.map(({ account, direction, amount }) => [account, direction === "debit" ? amount : `-${amount}`]),
  );

const flowsOfJournals = (journals, cash) =>
  journals.flatMap((journal) =>
    netsOfJournals([journal]).flatMap(([account, net]) =>
      account === cash ? [[dayInBogota(journal.effective_at), net]] : [],
    ),
  );

async function assertDailyBalances(app, histories) {
  const flows = histories.flatMap((history) => history.flows);
  const { data } = await app.get("/v1/reports/daily-totals", { from: "2026-03-09", to: "2026-03-20" });
  for (const { date, balance } of data.filter(({ currency }) => currency === "COP")) {
    const expected = flows.reduce((sum, [day, amount]) => sum + (day <= date ? BigInt(amount) : 0n), 0n);
    assert.equal(BigInt(balance), expected, `the balance on ${date}`);
  }
}

/** The resources that are also read one by one. */
const MAX_READ = 2000;

function assertJournals(journals, { id, cash, moves, flows }) {
  const standing = journals.filter(
    (journal) => !journal.reverses && !journals.some(({ reverses }) => reverses === journal.id),
  );
  assert.equal(standing.length, moves.length, `the standing journals of ${id}`);
  assert.deepEqual(tally(netsOfJournals(journals)), tally(netsOfMoves(moves)), `the money of ${id}`);
  assert.deepEqual(tally(flowsOfJournals(journals, cash)), tally(flows), `the cash of ${id} on each day`);
}

/** Each resource, as the read routes show it, against the model. */
export async function assertResources(app, histories) {
  await pooled(8, histories, async (expected) => {
    const { source, kind, id, state, events } = expected;
    const { journals, history, ...resource } = await app.get(`/v1/resources/${source}/${kind}/${id}`);
    assert.equal(resource.state, state, `the state of ${id}`);
    assert.equal(history.filter(isStanding).length, events.length, `the events of ${id}`);
    assertJournals(journals, expected);
  });
}

/** All of a merchant's books against the model. */
export async function assertBooks(app, histories) {
  await app.settled();
  const events = (await app.list("/v1/events")).filter(isStanding);
  assert.equal(events.length, histories.flatMap((history) => history.events).length, "the number of events");
  assert.deepEqual(
    events.filter(({ status }) => status !== "applied" && status !== "stale"),
    [],
    "events in trouble",
  );
  assert.deepEqual(await app.list("/v1/exceptions"), [], "open exceptions");

  const nets = tally(netsOfMoves(histories.flatMap(({ moves }) => moves)));
  const balances = await app.list("/v1/balances");
  assert.deepEqual(
    tally(balances.map(({ account, debits, credits }) => [account, BigInt(debits) - BigInt(credits)])),
    nets,
    "balances",
  );
  for (const side of ["pending_in", "pending_out"]) {
    assert.deepEqual(
      tally(balances.map((row) => [row.account, row[side]])),
      tally(histories.map((history) => [history.cash, history[side]])),
      side,
    );
  }

  const journals = await app.list("/v1/journals");
  assert.deepEqual(tally(netsOfJournals(journals)), nets, "the sum of the journals");
  assert.deepEqual(
    journals.map(({ id }) => Number(id)).sort((a, b) => a - b),
    journals.map((_, index) => index + 1),
    "journal numbers",
  );
  const ids = new Set(histories.map(({ id }) => id));
  const byResource = groupBy(journals, ({ source_key }) => source_key.split(/[/:#]/).find((part) => ids.has(part)));
  for (const history of histories) assertJournals(byResource.get(history.id) ?? [], history);
  await assertResources(app, histories.slice(0, MAX_READ));
  await assertDailyBalances(app, histories);
  const { ok, error, problems } = await app.verify();
  assert.deepEqual({ ok, error, problems }, { ok: true, error: null, problems: [] }, "the verification");
}

/** Delivers a fresh copy of a history in each possible order, every event processed before its successor is sent. */
export async function playEveryOrder(app, build) {
  const orders = everyOrder([...build().events.keys()]);
  const copies = orders.map(() => build());
  for (const step of orders[0].keys()) {
    await pooled(16, [...orders.keys()], async (copy) =>
      assert.equal((await app.deliver(copies[copy].events[orders[copy][step]])).status, 200),
    );
    await app.settled();
  }
  return copies;
}
