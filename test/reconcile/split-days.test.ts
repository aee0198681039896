import { describe, expect, it } from "vitest";
import { booksOf, found, noon } from "../support/bank.ts";
import { manual, newId, transfer } from "../support/events.ts";
import { launch } from "../support/launch.ts";
import { everyOrder } from "../support/orders.ts";

const app = await launch();
await app.post("/v1/booking-rules", { contains: "gmf", account: "expenses:taxes:gmf" });

/** Five lines, of which three are identical. A file is some of them in a row. */
const LINES = [
  [14, "ABONO", 100],
  [15, "GMF", -4],
  [15, "GMF", -4],
  [15, "GMF", -4],
  [16, "CUOTA", -9],
];
function upload(account, [first, end], { balances = true, ...query } = {}) {
  const balanceAt = (index) => LINES.slice(0, index + 1).reduce((sum, line) => sum + line[2], 0);
  const rows = LINES.map(([day, text, pesos], index) =>
    [`2026-03-${day}`, text, pesos, ...(balances ? [balanceAt(index)] : [])].join(),
  );
  const file = [`fecha,concepto,valor${balances ? ",saldo" : ""}`, ...rows.slice(first, end)].join("\n");
  return app.post(`/v1/statements?${new URLSearchParams({ account, ...query })}`, file);
}
const bookAll = ({ json }) => app.post(`/v1/statements/${json.id}/rule-bookings`);

describe("a day that two files share", () => {
  it.for([
    ["one goes on where the other ends", [0, 2], [2, 5]],
    ["they overlap by a line", [0, 3], [2, 5]],
    ["the second has the whole day", [0, 2], [1, 5]],
    ["both have the whole day", [0, 4], [1, 5]],
  ])("has each line once when %s, in either order and again", async ([, ...files]) => {
    for (const order of everyOrder(files)) {
      const account = `assets:bank:${newId("b")}`;
      for (const file of [...order, ...order, [0, 5]]) {
        await bookAll(await upload(account, file));
        if (file === order[1]) expect(await app.net(account), String(order)).toBe(-1200n);
      }
      expect(await app.net(account)).toBe(-1200n);
    }
  });

  it.for([
    ["separate", -1200n],
    ["same", -800n],
  ])("is asked about without balances, and %s is obeyed", async ([shared_day, net]) => {
    const account = `assets:bank:${newId("b")}`;
    await bookAll(await upload(account, [0, 2], { balances: false }));
    expect((await upload(account, [2, 5], { balances: false })).code).toBe("day_shared");
    await bookAll(await upload(account, [2, 5], { balances: false, shared_day }));
    expect([await app.net(account), (await upload(account, [2, 5], { balances: false })).status]).toEqual([net, 200]);
  });

  it("gives one journal to one of the identical lines, and shows both files' lines to an auditor", async () => {
    const { account } = await booksOf(app)([15, -4]);
    await upload(account, [0, 2]);
    const { json } = await upload(account, [2, 5]);
    expect(json.matched).toBe(0);
    const { items, unexplained } = await app.get(`/v1/statements/${json.id}/reconciliation`);
    expect([items.map(({ amount }) => amount), unexplained]).toEqual([["-10000", "400", "400", "900"], "0"]);
  });
});

describe("a match whose journal is reversed", () => {
  it.for(["by itself", "by hand"])("is a difference again, if it was made %s", async (how) => {
    const account = `assets:bank:${newId("b")}`;
    const { json: journal } = await app.post(
      "/v1/journals",
      manual("expenses:bank", account, 900, how === "by hand" ? "2026-03-12" : "2026-03-16"),
    );
    const { id } = (await upload(account, [0, 5])).json;
    if (how === "by hand") await app.post(`/v1/statements/${id}/matches`, { rows: [6], journal_ids: [journal.id] });
    expect((await app.get(`/v1/statements/${id}`)).matched).toBe(1);
    await app.post(`/v1/journals/${journal.id}/reversal`);
    expect(await app.list(`/v1/statements/${id}/matches`)).toEqual([]);
    expect(found(await app.get(`/v1/statements/${id}`))).toEqual([
      0,
      ...[2, 3, 4, 5, 6].map((row) => `only_in_statement ${row}`),
    ]);
  });

  it("is a difference again when the bank declines its transfer after all", async () => {
    const id = newId("trn");
    const books = await booksOf(app)([16, -9, { id }]);
    const statement = await books.upload("2026-03-16,,PAGO,-9");
    await app.play(
      transfer("declined", {
        id,
        account: books.id,
        amount: 900,
        time: noon(16).replace("T17", "T18"),
        previous_state: "approved",
      }),
    );
    expect((await app.list("/v1/statements")).find((each) => each.id === statement.id)).toMatchObject({
      matched: 0,
      difference_count: 1,
    });
  });
});

it("closes only by force while the bank's balance is unexplained, in any month that the closing would lock", async () => {
  const app = await launch();
  await app.post("/v1/journals", manual("expenses:bank", "assets:bank", 900, "2026-03-16"));
  await app.verify();
  const close = (more) => app.post("/v1/closings", { through: "2026-04-30", ...more });
  expect((await close()).json.message).toContain("assets:bank (COP) has movements and no statement");
  await app.post("/v1/statements?account=assets:bank", "fecha,concepto,valor,saldo\n2026-03-16,CUOTA,-9,49991");
  expect(await close()).toMatchObject({
    status: 409,
    code: "checklist_open",
    json: { message: expect.stringContaining("50,000.00 COP") },
  });
  expect((await close({ force: true })).status).toBe(400);
  expect((await close({ force: true, note: "The auditor agrees" })).json).toMatchObject({
    forced: true,
    note: "The auditor agrees",
  });
});
