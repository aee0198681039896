import { Message, moneyOf, toStored } from "../platform/values/message.ts";
import { folded } from "../platform/values/text.ts";
import { say as sayOfSheets } from "../sheets/messages.ts";
import { isBlank, mayHaveLostDigits, readAmount } from "../sheets/read/amounts.ts";
import { type Cell, type Grid, HEADER_WITHIN_ROWS, type Row, textOf } from "../sheets/read/cells.ts";
import { gridsOf } from "../sheets/read/grid.ts";
import { findHeaded, type Headed, refuseOtherUnits, refuseRivals, rowsUnder, tableOf } from "../sheets/read/headed.ts";
import { textIn, unreadColumns } from "../sheets/read/records.ts";
import { unreadable } from "../sheets/read/refusals.ts";
import type { Table } from "../sheets/read/table.ts";
import { BATCH_ROLES, type BatchFileInput, type BatchRole, COLUMNS } from "./columns.ts";
import { MAX_ITEMS } from "./items.ts";
import { say } from "./messages.ts";
import { rowsLeftOut } from "./unpaid-rows.ts";

export type PayrollOptions = BatchFileInput;

export interface PayrollLine {
  row: number;
  texts: Partial<Record<BatchRole, string>>;
  /** In minor units. Without it, `problem` is a stored message that says why. */
  amount?: bigint;
  problem?: string;
}

export interface PayrollReading {
  lines: PayrollLine[];
  warnings: Message[];
}

/** Columns that are read too, and are no field of a payment. */
const BESIDE = {
  middle_name: /^(segundo nombre|otros nombres|middle name)$/,
  surname: /^((primer |segundo )?apellidos?( [12])?|last name|surname)$/,
  status: /^((estado|estatus|status|state)( (del? )?pago)?|pagad[oa]|paid)$/,
};
type Role = BatchRole | keyof typeof BESIDE;
const HEADINGS = {
  ...Object.fromEntries(BATCH_ROLES.map((role) => [role, COLUMNS[role].pattern])),
  ...BESIDE,
} as Record<Role, RegExp>;

function findColumns(grids: readonly Grid[], options: PayrollOptions): Headed<Role> {
  const named = (role: Role) => options[`${role as BatchRole}_column`];
  const headed = findHeaded(grids, {
    headings: HEADINGS,
    needed: ["amount"],
    named,
    ignored: options.ignore_columns,
    sheet: options.sheet,
  });
  const lacking =
    headed?.lacking[0] ??
    (headed?.columns.account_number.length || headed?.columns.key.length || headed?.columns.party.length
      ? undefined
      : "account_number");
  if (!headed || lacking)
    throw unreadable(
      say.payroll_header_missing({ rows: HEADER_WITHIN_ROWS, row: headed?.header.number ?? 1, lacking }),
    );
  refuseRivals(headed, BATCH_ROLES);
  refuseOtherUnits(headed.header, headed.columns.amount, options.currency);
  return headed;
}

function amountIn(cell: Cell, table: Table): bigint | Message {
  const { currency, decimal } = table.options;
  if (isBlank(cell)) return say.item_missing();
  if (mayHaveLostDigits(cell, currency)) return sayOfSheets.digits_lost();
  // Such as 1,500 in a file whose other amounts are like 1.500.000.
  const asThousands = table.decimal === "comma" ? /,\d{3}$/ : /\.\d{3}$/;
  if (!decimal && typeof cell === "string" && asThousands.test(textOf(cell))) return sayOfSheets.decimal_ambiguous();
  return readAmount(cell, currency, table.decimal);
}

/** `2,500,000` without quotes may fill the columns after it, and leave the row no wider than the others. */
function isCutAtComma({ grid, columns }: Headed<Role>, { cells }: Row): boolean {
  const [own, next] = [0, 1].map((more) => textOf(cells[(columns.amount[0] ?? 0) + more]));
  return grid.delimiter === "," && /^\D*\d{1,3}$/.test(own ?? "") && /^\d{3}(\.\d\d?)?$/.test(next ?? "");
}

