import { type SQL, sql } from "drizzle-orm";
import { lastJournalNumber } from "../../ledger/as-of.ts";
import { ancestorsOf } from "../../ledger/chart.ts";
import { withAccounts } from "../../ledger/schema.ts";
import type { Merchant } from "../../merchants/merchant.ts";
import type { Job } from "../../merchants/runs/runner.ts";
import type { Db } from "../../platform/db/database.ts";
import { arrayOf } from "../../platform/db/rows.ts";
import { inSnapshot } from "../../platform/db/snapshot.ts";
import { moneyOf } from "../../platform/values/message.ts";
import { belowOf, type Findings } from "./findings.ts";
import { say } from "./messages.ts";

const JOURNALS_AT_A_TIME = 2000;
const SPANS_AT_A_TIME = 50_000;

/** Added to the size of a parent's spans, to tell them from an account's own. */
const PARENTS = 100;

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
  select account, currency, summed.* from (
    select account_key, bits, sum(debits) as debits, sum(credits) as credits, sum((debits + 3 * credits) * span) as dated
    from (${rows}) given group by 1, 2
  ) summed, lateral (select account, currency from balances where account_key = summed.account_key limit 1) named`;

type Fault =
  "journal_missing" | "postings_missing" | "journal_unbalanced" | "postings_misdated" | "journal_without_resource";

async function checkJournals(
  tx: Db,
  merchant: Merchant,
  [first, last]: [number, number],
  findings: Findings,
  gaps: Gaps,
): Promise<void> {
  const faults = await tx.execute<{ number: string; fault: Fault; written: number; found: number }>(sql`
    select * from (
      select n.number, j.posting_count as written, coalesce(p.lines, 0)::int as found, case
        when j.number is null then 'journal_missing'
        when p.lines is distinct from j.posting_count then 'postings_missing'
        when not p.is_balanced then 'journal_unbalanced'
        when p.first_at <> j.effective_at or p.last_at <> j.effective_at then 'postings_misdated'
        when j.resource is not null and (select true from resources where number = j.resource) is null then 'journal_without_resource'
        end as fault
      from generate_series(${first}::bigint, ${last}::bigint) as n (number)
        left join lateral (select * from journal_rows where merchant = ${merchant.id} and number = n.number limit 1) j on true,
        lateral (
          select sum(lines) as lines, bool_and(net = 0) as is_balanced, min(first_at) as first_at, max(last_at) as last_at from (
            select count(*) as lines, sum(case when is_debit then amount else -amount end) as net,
              min(effective_at) as first_at, max(effective_at) as last_at
            from ${withAccounts} where merchant = ${merchant.id} and journal_number = n.number group by currency) by_currency
        ) p
      offset 0
    ) checked where fault is not null`);
  for (const { number, fault, ...counts } of faults) findings.add("journal", `journal ${number}`, say[fault](counts));
  const spread = sql`
    select account_key, bits, case when is_debit then amount else 0 end::numeric as debits,
      case when is_debit then 0 else amount end::numeric as credits,
      case when bits = 0 then 0 when bits < ${PARENTS} then seconds >> bits else seconds / 900 >> bits - ${PARENTS} end as span
    from posting_rows, lateral (select floor(date_part('epoch', date_trunc('second', effective_at)))::bigint as seconds) at,
      unnest(${arrayOf([0, 6, 12, 18, 24, PARENTS, PARENTS + 6, PARENTS + 12], "int")}) as bits
    where merchant = ${merchant.id} and journal_number between ${first} and ${last}`;
  const tallies = await tx.execute<Tally>(tallied(spread));
  gaps.add(
    tallies.filter(({ bits }) => bits < PARENTS),
    1n,
  );
  for (const tally of tallies.filter(({ bits }) => !bits || bits >= PARENTS))
    gaps.add(
      ancestorsOf(tally.account).map((parent) => ({ ...tally, account: belowOf(parent) })),
      1n,
    );
  findings.checked.journals = last;
}

async function subtractStored(tx: Db, merchant: Merchant, gaps: Gaps): Promise<void> {
  gaps.add(
    await tx.execute<Tally>(sql`select *, 0 as bits, 0 as dated from balances where merchant = ${merchant.id}`),
    -1n,
  );
  const parents = await tx.execute<Tally>(sql`
    select account, currency, 0 as bits, debits, credits, 0 as dated from parent_balances where merchant = ${merchant.id}
    union all select account, currency, bits + ${PARENTS}::int, sum(debits), sum(credits), sum((debits + 3 * credits) * span)
    from parent_spans where merchant = ${merchant.id} group by account, currency, bits`);
  gaps.add(
    parents.map((tally) => ({ ...tally, account: belowOf(tally.account) })),
    -1n,
  );
  const order = sql`account_key, bits, span`;
  const isOurs = sql`account_key = any(array(select account_key from balances where merchant = ${merchant.id}))`;
  for (let isAfter: SQL | undefined = sql`true`; isAfter; ) {
    const rest: SQL = sql`select * from balance_spans where ${isOurs} and ${isAfter} order by ${order}`;
    gaps.add(await tx.execute<Tally>(tallied(sql`${rest} limit ${SPANS_AT_A_TIME}`)), -1n);
    const [last] = await tx.execute(sql`${rest} offset ${SPANS_AT_A_TIME - 1} limit 1`);
    isAfter = last && sql`(${order}) > (${last.account_key}, ${last.bits}, ${last.span})`;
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
      sql`select max(journal_number) as last from posting_rows where merchant = ${merchant.id}`,
    );
    await catchUp((work) => work(tx), Math.max(await lastJournalNumber(tx, merchant), Number(stray?.last ?? 0)));
    await subtractStored(tx, merchant, gaps);
  });

  const named = new Set<string>();
  for (const { tally, debits, credits, dated } of [...gaps.rows.values()].sort((a, b) => a.tally.bits - b.tally.bits)) {
    const subject = `${tally.account} ${tally.currency}`;
    if ((!debits && !credits && !dated) || named.has(subject)) continue;
    named.add(subject);
    const by = { debits: moneyOf(debits, tally.currency), credits: moneyOf(credits, tally.currency) };
    findings.add("balance", subject, tally.bits ? say.spans_differ() : say.balance_differs(by));
  }
}
