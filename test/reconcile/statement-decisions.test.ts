import { describe, expect, it } from "vitest";
import { ruleFinder } from "../../src/reconcile/statements/rules.ts";
import { booksOf, found, noon } from "../support/bank.ts";
import { credited, manual } from "../support/events.ts";
import { launch } from "../support/launch.ts";

const app = await launch();
const books = booksOf(app);
const act = ({ id }, what, body) => app.post(`/v1/statements/${id}/${what}`, body);
const read = ({ id }, more = "") => app.get(`/v1/statements/${id}${more}`);
const book = (statement, row, more) => act(statement, "bookings", { row, account: "expenses:gmf", ...more });
const byHand = async (account, pesos, day, other = "expenses:gmf") =>
  (await app.post("/v1/journals", manual(other, account, pesos * 100, day))).json.id;

describe("matching by hand", () => {
  it("gives one deposit a day's sales, says why each line matched, and outlives the next upload", async () => {
    const { journals, upload } = await books([5, 10], [5, 20], [9, 7, { external_id: "order-77" }], [9, 8]);
    const lines = ["2026-03-06,,Ventas,30", "2026-03-09,order-77,,7", "2026-03-10,,,8"];
    const statement = await upload(...lines);
    expect((await act(statement, "matches", { rows: [2], journal_ids: [journals[0]] })).json.message).toContain(
      "20.00 COP apart",
    );
    expect((await act(statement, "matches", { rows: [2], journal_ids: journals.slice(0, 2) })).json).toMatchObject({
      matched: 3,
      difference_count: 0,
    });
    const longer = await upload("2026-03-01,,,1", ...lines);
    expect(found(longer)).toEqual([3, "only_in_statement 2"]);
    expect((await read(longer, "/matches")).data).toMatchObject([
      { row: 3, how: "by_hand", journal_ids: journals.slice(0, 2) },
      { how: "reference" },
      { how: "amount_and_date" },
    ]);
    await act(longer, "unmatches", { row: 3 });
    expect(found(await read(longer))).toEqual([
      2,
      "only_in_statement 2",
      "only_in_statement 3",
      "only_in_books null",
      "only_in_books null",
    ]);
  });

  it("undoes a match for good, and gives a journal to one line only, in a race too", async () => {
    const { journals, upload } = await books([5, 10]);
    const lines = ["2026-03-05,,Uno,10", "2026-03-20,,Dos,10"];
    const statement = await upload(...lines);
    await act(statement, "unmatches", { row: 2 });
    expect(found(await upload(...lines))).toEqual([
      0,
      "only_in_statement 2",
      "only_in_statement 3",
      "only_in_books null",
    ]);
    const answers = await Promise.all(
      [2, 3].map((row) => act(statement, "matches", { rows: [row], journal_ids: journals })),
    );
    expect([answers.map(({ status }) => status).sort(), (await read(statement)).matched]).toEqual([[200, 409], 1]);
  });

  it("refuses a row that is no line, a booked line and another account's journal", async () => {
    const { journals } = await books([5, -10]);
    const statement = await (await books()).upload("2026-03-05,,,-10", "2026-03-06,,,-10");
    await book(statement, 3);
    const refusal = async (row) =>
      (await act(statement, "matches", { rows: [row], journal_ids: journals })).json.message;
    expect([await refusal(9), await refusal(3), await refusal(2)].join()).toMatch(
      /no line.*Reverse that journal.*moves no money/,
    );
  });
});