function warningsOf(headed: Headed<Role>, rows: readonly Row[]): Message[] {
  const { columns } = headed;
  const numeric = rows.filter(({ cells }) => typeof cells[columns.account_number[0] ?? -1] === "object");
  return [
    ...unreadColumns(headed),
    ...(numeric[0] ? [say.numbers_as_numbers({ count: numeric.length, row: numeric[0].number })] : []),
  ];
}

const isTotalLabel = (text: string): boolean =>
  /^(sub ?|gran |grand )?total(es)?\b/.test(folded(text)) && !text.includes("@");

/** It is labelled so, and names no payee: a company may be called Total too. */
function isTotalRow(
  cells: readonly Cell[],
  { key, account_number, document, bank, party }: PayrollLine["texts"],
): boolean {
  const namesPayee = [key, account_number, document, bank, party].some(
    (text = "") => /[\p{L}\d]/u.test(text) && !isTotalLabel(text),
  );
  return !namesPayee && cells.some((cell) => isTotalLabel(textOf(cell)));
}

/** The rows of a batch's file, as text but for their amounts. A row of totals must agree with those above it. */
export async function readPayroll(bytes: Uint8Array, options: PayrollOptions): Promise<PayrollReading> {
  const { corrections = {}, currency } = options;
  const headed = findColumns(await gridsOf(bytes, options), options);
  const { header, columns } = headed;
  const rows = rowsUnder(headed, columns.amount).filter(({ number }) => !corrections[`${number}:skip`]);
  if (!rows.length || rows.length > MAX_ITEMS + 100) throw unreadable(sayOfRows(rows.length, header));
  const table = tableOf(headed, { amount: columns.amount, status: columns.status }, { ...options, time_zone: "UTC" });
  table.decimal = table.findDecimal(rows);

  const lines: PayrollLine[] = [];
  const warnings = warningsOf(headed, rows);
  const left = rowsLeftOut(table, rows, options.hidden_rows);
  const [firstLeft] = left;
  if (firstLeft) warnings.push(say.payroll_left_out({ count: left.size, row: firstLeft.number }));
  const hasNewAmounts = left.size > 0 || Object.keys(corrections).some((cell) => /:(amount|skip)$/.test(cell));
  const nameIn = (cells: readonly Cell[]) =>
    [...columns.name, ...columns.middle_name, ...columns.surname]
      .map((column) => textOf(cells[column]))
      .filter(Boolean)
      .join(" ");
  let sum = 0n;
  let subtotalled = 0n;
  for (const { number: row, cells } of rows.filter((each) => !left.has(each))) {
    if (isCutAtComma(headed, { number: row, cells }))
      throw table.refusal({ number: row, cells }, columns.amount[0] ?? 0, say.payroll_amount_cut());
    const cellOf = (role: BatchRole) =>
      corrections[`${row}:${role}`] ?? (role === "name" ? nameIn(cells) : cells[columns[role][0] ?? -1]) ?? "";
    const texts = Object.fromEntries(
      BATCH_ROLES.map((role) => [role, textIn(cellOf(role))]).filter(([, text]) => text),
    );
    const amount = amountIn(cellOf("amount"), table);
    const isTotal = isTotalRow(cells, texts);
    if (amount instanceof Message) lines.push({ row, texts, problem: toStored(amount) });
    else if (!isTotal) lines.push({ row, texts, amount });
    else if (amount !== sum && amount !== sum - subtotalled && lines.every(({ problem }) => !problem)) {
      const differs = { row, total: moneyOf(amount, currency), sum: moneyOf(sum, currency) };
      if (!hasNewAmounts)
        throw table.refusal({ number: row, cells }, columns.amount[0] ?? 0, say.payroll_total_differs(differs));
      warnings.push(say.payroll_total_outdated(differs));
    }
    if (isTotal) subtotalled = sum;
    else if (typeof amount === "bigint") sum += amount;
  }
  if (!lines.length || lines.length > MAX_ITEMS) throw unreadable(sayOfRows(lines.length, header));
  return { lines, warnings };
}

const sayOfRows = (count: number, header: Row): Message =>
  count ? say.payroll_too_long({ limit: MAX_ITEMS }) : say.payroll_empty({ row: header.number });
