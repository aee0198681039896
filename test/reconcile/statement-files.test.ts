import { unzipSync, zipSync } from "fflate";
import { expect, it } from "vitest";
import { reading } from "../support/statement.ts";
import { workbook } from "../support/workbook.ts";

const read = async (file, options) => (await reading(file, options)).lines;
const EXPECTED = ["2026-03-02 123450", "2026-03-15 -2000000"];

const MOVEMENTS = [
  ["Extracto"],
  [],
  ["Fecha", "Valor"],
  [new Date("2026-03-02T23:30Z"), 1234.4999999999998],
  ["15/03/2026", "-20.000,00"],
  ["Total", -18765.5],
];

async function withRow(xml) {
  const parts = unzipSync(await workbook(MOVEMENTS));
  const sheet = Buffer.from(parts["xl/worksheets/sheet1.xml"]).toString();
  return zipSync({
    ...parts,
    "xl/worksheets/sheet1.xml": Buffer.from(sheet.replace("</sheetData>", `${xml}</sheetData>`)),
  });
}
const FAR_CELL = Buffer.from('<c r="T190000"><v>1</v></c>');

it.for([
  [
    "oldest first",
    "Del 20/12/2025 al 19/01/2026\nFecha;Valor\n30/12;1\n02/01;2",
    {},
    ["2025-12-30 100", "2026-01-02 200"],
  ],
  ["newest first", "Fecha;Valor\n02/01;2\n30/12;1", { year: 2025 }, ["2026-01-02 200", "2025-12-30 100"]],
  [
    "printed in January",
    "Generado el 05/01/2026\nFecha;Valor\n15/12;1\n30/12;2",
    {},
    ["2025-12-15 100", "2025-12-30 200"],
  ],
])("gives years across New Year, %s", async ([, file, options, lines]) =>
  expect(await read(file, { amount_sign: "money_in", ...options })).toEqual(lines),
);

it.for(["Tipo de tarjeta", "Forma de pago"])("does not take %s for a direction", async (heading) => {
  const file = `Fecha;Valor;${heading}\n02/03/2026;1;Crédito\n03/03/2026;2;Débito`;
  await expect(read(file)).rejects.toThrow(/has no sign/);
  expect(await read(file, { amount_sign: "money_in" })).toEqual(["2026-03-02 100", "2026-03-03 200"]);
});

it("says what it left out, or did not count", async () => {
  const file = "Fecha;Valor;Comisión;Estado\n02/03/2026;5;1;Aprobada\n03/03/2026;7;0;Rechazada";
  expect((await reading(file, { amount_column: "Valor", amount_sign: "money_in" })).warnings).toMatch(
    /Left out.*"Estado".*1, the first in row 3.*"Comisión" is not counted/,
  );
});