describe("booking", () => {
  it("takes a line again after its journal is reversed, however late and however often", async () => {
    const { account, upload } = await books();
    const statement = await upload("2026-03-05,,GMF,-8");
    for (const effective_at of ["2026-03-05", "2026-06-01"]) {
      await app.post(`/v1/journals/${(await book(statement, 2)).json.id}/reversal`, { effective_at });
      expect([found(await read(statement)), found(await upload("2026-03-05,,GMF,-8"))]).toEqual(
        Array(2).fill([0, "only_in_statement 2"]),
      );
    }
    expect([(await book(statement, 2)).status, (await book(statement, 2)).status]).toEqual([201, 409]);
    expect([found(await upload("2026-03-05,,GMF,-8")), await app.net(account)]).toEqual([[1], -800n]);
  });

  it("refuses a fee that was posted by hand, alone or in the month's total, unless forced", async () => {
    const { account, upload } = await books();
    await byHand(account, 5, "2026-03-31", "expenses:fees");
    const total = await byHand(account, 3, "2026-03-31");
    const statement = await upload(
      "2026-03-05,,Manejo,-5",
      "2026-03-06,,GMF,-1",
      "2026-03-07,,GMF,-2",
      "2026-03-08,,GMF,-4",
    );
    expect([(await book(statement, 2)).json.message, (await book(statement, 3)).json.message].join()).toMatch(
      /has the amount of journal.*may be part of journal/,
    );
    await act(statement, "matches", { rows: [3, 4], journal_ids: [total] });
    expect([(await book(statement, 5)).status, (await book(statement, 2, { force: true })).status]).toEqual([201, 201]);
  });

  it("refuses a line with the amount of a payment that is too far from it to match", async () => {
    const statement = await (await books([1, 10])).uploadTo({ from: "2026-03-01" }, "2026-03-06,,Abono PSE,10");
    expect((await book(statement, 2)).code).toBe("may_be_posted");
  });

  it("reports a fee that is posted by hand after its line was booked", async () => {
    const { account, upload } = await books();
    const statement = await upload("2026-03-05,,Manejo,-5", "2026-03-31,,,1");
    await book(statement, 2);
    await byHand(account, 5, "2026-03-25");
    await act(statement, "rematches");
    expect(found(await read(statement))).toEqual([1, "only_in_statement 3", "lookalike 2"]);
  });

  it.for([
    ["assets:one", "assets:one:savings"],
    ["assets:two:savings", "assets:two"],
  ])("posts a fee once from a file for %s and then for %s", async ([first, second]) => {
    const { uploadTo } = await books();
    const upload = (account) => uploadTo({ account }, "2026-03-05,,GMF,-8");
    const early = await upload(second);
    await book(await upload(first), 2);
    expect([(await book(early, 2)).status, (await book(await upload(second), 2)).status]).toEqual([409, 409]);
    expect(await app.net(first.split(":").slice(0, 2).join(":"))).toBe(-800n);
  });

  it("previews what the rules cover, and books it all once, in a race too", async () => {
    const { account, upload } = await books();
    for (const [contains, to] of [
      ["gmf", "expenses:wrong"],
      ["GMF", "expenses:gmf"],
      ["Comisión", "expenses:bank"],
    ])
      await app.post("/v1/booking-rules", { contains, account: to });
    await byHand(account, 9, "2026-03-31", "expenses:other");
    const statement = await upload(
      ...Array(300).fill("2026-03-05,,Cobro GMF 4x1000,-1"),
      "2026-03-06,,COMISION ACH,-9",
      "2026-03-06,,Otro,-2",
    );
    const { json: preview } = await act(statement, "rule-bookings", { dry_run: true });
    expect(preview).toMatchObject({
      booked: 300,
      accounts: [{ account: "expenses:gmf", lines: 300, total: "-30000" }],
    });
    expect([preview.lines.at(-1).reason, await app.net(account)]).toEqual([
      expect.stringContaining("has the amount of journal"),
      -900n,
    ]);
    const answers = await Promise.all([1, 2].map(() => act(statement, "rule-bookings", {})));
    expect([
      answers.map(({ json }) => json.booked).sort(),
      await app.net(account),
      (await read(statement)).matched,
    ]).toEqual([[0, 300], -30_900n, 300]);
    expect((await app.verify()).ok).toBe(true);
  });

  it.for([
    ["IVA COMISIÓN ACH", -1n, "iva"],
    ["Cobro comision.", -1n, "fees"],
    ["Comisionista", -1n, undefined],
    ["Comisión", 1n, undefined],
  ])("takes %s of %s to %s", ([description, amount, account]) => {
    const rules = [
      { contains: "comisión", direction: "out", account: "fees" },
      { contains: "iva comision", direction: "both", account: "iva" },
    ];
    expect(ruleFinder(rules)({ description, amount })?.account).toBe(account);
  });
});

describe("the bank reconciliation", () => {
  const summary = ({ items, ...rest }) => ({
    ...rest,
    items: items.map(({ kind, date, amount }) => `${kind} ${date.slice(5)} ${amount}`),
  });

  it("leads from the bank's balance to the books', with an item that is left from the statement before", async () => {
    const { id, uploadTo } = await books([2, 100], [9, -30], [19, -5], [21, 40]);
    await app.play(credited({ account: id, amount: 700, time: noon(28) }));
    await uploadTo({ to: "2026-03-11" }, "2026-03-02,,,100");
    const balances = { opening_balance: "10000", closing_balance: "13400" };
    const statement = await uploadTo(balances, "2026-03-15,,GMF,-1", "2026-03-19,,,-5", "2026-03-20,,,40");
    expect(summary(await read(statement, "/reconciliation"))).toMatchObject({
      through: "2026-03-20",
      bank_balance: "13400",
      items: ["in_books_later 03-21 -4000", "not_at_bank 03-09 -3000", "not_in_books 03-15 100"],
      unexplained: "0",
      books_balance: "6500",
    });
    const file = await app.get("/v1/exports/reconciliation", {
      statement: statement.id,
      language: "es",
      decimal: "comma",
    });
    expect(String(file)).toMatch(
      /Saldo según el banco;2026-03-20;"134,00".*GMF.*Saldo según los libros;2026-03-20;"65,00"/s,
    );
  });

  it("leaves out a journal and its reversal that the bank never saw, but not one that is reversed later", async () => {
    const { account, uploadTo } = await books([2, 100]);
    for (const [pesos, effective_at] of [
      [3, "2026-03-06"],
      [4, "2026-03-25"],
    ])
      await app.post(`/v1/journals/${await byHand(account, pesos, "2026-03-05")}/reversal`, { effective_at });
    const statement = await uploadTo({ to: "2026-03-11", closing_balance: "10000" }, "2026-03-02,,,100");
    expect(summary(await read(statement, "/reconciliation"))).toMatchObject({
      items: ["not_at_bank 03-05 -400"],
      unexplained: "0",
    });
  });

  it("shows an opening balance that was never posted, and a bank's balance that is not known", async () => {
    const { account, uploadTo } = await books([2, 100]);
    const report = async (query) => read(await uploadTo(query, "2026-03-02,,,100"), "/reconciliation");
    expect(await report({})).toMatchObject({ bank_balance: null, unexplained: null, books_balance: "10000" });
    expect(await report({ closing_balance: "10500" })).toMatchObject({ items: [], unexplained: "-500" });
    await app.post("/v1/journals", manual(account, "equity:opening", 500, "2026-03-02"));
    expect(await report({ closing_balance: "10500" })).toMatchObject({ items: [], unexplained: "0" });
  });
});
