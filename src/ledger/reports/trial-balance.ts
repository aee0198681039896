import { sql } from "drizzle-orm";
import { z } from "zod";
import { compareText } from "../../lifecycle/order.ts";
import type { Merchant } from "../../merchants/merchant.ts";
import type { Db } from "../../platform/db/database.ts";
import { arrayOf, parameter } from "../../platform/db/rows.ts";
import { inSnapshot } from "../../platform/db/snapshot.ts";
import { dayOrInstantInput, endOf, startOf } from "../../platform/values/calendar.ts";
import { EPOCH, type Instant } from "../../platform/values/instant.ts";
import type { Language } from "../../platform/values/message.ts";
import { languageInput } from "../../platform/values/message.ts";
import { amountOutput } from "../../platform/values/money.ts";
import { Refusal } from "../../platform/values/refusal.ts";
import type { Chart } from "../accounts/labels.ts";
import { codesOf, codesView, loadChart } from "../accounts/labels.ts";
import {
  type AccountHistory,
  END_OF_TIME,
  lastJournalNumber,
  minus,
  NOTHING,
  rowsAtDepth,
  rowsOf,
  type Selection,
  type Sum,
  sumsOf,
} from "../as-of.ts";
import { asOfInput } from "../balances.ts";
import { normalBalance } from "../chart.ts";
import { say } from "../messages.ts";
import { withAccounts } from "../schema.ts";

export const trialBalanceInput = z.object({
  from: dayOrInstantInput.optional().describe("What was posted before this is the opening balance."),
  as_of: asOfInput.optional(),
  language: languageInput.optional().describe("Of the accounts' names. By default, en."),
  depth: z.coerce
    .number()
    .int()
    .min(1)
    .max(500)
    .optional()
    .describe("Rolls accounts up to this many parts of their names."),
});

const totalView = z.object({
  currency: z.string(),
  debits: amountOutput,
  credits: amountOutput,
  debit_balance: amountOutput,
  credit_balance: amountOutput,
});

const rowView = totalView.extend({
  account: z.string(),
  ...codesView.shape,
  account_name: z.string(),
  opening_balance: amountOutput.describe("On the account's normal side."),
  opening_side: z.enum(["debit", "credit"]).nullable().describe("The side that the opening balance is really on."),
  balance: amountOutput.describe("On the account's normal side."),
});

export const trialBalanceView = z
  .object({ data: z.array(rowView), totals: z.array(totalView) })
  .meta({ id: "TrialBalance" });
export type TrialBalanceView = z.infer<typeof trialBalanceView>;

type Input = z.infer<typeof trialBalanceInput>;
type Row = z.infer<typeof rowView>;

const PAGE = 2000;

/** The next accounts by name. With a depth, each level has its own index, so that no deeper account is read. */
function pageAfter(merchant: Merchant, depth: number | undefined, last: AccountHistory | undefined): Selection {
  const isAfter = last
    ? sql`(account, currency) > (${parameter(last.account)}, ${parameter(last.currency)})`
    : sql`true`;
  if (!depth)
    return {
      own: sql`${rowsOf("balances", merchant, isAfter)} order by account, currency limit ${sql.raw(`${PAGE}`)}`,
    };
  const page = { where: isAfter, limit: PAGE };
  return {
    own: sql`select found.* from generate_series(1, ${parameter(depth, "int")}) as depth,
      lateral (${rowsAtDepth("balances", merchant, { ...page, depth: sql`depth` })}) found`,
    below: rowsAtDepth("parent_balances", merchant, { ...page, depth: parameter(depth, "int") }),
  };
}

