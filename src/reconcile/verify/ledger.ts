import { type SQL, sql } from "drizzle-orm";
import type { Merchant } from "../../config/config.ts";
import { lastJournalNumber } from "../../ledger/journals.ts";
import type { Db } from "../../platform/db/database.ts";
import { inSnapshot } from "../../platform/db/snapshot.ts";
import type { Job } from "../../platform/runs/runner.ts";
import { formatMoney } from "../../platform/values/currency.ts";
import type { Findings } from "./findings.ts";

const JOURNALS_AT_A_TIME = 2000;
const SPANS_AT_A_TIME = 50_000;

/** Sums for one account, currency and size of span (0 for the balance itself). `dated` weighs each amount by its span. */
type Tally = { account: string; currency: string; bits: number; debits: string; credits: string; dated: string };

/** What the postings come to, less what is stored. All is well where everything is zero. */
class Gaps {
  readonly rows = new Map<string, { tally: Tally; debits: bigint; credits: bigint; dated: bigint }>();

  add(tallies: readonly Tally[], sign: bigint): void {
    for (const tally of tallies) {
      const key = `${tally.account} ${tally.currency} ${tally.bits}`;
      const gap = this.rows.get(key) ?? { tally, debits: 0n, credits: 0n, dated: 0n };
      for (const sum of ["debits", "credits", "dated"] as const) gap[sum] += sign * BigInt(tally[sum]);
      this.rows.set(key, gap);
    }
  }
}

const tallied = (rows: SQL) => sql`
  select account, currency, bits, sum(debits) as debits, sum(credits) as credits, sum((debits + 3 * credits) * span) as dated
  from (${rows}) summed group by 1, 2, 3`;

async function checkJournals(
  tx: Db,
  merchant: Merchant,
  [first, last]: [number, number],
  findings: Findings,
  gaps: Gaps,
): Promise<void> {
  const postings = sql`select * from postings where merchant = ${merchant.id} and journal_number between ${first} and ${last}`;
  const faults = await tx.execute<{ number: string; fault: string }>(sql`
    select * from (
      select n.number, case
        when j.number is null then 'it is missing from the numbering'
        when p.lines is distinct from j.posting_count then format('it was written with %s postings, and has %s', j.posting_count, coalesce(p.lines, 0))
        when not p.is_balanced then 'it does not sum to zero'
        when p.first_at <> j.effective_at or p.last_at <> j.effective_at then 'its postings have another date'
        when j.kind is not null and not exists (
          select from resources r where r.merchant = j.merchant and r.id = j.resource_id collate "C"
            and (r.source, r.kind) = (j.source collate "C", j.kind collate "C") offset 0) then 'its resource is gone'
        end as fault
      from generate_series(${first}::bigint, ${last}::bigint) as n (number)
        left join lateral (select * from journals where merchant = ${merchant.id} and number = n.number limit 1) j on true,
        lateral (
          select sum(lines) as lines, bool_and(net = 0) as is_balanced, min(first_at) as first_at, max(last_at) as last_at from (
            select count(*) as lines, sum(case direction when 'debit' then amount else -amount end) as net,
              min(effective_at) as first_at, max(effective_at) as last_at
            from postings where merchant = ${merchant.id} and journal_number = n.number group by currency) by_currency
        ) p
      offset 0
    ) checked where fault is not null`);
  for (const { number, fault } of faults) findings.add("journal", `journal ${number}`, fault);
  const spread = sql`
    select account, currency, bits, case direction when 'debit' then amount else 0 end::numeric as debits,
      case direction when 'credit' then amount else 0 end::numeric as credits,
      case bits when 0 then 0 else floor(date_part('epoch', date_trunc('second', effective_at)))::bigint >> bits end as span
    from (${postings}) p, unnest(array[0, 6, 12, 18, 24]) as bits`;
  gaps.add(await tx.execute<Tally>(tallied(spread)), 1n);
  findings.checked.journals = last;
}

async function subtractStored(tx: Db, merchant: Merchant, gaps: Gaps): Promise<void> {
  gaps.add(
    await tx.execute<Tally>(tallied(sql`select *, 0 as bits, 0 as span from balances where merchant = ${merchant.id}`)),
    -1n,
  );
  const order = sql`account, currency, bits, span`;
  for (let isAfter: SQL | undefined = sql`true`; isAfter; ) {
    const rest: SQL = sql`select * from balance_spans where merchant = ${merchant.id} and ${isAfter} order by ${order}`;
    gaps.add(await tx.execute<Tally>(tallied(sql`${rest} limit ${SPANS_AT_A_TIME}`)), -1n);
    const [last] = await tx.execute(sql`${rest} offset ${SPANS_AT_A_TIME - 1} limit 1`);
    isAfter = last && sql`(${order}) > (${last.account}, ${last.currency}, ${last.bits}, ${last.span})`;
  }
}

/** Journals never change, so they are summed at leisure. Only the newest are read in the snapshot of the stored sums. */
export async function verifyLedger(db: Db, { merchant, report }: Job, findings: Findings): Promise<void> {
  const gaps = new Gaps();
  async function catchUp(read: (work: (tx: Db) => Promise<void>) => Promise<void>, last: number): Promise<void> {
    while (findings.checked.journals < last) {
      const done = findings.checked.journals;
      report(`journals: ${done} of ${last}`);
      await read((tx) =>
        checkJournals(tx, merchant, [done + 1, Math.min(last, done + JOURNALS_AT_A_TIME)], findings, gaps),
      );
    }
  }
  for (let pass = 0; pass < 2; pass++)
    await catchUp((work) => inSnapshot(db, work), await lastJournalNumber(db, merchant));
  await inSnapshot(db, async (tx) => {
    const [stray] = await tx.execute(
      sql`select max(journal_number) as last from postings where merchant = ${merchant.id}`,
    );
    await catchUp((work) => work(tx), Math.max(await lastJournalNumber(tx, merchant), Number(stray?.last ?? 0)));
    await subtractStored(tx, merchant, gaps);
  });

  const named = new Set<string>();
  for (const { tally, debits, credits, dated } of [...gaps.rows.values()].sort((a, b) => a.tally.bits - b.tally.bits)) {
    const subject = `${tally.account} ${tally.currency}`;
    if ((!debits && !credits && !dated) || named.has(subject)) continue;
    named.add(subject);
    const by = `${formatMoney(debits, tally.currency)} in debits and ${formatMoney(credits, tally.currency)} in credits`;
    findings.add(
      "balance",
      subject,
      tally.bits
        ? "its stored sums by date differ from its postings"
        : `its postings exceed its stored balance by ${by}`,
    );
  }
}
