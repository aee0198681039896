import type { Day } from "../../platform/values/calendar.ts";
import type { Message } from "../../platform/values/message.ts";
import { folded } from "../../platform/values/text.ts";
import { say as sayOfSheets } from "../../sheets/messages.ts";
import { isBlank } from "../../sheets/read/amounts.ts";
import type { Row } from "../../sheets/read/cells.ts";
import { textOf } from "../../sheets/read/cells.ts";
import { readDays } from "../../sheets/read/days.ts";
import { refuseOtherUnits, rowsUnder, tableOf } from "../../sheets/read/headed.ts";
import type { textOptions } from "../../sheets/read/options.ts";
import { headedFile, textIn, unreadColumns } from "../../sheets/read/records.ts";
import { unreadable } from "../../sheets/read/refusals.ts";
// Reads a spreadsheet of journals, in the readers' own process.

import type { z } from "zod";
import { say } from "../messages.ts";

const MAX_ROWS = 10_000;

const HEADINGS = {
  date: /^(date|fecha( de elaboracion| contable)?)$/,
  account: /^(account( code)?|cuenta( contable)?|codigo( (de )?(la )?cuenta)?( contable)?|puc)$/,
  description: /^(description|descripcion|concepto|detalle)$/,
  debit: /^(debits?|debitos?|debe)$/,
  credit: /^(credits?|creditos?|haber)$/,
  journal: /^(journal|voucher|asiento|comprobante|consecutivo( comprobante)?)$/,
  reference: /^(reference|referencia)$/,
  currency: /^(currency|moneda|sigla moneda)$/,
  counterparty_name: /^(counterparty name|third party|tercero|nombre( del)? tercero)$/,
  counterparty_document:
    /^(counterparty document|document|documento|nit|cedula|nit cedula|(identificacion|nit|documento)( del)?( tercero)?)$/,
  cost_center: /^(cost cent(er|re)|centro de costos?)$/,
};

const TEXTS = [
  "account",
  "description",
  "journal",
  "reference",
  "currency",
  "counterparty_name",
  "counterparty_document",
  "cost_center",
] as const;

export type JournalLine = Partial<Record<(typeof TEXTS)[number], string>> & {
  row: number;
  day: Day /** A debit is positive. */;
  amount: bigint;
};

export async function readJournalLines(
  bytes: Uint8Array,
  options: z.infer<typeof textOptions> & { currency: string; time_zone: string },
): Promise<{ lines: JournalLine[]; warnings: Message[] }> {
  const headed = await headedFile(bytes, {
    ...options,
    headings: HEADINGS,
    needed: ["date", "account", "debit", "credit"],
  });
  const { date, debit, credit, account } = headed.columns;
  refuseOtherUnits(headed.header, [...debit, ...credit], options.currency);
  const table = tableOf(headed, { date, debit, credit }, options);
  const all = rowsUnder(headed, table.moneyColumns).filter(({ cells }) =>
    table.moneyColumns.some((column) => !isBlank(cells[column])),
  );
  const isTotal = ({ cells }: Row) =>
    /^((gran )?total(es)?|sumas?( iguales)?|)$/.test(folded(textIn(cells[account[0] ?? -1]))) &&
    cells.some((cell) => /^((gran )?total|suma)/.test(folded(textOf(cell))));
  const rows = all.filter((row) => !isTotal(row));
  const [first] = rows;
  if (!first) throw unreadable(sayOfSheets.records_none({ row: headed.header.number }));
  if (rows.length > MAX_ROWS) throw unreadable(sayOfSheets.records_too_many({ limit: MAX_ROWS }));
  table.decimal = table.findDecimal(rows);
  // A date is often written once, on its journal's first row.
  const days = readDays(
    table,
    rows.filter((row) => row === first || textOf(table.cell(row, "date"))),
    [],
  );
  let day = "";
  const lines = rows.map((row) => {
    day = days.get(row) ?? day;
    const [debited, credited] = [table.amount(row, table.column("debit")), table.amount(row, table.column("credit"))];
    if (debited && credited) throw table.refusal(row, table.column("credit"), say.line_on_both_sides());
    if (credited < 0n || debited < 0n)
      throw table.refusal(row, table.column(credited ? "credit" : "debit"), say.line_below_zero());
    const texts = TEXTS.map((role) => [role, textIn(row.cells[headed.columns[role][0] ?? -1]) || undefined]);
    return { ...Object.fromEntries(texts), row: row.number, day, amount: debited - credited };
  });
  if (table.doubt) throw table.doubt;
  return { lines: lines.filter(({ amount }) => amount), warnings: unreadColumns(headed) };
}
