import { type SQL, sql } from "drizzle-orm";
import { distance } from "fastest-levenshtein";
import { z } from "zod";
import { compareText } from "../lifecycle/order.ts";
import type { Merchant } from "../merchants/merchant.ts";
import type { Db } from "../platform/db/database.ts";
import { accountInput } from "../platform/values/account.ts";
import { dayOf, dayOrInstantInput, startOf, todayIn } from "../platform/values/calendar.ts";
import { type Message, wordingOutput } from "../platform/values/message.ts";
import { say } from "./messages.ts";

const MAX_ACCOUNTS = 20;
const MAX_SUGGESTIONS = 3;
/** How many names are compared on each side of the typed one, and from the top of the chart. */
const NEIGHBOURS = 500;

export const doubtsInput = z.strictObject({
  accounts: z
    .string()
    .transform((list) => list.split(","))
    .pipe(z.array(accountInput).max(MAX_ACCOUNTS))
    .optional()
    .describe(`Up to ${MAX_ACCOUNTS}, separated by commas.`),
  effective_at: dayOrInstantInput.optional(),
});

export const doubtsView = z.object({ doubts: z.array(wordingOutput) });

/** The accounts that the books or the settings have: all of a small chart, and of a large one the top and those near `account`. */
async function knownAround(db: Db, merchant: Merchant, account: string): Promise<string[]> {
  const some = (table: "balances" | "parent_balances" | "account_labels", where: SQL, order: SQL) =>
    sql`(select account from ${sql.raw(table)} where merchant = ${merchant.id} and ${where} order by account ${order} limit ${NEIGHBOURS})`;
  const rows = await db.execute<{ account: string }>(sql`
    ${some("balances", sql`account >= ${account}`, sql`asc`)} union ${some("balances", sql`account < ${account}`, sql`desc`)}
    union ${some("account_labels", sql`account = ${account}`, sql`asc`)} union ${some("balances", sql`true`, sql`asc`)} union ${some("parent_balances", sql`account = ${account}`, sql`asc`)}`);
  const named = [...rows, ...merchant.posting_rules].map((each) => each.account);
  return [...new Set([...named, ...Object.keys(merchant.account_codes)])];
}

/** Says that the books have no such account, and names those that it may be a slip for. */
export async function doubtAccount(db: Db, merchant: Merchant, account: string): Promise<Message | undefined> {
  const known = await knownAround(db, merchant, account);
  if (known.includes(account)) return undefined;
  const similar = known
    .map((name) => ({ name, slips: distance(name.toLowerCase(), account.toLowerCase()) }))
    .filter(({ slips }) => slips <= Math.max(2, account.length / 5))
    .sort((a, b) => a.slips - b.slips || compareText(a.name, b.name))
    .slice(0, MAX_SUGGESTIONS)
    .map(({ name }) => name);
  return similar.length
    ? say.account_resembles({ account, similar: similar.join(", ") })
    : say.account_new({ account });
}

/** What a person should confirm before posting: a date after today, and accounts that would be new. */
export async function findDoubts(
  db: Db,
  merchant: Merchant,
  { accounts = [], effective_at }: { accounts?: readonly string[] | undefined; effective_at?: string | undefined },
): Promise<Message[]> {
  const { time_zone } = merchant;
  const day = effective_at && dayOf(startOf(effective_at, time_zone), time_zone);
  const ofAccounts = await Promise.all([...new Set(accounts)].map((account) => doubtAccount(db, merchant, account)));
  return [
    ...(day && day > todayIn(time_zone) ? [say.dated_after_today({ day })] : []),
    ...ofAccounts.flatMap((doubt) => doubt ?? []),
  ];
}
