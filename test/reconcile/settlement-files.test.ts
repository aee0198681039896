import { expect, it } from "vitest";
import { PROVIDERS } from "../../src/providers/all.ts";
import { settlementInput } from "../../src/reconcile/gateways/options.ts";
import { readReport } from "../../src/reconcile/gateways/read-report.ts";
import { workbook } from "../support/workbook.ts";

async function read(file, { source = "wompi", ...given } = {}) {
  const options = {
    ...settlementInput.parse({ source, ...given }),
    time_zone: "America/Bogota",
    gateway: PROVIDERS[source].gateway,
  };
  const { lines } = await readReport(Buffer.from(file), options);
  return lines.map(({ id, gross, deductions }) =>
    `${id}: ${gross} ${Object.entries(deductions).flat().join(" ")}`.trim(),
  );
}

const HEADER = "ID;Fecha;Tipo;Monto;Comisión;Retefuente;Neto\n";
const CLEAN = ["t1: 100050 fee 3000 retefuente 1500", "t1 2026-03-13 -20000 1: -20000 retefuente -300"];

it.for([
  [
    "a clean file",
    `${HEADER}t1;02/03/2026;Venta;1.000,50;30,00;15,00;955,50\nt1;13/03/2026;Reembolso;-200,00;0;-3,00;-197,00`,
  ],
  ["no signs", `${HEADER}t1;02/03/2026;Venta;1.000,50;30,00;15,00;955,50\nt1;13/03/2026;Reembolso;200,00;;3,00;197,00`],
  ["deductions below zero", `${HEADER}t1;2026-03-02;VENTA;1000.5;-30;-15;955.5\nt1;2026-03-13;REEMBOLSO;-200;0;3;-197`],
  [
    "a title, a repeated header and a total",
    `Reporte\n\n${HEADER}t1;2 mar 2026;Venta;$ 1.000,50;30;15;955,50\n;;\n${HEADER}t1;13 mar 2026;Reembolso;-200;0;-3;-197\nTotal 2 transacciones;;;800,50;30;12;758,50`,
  ],
  [
    "a rate beside its fee, and a declined row",
    "Id,Fecha,Tipo,Estado,Valor (COP),Comisión (%),Comisión,Retefuente,Neto\nt1,2026-03-02,Venta,Aprobada,1000.50,2.65,30,15,955.50\nt2,2026-03-02,Venta,Declinada,9,2.65,0,0,0\nt1,2026-03-13,Reembolso,Aprobada,-200,0,0,-3,-197",
  ],
  [
    "a workbook",
    await workbook([
      HEADER.trim().split(";"),
      ["t1", new Date("2026-03-02"), "Venta", 1000.5, 30, 15, 955.5],
      ["t1", new Date("2026-03-13"), "Reembolso", -200, 0, -3, -197],
    ]),
  ],
  [
    "types of its own, and a status that says nothing",
    "Id,Fecha,Tipo,Estado,Valor,Comisión,Retefuente,Neto\nt1,2026-03-02,Venta QR,Vista,1000.50,30,15,955.50\nt1,2026-03-13,Dev.,Vista,200,0,3,197",
    { types: "venta qr=sale, Dev = refund", ignore_columns: "Estado" },
  ],
  [
    "columns of its own",
    "Clave;Día;Tipo;Cobrado;Costo;Renta;Girado\nt1;02/03/2026;Venta;1.000,50;30;15;955,50\nt1;13/03/2026;Reembolso;-200;0;-3;-197",
    {
      id_column: "1",
      date_column: "dia",
      gross_column: "Cobrado",
      fee_column: "Costo",
      retefuente_column: "6",
      net_column: "Girado",
    },
  ],
])("reads %s alike", async ([, file, options]) => expect(await read(file, options)).toEqual(CLEAN));

it("keeps two equal refunds apart, and takes Stripe's own ids", async () => {
  expect(new Set(await read(HEADER + "t1;13/03/2026;Reembolso;-200;0;0;-200\n".repeat(2))).size).toBe(2);
  const file =
    "balance_transaction_id,created,created_utc,currency,gross,fee,net,reporting_category,source_id\ntxn_1,2026-03-01 23:00,2026-03-02 04:00,jpy,500,18,482,charge,ch_1";
  for (const each of [file, file.replace("created_utc", "effective_at_utc")])
    expect(await read(each, { source: "stripe" })).toEqual(["txn_1: 500 fee 18"]);
  await expect(read(file.replace("balance_transaction_id", "note"), { source: "stripe" })).rejects.toThrow(
    "no balance_transaction_id",
  );
});

it.for([
  [
    "ID;Fecha;Monto;Comisión;Seguro;Neto\nt1;13/03/2026;100;3;2;95",
    /^Row 2 does not add up: 100.00 COP less 3.00 COP is not its net of 95.00 COP/,
  ],
  ["ID;Fecha;Monto\nt1;13/03/2026;100", /Row 1 lacks net/],
  [`${HEADER}t1;13/03/2026;Contracargo;100;0;0;100`, /may be money in or out/],
  [`${HEADER}1,23457E+11;13/03/2026;Venta;100;0;0;100`, /is no id/],
  [HEADER + "t1;13/03/2026;Venta;100;0;0;100\n".repeat(2), /is in row 2 too/],
  [`${HEADER}t1;13/03/2026;Venta;1.000;0;0;1.000`, /decimal/],
  [`${HEADER}t1;;Venta;100;0;0;100`, /Row 2/],
  ["ID;Fecha;Estado;Monto;Neto\nt1;13/03/2026;En revisión;100;100", /En revisión/],
  [HEADER, /no movement/i],
  [`${HEADER}t1;13/03/2026;Ajuste;100;0;0;100`, /is not a known type.*"Ajuste=other"/],
  [`${HEADER}t1;13/03/2026;Reembolso;40;0;0;40\nt2;13/03/2026;Contracargo;-10;0;0;-10`, /^Row 2.*goes the other way/],
  ["ID;Fecha;Monto;Neto\nt1;13/03/2026;-100;-100", /goes the other way/],
  ["ID;Fecha;Monto (centavos);Neto (centavos)\nt1;13/03/2026;100;100", /is not in whole COP/],
  ["ID;Fecha;Monto (USD);Neto (USD)\nt1;13/03/2026;100;100", /is not in whole COP/],
])("refuses %j", ([file, message]) => expect(read(file)).rejects.toThrow(message));
