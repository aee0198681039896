import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { unzipSync } from "fflate";
import { describe, expect, it } from "vitest";
import { ivaIn } from "../../src/ledger/allocation/taxes.ts";
import { commanding } from "../support/commanding.ts";
import { capture, credited, manual, newId, refund, transfer } from "../support/events.ts";
import { lacksPostgres, lacksProgram, launch, tempDir, tempFile } from "../support/launch.ts";
import { payout, quickSource } from "../support/mono.ts";
import { movedBy, orderOf } from "../support/orders.ts";

const upload = (app, what, file) => app.request("POST", `/v1/${what}/files`, file, { "content-type": "text/csv" });

describe("the chart", async () => {
  const app = await launch({ merchants: { default: { account_codes: { "expenses:bank": "53050599" } } } });

  it("takes an accountant's own, whose codes and names a spreadsheet of journals may then use", async () => {
    const chart =
      "Plan de cuentas\n\nCUENTA;NOMBRE\n5;Gastos\n5120;Arrendamientos\n51201001;Arriendo del local\n53050599;Cuota de manejo\n81050501;De orden\n";
    expect((await upload(app, "accounts", chart)).json).toMatchObject({
      saved: 2,
      warnings: [expect.stringContaining("3")],
    });
    const file =
      "Fecha,Cuenta,Concepto,Debe,Haber\n1 mar 2026,arriendo del local,Marzo,100,\n,53050599,Marzo,5,\n,Bancos,Marzo,,105\n,,Total,105,105\n";
    expect(await movedBy(app, [() => upload(app, "journals", file)])).toEqual({
      "expenses:51201001": 10_000,
      "expenses:bank": 500,
      "assets:bank": -10_500,
    });
    expect(await app.list("/v1/accounts", { account: "expenses:bank", language: "es" })).toMatchObject([
      { name: "Cuota de manejo", is_code_suggested: false },
    ]);
  });

  it("is the same after its export is uploaded again", async () => {
    const labels = async () =>
      (await app.list("/v1/accounts", { language: "es" })).map(({ account, name, code }) => [account, name, code]);
    const before = await labels();
    expect(
      (await upload(app, "accounts", await app.get("/v1/exports/accounts", { language: "es", format: "xlsx" }))).status,
    ).toBe(200);
    expect(await labels()).toEqual(before);
  });

  it("has one account for names that differ in case or accents, and refuses such a seller", async () => {
    const post = (account) => () => app.post("/v1/journals", manual(account, "assets:bank", 1));
    expect(await movedBy(app, ["expenses:nómina", "expenses:Nomina", "expenses:NÓMINA:marzo"].map(post))).toMatchObject(
      { "expenses:nómina": 2, "expenses:nómina:marzo": 1 },
    );
    await post("liabilities:sellers:ana")();
    expect([
      (await post("liabilities:sellers:Ana")()).status,
      (await app.post("/v1/expected-payments", orderOf({ "liabilities:sellers:ANA": 5 }))).status,
    ]).toEqual([422, 422]);
  });

  it("posts a file's journal once in any spelling, with each posting's third party, and again once it is reversed", async () => {
    const file = readFileSync("examples/saldos.csv", "utf8");
    expect((await upload(app, "journals", file.replace("1.100", "1.000"))).json.message).toMatch(
      /Rows 2 to 4.*100,000.00/,
    );
    const {
      posted: [id],
    } = (await upload(app, "journals", file)).json;
    expect(
      (await upload(app, "journals", file.replaceAll("28/02/2026", "2026-02-28").replaceAll(";", "\t"))).json,
    ).toMatchObject({ posted: [], already_posted: 1 });
    const ofSupplier = () =>
      app.get("/v1/reports/third-parties", { from: "2026-02-01", to: "2026-03-01", document: "900.000.001" });
    await app.post(`/v1/journals/${id}/reversal`);
    expect((await upload(app, "journals", file)).json.posted).toHaveLength(1);
    expect((await ofSupplier()).data).toMatchObject([
      { account: "liabilities:suppliers", debits: "40000000", credits: "80000000" },
    ]);
    await app.post("/v1/erasures", { document: "900000001" });
    expect(JSON.stringify(await app.get(`/v1/journals/${id}`))).not.toMatch(/Proveedor de ejemplo|900000001/);
  });
});

describe("taxes", async () => {
  const posting_rules = [{ account: "income:sales", iva: 19 }];
  const { app, submit, ends, move } = await commanding({
    merchants: { default: { ...quickSource().default, posting_rules } },
  });

  it.for([
    [11_900n, 1900n],
    [1n, 0n],
    [-100n, -16n],
    [100n, 16n],
  ])("%s includes %s of IVA", ([amount, iva]) => expect(ivaIn(amount, 19)).toBe(iva));

  it("come out of a sale and go back with its refunds, and leave a payout alone", async () => {
    const sale = credited({ amount: 11_900 });
    const refunding = async () =>
      move(await ends(await submit(payout(newId("refund"), 2380, { refund_of: sale.body.event.data.id }))), "approved");
    const steps = [
      capture("pay_1", 11_900),
      refund("pay_1", "re_1", 1190),
      sale,
      refunding,
      transfer("approved", { amount: 7 }),
    ];
    expect(await movedBy(app, steps)).toMatchObject({
      "income:sales": -19_000,
      "income:refunds": 2000,
      "liabilities:iva": -3230,
      "expenses:payouts": 7,
    });
  });

  it("are withheld from a supplier, who is sent the net, and go back if the bank declines", async () => {
    const body = payout(newId("invoice"), 100_000, {
      account: "expenses:services",
      withhold: { retefuente: 4000, reteica: 966 },
    });
    expect((await app.post("/v1/commands", { ...body, withhold: { retefuente: 100_000 } })).status).toBe(422);
    const command = await ends(await submit(body));
    const posted = {
      "expenses:services": 100_000,
      "assets:mono:acc_1": -95_034,
      "liabilities:taxes:withheld:retefuente": -4000,
      "liabilities:taxes:withheld:reteica": -966,
    };
    expect([command.amount, await movedBy(app, [() => move(command, "approved")])]).toEqual(["95034", posted]);
    expect((await app.verify()).problems).toEqual([]);
    await move(command, "declined");
    expect([await app.net("expenses:services"), await app.net("liabilities:taxes")]).toEqual([0n, 0n]);
  });
});

