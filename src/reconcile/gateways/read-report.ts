import { type Day, startOf } from "../../platform/values/calendar.ts";
import { isCurrency } from "../../platform/values/currency.ts";
import { type Message, moneyOf } from "../../platform/values/message.ts";
import { folded, idInput, storable } from "../../platform/values/text.ts";
import type { Provider } from "../../providers/provider.ts";
import {
  DEDUCTIONS,
  type Deduction,
  keptOf,
  type LedgerRow,
  type RowType,
  rowTypeOf,
  SALE,
} from "../../providers/settlement.ts";
import { HEADER_WITHIN_ROWS, hasDigit, type Row, textOf } from "../../sheets/read/cells.ts";
import { columnsNamed } from "../../sheets/read/columns.ts";
import { readDay } from "../../sheets/read/dates.ts";
import { readDays } from "../../sheets/read/days.ts";
import { gridsOf } from "../../sheets/read/grid.ts";
import {
  findHeaded,
  type Headed,
  refuseOtherUnits,
  refuseRivals,
  rowsUnder,
  tableOf,
} from "../../sheets/read/headed.ts";
import type { Sample } from "../../sheets/read/isolated.ts";
import { unreadable } from "../../sheets/read/refusals.ts";
import { sampleOf } from "../../sheets/read/sample.ts";
import { withoutUnpaid } from "../../sheets/read/statuses.ts";
import type { Table } from "../../sheets/read/table.ts";
import { say as sayOfFiles } from "../statements/file/messages.ts";
import { say } from "./messages.ts";
import { HEADINGS, MEANINGS, REPORT_ROLES, type ReportRole, type SettlementInput } from "./options.ts";

export type ReportOptions = SettlementInput & {
  time_zone: string;
  gateway: Pick<NonNullable<Provider["gateway"]>, "rowTypes" | "hasRowIds" | "hidesZone" | "payouts_heading">;
};

export interface ReportReading {
  lines: (LedgerRow & { row: number })[];
  warnings: Message[];
}

const KEPT = Object.keys(DEDUCTIONS) as Deduction[];

/** A reader of cells for each currency in the file. */
function tablesOf(headed: Headed<ReportRole>, options: ReportOptions): (currency: string) => Table {
  const { columns } = headed;
  const own = {
    date: columns.date,
    status: columns.status,
    amount: columns.gross,
    net: columns.net,
    fee: KEPT.flatMap((role) => columns[role]),
  };

  const tables = new Map<string, Table>();
  return (currency) => {
    const table = tables.get(currency) ?? tableOf(headed, own, { ...options, currency });
    tables.set(currency, table);
    return table;
  };
}

/** Of Stripe's two ids the row's own comes first, and of its two dates the one in UTC. */
function withoutRivals(
  found: Headed<ReportRole>,
  { gateway }: ReportOptions,
): Headed<ReportRole> & { parent: number | undefined } {
  const { header, columns } = found;
  const headingOf = (column: number) => folded(textOf(header.cells[column]));
  const preferring = (list: number[], pattern: RegExp) =>
    list.some((column) => pattern.test(headingOf(column)))
      ? list.filter((column) => pattern.test(headingOf(column)))
      : list;
  const chosen = {
    ...columns,
    id: preferring(columns.id, /^balance/),
    date: preferring(preferring(columns.date, /created/), /utc/),
    type: preferring(columns.type, /category/),
  };
  refuseRivals({ ...found, columns: chosen }, ["id", "type", "date", "currency", "gross", "net"]);
  return {
    ...found,
    columns: chosen,
    parent: gateway.hasRowIds ? columns.id.find((column) => !chosen.id.includes(column)) : undefined,
  };
}

function typeOf(name: string, { types = {}, gateway }: ReportOptions): RowType | undefined {
  const meaning = Object.hasOwn(types, folded(name)) ? types[folded(name)] : name;
  return meaning ? rowTypeOf(meaning, gateway.rowTypes) : SALE;
}

/** Such a report is in UTC or in the account's zone. A time of exactly midnight is only a date. */
function refuseUnknownZone(table: Table, days: ReadonlyMap<Row, Day>, { time_zone }: ReportOptions): void {
  if (table.offset_minutes !== undefined) return;
  for (const [row, day] of days) {
    const cell = table.cell(row, "date");
    const inUtc = readDay(cell, table.options.date_order ?? "ymd", { time_zone, offset_minutes: 0 });
    if (inUtc && /^\d{4}/.test(textOf(cell)) && inUtc !== day && !/[ T]00:00(:00)?$/.test(textOf(cell)))
      throw table.refusal(row, table.column("date"), say.report_zone_unknown());
  }
}

