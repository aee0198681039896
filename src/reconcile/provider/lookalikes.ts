import { sql } from "drizzle-orm";
import { everyJournal, type JournalView } from "../../ledger/journals.ts";
import type { Merchant } from "../../merchants/merchant.ts";
import { merchantHasText } from "../../platform/db/columns.ts";
import type { Db } from "../../platform/db/database.ts";
import { arrayOf } from "../../platform/db/rows.ts";
import { instantAt } from "../../platform/values/clock.ts";
import type { Instant } from "../../platform/values/instant.ts";
import { type Message, moneyOf } from "../../platform/values/message.ts";
import { kindsWhere, lifecycleOf } from "../../providers/registry.ts";
import { isBooking } from "../statements/booking-key.ts";
import type { Difference } from "./differences.ts";
import { say } from "./messages.ts";

const WINDOW_MS = 3 * 86_400_000;
const SALES = kindsWhere(({ isSale }) => isSale);
const ECHOES = kindsWhere(({ mayRepeat }) => mayRepeat);

/** A journal's movement of cash. */
interface Movement {
  number: string;
  source: string | null;
  kind: string | null;
  id: string | null;
  at_ms: number;
  account: string;
  /** Signed: money in is positive. */
  amount: bigint;
  currency: string;
  is_booking: boolean;
}

function toMovement(journal: JournalView): Movement | undefined {
  const cash = journal.postings.find(({ account }) =>
    account.startsWith(journal.source ? `assets:${journal.source}:` : "assets"),
  );
  if (!cash || journal.reverses || (!journal.source && !isBooking(journal))) return undefined;
  const { id: number, source, resource_kind: kind, resource_id: id } = journal;
  const amount = BigInt(cash.amount) * (cash.direction === "debit" ? 1n : -1n);
  return {
    number,
    source,
    kind,
    id,
    at_ms: Date.parse(journal.original_at ?? journal.effective_at),
    account: cash.account,
    amount,
    currency: cash.currency,
    is_booking: !source,
  };
}

const nameOf = ({ kind, id, number }: Movement): Message =>
  kind ? say.resource_named({ kind, id }) : say.booking_named({ number });

function sideOf({ kind, id, amount, currency }: Pick<Movement, "kind" | "id" | "amount" | "currency">) {
  return {
    kind: kind ?? "",
    id: id ?? "",
    state: "posted",
    amount: amount < 0n ? -amount : amount,
    currency,
    account_id: null,
  };
}

/** Named by the journal that may be the repeat, so that it is one exception whichever twin it is paired with. */
function toLookalike(echo: Movement, other: Movement): Difference {
  const ours = sideOf(echo.kind ? echo : other);
  const message = say.same_money({
    one: nameOf(echo),
    amount: moneyOf(ours.amount, ours.currency),
    other: nameOf(other),
  });
  return {
    kind: "lookalike",
    subject: `journal/${echo.number}`,
    facts: `${ours.amount} ${ours.currency}`,
    source: echo.source ?? other.source ?? "",
    message,
    ours,
  };
}

function mayRepeat(echo: Movement, other: Movement): boolean {
  if (echo.is_booking) return !other.is_booking && echo.account === other.account;
  if (!ECHOES.includes(echo.kind ?? "") || ECHOES.includes(other.kind ?? "") || other.source !== echo.source)
    return false;
  return lifecycleOf(echo.kind ?? "").mayRepeat === "any_account" || echo.account === other.account;
}

/** Pairs movements of one amount that lie within a few days, each at most once, holding only those days in memory. */
class Window {
  readonly #byAmount = new Map<string, { echoes: Movement[]; others: Movement[] }>();

  pair(movement: Movement): [echo: Movement, other: Movement] | undefined {
    const key = `${movement.amount} ${movement.currency}`;
    const waiting = this.#byAmount.get(key) ?? { echoes: [], others: [] };
    this.#byAmount.set(key, waiting);
    const isNear = ({ at_ms }: Movement) => Math.abs(at_ms - movement.at_ms) <= WINDOW_MS;
    const isEcho = movement.is_booking || ECHOES.includes(movement.kind ?? "");
    for (const list of isEcho ? [waiting.others, waiting.echoes] : [waiting.echoes]) {
      const index = list.findLastIndex(
        (each) => isNear(each) && (mayRepeat(movement, each) || mayRepeat(each, movement)),
      );
      const [twin] = index < 0 ? [] : list.splice(index, 1);
      if (twin) return mayRepeat(movement, twin) ? [movement, twin] : [twin, movement];
    }
    waiting[isEcho ? "echoes" : "others"].push(movement);
    return undefined;
  }

