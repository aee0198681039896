import { expect, it } from "vitest";
import { manual, newId } from "../support/events.ts";
import { launch } from "../support/launch.ts";
import { reading } from "../support/statement.ts";
import { edited, workbook } from "../support/workbook.ts";

const app = await launch();
const fileOf = (header, ...rows) =>
  [`Fecha;${header}`, ...rows.map((row, index) => `0${index + 1}/03/2026;${row}`)].join("\n");
const amountsOf = async (file, options) =>
  (await reading(file, options)).lines.map((line) => Number(line.split(" ")[1]) / 100);

it.for([
  [fileOf("Valor;Transacción", "10;Notas Crédito", "4;Notas Débito"), {}],
  [fileOf("Valor;Type", "10;Income", "4;Expense"), {}],
  [fileOf("Valor", "10+", "4-"), {}],
  [fileOf("Valor;Tipo", "10;Recaudo", "4;Pago PSE"), { in_values: "recaudo", out_values: "Pago PSE" }],
  [fileOf("Valor;Saldo", "10;15", "4;11"), { opening_balance: "500" }],
  [fileOf("Valor;Cuenta", "10;11111111", "7;22222222", "-4;11111111"), { bank_account: "111-111-11" }],
])("reads the signs of %j", async ([file, options]) => expect(await amountsOf(file, options)).toEqual([10, -4]));

it.for([
  [fileOf("Valor;Bodega", "10;C", "4;D"), "has no sign"],
  [fileOf("Valor;Descripción", "10;Abono", "4;Retiro"), "has no sign"],
  [fileOf("Valor;Tipo", "10;Abono", "4;Retiro reversado"), '"Retiro reversado" does not say'],
  [fileOf("Valor;Saldo", "10;15", "4;11"), "opening_balance"],
  [fileOf("Valor;Cuenta", "10;11111111", "-4;22222222"), "several accounts"],
  [`Cuenta: 11111111\n${fileOf("Valor", "-1")}\nCuenta: 22222222\n${fileOf("Valor", "-2")}`, "several accounts"],
  [fileOf("Valor;Comisión;Saldo", "10;1;9", "-4;1;4"), 'column "Comisión"'],
])("refuses %j", ([file, cause]) => expect(reading(file)).rejects.toThrow(cause));

it("reads a workbook whose dates count from 1904", async () => {
  const plain = await workbook([
    ["Fecha", "Valor"],
    [new Date("2022-03-01"), -5],
  ]);
  const file = edited(plain, "workbook", (xml) =>
    xml.replace(/<workbookPr[^>]*>/, "").replace(/<(bookViews|sheets)/, '<workbookPr date1904="true"/>$&'),
  );
  expect((await reading(file)).lines).toEqual(["2026-03-02 -500"]);
});

function bank() {
  const account = `assets:bank:${newId("acc")}`;
  const upload = async (file, query = {}) =>
    (await app.post(`/v1/statements?${new URLSearchParams({ account, shared_day: "same", ...query })}`, file)).json;
  return { account, upload };
}
const amountsIn = ({ differences, message }) => differences?.map(({ statement_amount }) => statement_amount) ?? message;

it("asks about signs once for files of one shape, and again for a new kind of line", async () => {
  const { upload } = bank();
  expect((await upload(fileOf("Valor;Tipo", "10;Venta"))).message).toContain("amount_sign");
  const { layout } = await upload(fileOf("Valor;Tipo", "10;Venta"), { amount_sign: "money_in" });
  const next = await upload(fileOf("Valor;Tipo", "11;Venta"));
  expect([next.layout, amountsIn(next)]).toEqual([layout, ["1100"]]);
  expect((await upload(fileOf("Valor;Tipo", "12;Venta", "3;Devolución"))).message).toContain("does not say");
  expect((await upload(fileOf("Valor;Detalle", "12;Venta"))).message).toContain("has no sign");
});

it("uses a saved layout only for a file of its shape", async () => {
  const { upload } = bank();
  await upload("001;02/03/2026;Abono;7;-1.000,00", { date_column: "2", amount_column: "5", save_layout: "bare" });
  const headed = "Cuenta;Fecha;Descripción;Valor;Documento\n001;02/04/2026;Arriendo;-50,00;884513";
  expect(await upload(headed)).toMatchObject({ layout: null, differences: [{ statement_amount: "-5000" }] });
  expect((await upload(headed, { layout: "bare" })).message).toContain("other columns");
  expect(await upload("001;02/05/2026;GMF;8;-4,00")).toMatchObject({
    layout: "bare",
    differences: [{ statement_amount: "-400" }],
  });
});

it("bounds the answers about a long statement, and lists a large match's journals once", async () => {
  const { account, upload } = bank();
  const { id, differences, difference_count } = await upload(
    ["Fecha;Valor", ...Array(1200).fill("01/03/2026;-1")].join("\n"),
  );
  const report = await app.get(`/v1/statements/${id}/reconciliation`);
  expect([differences.length, difference_count, report.items.length, report.item_count, report.items_total]).toEqual([
    1000,
    1200,
    1000,
    1200,
    "120000",
  ]);
  expect(
    String(await app.get("/v1/exports/reconciliation", { statement: id }))
      .trim()
      .split("\n"),
  ).toHaveLength(1204);

  expect(await app.list(`/v1/statements/${id}/differences`)).toHaveLength(1200);

  const journal_ids = [];
  while (journal_ids.length < 25)
    journal_ids.push((await app.post("/v1/journals", manual("expenses:fees", account, 8, "2026-03-01"))).json.id);
  await app.post(`/v1/statements/${id}/matches`, { rows: [2, 3], journal_ids });
  expect((await app.list(`/v1/statements/${id}/matches`)).map((line) => line.journal_ids.length).sort()).toEqual([
    20, 25,
  ]);
  expect((await app.get(`/v1/statements/${id}/reconciliation`)).item_count).toBe(1198);
});
