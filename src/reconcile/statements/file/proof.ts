import type { Day } from "../../../platform/values/calendar.ts";
import { moneyOf } from "../../../platform/values/message.ts";
import { isBlank } from "../../../sheets/read/amounts.ts";
import { type Row, textOf } from "../../../sheets/read/cells.ts";
import { unreadable } from "../../../sheets/read/refusals.ts";
import { say } from "./messages.ts";
import type { Reading, StatementTable } from "./reading.ts";
import type { Signed } from "./signs.ts";
import type { StatedBalances } from "./stated-balances.ts";

export interface Movement extends Signed {
  row: Row;
  day: Day;
}

type Proof = Pick<Reading, "proved" | "opening_balance" | "closing_balance">;

/** A balance that the lines do not give. */
interface Fault {
  row: number | null;
  found: bigint;
  expected: bigint;
}

/** What following a running balance through the movements, in one order, came to. */
interface Walk {
  /** The movements that the balance shows to be money out. */
  turned: Set<Movement>;
  /** Those before the first known balance, and those after the last. */
  head: Movement[];
  tail: Movement[];
  first_balance: bigint | undefined;
  checked: number;
  fault?: Fault;
}

const sumOf = (movements: readonly Movement[]): bigint => movements.reduce((sum, { amount }) => sum + amount, 0n);

function walk(
  movements: readonly Movement[],
  balances: ReadonlyMap<Movement, bigint>,
  opening: bigint | undefined,
): Walk {
  const result: Walk = { turned: new Set(), head: [], tail: [], first_balance: opening, checked: 0 };
  let known = opening;
  for (const movement of movements) {
    result.tail.push(movement);
    const found = balances.get(movement);
    if (found === undefined) continue;
    const since = result.tail.splice(0);
    if (known === undefined) Object.assign(result, { head: since, first_balance: found });
    else if (found !== known + sumOf(since)) {
      const isTurned = since.length === 1 && !movement.has_sign && found === known - movement.amount;
      if (!isTurned) return { ...result, fault: { row: movement.row.number, found, expected: known + sumOf(since) } };
      result.turned.add(movement);
    }
    if (known !== undefined) result.checked += since.length;
    known = found;
  }
  return result;
}

/** Oldest first. A bank may list the days one way and each day's lines the other, or not go by the date that it shows. */
function possibleOrders(movements: readonly Movement[]): Movement[][] {
  const isNewestFirst = (movements[0]?.day ?? "") > (movements.at(-1)?.day ?? "");
  const forward = isNewestFirst ? movements.toReversed() : [...movements];
  const byDay = (list: Movement[]) => list.toSorted((a, b) => (a.day < b.day ? -1 : Number(a.day > b.day)));
  return [forward, byDay(forward), byDay(forward.toReversed())];
}

/** The walk that fits, or else the one that came furthest. A column with the same figure in every row does not run. */
function bestWalk(
  table: StatementTable,
  movements: readonly Movement[],
  opening: bigint | undefined,
  side: bigint,
): Walk | undefined {
  const running = table.columns.balance.filter((column) => {
    const figures = new Set(
      movements.flatMap(({ row }) => (isBlank(row.cells[column]) ? [] : textOf(row.cells[column]))),
    );
    return figures.size > (movements.length > 1 ? 1 : 0);
  });
  const walks = running.flatMap((column) => {
    const stated = movements.filter(({ row }) => !isBlank(row.cells[column]));
    const balances = new Map(stated.map((movement) => [movement, side * table.amount(movement.row, column)]));
    return possibleOrders(movements).map((order) => walk(order, balances, opening));
  });
  return walks.find(({ fault }) => !fault) ?? walks.sort((a, b) => b.checked - a.checked)[0];
}

/** With `side` -1, the file's balances are what is owed, as on a credit card. */
function check(
  table: StatementTable,
  movements: readonly Movement[],
  stated: StatedBalances,
  side: bigint,
): (Proof & { turned: Set<Movement> }) | Fault {
  let opening = stated.opening && side * stated.opening.amount;
  const walked = bestWalk(table, movements, opening, side);
  if (walked?.fault) return walked.fault;

  const turned = walked?.turned ?? new Set();
  const amountOf = (movement: Movement) => (turned.has(movement) ? -movement.amount : movement.amount);
  const byDay = new Map<Day, bigint>();
  for (const movement of movements) byDay.set(movement.day, (byDay.get(movement.day) ?? 0n) + amountOf(movement));
  const through = (day = "9999") => [...byDay].reduce((sum, [each, amount]) => (each <= day ? sum + amount : sum), 0n);

  if (walked?.first_balance !== undefined)
    opening ??= walked.head.reduce((balance, movement) => balance - amountOf(movement), walked.first_balance);
  let proved = Boolean(walked?.checked) && !walked?.tail.length;
  const last_day = [...byDay.keys()].sort().at(-1) ?? "";
  for (const { amount, row, day } of [
    ...stated.daily,
    ...(stated.closing ? [{ ...stated.closing, day: undefined }] : []),
  ]) {
    const found = side * amount;
    if (opening !== undefined && found !== opening + through(day))
      return { row, found, expected: opening + through(day) };
    proved ||=
      opening !== undefined && (stated.opening !== undefined || byDay.size > 1) && (day ?? last_day) >= last_day;
    opening ??= found - through(day);
  }
  return {
    proved,
    turned,
    opening_balance: opening ?? null,
    closing_balance: opening === undefined ? null : opening + through(),
  };
}

/** Checks the movements against every balance that is known, and gives them the signs that those show. */
export function prove(table: StatementTable, movements: readonly Movement[], stated: StatedBalances): Proof {
  const { account, amount_sign, currency, filtered } = table.options;
  const hasSigns = movements.every(({ has_sign }) => has_sign);
  const mayBeDebt = account.startsWith("liabilities") || amount_sign === "money_out";
  const [side = 1n, ...others] = !mayBeDebt ? [] : hasSigns ? [-1n, 1n] : [-1n];
  const first = check(table, movements, stated, side);
  const result = [
    first,
    ...("proved" in first ? [] : others.map((each) => check(table, movements, stated, each))),
  ].find((each) => "proved" in each);
  if (result) {
    const { turned, ...proof } = result;
    // A card's file that adds up as it is written, to a balance above zero, has its charges as the positive amounts.
    const mayBeInverted =
      account.startsWith("liabilities") && !amount_sign && result !== first && table.columns.amount.length;
    if (mayBeInverted && (proof.closing_balance ?? 0n) > 0n) throw unreadable(say.charges_may_be_positive());
    for (const movement of turned) movement.amount = -movement.amount;
    return proof;
  }
  const { row, found, expected } = first as Fault;
  const figures = { found: moneyOf(side * found, currency), expected: moneyOf(side * expected, currency) };
  // A column that was not counted is the likelier cause.
  if (!filtered)
    throw table.doubt ?? unreadable(row ? say.balance_broken({ row, ...figures }) : say.closing_broken(figures));
  table.warnings.push(say.accepted_filtered());
  return { proved: false, opening_balance: null, closing_balance: null };
}
