import { folded } from "../platform/values/text.ts";
import { type Row, textOf } from "../sheets/read/cells.ts";
import { unreadable } from "../sheets/read/refusals.ts";
import type { Table } from "../sheets/read/table.ts";
import { say } from "./messages.ts";

/** By their folded texts. "Cancelado" is in neither, since it also means paid. */
const PAID = /^((ya )?(pagad|consignad|girad|transferid|abonad)[oa]s?|paid|settled)$/;
const UNPAID =
  /^(|pendiente( de pago)?|(por|sin|a) pagar|pagar|no pagad[oa]|(activ|aprobad|autorizad|fallid|rechazad)[oa]|pending|unpaid|active|approved|failed|declined)$/;
/** Under a heading such as "Pagado". */
const YES = /^(si|s|x|yes|true|verdadero)$/;
const NO = /^(no|n|false|falso)$/;

/** The rows that must not be paid: those that are paid already, and hidden ones. Refuses where that is not certain. */
export function rowsLeftOut(table: Table, rows: readonly Row[], hidden_rows: "skip" | "pay" | undefined): Set<Row> {
  const paid = rows.filter((row) =>
    table.columns.status.some((column) => {
      const text = folded(textOf(row.cells[column]));
      const isQuestion = PAID.test(table.plainHeading(column));
      if (PAID.test(text) || (isQuestion && YES.test(text))) return true;
      if (UNPAID.test(text) || (isQuestion && NO.test(text)) || (row.is_hidden && hidden_rows === "skip")) return false;
      throw table.refusal(row, column, say.payroll_status_unknown());
    }),
  );
  const left = new Set(paid);
  const hidden = rows.filter((row) => row.is_hidden && !left.has(row));
  if (hidden[0] && !hidden_rows) throw unreadable(say.payroll_hidden({ count: hidden.length, row: hidden[0].number }));
  return new Set(rows.filter((row) => left.has(row) || (row.is_hidden && hidden_rows === "skip")));
}
