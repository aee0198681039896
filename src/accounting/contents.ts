import { z } from "zod";
import { codeOf, normalBalance } from "../ledger/chart.ts";
import { describeJournal } from "../ledger/describe.ts";
import { everyJournal, type JournalView } from "../ledger/journals.ts";
import { accountStatementFilter, readAccountStatement } from "../ledger/reports/account-statement.ts";
import { type trialBalanceInput, trialBalancePages } from "../ledger/reports/trial-balance.ts";
import { visibleTo } from "../merchants/personal-data.ts";
import type { Token } from "../merchants/tokens/token.ts";
import type { Db } from "../platform/db/database.ts";
import { everyPage } from "../platform/db/page.ts";
import { accountInput } from "../platform/values/account.ts";
import { dayOf, dayOrInstantInput, endOf, isInOrder, startOf, todayIn, wallTime } from "../platform/values/calendar.ts";
import { EPOCH } from "../platform/values/instant.ts";
import { type Language, languageInput } from "../platform/values/message.ts";
import { type Cell, daysOf, type Sheet } from "../sheets/write/sheet.ts";
import type { Transaction } from "./hledger.ts";

/** What an export holds, as a table and as transactions. Only one of the two is ever read. */
export interface Contents {
  sheet: Sheet;
  entries: AsyncIterable<Transaction[]> | Iterable<Transaction[]>;
}

export const journalsFilter = z
  .object({
    account: accountInput.optional().describe("Only the journals that touch this account or one below it."),
    from: dayOrInstantInput.optional().describe("Effective at or after."),
    to: dayOrInstantInput.optional().describe("Effective before."),
  })
  .check(isInOrder);

const LABELS = [
  "description",
  "reference",
  "counterparty_name",
  "counterparty_document",
  "source",
  "resource_kind",
  "resource_id",
  "event_id",
] as const;
const DETAILS = [...LABELS, "reverses", "effective_at", "original_date"];

function detailsOf(journal: Omit<JournalView, "id">, zone: string): Cell[] {
  return [
    ...LABELS.map((label) => journal[label]),
    journal.reverses ? Number(journal.reverses) : null,
    { wall_time: wallTime(journal.effective_at, zone) },
    journal.original_at ? { wall_time: dayOf(journal.original_at, zone) } : null,
  ];
}

const moneyIn =
  (currency: string) =>
  (amount: string): Cell => ({ amount, currency });

async function* mapped<T, U>(batches: AsyncIterable<T[]>, change: (item: T) => U[]): AsyncGenerator<U[]> {
  for await (const batch of batches) yield batch.flatMap(change);
}

export function journalContents(
  db: Db,
  token: Token,
  filter: z.infer<typeof journalsFilter>,
  language?: Language,
): Contents {
  const { merchant } = token;
  const entries = mapped(everyJournal(db, merchant, filter), (journal) => [
    visibleTo(token, language ? { ...journal, description: describeJournal(journal, language) } : journal),
  ]);
  const rows = mapped(entries, (journal) => {
    const date = { wall_time: dayOf(journal.effective_at, merchant.time_zone) };
    const details = detailsOf(journal, merchant.time_zone);
    return journal.postings.map(({ account, direction, amount, currency }): Cell[] => [
      Number(journal.id),
      date,
      account,
      codeOf(account, merchant.account_codes),
      direction === "debit" ? { amount, currency } : null,
      direction === "credit" ? { amount, currency } : null,
      currency,
      ...details,
    ]);
  });
  return {
    entries,
    sheet: {
      name: "Journals",
      about: [filter.account, ...daysOf(filter)],
      headings: ["journal", "date", "account", "account_code", "debit", "credit", "currency", ...DETAILS],
      rows,
    },
  };
}

const debit = (account: string, net: bigint, currency: string) => ({
  account,
  direction: "debit" as const,
  amount: String(net),
  currency,
});

export const statementExportFilter = accountStatementFilter.safeExtend({
  language: languageInput.optional().describe("Of the rows for the opening and the closing balance."),
});

