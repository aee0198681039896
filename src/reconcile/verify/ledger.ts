import { type SQL, sql } from "drizzle-orm";
import { lastJournalNumber, NOTHING, rowsOf, sumsOf } from "../../ledger/as-of.ts";
import { ancestorsOf } from "../../ledger/chart.ts";
import { withAccounts } from "../../ledger/schema.ts";
import type { Merchant } from "../../merchants/merchant.ts";
import type { Job } from "../../merchants/runs/runner.ts";
import type { Db } from "../../platform/db/database.ts";
import { arrayOf } from "../../platform/db/rows.ts";
import { inSnapshot } from "../../platform/db/snapshot.ts";
import type { Instant } from "../../platform/values/instant.ts";
import { moneyOf } from "../../platform/values/message.ts";
import { inSlices } from "../../platform/values/slices.ts";
import { belowOf, type Findings } from "./findings.ts";
import { say } from "./messages.ts";
import type { Scope } from "./scope.ts";

const JOURNALS_AT_A_TIME = 4000;
const SPANS_AT_A_TIME = 50_000;

/** Added to the size of a parent's spans, to tell them from an account's own. */
const PARENTS = 100;

/** Sums for one account, currency and size of span (0 for the balance itself). `dated` weighs each amount by its span. */
type Tally = { account: string; currency: string; bits: number } & Record<
  "debits" | "credits" | "dated",
  string | bigint
>;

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

const SIZES = [6, 12, 18, 24];
const PARENT_SIZES = [0, 6, 12];

/** The span of size `bits` that holds the moment `seconds`. */
const spanAt = (seconds: SQL, bits: SQL): SQL =>
  sql`case when ${bits} < ${sql.raw(`${PARENTS}`)} then ${seconds} >> ${bits} else ${seconds} / 900 >> ${bits} - ${sql.raw(`${PARENTS}`)} end`;

/** The span that a period begins in. Only those after it lie wholly in the period. */
const firstSpanOf = (start: Instant, bits: SQL): SQL =>
  spanAt(sql`${Math.floor(Date.parse(start) / 1000)}::bigint`, bits);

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
  posted: Gaps,
  start: Instant | undefined,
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
  // All sizes in one pass over the postings. Of a period, only the spans that lie wholly in it are compared.
  const sizes = [0, ...SIZES, ...PARENT_SIZES.map((bits) => PARENTS + bits)];
  const sumsBySize = (value: (span: SQL) => SQL) =>
    sql.join(
      sizes.map((size) => {
        const bits = sql.raw(`${size}`);
        const span = size ? spanAt(sql`seconds`, bits) : sql`0`;
        return sql`coalesce(sum(${value(span)}) ${start && size ? sql`filter (where ${span} > ${firstSpanOf(start, bits)})` : sql``}, 0)`;
      }),
      sql`, `,
    );
  const tallies = await tx.execute<Tally>(sql`
    select account, currency, sized.* from (
      select account_key, array[${sumsBySize(() => sql`debits`)}] as debits, array[${sumsBySize(() => sql`credits`)}] as credits,
        array[${sumsBySize((span) => sql`weight * ${span}`)}] as dated
      from (
        select account_key, floor(date_part('epoch', date_trunc('second', effective_at)))::bigint as seconds,
          case when is_debit then amount else 0 end as debits, case when is_debit then 0 else amount end as credits,
          amount::numeric * case when is_debit then 1 else 3 end as weight
        from posting_rows where merchant = ${merchant.id} and journal_number between ${first} and ${last} ${start ? sql`and effective_at >= ${start}` : sql``}
        offset 0
      ) posted group by 1
    ) summed, lateral (select account, currency from balances where account_key = summed.account_key limit 1) named,
      unnest(${arrayOf(sizes, "int")}, debits, credits, dated) as sized (bits, debits, credits, dated)`);
  posted.add(tallies, 1n);
  findings.checked.journals += last - first + 1;
}

/** Takes what the stored sums say of the time before `start` as posted. A seal vouches for those journals. */
async function addSealed(tx: Db, merchant: Merchant, posted: Gaps, start: Instant): Promise<void> {
  for (let isAfter: SQL | undefined = sql`true`; isAfter; ) {
    const own: SQL = sql`${rowsOf("balances", merchant, isAfter)} order by account, currency limit 1000`;
    const rows = await sumsOf(tx, { own }, [start]);
    for (const {
      account,
      currency,
      before: [{ debits, credits } = NOTHING],
    } of rows)
      posted.add([{ account, currency, bits: 0, debits, credits, dated: 0n }], 1n);
    const last = rows.at(-1);
    isAfter = last && sql`(account, currency) > (${last.account}, ${last.currency})`;
  }
}

