import { zipSync } from "fflate";
import { expect, it } from "vitest";
import { readLines } from "../../src/reconcile/statements/lines.ts";
import { statementOptions } from "../../src/reconcile/statements/options.ts";
import { workbook } from "../support/workbook.ts";

const read = async (file, options = {}) =>
  (
    await readLines(Buffer.from(file), statementOptions.parse({ account: "assets:bank", ...options }), "America/Bogota")
  ).map(({ day, amount }) => `${day} ${amount}`);
const EXPECTED = ["2026-03-02 123450", "2026-03-15 -2000000"];

const MOVEMENTS = [
  ["Extracto"],
  [],
  ["Fecha", "Valor"],
  [new Date("2026-03-02T23:30Z"), 1234.4999999999998],
  ["15/03/2026", "-20.000,00"],
  ["Total", -18765.5],
];

it.for([
  ["clean", "date,amount\n2026-03-02,1234.50\n2026-03-15,-20000"],
  [
    "a Colombian Excel's",
    "\ufeffsep=;\r\nExtracto;\r\nFecha de corte;31/03/2026\r\n;\r\nFECHA;VALOR (COP)\r\n02/03/2026;$ 1.234,50\r\n;\r\n15/03/2026;-$ 20.000\r\nTOTAL;-18.765,50\r\nPágina 1 de 1",
  ],
  [
    "tabs and two columns",
    "Fecha Operación\tFecha valor\tDébitos\tCréditos\tSaldo\n1/3/26\t\t\t\tSaldo anterior\n2/3/26\t\t-\t1,234.50\t5\n15/3/26\t\t20,000.00\t0.00\t5\n\t\t20,000.00\t1,234.50\tTotales",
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
    "Fecha de corte;Saldo anterior;Abonos;Cargos\n31/03/2026;1;2;3\nFecha;Concepto;Pago;Valor\n02/03/2026;Factura;Total;1234,5\n02/03/2026;SALDO DIA;;9\n15/03/2026;Total Energies;;-20000",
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
    ["fecha,valor,monto\n02/03/2026,1,2", /"valor" and "monto" .* option amount_column/],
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
    [zipSync({ "xl/sharedStrings.xml": new Uint8Array(70 * 2 ** 20) }), /unpacks to more than 64 MiB/],
    [zipSync({ "xl/worksheets/sheet1.xml": Buffer.from('<c r="XFD99999"/>') }), /cells/],
    [`fecha,valor\n${"\n".repeat(200_000)}`, /more than 200000 rows/],
  ].map(([file, message]) => ({ file, message })),
)("refuses a file with $message", ({ file, message }) => expect(read(file)).rejects.toThrow(message));
