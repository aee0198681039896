import { folded } from "../../platform/values/text.ts";
import { say } from "../messages.ts";
import { type Row, textOf } from "./cells.ts";
import type { Table } from "./table.ts";

const MOVED =
  /^((aprobad|aceptad|exitos|pagad|completad|aplicad|procesad|efectiv|efectuad|confirmad|liquidad|abonad|acreditad|realizad|ejecutad|contabilizad|conciliad)[oa]s?|approved|accredited|accepted|paid|succeeded|success(ful)?|completed?|settled|posted|book(ed)?|cleared|captured|available|ok|true|verdadero)$/;
const NOT_MOVED =
  /^((rechazad|declinad|fallid|denegad|negad|cancelad|anulad|expirad|vencid|abandonad|no aprobad|no exitos)[oa]s?|rejected|declined|denied|failed|cancell?ed|void(ed)?|expired|uncaptured|error|false|falso|pendiente|en proceso|pending|pdng|processing)\b/;

/** Leaves out the rows whose status says that no money moved. */
export function withoutUnpaid(table: Table, rows: readonly Row[]): readonly Row[] {
  let kept = rows;
  for (const column of table.columns.status.filter((each) => rows.some(({ cells }) => textOf(cells[each])))) {
    const statusOf = ({ cells }: Row) =>
      folded(textOf(cells[column])).replace(/^(transaccion|pago|operacion|cobro|venta) /, "");
    const [first, ...others] = kept.filter((row) => NOT_MOVED.test(statusOf(row)));
    kept = kept.filter((row) => !NOT_MOVED.test(statusOf(row)));
    const unknown = kept.find((row) => !MOVED.test(statusOf(row)));
    if (unknown) table.doubt ??= table.refusal(unknown, column, say.status_unknown());
    if (first)
      table.warnings.push(
        say.rows_left_out({ heading: table.heading(column), count: others.length + 1, row: first.number }),
      );
  }
  return kept;
}