async function subtractStored(tx: Db, merchant: Merchant, gaps: Gaps, start: Instant | undefined): Promise<void> {
  const balances = await tx.execute<Tally & { account_key: number }>(
    sql`select *, 0 as bits, 0 as dated from balances where merchant = ${merchant.id}`,
  );
  gaps.add(balances, -1n);
  const parents = await tx.execute<Tally>(sql`
    select account, currency, 0 as bits, debits, credits, 0 as dated from parent_balances where merchant = ${merchant.id}
    union all select account, currency, bits + ${PARENTS}::int, sum(debits), sum(credits), sum((debits + 3 * credits) * span)
    from parent_spans where merchant = ${merchant.id} ${start ? sql`and span > ${firstSpanOf(start, sql`(bits + ${PARENTS})`)}` : sql``} group by account, currency, bits`);
  gaps.add(
    parents.map((tally) => ({ ...tally, account: belowOf(tally.account) })),
    -1n,
  );
  if (start) {
    const open = sql`
      select s.* from balances b, unnest(${arrayOf(SIZES, "int")}) as size (bits), lateral (
        select * from balance_spans s where (s.account_key, s.bits) = (b.account_key, size.bits)
          and s.span > ${firstSpanOf(start, sql`size.bits`)} offset 0) s
      where b.merchant = ${merchant.id}`;
    return gaps.add(await tx.execute<Tally>(tallied(open)), -1n);
  }
  const order = sql`account_key, bits, span`;
  // As a parameter the keys are hashed. A subquery's array would be searched from its start for every row.
  let keys = balances.map(({ account_key }) => account_key);
  for (let isAfter: SQL | undefined = sql`true`; isAfter; ) {
    const rest: SQL = sql`select * from balance_spans where account_key = any(${arrayOf(keys, "int")}) and ${isAfter} order by ${order}`;
    gaps.add(await tx.execute<Tally>(tallied(sql`${rest} limit ${SPANS_AT_A_TIME}`)), -1n);
    const [last] = await tx.execute(sql`${rest} offset ${SPANS_AT_A_TIME - 1} limit 1`);
    isAfter = last && sql`(${order}) > (${last.account_key}, ${last.bits}, ${last.span})`;
    keys = keys.filter((key) => key >= Number(last?.account_key));
  }
}

/** The number before that of the first journal to read: one that is new, or is dated after the closing. */
async function lastSkipped(db: Db, merchant: Merchant, { after, closing }: Scope): Promise<number> {
  if (!closing) return 0;
  const [open] = await inSnapshot(db, (tx) =>
    tx.execute(
      sql`select min(number + 0) - 1 as last from journal_rows where merchant = ${merchant.id} and effective_at >= ${closing.open_from}`,
    ),
  );
  return Math.min(after.journal, Number(open?.last ?? after.journal));
}

/** Journals never change, so they are summed at leisure. Only the newest are read in the snapshot of the stored sums. */
export async function verifyLedger(db: Db, { merchant, report }: Job, findings: Findings, scope: Scope): Promise<void> {
  const [posted, gaps] = [new Gaps(), new Gaps()];
  const start = scope.closing?.open_from;
  let done = await lastSkipped(db, merchant, scope);
  async function catchUp(read: (work: (tx: Db) => Promise<void>) => Promise<void>, last: number): Promise<void> {
    while (done < last) {
      report(`journals: ${done} of ${last}`);
      const through = Math.min(last, done + JOURNALS_AT_A_TIME);
      await read((tx) => checkJournals(tx, merchant, [done + 1, through], findings, posted, start));
      done = through;
    }
  }
  for (let pass = 0; pass < 2; pass++)
    await catchUp((work) => inSnapshot(db, work), await lastJournalNumber(db, merchant));
  await inSnapshot(db, async (tx) => {
    const [stray] = await tx.execute(
      sql`select max(journal_number) as last from posting_rows where merchant = ${merchant.id}`,
    );
    await catchUp((work) => work(tx), Math.max(await lastJournalNumber(tx, merchant), Number(stray?.last ?? 0)));
    if (start) await addSealed(tx, merchant, posted, start);
    await subtractStored(tx, merchant, gaps, start);
  });
  for await (const slice of inSlices(posted.rows.values())) {
    for (const { tally, ...sums } of slice) {
      const { account, bits } = tally;
      const names = [
        ...(bits < PARENTS ? [account] : []),
        ...(!bits || bits >= PARENTS ? ancestorsOf(account).map(belowOf) : []),
      ];
      gaps.add(
        names.map((name) => ({ ...tally, ...sums, account: name })),
        1n,
      );
    }
  }

  const named = new Set<string>();
  for (const { tally, debits, credits, dated } of [...gaps.rows.values()].sort((a, b) => a.tally.bits - b.tally.bits)) {
    const subject = `${tally.account} ${tally.currency}`;
    if ((!debits && !credits && !dated) || named.has(subject)) continue;
    named.add(subject);
    const by = { debits: moneyOf(debits, tally.currency), credits: moneyOf(credits, tally.currency) };
    findings.add("balance", subject, tally.bits ? say.spans_differ() : say.balance_differs(by));
  }
}
