import { eq, sql } from "drizzle-orm";
import { z } from "zod";
import { type AccountHistory, minus, NOTHING, sumsBefore } from "../ledger/as-of.ts";
import { isNamedForBank } from "../ledger/cash.ts";
import { ancestorsOf } from "../ledger/chart.ts";
import { type ClosingView, closePeriod, type closingInput, lastClosing } from "../ledger/closing.ts";
import { listJournals } from "../ledger/journals.ts";
import { compareText } from "../lifecycle/order.ts";
import type { Merchant } from "../merchants/merchant.ts";
import type { Caller } from "../merchants/requests/audit.ts";
import type { Db } from "../platform/db/database.ts";
import { addDays, type Day, dayInput, dayOf, endOf, monthStartOf, startOf } from "../platform/values/calendar.ts";
import type { Instant } from "../platform/values/instant.ts";
import { type Message, moneyOf, wordingOutput } from "../platform/values/message.ts";
import { PROVIDERS } from "../providers/all.ts";
import { openItems, statementsOver } from "../reconcile/statements/open-items.ts";
import { readBankReconciliation } from "../reconcile/statements/report.ts";
import { type Statement, statements } from "../reconcile/statements/schema.ts";
import { lastVerification } from "../reconcile/verify/scope.ts";
import { getVerification, lastJournalIn } from "../reconcile/verify/verify.ts";
import { say } from "./messages.ts";
import { readStatus } from "./status.ts";

const MAX_ACCOUNTS_NAMED = 50;

const CHECKS = [
  "pending_events",
  "open_exceptions",
  "unknown_payouts",
  "unapplied_money",
  "accounts_reconciled",
  "last_verification",
] as const;

export const checklistInput = z.object({ through: dayInput.describe("The last day that is to be closed.") });

export const checklistView = z
  .object({
    from: z
      .string()
      .describe("The first open day, or before any closing the first of the month in which the books begin."),
    through: z.string(),
    warnings: z.array(wordingOutput),
    ready: z.boolean().describe("Every check passes. Otherwise a closing must be forced."),
    checks: z.array(z.object({ check: z.enum(CHECKS), ok: z.boolean(), problems: z.array(wordingOutput) })),
  })
  .meta({ id: "Checklist" });
export type Checklist = z.infer<typeof checklistView>;

interface Period {
  from: Day;
  through: Day;
  start: Instant;
  end: Instant;
}

async function unappliedMoney(db: Db, merchant: Merchant, { end }: Period): Promise<Message[]> {
  const accounts = await sumsBefore(db, merchant, "liabilities:unapplied", [end]);
  return accounts.flatMap(({ account, currency, before: [{ debits, credits } = NOTHING] }) =>
    debits === credits ? [] : say.money_unapplied({ account, amount: moneyOf(credits - debits, currency) }),
  );
}

function hasMoved({ before: [start = NOTHING, end = NOTHING] }: AccountHistory): boolean {
  const { debits, credits } = minus(end, start);
  return debits + credits > 0n;
}

/** The accounts that a bank reports on: those of a source that is no gateway, those named for a bank, and any that has had a statement. */
async function bankAccounts(
  db: Db,
  merchant: Merchant,
  { start, end }: Period,
): Promise<{ account: string; currency: string }[]> {
  const stated = await db
    .selectDistinct({ account: statements.account, currency: statements.currency })
    .from(statements)
    .where(eq(statements.merchant, merchant.id));
  const found = new Map(stated.map((each) => [`${each.account} ${each.currency}`, each]));
  const accounts = await sumsBefore(db, merchant, "assets", [start, end]);
  const moved = accounts.filter(hasMoved).flatMap(({ account, currency }) => {
    const own = [...ancestorsOf(account), account].map((name) => found.get(`${name} ${currency}`)).findLast(Boolean);
    const [, group = ""] = account.split(":");
    const source = merchant.sources.get(group);
    return (
      own ?? ((source && !PROVIDERS[source.provider].gateway) || isNamedForBank(account) ? { account, currency } : [])
    );
  });
  // A file for a parent account says nothing more where the accounts below it have their own.
  const leaves = stated.filter(({ account }) => !stated.some((other) => other.account.startsWith(`${account}:`)));
  return [...new Set([...moved, ...leaves])];
}