/** Takes what was posted after the journal `through` out of a page, so that every page shows the same books. */
async function withoutLater(
  tx: Db,
  merchant: Merchant,
  page: AccountHistory[],
  { through, moments, depth }: { through: number; moments: Instant[]; depth: number | undefined },
): Promise<void> {
  const later = await tx.execute<{
    account: string;
    currency: string;
    place: number;
    debits: string;
    credits: string;
  }>(sql`
    select account, currency, place::int - 1 as place,
      coalesce(sum(amount) filter (where is_debit), 0) as debits, coalesce(sum(amount) filter (where not is_debit), 0) as credits
    from ${withAccounts}, unnest(${arrayOf(moments, "timestamptz")}) with ordinality as m (moment, place)
    where p.merchant = ${merchant.id} and journal_number > ${through} and effective_at < moment group by 1, 2, 3`);
  const byName = new Map(page.map(({ account, currency, before }) => [`${account} ${currency}`, before]));
  for (const { account, currency, place, debits, credits } of later) {
    const sums = byName.get(`${account.split(":").slice(0, depth).join(":")} ${currency}`);
    if (sums) sums[place] = minus(sums[place] ?? NOTHING, { debits: BigInt(debits), credits: BigInt(credits) });
  }
}

const sideOf = ({ debits, credits }: Sum): Row["opening_side"] =>
  debits === credits ? null : debits > credits ? "debit" : "credit";

function toRows(chart: Chart, language: Language, accounts: readonly AccountHistory[]): Row[] {
  return accounts.flatMap(({ account, currency, before: [opening = NOTHING, closing = NOTHING] }) => {
    if (!closing.debits && !closing.credits) return [];
    const period = minus(closing, opening);
    const net = closing.debits - closing.credits;
    return {
      account,
      ...codesOf(chart, account),
      account_name: chart.nameOf(account, language),
      currency,
      opening_balance: String(normalBalance(account, opening.debits, opening.credits)),
      opening_side: sideOf(opening),
      debits: String(period.debits),
      credits: String(period.credits),
      balance: String(normalBalance(account, closing.debits, closing.credits)),
      debit_balance: String(net > 0n ? net : 0n),
      credit_balance: String(net < 0n ? -net : 0n),
    };
  });
}

/** The rows a page at a time, as the books stood at the first. `totals` has those that have been given so far. */
export function trialBalancePages(
  db: Db,
  merchant: Merchant,
  input: Input,
): { pages: AsyncGenerator<Row[]>; totals(): TrialBalanceView["totals"] } {
  const from = startOf(input.from ?? EPOCH, merchant.time_zone);
  const to = endOf(input.as_of ?? END_OF_TIME, merchant.time_zone);
  if (to < from) throw Refusal.field(400, "invalid_field", "as_of", say.ends_before_start());
  const moments = [from, to];
  const totals = new Map<string, TrialBalanceView["totals"][number]>();

  async function* pages(): AsyncGenerator<Row[]> {
    const chart = await loadChart(db, merchant);
    let through: number | undefined;
    let last: AccountHistory | undefined;
    do {
      const page = await inSnapshot(db, async (tx) => {
        const accounts = (await sumsOf(tx, pageAfter(merchant, input.depth, last), moments)).slice(0, PAGE);
        if (through !== undefined) await withoutLater(tx, merchant, accounts, { through, moments, depth: input.depth });
        else if (accounts.length === PAGE) through = await lastJournalNumber(tx, merchant);
        return accounts;
      });
      const rows = toRows(chart, input.language ?? "en", page);
      for (const row of rows) {
        const total = totals.get(row.currency) ?? {
          currency: row.currency,
          debits: "0",
          credits: "0",
          debit_balance: "0",
          credit_balance: "0",
        };
        for (const name of ["debits", "credits", "debit_balance", "credit_balance"] as const)
          total[name] = String(BigInt(total[name]) + BigInt(row[name]));
        totals.set(row.currency, total);
      }
      yield rows;
      last = page[PAGE - 1];
    } while (last);
  }

  return { pages: pages(), totals: () => [...totals.values()].sort((a, b) => compareText(a.currency, b.currency)) };
}

export async function readTrialBalance(db: Db, merchant: Merchant, input: Input): Promise<TrialBalanceView> {
  const { pages, totals } = trialBalancePages(db, merchant, input);
  const data: Row[] = [];
  for await (const rows of pages) data.push(...rows);
  return { data, totals: totals() };
}