/** A gateway's settlement report. Each row proves its own reading: its gross, less all that was kept, is its net. */
export async function readReport(
  bytes: Uint8Array,
  options: ReportOptions,
  show: (sample: Sample) => void = () => {},
): Promise<ReportReading> {
  const needed = ["id", "date", "gross", "net"] as const;
  const named = (role: ReportRole) => options[`${role}_column`];
  const grids = await gridsOf(bytes, options);
  const headed = findHeaded(grids, {
    headings: HEADINGS,
    needed,
    named,
    ignored: options.ignore_columns,
    sheet: options.sheet,
  });
  const top = headed?.grid.read(HEADER_WITHIN_ROWS) ?? [];
  const widthOf = ({ cells }: Row) => cells.filter(textOf).length;
  // Where few headings are known, a title may have scored as well as the header.
  const header = headed?.lacking.length ? top.toSorted((a, b) => widthOf(b) - widthOf(a))[0] : headed?.header;
  const roles = REPORT_ROLES.map((role): [string, number[]] => [
    role,
    header?.number === headed?.header.number ? (headed?.columns[role] ?? []) : [],
  ]);
  show(sampleOf(headed?.grid, header && { header, width: header.cells.length }, roles));
  if (!headed || headed.lacking.length)
    throw unreadable(
      say.report_header_missing({
        rows: HEADER_WITHIN_ROWS,
        row: headed?.header.number ?? 1,
        lacking: headed?.lacking[0] ?? "id",
      }),
    );
  const { columns, parent } = withoutRivals(headed, options);
  const isOwnId = (column: number) => !/^source/.test(folded(textOf(headed.header.cells[column])));
  if (options.gateway.hasRowIds && !columns.id.some(isOwnId)) throw unreadable(say.report_lacks_own_ids());
  const tableIn = tablesOf({ ...headed, columns }, options);
  const table = tableIn(options.currency);
  const textIn = (row: Row, role: ReportRole) => textOf(row.cells[columns[role][0] ?? -1]);
  const isTotal = (row: Row) =>
    !hasDigit(table.cell(row, "date")) && (!hasDigit(textIn(row, "id")) || /^(sub)?total/i.test(textIn(row, "id")));
  const rows = withoutUnpaid(
    table,
    rowsUnder(headed, columns.gross).filter((row) => !isTotal(row)),
  );
  if (!rows.length) throw unreadable(sayOfFiles.no_movements({ row: headed.header.number }));
  table.decimal = table.findDecimal(rows);
  const days = readDays(table, rows, []);
  if (options.gateway.hidesZone) refuseUnknownZone(table, days, options);
  const { payouts_heading } = options.gateway;
  const isOfPayouts = Boolean(payouts_heading && columnsNamed(headed.header, payouts_heading).length);
  const refuse = (row: Row, role: ReportRole, problem: Message) => table.refusal(row, columns[role][0] ?? 0, problem);

  function readMoney(row: Row) {
    const currency = textIn(row, "currency").toUpperCase() || options.currency;
    if (!isCurrency(currency)) throw refuse(row, "currency", sayOfFiles.other_currency({ currency: options.currency }));
    const own = Object.assign(tableIn(currency), { decimal: table.decimal });
    const sumOf = (role: ReportRole) => columns[role].reduce((sum, column) => sum + own.amount(row, column), 0n);
    const written = KEPT.map((role) => [role, sumOf(role)] as const).filter(([, amount]) => amount);
    const gross = sumOf("gross");
    const net = sumOf("net");
    const kept = keptOf({ deductions: Object.fromEntries(written) });
    table.doubt ??= own.doubt;
    // Some gateways write what they keep below zero.
    const sign = [1n, -1n].find((each) => gross - each * kept === net);
    if (sign)
      return { row, currency, gross, deductions: written.map(([role, amount]) => [role, sign * amount] as const) };
    const money = (amount: bigint) => moneyOf(amount, currency);
    throw unreadable(
      say.report_net_differs({
        row: row.number,
        gross: money(gross),
        kept: money(kept < 0n ? -kept : kept),
        net: money(net),
      }),
    );
  }

  const read = rows.map(readMoney);
  if (table.doubt) throw table.doubt;
  const moneyColumns = (["gross", "net", ...KEPT] as const).flatMap((role) => columns[role]);
  for (const currency of new Set(read.map((each) => each.currency)))
    refuseOtherUnits(headed.header, moneyColumns, currency);
  const hasSigns = options.gateway.hasRowIds || read.some(({ gross }) => gross < 0n);
  const seen = new Map<string, number[]>();
  const lines = read.map(({ row, currency, ...money }) => {
    const type_name = textIn(row, "type");
    const usual = typeOf(type_name, options);
    if (!usual)
      throw refuse(
        row,
        "type",
        say.report_type_unknown({ type: storable(type_name, 60), meanings: MEANINGS.join(", ") }),
      );
    if (!hasSigns && !usual.flow && money.gross) throw refuse(row, "type", say.report_way_unknown());
    // How a report of payouts signs a reversal is not documented, and either way the money comes back.
    const isTurned = isOfPayouts ? !/reversal/i.test(type_name) || money.gross < 0n : !hasSigns && usual.flow === "out";
    const sign = isTurned ? -1n : 1n;
    const gross = sign * money.gross;
    const type = gross && usual.flow === (gross > 0n ? "out" : "in") ? usual.opposite : usual;
    if (!type) throw refuse(row, "gross", say.report_sign_differs());
    const given = idInput.max(180).safeParse(textIn(row, "id")).data;
    if (!given || /^\d([.,]\d+)?E\+\d+$/i.test(given)) throw refuse(row, "id", say.report_row_lacks_id());
    const day = days.get(row) ?? "";
    // Stored, so it must never change. A sale is settled once, and its refunds may be alike.
    const isOnce = options.gateway.hasRowIds || (type.isSale && gross > 0n);
    const key = isOnce ? given : `${given} ${day} ${gross}`;
    const earlier = seen.get(key) ?? [];
    if (isOnce && earlier[0]) throw refuse(row, "id", say.report_row_repeats({ row: earlier[0] }));
    seen.set(key, [...earlier, row.number]);
    return {
      row: row.number,
      id: isOnce ? key : `${key} ${earlier.length + 1}`,
      parent_id: options.gateway.hasRowIds ? textOf(row.cells[parent ?? -1]) || null : given,
      occurred_at: startOf(day, options.time_zone),
      currency,
      reference: storable(textIn(row, "reference")) || undefined,
      type_name,
      type,
      gross,
      deductions: Object.fromEntries(money.deductions.map(([role, amount]) => [role, sign * amount])),
    };
  });
  return { lines, warnings: table.warnings };
}
