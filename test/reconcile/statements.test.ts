import { describe, expect, it } from "vitest";
import { booksOf, found, noon } from "../support/bank.ts";
import { legsOf, SECRETS } from "../support/client.ts";
import { credited, transfer } from "../support/events.ts";
import { launch, tempFile } from "../support/launch.ts";
import { cli } from "../support/process.ts";
import { sleep } from "../support/wait.ts";

const app = await launch();
const books = booksOf(app);

describe("a line", () => {
  it("matches by id however far its date, by reference, in a description, and then by amount within three days", async () => {
    const { upload } = await books(
      [1, 10, { id: "cint_far" }],
      [20, 20, { external_id: "Order-7" }],
      [20, 20, { id: "cint_worded" }],
      [21, -30],
      [20, 40],
    );
    const statement = await upload(
      "2026-03-20,cint_far,,10",
      "2026-03-20,ORDER-7,,20",
      "2026-03-20,,PSE cint_worded,20",
      "2026-03-24,,,-30",
      "2026-03-24,,,40",
    );
    expect(found(statement)).toEqual([4, "only_in_statement 6", "only_in_books null"]);
  });

  it("is dated in the merchant's zone", async () => {
    const { account } = await books([0, 10, { time: "2026-03-11T03:00:00Z" }]);
    expect(
      found(
        (
          await app.request(
            "POST",
            `/v1/statements?account=${account}&days=0&amount_sign=money_in`,
            "date,amount\n2026-03-10,10",
          )
        ).json,
      ),
    ).toEqual([1]);
  });

  it("says another amount, or several candidates, and guesses at neither", async () => {
    const { upload } = await books([5, 10, { id: "cint_short" }], [4, 50], [6, 50]);
    const statement = await upload("2026-03-05,cint_short,,9.99", "2026-03-05,,,50");
    expect(found(statement)).toEqual([0, "amount_mismatch 2", "several_candidates 3"]);
    expect(statement.differences).toMatchObject([
      { statement_amount: "999", books_amount: "1000" },
      { journal_ids: { length: 2 } },
    ]);
  });

  it("is two lines when it is there twice", async () => {
    const line = "2026-03-05,,Pago,50";
    expect(found(await (await books([5, 50])).upload(line, line))).toEqual([1, "only_in_statement 3"]);
    expect(found(await (await books([5, 50], [5, 50])).upload(line, line))).toEqual([2]);
  });

  it("does not take a journal that last week's statement has matched", async () => {
    const { upload } = await books([7, 50]);
    expect([found(await upload("2026-03-07,,,50")), found(await upload("2026-03-08,,,50"))]).toEqual([
      [1],
      [0, "only_in_statement 2"],
    ]);
  });

  it("takes its journal back from a line of another statement that is further from it", async () => {
    const { upload } = await books([7, 50]);
    const [later, own] = ["2026-03-08,,,50", "2026-03-07,,,50"];
    expect([found(await upload(later)), found(await upload(own)), found(await upload(later))]).toEqual([
      [1],
      [1],
      [0, "only_in_statement 2"],
    ]);
  });

  it("finds a far journal by its reference, but not one that an earlier statement has matched", async () => {
    const { upload } = await books([2, -10, { external_id: "nomina-0302" }], [2, -20, { id: "trn_debited" }]);
    await upload("2026-03-02,trn_debited,,-20");
    expect(found(await upload("2026-03-17,nomina-0302,,-10", "2026-03-17,trn_debited,,-20"))).toEqual([
      1,
      "only_in_statement 3",
    ]);
  });

  it("is not matched by amount when it names another transfer, or when a line of another day could be it", async () => {
    const { upload } = await books([5, -10, { id: "trn_B00001" }], [5, -20]);
    expect(found(await upload("2026-03-05,trn_B00002,,-10", "2026-03-02,,,-20", "2026-03-06,,,-20"))).toEqual([
      0,
      "only_in_statement 2",
      "several_candidates 3",
      "several_candidates 4",
      "only_in_books null",
    ]);
  });

  it("is left out when it is from before the books' start", async () => {
    const started = await launch({ merchants: { default: { books_start: "2026-03-01" } } });
    const { json } = await started.request(
      "POST",
      "/v1/statements?account=assets:x&amount_sign=money_in",
      "date,amount\n2026-02-28,1\n2026-03-01,2",
    );
    expect(found(json)).toEqual([0, "only_in_statement 3"]);
  });

  it("need not be there for a transfer that was reversed, but not half of it", async () => {
    const { id, uploadTo } = await books([5, -30, { id: "trn_undone" }], [5, 1]);
    const upload = (...lines) => uploadTo({ shared_day: "same" }, ...lines);
    await app.play(transfer("declined", { id: "trn_undone", account: id, amount: 3000, time: "2026-03-05T18:00:00Z" }));
    const [other, out, back] = ["2026-03-05,,,1", "2026-03-05,,,-30", "2026-03-05,,,30"];
    expect([
      found(await upload(other)),
      found(await upload(other, out, back)),
      found(await upload(other, out)),
    ]).toEqual([[1], [3], [1, "only_in_statement 3"]]);
  });
});

