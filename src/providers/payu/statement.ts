// PayU's financial statement. A movement is a row of totals, and then a row for each of its concepts.

import type { z } from "zod";
import { compareText } from "../../lifecycle/order.ts";
import { startOf } from "../../platform/values/calendar.ts";
import type { Message } from "../../platform/values/message.ts";
import { sumOf } from "../../platform/values/money.ts";
import { folded, idInput, storable } from "../../platform/values/text.ts";
import type { Row } from "../../sheets/read/cells.ts";
import { textOf } from "../../sheets/read/cells.ts";
import { readDays } from "../../sheets/read/days.ts";
import { gridsOf } from "../../sheets/read/grid.ts";
import { findHeaded, rowsUnder, tableOf } from "../../sheets/read/headed.ts";
import type { textOptions } from "../../sheets/read/options.ts";
import { unreadable } from "../../sheets/read/refusals.ts";
import { say } from "../messages.ts";
import type { Deduction, LedgerRow, RowType } from "../settlement.ts";
import { DEDUCTIONS, IN_TRANSIT, keptOf, SALE, UNTOLD_REFUNDS } from "../settlement.ts";

const HEADINGS = {
  group: /^(operation group|grupo de operacion)$/,
  date: /^(creation date|fecha de creacion)$/,
  reference: /^(reference|referencia)$/,
  movement: /^(movement ?id|id (del )?movimiento)$/,
  support: /^(document support|documento soporte)$/,
  credit_name: /^(credit|credito)$/,
  credit: /^(credit value|valor (del )?credito)$/,
  debit_name: /^(debit|debito)$/,
  debit: /^(debit value|valor (del )?debito)$/,
};
type Role = keyof typeof HEADINGS;

const KEPT: Partial<Record<string, Deduction>> = {
  "pay u fee": "fee",
  "payu fee": "fee",
  "fee vat": "fee_iva",
  "wire transfer fee": "fee",
  // It is 19% of the one before.
  "fee for transfer to bank account": "fee_iva",
  "ica withholding": "reteica",
  "sales withholding": "retefuente",
  "withholding vat": "reteiva",
};
/** Money that is frozen is still the merchant's, and what then takes it has a movement of its own. */
const FROZEN = /^(release )?frozen funds$/;
const GROSS = /^(sale|wire transfer( reversion)?)$/;

/** By its group and the concept of its gross amount. */
const TYPES: Partial<Record<string, RowType>> = {
  "sale sale": SALE,
  "reversion sale": UNTOLD_REFUNDS.refund,
  "chargeback sale": { account: "expenses:disputes", purpose: "dispute" },
  "bank transfer wire transfer": { account: IN_TRANSIT },
  "reversion wire transfer reversion": { account: IN_TRANSIT },
};

type Line = LedgerRow & { row: number; support: string };

/** A transfer that comes back brings its fees with it, as one amount. */
function withFeesReturned(line: Line, all: readonly Line[]): Line {
  const sent =
    line.type_name.endsWith("transfer reversion") &&
    all.find((each) => each.support === line.support && each.gross < 0n);
  if (!sent || keptOf(sent) - sent.gross !== line.gross) return line;
  return {
    ...line,
    gross: -sent.gross,
    deductions: Object.fromEntries(Object.entries(sent.deductions).map(([name, amount]) => [name, -amount])),
  };
}

export async function readPayuStatement(
  bytes: Uint8Array,
  options: z.infer<typeof textOptions> & { currency: string; time_zone: string },
): Promise<{ lines: (LedgerRow & { row: number })[]; warnings: Message[] }> {
  const headed = findHeaded(await gridsOf(bytes, options), {
    headings: HEADINGS,
    needed: Object.keys(HEADINGS) as Role[],
    named: () => undefined,
    sheet: options.sheet,
  });
  if (!headed || headed.lacking.length) return { lines: [], warnings: [] };
  const { columns } = headed;
  const table = tableOf(headed, { date: columns.date, credit: columns.credit, debit: columns.debit }, options);
  const at = (role: Role) => columns[role][0] ?? -1;
  const text = (row: Row, role: Role) => textOf(row.cells[at(role)]);
  const rows = rowsUnder(headed, []);
  table.decimal = table.findDecimal(rows);
  const movements: [Row, ...Row[]][] = [];
  for (const row of rows) {
    const open = movements.at(-1);
    if (text(row, "group")) movements.push([row]);
    else if (open) open.push(row);
    else throw table.refusal(row, at("group"), say.movement_lacks_head());
  }
  const days = readDays(
    table,
    movements.map(([head]) => head),
    [],
  );
  const sides = (row: Row) =>
    (["credit", "debit"] as const)
      .map((side) => ({
        row,
        side,
        name: folded(text(row, `${side}_name`)),
        amount: table.amount(row, at(side)) * (side === "credit" ? 1n : -1n),
      }))
      .filter(({ amount }) => amount);
  const sold = new Set<string>();

  // Oldest first, whatever the file's order.
  const lines = movements
    .toSorted(([a], [b]) => compareText(`${days.get(a)} ${text(a, "date")}`, `${days.get(b)} ${text(b, "date")}`))
    .flatMap(([head, ...details]): Line[] => {
      const concepts = details.flatMap(sides);
      if (sumOf(concepts) !== sumOf(sides(head)))
        throw table.refusal(head, at("group"), say.movement_does_not_add_up());
      const deductions: LedgerRow["deductions"] = {};
      for (const { row, side, name, amount } of concepts) {
        const kept = KEPT[name];
        if (kept) deductions[kept] = (deductions[kept] ?? 0n) - amount;
        else if (!GROSS.test(name) && !FROZEN.test(name))
          throw table.refusal(row, at(`${side}_name`), say.concept_unknown());
      }
      const gross = concepts.filter(({ name }) => GROSS.test(name));
      const type_name = `${folded(text(head, "group"))} ${gross[0]?.name ?? ""}`;
      const type = gross.length ? TYPES[type_name] : { account: DEDUCTIONS.fee };
      if (!type) throw table.refusal(head, at("group"), say.concept_unknown());
      if (!gross.length && !Object.keys(deductions).length) return [];
      const [reference, movement] = [text(head, "reference"), idInput.safeParse(text(head, "movement")).data];
      if (!movement) throw table.refusal(head, at("movement"), say.movement_lacks_id());
      // A sale's row has its payment's id, by which it is held against what was captured.
      const isSale = type === SALE && reference && !sold.has(reference);
      if (isSale) sold.add(reference);
      const occurred_at = startOf(days.get(head) ?? "", options.time_zone);
      const id = isSale ? storable(reference) : movement;
      return [
        {
          row: head.number,
          id,
          parent_id: storable(reference) || null,
          support: text(head, "support"),
          occurred_at,
          currency: options.currency,
          type_name,
          type,
          gross: sumOf(gross),
          deductions,
        },
      ];
    });
  if (table.doubt) throw table.doubt;
  if (!lines.length) throw unreadable(say.statement_moves_nothing());
  const transfers = lines.filter(({ type_name }) => type_name.startsWith("bank transfer"));
  return { lines: lines.map((line) => withFeesReturned(line, transfers)), warnings: [] };
}
