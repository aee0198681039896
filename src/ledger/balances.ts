import { type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import type { Merchant } from "../merchants/merchant.ts";
import type { Db } from "../platform/db/database.ts";
import { pageInput, pageOf, readCursor, toPage } from "../platform/db/page.ts";
import { executeText, parameter } from "../platform/db/rows.ts";
import { inSnapshot } from "../platform/db/snapshot.ts";
import { accountInput } from "../platform/values/account.ts";
import { dayOrInstantInput, endOf } from "../platform/values/calendar.ts";
import { type Instant, toInstant } from "../platform/values/instant.ts";
import { amountOutput } from "../platform/values/money.ts";
import { storable } from "../platform/values/text.ts";
import { futureOf, isByDepth, NOTHING, rowsAtDepth, rowsOf, type Selection, sumsOf } from "./as-of.ts";
import { isWithin, normalBalance } from "./chart.ts";
import { availableOf } from "./floors.ts";

const balanceView = z
  .object({
    account: z.string(),
    currency: z.string(),
    debits: amountOutput,
    credits: amountOutput,
    balance: amountOutput.describe("On the account's normal side."),
    pending_in: amountOutput,
    pending_out: amountOutput,
    held: amountOutput.describe("For payouts that are on their way. Only an account with a floor has any."),
    unreleased: amountOutput.describe("Its shares of orders that are still on hold."),
    available: amountOutput.describe(
      "The balance, less what is held, what is unreleased, and what journals with a later date take.",
    ),
  })
  .meta({ id: "Balance" });
export type BalanceView = z.infer<typeof balanceView>;

export const balancesView = pageOf(balanceView).extend({
  totals: z
    .array(balanceView)
    .describe("Each parent account with all below it, over every page. At most the 1,000 nearest the top."),
});
export type BalancesView = z.infer<typeof balancesView>;

export const asOfInput = dayOrInstantInput.describe(
  "A moment is exclusive. A date includes that whole day in the merchant's zone.",
);

export const balancesInput = pageInput.extend({
  account: accountInput.optional().describe("The account and all below it."),
  as_of: asOfInput.optional().describe("By default, now. A moment is exclusive, and a date includes that whole day."),
});

const MAX_TOTALS = 1000;

type Sums = Omit<BalanceView, "balance" | "available">;

/** `eventual` also counts the journals that are dated later. */
function toView(sums: Sums, eventual: Sums = sums): BalanceView {
  const { account, currency, debits, credits, pending_in, pending_out, held, unreleased } = sums;
  const eventualBalance = normalBalance(account, BigInt(eventual.debits), BigInt(eventual.credits));
  const balance = normalBalance(account, BigInt(debits), BigInt(credits));
  return {
    account,
    currency,
    debits,
    credits,
    balance: `${balance}`,
    pending_in,
    pending_out,
    held,
    unreleased,
    available: `${availableOf(balance, eventualBalance, BigInt(held) + BigInt(unreleased))}`,
  };
}

const nameOf = ({ account, currency }: Sums): string => `${account} ${currency}`;

function currentSums(tx: Db, { own, below }: Selection): Promise<Sums[]> {
  const columns = sql`account, currency, debits, credits, pending_in, pending_out, held, unreleased`;
  return tx.execute<Sums>(sql`
    select account, currency, sum(debits) as debits, sum(credits) as credits,
      sum(pending_in) as pending_in, sum(pending_out) as pending_out, sum(held) as held, sum(unreleased) as unreleased
    from (select ${columns} from (${own}) own ${below ? sql`union all select ${columns} from (${below}) below` : sql``}) both_kinds
    group by 1, 2 order by 1, 2`);
}

/** What was pending or held in the past is not kept. */
async function pastSums(tx: Db, selection: Selection, moment: Instant): Promise<Sums[]> {
  return (await sumsOf(tx, selection, [moment])).map(
    ({ account, currency, before: [{ debits, credits } = NOTHING] }) => ({
      account,
      currency,
      debits: `${debits}`,
      credits: `${credits}`,
      pending_in: "0",
      pending_out: "0",
      held: "0",
      unreleased: "0",
    }),
  );
}

/** The parents within `account`, and that account itself. */
function totalsWithin(merchant: Merchant, account: string | undefined, isUsed: SQL): Selection {
  const where = sql`${isWithin(sql`account`, account)} and ${isUsed}`;
  const level = { depth: sql`depth`, where, limit: MAX_TOTALS };
  const below = sql`
    select found.* from generate_series(1, (select max(depth_of(account)) from parent_balances where ${isByDepth(merchant)})) as depth,
      lateral (${rowsAtDepth("parent_balances", merchant, level)}) found
    limit ${sql.raw(`${MAX_TOTALS}`)}`;
  const names = sql`array(select account from (${below}) parents union select ${parameter(account ?? "")})`;
  return { below, own: rowsOf("balances", merchant, sql`account = any(${names}) and ${isUsed}`) };
}

/** What is pending and held now, beside what was posted before `moment`. */
async function balancesUntil(tx: Db, selection: Selection, moment: Instant): Promise<BalanceView[]> {
  const posted = new Map((await pastSums(tx, selection, moment)).map((row) => [nameOf(row), row]));
  return (await currentSums(tx, selection)).map((row) => {
    const { debits = "0", credits = "0" } = posted.get(nameOf(row)) ?? {};
    return toView({ ...row, debits, credits }, row);
  });
}

/** Where some journal is dated in the future, the moment at which that begins. */
async function readFuture(tx: Db, merchant: Merchant): Promise<Instant | undefined> {
  const [row] = await tx.execute<{ future: string }>(sql`
    select future from (select ${futureOf(merchant)} as future) present
    where future <= (select max(effective_at) from journal_rows where merchant = ${parameter(merchant.id)})`);
  return row && toInstant(row.future);
}

const IS_USED = "(debits, credits, pending_in, pending_out, held) <> (0, 0, 0, 0, 0)";

const ONE_ACCOUNT = `
  select b.*, exists (select from parent_balances where merchant = $1::text and account = $2::text)
    or (select max(effective_at) from journal_rows where merchant = $1::text) >= now() + interval '5 minutes' as needs_more
  from (select) one left join (
    select account, currency, debits, credits, pending_in, pending_out, held, unreleased from balances
    where merchant = $1::text and account = $2::text and ${IS_USED}) b on true
  order by currency`;

/** The read that apps make most, in one statement. Undefined where the account has others below it, or a journal is dated ahead. */
async function readOneAccount(db: Db, merchant: Merchant, account: string): Promise<BalanceView[] | undefined> {
  const rows = await executeText<Sums & { needs_more: boolean | null }>(db, ONE_ACCOUNT, [merchant.id, account]);
  return rows[0]?.needs_more ? undefined : rows.flatMap((row) => (row.account ? toView(row) : []));
}

/** Without `as_of`, as of now. */
export async function listBalances(
  db: Db,
  merchant: Merchant,
  input: z.infer<typeof balancesInput>,
): Promise<BalancesView> {
  const one = input.account && !input.as_of && !input.cursor && (await readOneAccount(db, merchant, input.account));
  if (one) return { ...toPage(one, input.limit, nameOf), totals: one };
  const moment = input.as_of && endOf(input.as_of, merchant.time_zone);

  // An account where money was only expected, and never came, is no part of the books.
  const isUsed = moment ? sql`first_at < ${parameter(moment, "timestamptz")}` : sql.raw(IS_USED);
  const [account = "", currency = ""] = readCursor(input.cursor, z.string())?.split(" ") ?? [];
  const isAfter = sql`(account, currency) > (${parameter(storable(account, 1000))}, ${parameter(storable(currency))})`;
  const own = sql`${rowsOf("balances", merchant, sql`${isWithin(sql`account`, input.account)} and ${isUsed} ${account ? sql`and ${isAfter}` : sql``}`)}
    order by account, currency limit ${parameter(input.limit + 1, "int")}`;
  return inSnapshot(db, async (tx) => {
    const future = moment ? undefined : await readFuture(tx, merchant);
    const read = async (selection: Selection) => {
      if (future) return balancesUntil(tx, selection, future);
      return (await (moment ? pastSums(tx, selection, moment) : currentSums(tx, selection))).map((row) => toView(row));
    };
    const [rows, totals] = await Promise.all([read({ own }), read(totalsWithin(merchant, input.account, isUsed))]);
    return { ...toPage(rows, input.limit, nameOf), totals };
  });
}