export async function accountStatementContents(
  db: Db,
  token: Token,
  { language, ...filter }: z.infer<typeof statementExportFilter>,
): Promise<Contents> {
  const [opening, closing] =
    language === "es" ? (["Saldo inicial", "Saldo final"] as const) : (["Opening balance", "Closing balance"] as const);
  const { merchant } = token;
  const first = await readAccountStatement(db, merchant, { ...filter, order: "asc", limit: 500 });
  const { account, account_code, currency } = first;
  const money = moneyIn(currency);
  const zone = merchant.time_zone;
  const lines = everyPage(
    async (page) =>
      visibleTo(
        token,
        page.cursor ? await readAccountStatement(db, merchant, { ...filter, order: "asc", ...page }) : first,
      ),
    500,
  );
  const balanceRow = (description: string, balance: string): Cell[] => [
    ...[null, null, account, account_code, null, null, money(balance), currency, description],
    ...DETAILS.slice(1).map(() => null),
  ];

  async function* rows(): AsyncGenerator<Cell[][]> {
    yield [balanceRow(opening, first.opening_balance)];
    yield* mapped(lines, (line) => [
      [
        Number(line.journal_id),
        { wall_time: dayOf(line.effective_at, zone) },
        account,
        account_code,
        ...[line.debit, line.credit].map((amount) => (amount === "0" ? null : money(amount))),
        money(line.balance),
        currency,
        ...detailsOf(line, zone),
      ],
    ]);
    yield [balanceRow(closing, first.closing_balance)];
  }

  async function* entries(): AsyncGenerator<Transaction[]> {
    const net = normalBalance(account, BigInt(first.opening_balance), 0n);
    const postings = [debit(account, net, currency), debit("equity:brought_forward", -net, currency)];
    if (net) yield [{ description: opening, effective_at: startOf(filter.from ?? EPOCH, zone), postings }];
    yield* mapped(lines, (line) => [{ id: line.journal_id, ...line }]);
  }
  const headings = ["journal", "date", "account", "account_code", "debit", "credit", "balance", "currency", ...DETAILS];
  return {
    entries: entries(),
    sheet: { name: "Statement", about: [account, currency, ...daysOf(filter)], headings, rows: rows() },
  };
}

export async function trialBalanceContents(
  db: Db,
  { merchant }: Token,
  filter: z.infer<typeof trialBalanceInput>,
): Promise<Contents> {
  const { pages, totals } = trialBalancePages(db, merchant, filter);
  const sums = ["debits", "credits", "debit_balance", "credit_balance"] as const;
  async function* rows(): AsyncGenerator<Cell[][]> {
    yield* mapped(pages, (row) => [
      [
        row.account,
        row.account_code,
        row.currency,
        ...(["opening_balance", ...sums] as const).map((name) => moneyIn(row.currency)(row[name])),
        row.opening_side,
      ],
    ]);
    yield totals().map((total) => [
      "Total",
      null,
      total.currency,
      null,
      ...sums.map((name) => moneyIn(total.currency)(total[name])),
      null,
    ]);
  }
  async function* entries(): AsyncGenerator<Transaction[]> {
    // A transaction has a date, and must hold nothing that comes after it.
    const as_of = filter.as_of ?? todayIn(merchant.time_zone);
    const end_ms = Date.parse(endOf(as_of, merchant.time_zone)) - 1;
    const postings: Transaction["postings"] = [];
    for await (const page of trialBalancePages(db, merchant, { as_of, depth: filter.depth }).pages)
      postings.push(
        ...page.map((row) => debit(row.account, BigInt(row.debit_balance) - BigInt(row.credit_balance), row.currency)),
      );
    yield [{ description: "Trial balance", effective_at: new Date(end_ms).toISOString(), postings }];
  }
  return {
    entries: entries(),
    sheet: {
      name: "Trial balance",
      about: [filter.from && `from ${filter.from}`, filter.as_of && `through ${filter.as_of}`],
      headings: ["account", "account_code", "currency", "opening_balance", ...sums, "opening_side"],
      rows: rows(),
    },
  };
}
