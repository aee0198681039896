import { folded } from "../../../platform/values/text.ts";
import { type Row, textOf } from "../../../sheets/read/cells.ts";
import { unreadable } from "../../../sheets/read/refusals.ts";
import { say } from "./messages.ts";
import type { StatementTable } from "./reading.ts";

const TITLE = /^(?:(?:no|n|nro|numero) (?:de )?)?(?:cuenta|cta|account|producto)\b\D{0,30}(\d[\d ]{4,}\d)/;

const digitsIn = (text: string): string => text.replace(/\D/g, "").replace(/^0+/, "");

/**
 * The rows of one bank account. A file names its accounts in a column, or in a title above each section. With several and
 * none chosen it is in doubt, since the column may also be the other party's.
 */
export function ofOneAccount(table: StatementTable, rows: readonly Row[], notes: readonly Row[]): readonly Row[] {
  const titles = notes.flatMap(({ number, cells }) => {
    const [, digits] = TITLE.exec(folded(cells.map(textOf).join(" "))) ?? [];
    return digits ? { number, digits } : [];
  });
  const accounts = rows.map((row) =>
    digitsIn(
      textOf(table.cell(row, "account")) || (titles.findLast(({ number }) => number < row.number)?.digits ?? ""),
    ),
  );
  const [first, second] = new Set(accounts.filter((digits) => digits.length > 3));
  const { bank_account } = table.options;
  if (bank_account) {
    if (!accounts.includes(digitsIn(bank_account))) throw unreadable(say.bank_account_absent({ bank_account }));
    return rows.filter((_, index) => accounts[index] === digitsIn(bank_account));
  }
  if (second)
    table.doubt ??= unreadable(say.several_accounts({ first, second, row: rows[accounts.indexOf(second)]?.number }));
  return rows;
}