describe("booking", () => {
  const book = ({ id }, row) => app.post(`/v1/statements/${id}/bookings`, { row, account: "expenses:taxes:gmf" });

  it("posts each of two identical lines once, and the same file again changes nothing", async () => {
    const { account, upload } = await books();
    const lines = ["2026-03-15,,GMF,-80", "2026-03-15,,GMF,-80"];
    const statement = await upload(...lines);
    expect(await upload(...lines)).toEqual(statement);
    const answers = await Promise.all([book(statement, 2), book(statement, 2), book(statement, 3)]);
    expect(answers.map(({ status }) => status).sort()).toEqual([201, 201, 409]);
    expect(legsOf(answers[2].json)).toEqual(["debit expenses:taxes:gmf 8000", `credit ${account} 8000`]);
    expect([found(await upload(...lines)), found(await upload("", ...lines)), await app.net(account)]).toEqual([
      [2],
      [2],
      -16000n,
    ]);
  });

  it("is refused when the webhook came after the match, and is a lookalike when it comes after the booking", async () => {
    const { id, upload } = await books();
    const lines = ["2026-03-15,,Abono,70", "2026-03-15,,Abono,71"];
    const statement = await upload(...lines);
    const { json: booking } = await book(statement, 2);
    await app.play(
      credited({ id: "cint_twin", account: id, amount: 7000, time: noon(15) }),
      credited({ account: id, amount: 7100, time: noon(15) }),
    );
    expect((await book(statement, 3)).code).toBe("statement_outdated");
    expect(found(await upload(...lines))).toEqual([2, "lookalike 2"]);
    expect(await app.exceptionsOf("cint_twin")).toMatchObject([{ kind: "lookalike", amount: "7000" }]);
    await app.post(`/v1/journals/${booking.id}/reversal`);
    expect(found(await upload(...lines))).toEqual([2]);
  });

  it("works from the command line, in a closed month too", async () => {
    const { account } = await books();
    await app.close("2026-02-28");
    const env = { ...SECRETS, ASIENTO_URL: app.url };
    const match = () =>
      cli(
        ["reconcile", "statement", tempFile("febrero.csv", "Fecha;Valor\n03/02/2026;-4,00"), "--account", account],
        env,
      );
    const { code, stdout } = await match();
    expect([code, stdout]).toEqual([1, expect.stringMatching(/only_in_statement +2 +2026-02-03 +-4\.00 COP/)]);
    expect(
      (await cli(["reconcile", "book", /Statement (\d+) has/.exec(stdout)[1], "2", "--account", "expenses:fees"], env))
        .code,
    ).toBe(0);
    expect((await match()).code).toBe(0);
  });
});

it("previews a file without storing it, and remembers a saved layout for its account", async () => {
  const file = "000-1, 100, , 20260302, , 1500.00, 4160, ABONO, 0,\n000-1, 100, , 20260303, , -6.00, 3339, GMF, 0,";
  const send = async (path, query) =>
    (await app.post(`${path}?${new URLSearchParams({ account: "assets:bank:a", ...query })}`, file)).json;
  const before = await app.list("/v1/statements");
  expect(await send("/v1/statements/previews")).toMatchObject({
    problem: expect.stringContaining("no header"),
    lines: 0,
    rows: { length: 2 },
    columns: { length: 10 },
  });
  expect(await send("/v1/statements/previews", { layout: "Bancolombia" })).toMatchObject({
    problem: null,
    total_in: "150000",
    total_out: "600",
    first_lines: [{ row: 1, date: "2026-03-02", description: "ABONO" }, { amount: "-600" }],
  });
  expect(await app.list("/v1/statements")).toEqual(before);
  const { id } = await send("/v1/statements", { date_column: 4, amount_column: 6, save_layout: "Mi banco" });
  expect([
    (await send("/v1/statements")).id,
    (await send("/v1/statements", { account: "assets:bank:b", layout: "mi banco" })).lines,
  ]).toEqual([id, 2]);
  for (const query of [{ account: "assets:bank:b" }, { layout: "none" }])
    expect((await send("/v1/statements", query)).message).toContain("no header");
  expect((await send("/v1/statements", { layout: "citibank" })).message).toMatch(
    /must be one of mi-banco, .*bancolombia/,
  );
  await app.post("/v1/statement-layouts/mi-banco/removal");
  expect((await send("/v1/statements")).message).toContain("no header");
});

it("waits for a file that takes longer to arrive than a webhook may", async () => {
  async function* slowly() {
    yield "fecha,valor\n";
    await sleep(11_000);
    yield "2026-03-02,-5";
  }
  const request = { method: "POST", duplex: "half", body: slowly(), headers: { authorization: `Bearer ${app.token}` } };
  expect((await fetch(`${app.url}/v1/statements?account=assets:slow`, request)).status).toBe(200);
});

it("refuses a file over 16 MiB", async () => {
  expect((await app.request("POST", "/v1/statements?account=assets:x", Buffer.alloc(16 * 2 ** 20 + 1))).status).toBe(
    413,
  );
});
