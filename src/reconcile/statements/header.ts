import type { Cell, Grid, Row } from "./grid.ts";
import { say } from "./messages.ts";
import { type StatementOptions, unreadable } from "./options.ts";

const HEADER_WITHIN_ROWS = 50;

/** For each role, the headings that mean it, best first. They are matched without case, accents, `de` or a currency. */
const HEADINGS = {
  date: [
    /^(fecha|date|dia)$/,
    /^(fecha|f) ?(transaccion|movimiento|mov|operacion|hora|y hora)$|^(transaction|booking|posting) ?(date|at)$|^date ?(and )?time$/,
    /\b(fecha|date)\b/,
  ],
  amount: [
    /^(valor|monto|importe|amount)$/,
    /^(valor|monto|importe|vr) (total|neto|transaccion|movimiento|operacion)$|^(net|transaction|total) amount$|^value$/,
  ],
  debit: [
    /^((valor|monto) )?(debitos?|cargos?|retiros?|egresos?|salidas?|debits?|withdrawals?|(money|paid) out)( amount)?$/,
  ],
  credit: [
    /^((valor|monto) )?(creditos?|abonos?|depositos?|ingresos?|entradas?|credits?|deposits?|(money|paid) in)( amount)?$/,
  ],
  direction: [
    /^(naturaleza|signo|d c|db cr|dr cr|debito credito|debit credit|direction|tipo( movimiento| transaccion)?|type)$/,
  ],
  reference: [
    /^((no|n|nro|numero) )?(referencia|reference|ref)\b|^(documento|comprobante|identificador)$|(^| )id( |$)/,
  ],
  description: [
    /^(descripcion|description|concepto|detalle|details?|memo)\b/,
    /^(transaccion|movimiento|observaciones|notas?|narrative)$/,
  ],
  currency: [/^(moneda|divisa|currency)$/],
  balance: [/^(saldo|balance)\b/],
};
export type Role = keyof typeof HEADINGS;

export interface Layout {
  header: Row;
  columns: Record<Role, number[]>;
}

export const textOf = (cell: Cell | undefined): string =>
  cell instanceof Date
    ? cell.toISOString()
    : typeof cell === "object"
      ? cell.digits
      : (cell ?? "").replace(/\p{Cf}/gu, "").trim();

/** Lower case, without accents or punctuation. */
export const folded = (text: string): string =>
  text
    .replace(/(?<=[a-z])(?=[A-Z][a-z])/g, " ")
    .normalize("NFD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim();

function columnsOf({ cells }: Row, options: StatementOptions): Layout["columns"] {
  const exact = cells.map((cell) => folded(textOf(cell)));
  const noise = new RegExp(`\\b(de|del|la|en|pesos|${options.currency.toLowerCase()})\\b`, "g");
  const plain = exact.map((heading) => heading.replace(noise, " ").replace(/ +/g, " ").trim());
  const where = (headings: string[], matches: (heading: string) => boolean) =>
    [...headings.keys()].filter((index) => matches(headings[index] ?? ""));
  const find = (role: Role): number[] => {
    const named = options[`${role}_column` as "date_column"];
    if (named) return where(exact, (heading) => heading === folded(named));
    if (
      role === "amount"
        ? options.debit_column || options.credit_column
        : options.amount_column && (role === "debit" || role === "credit")
    )
      return [];
    return (
      HEADINGS[role].map((pattern) => where(plain, (heading) => pattern.test(heading))).find((found) => found.length) ??
      []
    );
  };
  return Object.fromEntries(Object.keys(HEADINGS).map((role) => [role, find(role as Role)])) as Layout["columns"];
}

const hasMoney = ({ amount, debit, credit }: Layout["columns"]): boolean =>
  amount.length > 0 || (debit.length > 0 && credit.length > 0);
const scoreOf = ({ columns }: Layout): number => Object.values(columns).filter((found) => found.length).length;

export const headingOf = ({ header }: Layout, column: number): string => textOf(header.cells[column]).slice(0, 60);

function check(layout: Layout, options: StatementOptions): Layout {
  const { header, columns } = layout;
  for (const role of ["date", "amount", "debit", "credit", "direction", "reference", "description"] as const) {
    const named = options[`${role}_column`];
    if (named && !columns[role].length)
      throw unreadable(say.heading_not_found({ role, row: header.number, heading: named }));
    if (columns[role].length < 2 || ["direction", "reference", "description"].includes(role)) continue;
    const names = columns[role].map((column) => `"${headingOf(layout, column)}"`).join(" and ");
    throw unreadable(say.columns_ambiguous({ row: header.number, names, role }));
  }
  // Two columns say which way the money went, and an amount beside them may have no sign.
  return {
    header,
    columns:
      columns.debit.length && columns.credit.length
        ? { ...columns, amount: [] }
        : { ...columns, debit: [], credit: [] },
  };
}

/** A summary at the top may look like a header too. The true one has the most rows under it, and on a tie comes later. */
function headerAmong(rows: readonly Layout[]): Layout | undefined {
  const blocks = new Map<string, { layout: Layout; count: number }>();
  let block: { layout: Layout; count: number } | undefined;
  for (const layout of rows) {
    if (layout.columns.date.length && hasMoney(layout.columns)) {
      block = blocks.get(JSON.stringify(layout.columns)) ?? { layout, count: 0 };
      blocks.set(JSON.stringify(layout.columns), block);
    } else if (block && /\d/.test(textOf(layout.header.cells[block.layout.columns.date[0] ?? 0]))) block.count++;
  }
  return [...blocks.values()].sort((a, b) => a.count - b.count).at(-1)?.layout;
}

/** Finds the grid that has a header, and the header in it, below any title. */
export async function findHeader(
  grids: readonly Grid[],
  options: StatementOptions,
): Promise<{ grid: Grid; layout: Layout }> {
  const wanted = grids.filter(({ sheet }) => !options.sheet || !sheet || folded(sheet) === folded(options.sheet));
  if (!wanted.length) throw unreadable(say.sheet_not_found({ sheet: options.sheet }));
  const seen = [];
  for (const grid of wanted) {
    const rows = (await grid.read(HEADER_WITHIN_ROWS)).slice(0, HEADER_WITHIN_ROWS);
    seen.push({ grid, layouts: rows.map((header) => ({ header, columns: columnsOf(header, options) })) });
  }
  const byScore = (a: Layout, b: Layout) => scoreOf(b) - scoreOf(a);
  const found = seen.flatMap(({ grid, layouts }) => {
    const layout = headerAmong(layouts);
    return layout ? [{ grid, layout }] : [];
  });
  const [best, other] = found.sort((a, b) => byScore(a.layout, b.layout));
  if (best?.grid.sheet && other)
    throw unreadable(say.sheets_ambiguous({ first: best.grid.sheet, second: other.grid.sheet }));
  if (best) return { grid: best.grid, layout: check(best.layout, options) };

  const [nearest] = seen.flatMap(({ layouts }) => layouts).sort(byScore);
  if (!nearest || !scoreOf(nearest)) {
    throw unreadable(say.header_not_found({ rows: HEADER_WITHIN_ROWS }));
  }
  check(nearest, options);
  const lack = hasMoney(nearest.columns) ? say.lacks_date_column() : say.lacks_amount_column();
  throw unreadable(say.header_incomplete({ row: nearest.header.number, lack }));
}