it.for([
  ["clean", "date,amount\n2026-03-02,1234.50\n2026-03-15,-20000"],
  [
    "a Colombian Excel's",
    "\ufeffsep=;\r\nExtracto;\r\nFecha de corte;31/03/2026\r\n;\r\nFECHA;VALOR (COP)\r\n02/03/2026;$ 1.234,50\r\n;\r\n15/03/2026;-$ 20.000\r\nTOTAL;-18.765,50\r\nPágina 1 de 1",
  ],
  [
    "tabs and two columns",
    "Fecha Operación\tFecha valor\tDébitos\tCréditos\tSaldo\n1/3/26\t\t\t\tSaldo anterior\n2/3/26\t\t-\t1,234.50\t30000\n15/3/26\t\t20,000.00\t0.00\t10000\n\t\t20,000.00\t1,234.50\tTotales",
  ],
  ["signed debits", "Date;Debit;Credit\n2 mar 2026;;1234,5\n15 de marzo de 2026;-20000;"],
  ["a column for the way", "fecha,tipo,monto\n20260302,Crédito,1234.5\n20260315,DÉBITO,20000"],
  ["the month first", 'Date,Amount\n"Mar 2, 2026 9:00 PM","1,234.50 COP"\n03/15/2026,"(20,000.00)"'],
  ["times with zones", "transaction_at|amount\n2026-03-03T01:00:00Z|+1 234.50\n2026-03-15 08:00:00-05|20000.00-"],
  ["a repeated header", "Fecha,Valor\n46083,1234.500\nFecha,Valor\n15-MAR-26,−20'000"],
  [
    "named columns",
    "Cuándo,Cuánto,Valor\n26/03/02,1234.5,1\n26/03/15,-20000,1",
    { date_column: "cuando", amount_column: "Cuánto", date_order: "ymd" },
  ],
  [
    "Windows' encoding",
    Buffer.from("Día;Valor\n02/03/2026;1234,5\n15/03/2026;-20.000", "latin1"),
    { encoding: "windows-1252" },
  ],
  [
    "notes of debit and credit",
    "Fecha;Transacción;Valor\n02/03/2026;Nota Crédito;1234,5\n15/03/2026;Nota Débito;20000",
  ],
  [
    "a summary on top and daily balances",
    "Fecha de corte;Saldo anterior;Abonos;Cargos\n31/03/2026;1;2;3\nFecha;Concepto;Pago;Valor\n02/03/2026;Factura;Total;1234,5\n02/03/2026;SALDO DIA;;1235,5\n15/03/2026;Total Energies;;-20000",
  ],
  ["no header", "02/03/2026;Abono de cliente;1234,5\n15/03/2026;Pago;-20000"],
  ["no header, by numbers", "7,20260302,1234.5,99\n7,20260315,-20000,98", { date_column: "2", amount_column: "3" }],
  [
    "a title and strange headings, by numbers",
    "Cuenta;123\nCuándo;Cuánto\n02/03/2026;1234,5\n15/03/2026;-20000",
    { date_column: "1", amount_column: "2" },
  ],
  [
    "no year, and a period",
    "Cliente desde;05/01/2019\nDesde;01/03/2026;Hasta;31/03/2026\nFecha;Valor\n2/03;1234,5\n15/03;-20000",
  ],
  ["no year, and a month in the title", "Extracto de marzo de 2026\nFecha;Valor\n02 MAR;1234,5\nMar 15;-20000"],
  ["no year, and the option", "Fecha;Valor\n2/03;1234,5\n15-03;-20000", { year: 2026 }],
  [
    "a title on each page",
    "Banco;Hoja 1\nCuenta;00012345\nFecha;Valor\n02/03/2026;1234,5\nPágina 1 de 2;1234,5\nBanco;Hoja 2\nCuenta;00012345\nFecha;Valor\nVIENEN;1234,5\n15/03/2026;-20000",
  ],
  ["a heading in UTC", "Fecha (UTC);Valor\n03/03/2026 04:59;1234,5\n16/03/2026 12:30 a. m.;-20000"],
  ["a heading in another zone", "Fecha GMT-4;Valor\n03/03/2026 00:30;1234,5\n15/03/2026;-20000"],
  [
    "a workbook's times in UTC",
    await workbook([
      ["Date (UTC)", "Amount"],
      [new Date("2026-03-03T02:00Z"), 1234.5],
      [new Date("2026-03-15T12:00Z"), -20000],
    ]),
  ],
  ["a time in UTC in its own column", "Fecha;Hora (UTC);Valor\n03/03/2026;02:00:00;1234,5\n15/03/2026;12:00;-20000"],
  ["a column for the zone", "Fecha;Time;TimeZone;Valor\n03/03/2026;02:00;UTC;1234,5\n15/03/2026;01:00;COT;-20000"],
  [
    "a workbook's midnight in UTC",
    await workbook([
      ["Date (UTC)", "Amount"],
      [new Date("2026-03-03"), 1234.5],
      [new Date("2026-03-15T12:00Z"), -20000],
    ]),
  ],
  [
    "a payer's reference that reads like a balance",
    "Fecha;Concepto;Referencia;Valor\n02/03/2026;Ana;Saldo final;1234,5\n15/03/2026;Luz;Total;-20000",
  ],
  [
    "dated totals",
    "Fecha;Concepto;Valor\n01/03/2026;SALDO A 28 DE FEBRERO;9\n02/03/2026;a;1234,5\n15/03/2026;b;-20000\n31/03/2026;Total movimientos del mes;7",
  ],
  [
    "debe and haber, and a weekday",
    "Día;Fecha transacción;Debe;Haber\nLunes;02032026;;1234,5\nDomingo;15032026;20000;",
  ],
  ["marks after the amounts", 'Fecha;Valor\n="02/03/2026";1.234,50 C\n15/03/2026;20.000,00 D'],
  [
    "deductions and what is deposited",
    "Fecha;Valor total;Total deducción;Depósito en cuenta\n02/03/2026;1300;65,5;1234,5\n15/03/2026;-20000;0;-20000",
  ],
  [
    "a last status",
    "Fecha;Valor;Último estado\n02/03/2026;1234,5;Cobro exitoso\n03/03/2026;7;Rechazada\n15/03/2026;-20000;Aprobada",
  ],
  [
    "a balance transaction's id",
    "balance_transaction_id,created_utc,gross,fee,net\ntxn_1,2026-03-03 02:00:00,1300,65.5,1234.5\ntxn_2,2026-03-15 12:00:00,-20000,0,-20000",
  ],
  [
    "a named direction, over amount_sign",
    "Fecha;N;Valor\n02/03/2026;C;1234,5\n15/03/2026;D;20000",
    { direction_column: "N", amount_sign: "money_out" },
  ],
  [
    "HTML cells over two rows",
    "<table><tr><th>Fecha<th>Concepto<th>Débito<th>Crédito<tr><td>01/03/2026<td rowspan=3>a<td>0<td><tr><td>02/03/2026<td><td>1234,5<tr><td>15/03/2026<td>20000<td></table>",
  ],
  ["exponents", "date,amount\n2026-03-02,1.2345E3\n2026-03-15,-2E+04"],
  ["DBIT and CRDT", "Date,Amount,Ind\n2026-03-02,1234.5,CRDT\n2026-03-15,20000,DBIT"],
  [
    "directions that the person lists",
    "Fecha;Valor;Clase\n02/03/2026;1234,5;Consignación local\n15/03/2026;20000;Retiro en cajero",
    { in_values: "Consignación local", out_values: "retiro en cajero" },
  ],
  ["money out as positive", "Fecha;Valor\n02/03/2026;-1234,5\n15/03/2026;20000", { amount_sign: "money_out" }],
  [
    "declined rows",
    "Fecha;Valor;Estado\n02/03/2026;1234,5;Aprobada\n03/03/2026;7;Rechazada\n03/03/2026;7;PENDIENTE\n15/03/2026;-20000;Exitoso",
  ],
  ["a net beside fees", "Fecha;Valor;Comisión;Valor neto\n02/03/2026;1300;65,5;1234,5\n15/03/2026;-20000;0;-20000"],
  [
    "fees to take off",
    "Fecha;Valor;Comisión;IVA\n02/03/2026;1300;-60;5,5\n15/03/2026;-20000;;",
    { fee_columns: "comision, 4" },
  ],
  [
    "columns to ignore",
    "Fecha;Valor;IVA;Estado\n02/03/2026;1234,5;19;Caldas\n15/03/2026;-20000;;Meta",
    { ignore_columns: "IVA,Estado" },
  ],
  [
    "HTML",
    "\n<html><table><tr><td colspan=2>Extracto<td>1<tr><th>Fecha<th>Descripci&oacute;n<th>Valor<tr><td>02/03/2026<td>A<br>B<td><b>$&nbsp;1.234,50</b><tr><td colspan=2>15/03/2026<td>-20.000</table>",
  ],
  ["a million empty rows at the end", `fecha;valor\n02/03/2026;1234,5\n15/03/2026;-20000\n${";\n".repeat(210_000)}`],
  [
    "a styled empty row at the sheet's end",
    await withRow('<row r="1048576" s="1" customFormat="1"><c r="XFD1048576" s="1"/></row>'),
  ],
  ["a workbook", await workbook([["Portada"]], MOVEMENTS)],
  ["a named sheet", await workbook(MOVEMENTS, MOVEMENTS), { sheet: "hoja 2" }],
])("reads %s", async ([, file, options]) => expect(await read(file, options)).toEqual(EXPECTED));