/** Every line may have its journal while the balances differ, as when the opening balance was never posted. */
async function unexplainedIn(
  db: Db,
  merchant: Merchant,
  known: readonly Statement[],
  { from }: Period,
): Promise<Message[]> {
  const [last] = known
    .filter(({ closing_balance, last_day }) => closing_balance !== null && last_day >= from)
    .sort((a, b) => compareText(b.last_day, a.last_day) || b.id - a.id);
  if (!last) return [];
  const { account, currency, through, unexplained } = await readBankReconciliation(db, merchant, last.id);
  return unexplained && unexplained !== "0"
    ? [say.balance_unexplained({ account, through, amount: moneyOf(unexplained, currency) })]
    : [];
}

async function unreconciled(db: Db, merchant: Merchant, period: Period): Promise<Message[]> {
  const problems: Message[] = [];
  for (const { account, currency } of await bankAccounts(db, merchant, period)) {
    if (problems.length === MAX_ACCOUNTS_NAMED) return [...problems, say.more_accounts()];
    const span = { account, currency, from: period.from, through: period.through };
    const known = await statementsOver(db, merchant, span);
    const { lines, journals } = await openItems(db, merchant, span, known, { limit: 0 });
    if (!lines && !journals) {
      problems.push(...(await unexplainedIn(db, merchant, known, period)));
      continue;
    }
    const hasStatement = known.some(({ last_day }) => last_day >= period.from);
    problems.push(
      hasStatement
        ? say.account_has_differences({ account, currency, lines, journals })
        : say.account_without_statement({ account, currency }),
    );
  }
  return problems;
}

async function unverified(db: Db, merchant: Merchant, { end }: Period): Promise<Message[]> {
  const last = await lastVerification(db, merchant);
  if (!last) return [say.never_verified()];
  const { id, ok, error, problem_count } = await getVerification(db, merchant, last.id);
  if (!ok) return [error ? say.verification_failed({ id }) : say.verification_differs({ id, count: problem_count })];
  const [newer] = await db.execute(
    sql`select number from journal_rows where merchant = ${merchant.id} and number > ${lastJournalIn(last)} and effective_at < ${end} order by number limit 1`,
  );
  return newer ? [say.verification_outdated({ id, number: String(newer.number) })] : [];
}

/** The first day that a closing through this one would lock. */
export async function firstDayOf(db: Db, merchant: Merchant, through: Day): Promise<Day> {
  const closed = await lastClosing(db, merchant, { before: through });
  if (closed) return addDays(closed.through, 1);
  const [first] = (await listJournals(db, merchant, { order: "asc", limit: 1 })).data;
  const day = first ? dayOf(first.effective_at, merchant.time_zone) : through;
  return monthStartOf(day < through ? day : through);
}

/** What to look at before a period is closed. */
export async function readChecklist(
  db: Db,
  merchant: Merchant,
  { through }: z.infer<typeof checklistInput>,
): Promise<Checklist> {
  const from = await firstDayOf(db, merchant, through);
  const period = { from, through, start: startOf(from, merchant.time_zone), end: endOf(through, merchant.time_zone) };
  const { events, exceptions, commands } = await readStatus(db, merchant);
  const counted = (count: number, message: (params: { count: number }) => Message) =>
    count ? [message({ count })] : [];
  const problems: Record<(typeof CHECKS)[number], Message[]> = {
    pending_events: [
      ...counted(events.pending, say.events_pending),
      ...counted(events.waiting + events.dead, say.events_stuck),
    ],
    open_exceptions: counted(exceptions.open, say.exceptions_open),
    unknown_payouts: [
      ...counted(commands.unknown, say.commands_unknown),
      ...counted(commands.unposted, say.commands_unposted),
    ],
    unapplied_money: await unappliedMoney(db, merchant, period),
    accounts_reconciled: await unreconciled(db, merchant, period),
    last_verification: await unverified(db, merchant, period),
  };
  const checks = CHECKS.map((check) => ({ check, ok: !problems[check].length, problems: problems[check] }));
  const isSeveralMonths = from.slice(0, 7) < through.slice(0, 7);
  const warnings = isSeveralMonths ? [say.closes_several_months({ from, through })] : [];
  return { from, through, warnings, ready: checks.every(({ ok }) => ok), checks };
}

/** Closes the books through a day, if the checklist passes or a person forces it. */
export async function closeIfReady(db: Db, caller: Caller, input: z.infer<typeof closingInput>): Promise<ClosingView> {
  const { checks } = await readChecklist(db, caller.merchant, input);
  return closePeriod(
    db,
    caller,
    input,
    checks.flatMap(({ problems }) => problems as Message[]),
  );
}