  forgetBefore(time_ms: number): void {
    for (const [key, { echoes, others }] of this.#byAmount) {
      const [recentEchoes, recentOthers] = [echoes, others].map((list) =>
        list.filter(({ at_ms }) => at_ms >= time_ms - WINDOW_MS),
      );
      if (recentEchoes?.length || recentOthers?.length)
        this.#byAmount.set(key, { echoes: recentEchoes ?? [], others: recentOthers ?? [] });
      else this.#byAmount.delete(key);
    }
  }
}

async function paidOnTwoRails(db: Db, merchant: Merchant, sales: readonly JournalView[]): Promise<Difference[]> {
  const column = (read: (journal: JournalView) => string | null) => arrayOf(sales.map(read), "text");

  const isSale = sql`is_posted and kind = any(${arrayOf(SALES, "text")})`;
  const isOtherRail = sql`${isSale} and kind <> sale.kind`;
  const byExternalId = merchantHasText(merchant.id, sql`external_id`, sql`sale.reference`);
  const byReference = sql`${merchantHasText(merchant.id, sql`reference`, sql`sale.reference`)} and external_id is null`;
  const twins = await db.execute<{ place: string; kind: string; id: string; payments: string }>(sql`
    select sale.place, twin.*, (
      select count(*) from (
        select from resources where ${isSale} and (${byExternalId} or (${byReference})) limit 100
      ) paid) as payments
    from unnest(${column((each) => each.reference)}, ${column((each) => each.resource_kind)}) with ordinality as sale (reference, kind, place),
      lateral (
        (select kind, id from resources where ${isOtherRail} and ${byExternalId} limit 1)
        union all (select kind, id from resources where ${isOtherRail} and ${byReference} limit 1)
        limit 1
      ) twin`);
  return twins.flatMap((twin) => {
    const sale = sales[Number(twin.place) - 1] as JournalView;
    const movement = toMovement(sale);
    const message = say.order_paid_twice({
      reference: sale.reference,
      kind: sale.resource_kind,
      id: sale.resource_id,
      other_kind: twin.kind,
      other_id: twin.id,
    });
    return movement
      ? {
          kind: "lookalike",
          subject: `order/${sale.reference}`,
          facts: `${twin.payments} payments`,
          source: sale.source ?? "",
          message,
          ours: sideOf(movement),
        }
      : [];
  });
}

async function reversedAmong(db: Db, merchant: Merchant, journals: readonly JournalView[]): Promise<Set<string>> {
  const rows = await db.execute<{ reverses: string }>(sql`
    select reverses::text from journal_rows where merchant = ${merchant.id} and reverses = any(${arrayOf(
      journals.map(({ id }) => id),
      "bigint",
    )})`);
  return new Set(rows.map(({ reverses }) => reverses));
}

/** The same money under two ids, which no key can catch. A page at a time. */
export async function* findLookalikes(
  db: Db,
  merchant: Merchant,
  source: string,
  range: { from: Instant; to: Instant },
): AsyncGenerator<Difference[]> {
  const from_ms = Date.parse(range.from);
  const to_ms = Date.parse(range.to);
  const isInRange = (at_ms: number) => at_ms >= from_ms && at_ms < to_ms;
  const window = new Window();
  const orders = new Set<string>();
  const reach = {
    account: `assets:${source}`,
    from: instantAt(Math.max(0, from_ms - WINDOW_MS)),
    to: instantAt(Math.min(to_ms, Date.UTC(2999, 0)) + WINDOW_MS),
  };
  for await (const page of everyJournal(db, merchant, reach)) {
    const reversed = await reversedAmong(db, merchant, page);
    const standing = page.filter(
      ({ id, reverses, is_reclassification }) => !reverses && !is_reclassification && !reversed.has(id),
    );
    const pairs = standing
      .filter(({ postings }) => !postings.some(({ account }) => account === "expenses:cards"))
      .flatMap((journal) => toMovement(journal) ?? [])
      .map((movement) => window.pair(movement));
    const sales = standing.filter(
      (each) => each.reference && SALES.includes(each.resource_kind ?? "") && isInRange(Date.parse(each.effective_at)),
    );
    yield [
      ...pairs.flatMap((pair) => (pair?.some(({ at_ms }) => isInRange(at_ms)) ? toLookalike(...pair) : [])),
      ...(await paidOnTwoRails(db, merchant, sales)).filter(
        ({ subject }) => !orders.has(subject) && orders.add(subject),
      ),
    ];
    window.forgetBefore(Date.parse(page.at(-1)?.effective_at ?? range.from));
  }
}