describe("a month", async () => {
  const app = await launch();
  await app.post("/v1/journals", manual("assets:bank", "income:other", 5000, "2025-06-30"));
  await app.post(
    "/v1/journals",
    manual("expenses:rent", "assets:bank", 300, "2026-02-10", { description: 'Un "local",\r\ngrande' }),
  );
  await app.post(
    "/v1/expected-payments",
    orderOf({ "liabilities:sellers:ana": 400, "income:commission": 100 }, "order-1"),
  );
  await app.play(
    capture("pay_1", 1000, { fee: { amount: 30, currency: "COP" } }),
    refund("pay_1", "re_1", 100),
    capture("pay_2", 500, { reference: "order-1" }),
  );
  const march = { from: "2026-03-01", to: "2026-04-01" };

  it("has statements beside the month before", async () => {
    const [[month], [sheet]] = [
      (await app.get("/v1/reports/income-statement", march)).data,
      (await app.get("/v1/reports/balance-sheet", { as_of: "2026-03-31" })).data,
    ];
    expect([month, sheet]).toMatchObject([
      { income: "1000", expenses: "30", result: "970", previous: { result: "-300" } },
      { assets: "6070", liabilities: "400", equity: "5670", previous: { equity: "4700" } },
    ]);
    expect(sheet.lines.filter(({ account }) => !account).map(({ amount }) => amount)).toEqual(["670", "5000"]);
    expect(`${await app.get("/v1/exports/income-statement", { ...march, language: "es" })}`).toMatch(
      /^.Código,Nombre de la cuenta.*Resultado del periodo,9.70,-3.00/s,
    );
  });

  it.skipIf(lacksProgram("hledger"))("has the statements that hledger makes of its export", async () => {
    const file = tempFile("books.journal", await app.get("/v1/exports/journals", { format: "hledger" }));
    const theirs = (...args) =>
      Object.fromEntries(
        [
          ...execFileSync("hledger", ["-f", file, ...args, "-e", "2026-04-01", "-O", "csv"], {
            encoding: "utf8",
          }).matchAll(/^"([a-z]+:.*|Net:)","(-?[\d.]+) COP"/gm),
        ].map(([, account, amount]) => [account, `${BigInt(amount.replace(".", ""))}`]),
      );
    const ours = ({ lines }, net) => ({
      ...Object.fromEntries(
        lines
          .filter(({ account, amount }) => account && amount !== "0")
          .map(({ account, amount }) => [account, amount]),
      ),
      "Net:": net,
    });
    const [[month], [sheet]] = [
      (await app.get("/v1/reports/income-statement", march)).data,
      (await app.get("/v1/reports/balance-sheet", { as_of: "2026-03-31", depth: 9 })).data,
    ];
    expect([theirs("is", "-b", march.from), theirs("bs")]).toEqual([
      ours(month, month.result),
      ours(sheet, sheet.equity),
    ]);
  });

  it("is sealed in a chain, which the example computes again from each pack", async () => {
    const [february, first] = [(await app.close("2026-02-28")).json, (await app.close("2026-03-31")).json];
    await app.post("/v1/reopenings", { note: "A fee is missing" });
    await app.post("/v1/journals", manual("expenses:bank", "assets:bank", 4, "2026-03-02"));
    const { json: second } = await app.close("2026-03-31");
    expect(second).toMatchObject({ previous_seal: february.seal, replaced_seal: first.seal });
    const verified = async ({ seal }) => (await app.run("/v1/verifications", { seal })).ok;
    expect([await verified(february), await verified(first), await verified(second)]).toEqual([true, false, true]);

    for (const { through, seal } of [february, second]) {
      const [files, folder] = [unzipSync(await app.get("/v1/exports/pack", { through })), tempDir()];
      expect(Object.keys(files)).toEqual(
        expect.arrayContaining(["estado-de-resultados.xlsx", "balance-de-prueba.xlsx", "decisiones.xlsx"]),
      );
      for (const [name, bytes] of Object.entries(files)) writeFileSync(join(folder, name), bytes);
      const check = () => spawnSync(process.execPath, ["examples/check-seal.mjs", folder], { encoding: "utf8" });
      expect(check()).toMatchObject({ status: 0, stdout: expect.stringContaining(seal) });
      writeFileSync(join(folder, "journals.csv"), `${Buffer.from(files["journals.csv"])}`.replace(/\.00,/, ".01,"));
      expect(check().status).toBe(1);
    }
  });

  it.skipIf(lacksPostgres())("fails its verification once a sealed journal is changed behind the guards", async () => {
    await app.sql(
      "set session_replication_role = replica; update balances set account = 'expenses:gifts' where account = 'expenses:rent'",
    );
    expect((await app.verify()).problems).toMatchObject([{ kind: "seal", subject: "2026-02-28" }]);
  });
});
