import { stringify } from "csv-stringify/sync";
import { formatAmount } from "../../platform/values/currency.ts";
import type { Cell, Sheet } from "./sheet.ts";

/** An unclosed quote makes every CSV reader reject the incomplete file. */
export const CSV_FAILURE = '"THIS EXPORT FAILED HERE AND IS INCOMPLETE\r\n';

/** With the decimal mark `comma`, fields are separated by semicolons, as a Colombian Excel expects. */
export async function* writeCsv({ headings, rows }: Sheet, decimal: "point" | "comma"): AsyncGenerator<string> {
  const marks = { group: "", decimal: decimal === "comma" ? "," : "." };
  const spell = (cell: Extract<Cell, object>) =>
    "amount" in cell
      ? { value: formatAmount(cell.amount, cell.currency, marks), escape_formulas: false }
      : cell.wall_time.replace("T", " ");
  const options = {
    delimiter: decimal === "comma" ? ";" : ",",
    record_delimiter: "windows" as const,
    escape_formulas: true,
    quoted_match: /[,;\t\r\n]./s,
    cast: { object: (cell: object) => spell(cell as Extract<Cell, object>) },
  };
  // Without the mark, Excel misreads every accent.
  yield stringify([headings], { ...options, bom: true });
  for await (const batch of rows) yield stringify(batch, options);
}