it.for(
  [
    ["fecha;valor\n02/03/2026;1.234", /Row 2, column "valor": "1.234" may hold .* option decimal/],
    ["date,amount\n02/03/2026,1.50", /Row 2, column "date": .* option date_order/],
    ["fecha;valor\n13/03/2026;1\n03/13/2026;1", /Row 3, column "fecha"/],
    ["fecha;valor\n30/02/2026;1", /Row 2, column "fecha"/],
    ["fecha;valor\n02/03/2026;1,50\n02/03/2026;1.50", /Row 3, column "valor"/],
    ["fecha;valor\n02/03/2026;1234,567", /never rounded/],
    ["fecha;valor\n02/03/2026;USD 5", /not an amount of COP/],
    ["fecha;valor;moneda\n02/03/2026;5;USD", /is not COP/],
    ["fecha;valor\n02/03/2026;5\n;7", /Row 3, column "fecha"/],
    ["fecha;valor\n02/03/2026;", /has no amount/],
    ["fecha,valor\n02/03/2026,1,234.50", /Row 2 has more cells/],
    ['fecha,valor\n02/03/2026,5\n"03/03/2026,6', /Row 3 is not valid CSV/],
    ["fecha,valor,monto\n02/03/2026,1,2", /"valor", "monto" .* option amount_column/],
    ["fecha,referencia\n02/03/2026,a", /no amount column/],
    ["fecha,valor\n", /no movements/],
    ["fecha;débito;crédito\n02/03/2026;-5;\n02/03/2026;-2;\n03/03/2026;2;", /option debit_sign/],
    ["fecha;naturaleza;valor\n02/03/2026;D;5\n03/03/2026;D;-5", /Row 3, .* has a sign/],
    ["fecha;valor\n02/03/2026;1\n03/13/2026;1", /Row 2, .* option date_order/],
    ["fecha,valor,saldo\n02/03/2026,-4,000.00,", /Row 2 has more cells/],
    ['fecha;concepto;valor\n02/03/2026;"EL SOL;1\n03/03/2026;TUBO 3";2', /Row 2 has a quote/],
    ["", /no header/],
    [Buffer.from("Día;Valor", "latin1"), /option encoding/],
    [await workbook(MOVEMENTS, MOVEMENTS), /option sheet/],
    [Buffer.from(await workbook(MOVEMENTS)).subarray(0, 900), /not a whole XLSX/],
    [zipSync({ "xl/sharedStrings.xml": new Uint8Array(97 * 2 ** 20) }, { level: 1 }), /unpacks to more than 96 MiB/],
    [await withRow('<row r="99999"><c r="XFD99999"><v>1</v></c></row>'), /cells/],
    [zipSync({ "xl/worksheets/sheet1.xml": FAR_CELL, "xl/worksheets/sheet2.xml": FAR_CELL }), /or 4000000 cells/],
    [`fecha,valor\n${"x\n".repeat(200_000)}`, /more than 200000 rows/],
    ["7,20260302,1234.5,99", /no header\. Row 1 has a date in column 2, and numbers in 1, 3, 4/],
    ["Fecha;Valor\n2/03;1", /Row 2, .* has no year.* option year/],
    ["Cliente desde 01/02/2019, corte 31/03/2026\nFecha;Valor\n2/03;1", /option year/],
    ["Fecha;Valor\n02/03/2026;1,23457E+11", /Row 2, .* may have lost digits/],
    ["Fecha;Valor\n02/03/2026;1.23E+06", /may have lost digits/],
    [
      "Fecha;Valor;Tipo\n02/03/2026;5;Transferencia\n03/03/2026;5;Compra",
      /Row 2, column "Tipo": "Transferencia" does not say whether/,
    ],
    ["Fecha;Valor;Naturaleza\n02/03/2026;5;D\n03/03/2026;5;X", /Row 3, column "Naturaleza"/],
    ["Fecha;Valor;Tipo;Franquicia\n02/03/2026;5;Débito;Visa", /column "Tipo".* direction_column/],
    ["Fecha;Concepto;Valor\n02/03/2026;Venta;5\n03/03/2026;GMF 4x1000;5", /Row 2, column "Valor": "5" has no sign/],
    ["Fecha;Valor;Estado\n02/03/2026;5;Reversada", /Row 2, column "Estado": "Reversada" is no status/],
    ["Fecha;Valor;Comisión\n02/03/2026;5;0\n03/03/2026;5;1", /Row 3, column "Comisión": "1" may change the amount/],
    ["Date,Amount,Amount Refunded\n2026-03-02,5,2", /column "Amount Refunded"/],
    ["Fecha;Valor;Retiros\n02/03/2026;5;0\n03/03/2026;0;1", /Row 3, column "Retiros"/],
    ["Posted,Transfer Date,Amount\n2026-03-02,2026-03-06,5", /"Transfer Date", "Posted" .* date_column/],
    [
      "Fecha;Débito;Crédito\n02/03/2026;5;\n03/03/2026;5;\nFecha;Crédito;Débito\n04/03/2026;5;",
      /Row 4 starts a table with other columns/,
    ],
    ["OFXHEADER:100\n<OFX>", /is OFX, .* Download/],
    [":20:STARTUMS\n:25:123\n:60F:C260301COP1,00", /is MT940/],
    ['<?xml version="1.0"?><Document xmlns="urn:iso:std:iso:20022:tech:xsd:camt.053.001.02">', /is CAMT/],
    [
      "Fecha;Concepto;Valor\n01/03/2026;a;-1\nFecha;Ref;Concepto;Valor\n02/03/2026;1;b;-5\n03/03/2026;2;c;-7",
      /Row 3 starts a table/,
    ],
    [
      "Fecha;Valor;Oficina\n01/03/2026;-1;X\n01/03/2026;-1;X\nFecha;Documento;Valor\n02/03/2026;123;-5",
      /Row 4 starts a table/,
    ],
    [
      "Fecha;Operación;Valor\n01/03/2026;Abono;5\n02/03/2026;Retiro;2\n03/03/2026;Cheque;1",
      /Row 2, column "Valor": "5" has no sign/,
    ],
    ["Fecha;I/E;Valor\n01/03/2026;I;5\n02/03/2026;E;2", /column "I\/E"/],
    ["Fecha;Concepto;Valor\n01/03/2026;Recarga;5\n02/03/2026;Envío a Juan;2", /Row 2, column "Valor": "5" has no sign/],
    ["Fecha;Valor\n01/03/2026;50,00\n02/03/2026;30,00 CR", /"50,00" has no sign/],
    ["Fecha;Valor\nABONOS\n01/03/2026;50\nCARGOS\n02/03/2026;30", /Row 3, column "Valor": "50" has no sign/],
    ["Fecha;Moneda;Valor\n01/03/2026;Pesos;-1\n02/03/2026;Dólares;-15,99", /Row 3, .* is not COP/],
    [
      "Fecha;Valor\n01/03/2026;-1\nMovimientos en dólares\n02/03/2026;-15,99",
      /Row 3 starts a section in another currency/,
    ],
    ["Fecha;Valor\n26/03/01;-1\n26/03/15;-1", /may start with its year/],
    ["Fecha;Valor\n69999;-1", /over a year from now/],
    ["Extracto marzo 2026\nFecha;Valor\n03/01;-1\n03/02;-1", /option date_order/],
    ["<table><tr><td>Fecha<td>Valor<tr><td>01/03/2026<td>-$1500<sup>00</sup></table>", /not an amount/],
    ["Fecha,Débito,Crédito\n01/03/2026,1000,50,", /Row 2 has more cells/],
    ["%PDF-1.7", /is PDF/],
    [Buffer.from("d0cf11e0a1b11ae1", "hex"), /old XLS/],
    [zipSync({ "marzo.csv": Buffer.from("x") }), /compressed archive/],
    [zipSync({ "content.xml": Buffer.from("x") }), /ODS/],
  ].map(([file, message]) => ({ file, message })),
)("refuses a file with $message", ({ file, message }) => expect(read(file)).rejects.toThrow(message));
