import { type SQL, sql } from "drizzle-orm";
import type { Merchant } from "../../merchants/merchant.ts";
import { hasText } from "../../platform/db/columns.ts";
import type { Db } from "../../platform/db/database.ts";
import { inIndexOrder } from "../../platform/db/snapshot.ts";
import { type Instant, toInstant } from "../../platform/values/instant.ts";

const PAGE = 5000;
/** Bounds the search for one old sale among many that are settled. */
const MAX_PAGES = 40;

/** A part of an account's balance, by the posting that brought it. */
export interface Remainder {
  source: string | null;
  at: Instant;
  amount: bigint;
}

type Row = Record<"effective_at" | "journal_number" | "amount", string> & {
  source: string | null;
  is_debit: boolean;
  /** It is a sale or a refund that has its row in the gateway's ledger, or such a row that has its movement. */
  is_paired: boolean;
  is_undone: boolean;
};

async function* newestFirst(db: Db, merchant: Merchant, account_key: number, until: Instant): AsyncGenerator<Row[]> {
  let before: SQL = sql`effective_at < ${until}`;
  for (let page = 0; page < MAX_PAGES; page++) {
    const rows: Row[] = await inIndexOrder(db, (tx) =>
      tx.execute<Row>(sql`
        select p.effective_at, journal_number, p.amount, is_debit, r.source,
          j.reverses is not null or exists (select from journal_rows where merchant = j.merchant and reverses = j.number) as is_undone,
          case when r.kind in ('settlement', 'conversion')
            then exists (select from resources where (merchant, id, source) = (r.merchant, r.parent_id, r.source) and kind <> r.kind and not is_voided)
            else exists (
              select from (
                select * from resources where ${hasText(sql`parent_id`, sql`case when r.kind = 'capture' then r.parent_id else r.id end`)} offset 0
              ) parts where (merchant, source, kind) = (r.merchant, r.source, 'settlement') and not is_voided)
          end as is_paired
        from (
          select * from posting_rows where account_key = ${account_key} and ${before}
          order by effective_at desc, journal_number desc limit ${PAGE}
        ) p join lateral (select * from journal_rows where merchant = ${merchant.id} and number = journal_number limit 1) j on true
          left join lateral (select * from resources where number = j.resource limit 1) r on true
        order by 1 desc, 2 desc`),
    );
    yield rows;
    const last = rows[PAGE - 1];
    if (!last) return;
    before = sql`(effective_at, journal_number) < (${last.effective_at}, ${last.journal_number})`;
  }
}

/** A deposit names no payout. It is taken to be the one for its very amount, where only one is. */
function pairedByAmount(rows: readonly Row[]): (row: Row) => boolean {
  const counts = new Map<string, number>();
  for (const { is_debit, amount } of rows)
    counts.set(`${is_debit} ${amount}`, (counts.get(`${is_debit} ${amount}`) ?? 0) + 1);
  return ({ amount }) => counts.get(`true ${amount}`) === 1 && counts.has(`false ${amount}`);
}

/**
 * The postings that an account's balance is left from: the newest of those that nothing is known to have taken out, and
 * only then the newest of the others.
 */
export async function remainingIn(
  db: Db,
  merchant: Merchant,
  { account_key, balance, until, stage }: { account_key: number; balance: bigint; until: Instant; stage: Stage },
): Promise<Remainder[]> {
  const sign = balance < 0n ? -1n : 1n;
  const unpaired: Remainder[] = [];
  const paired: Remainder[] = [];
  let uncovered = sign * balance;
  let spare = uncovered;
  for await (const page of balance ? newestFirst(db, merchant, account_key, until) : []) {
    const rows = page.filter(({ is_undone }) => !is_undone);
    const isPaired =
      stage === "in_transit" ? pairedByAmount(rows) : (row: Row) => stage === "clearing" && row.is_paired;
    for (const row of rows.filter(({ is_debit }) => is_debit === balance > 0n)) {
      const part = { source: row.source, at: toInstant(row.effective_at), amount: BigInt(row.amount) };
      if (!isPaired(row)) {
        unpaired.push(part);
        uncovered -= part.amount;
      } else if (spare > 0n) {
        paired.push(part);
        spare -= part.amount;
      }
    }
    if (uncovered <= 0n) break;
  }
  let left = sign * balance;
  return [...unpaired, ...paired].flatMap((part) => {
    const amount = part.amount < left ? part.amount : left;
    left -= amount;
    return amount ? { ...part, amount: sign * amount } : [];
  });
}

export type Stage = "clearing" | "balance" | "in_transit";
