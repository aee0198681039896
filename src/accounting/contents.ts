import { z } from "zod";
import { loadOwners } from "../commands/parties/pay.ts";
import { payeeOf } from "../commands/parties/schema.ts";
import type { Chart } from "../ledger/accounts/labels.ts";
import { loadChart } from "../ledger/accounts/labels.ts";
import { normalBalance } from "../ledger/chart.ts";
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
import { PROVIDERS_WORDS } from "../providers/registry.ts";
import { type Cell, daysOf, type Sheet } from "../sheets/write/sheet.ts";
import { worded, wordIn } from "./headings.ts";
import type { Transaction } from "./hledger.ts";

/** What an export holds, as a table and as transactions. Only one of the two is ever read. */
export interface Contents {
  sheet: Sheet;
  chart: Chart;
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

export const LANGUAGE_OF_EXPORT =
  "Adds each account's name, and describes the journals that have no description. With es, headings and words are Spanish.";

/** An account's cells and their headings. Its name is there only for a reader of some language. */
function accountColumns(
  chart: Chart,
  language: Language | undefined,
): { headings: string[]; of(account: string): Cell[] } {
  return {
    headings: ["account", "account_code", ...(language ? ["account_name"] : [])],
    of: (account) => [account, chart.codeOf(account), ...(language ? [chart.nameOf(account, language)] : [])],
  };
}

/** A journal as this token may see it, described in a language if one is given. */
function shown<T extends Omit<JournalView, "id">>(token: Token, journal: T, language: Language | undefined): T {
  const visible = visibleTo(token, journal);
  return language ? { ...visible, description: describeJournal(visible, language) } : visible;
}

function detailsOf(journal: Omit<JournalView, "id">, zone: string, language: Language | undefined): Cell[] {
  const kind = journal.resource_kind;
  const labels = { ...journal, resource_kind: (language === "es" && PROVIDERS_WORDS.es[kind ?? ""]) || kind };
  return [
    ...LABELS.map((label) => labels[label]),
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

/** `hasInstants` adds each journal's exact moment, which a seal covers. */
export async function journalContents(
  db: Db,
  token: Token,
  filter: z.infer<typeof journalsFilter>,
  language?: Language,
  hasInstants = false,
): Promise<Contents> {
  const { merchant } = token;
  const zone = merchant.time_zone;
  const chart = await loadChart(db, merchant);
  const columns = accountColumns(chart, language);
  const ownersOf = (journals: JournalView[]) =>
    loadOwners(
      db,
      merchant,
      journals.flatMap(({ postings }) => postings.map(({ account }) => account)),
    );
  const entries = mapped(everyJournal(db, merchant, filter), (journal) => [shown(token, journal, language)]);
  async function* rows(): AsyncGenerator<Cell[][]> {
    for await (const journals of entries) {
      const ownerOf = token.personal_data ? await ownersOf(journals) : () => undefined;
      yield journals.flatMap((journal) => {
        const date = { wall_time: dayOf(journal.effective_at, zone) };
        const details = detailsOf(journal, zone, language);
        return journal.postings.map(({ account, direction, amount, currency, ...own }): Cell[] => {
          const party = ownerOf(account);
          const { name = null, document_number = null } = party ? payeeOf(party) : {};
          const third =
            own.counterparty_document || own.counterparty_name
              ? {
                  counterparty_name: own.counterparty_name ?? null,
                  counterparty_document: own.counterparty_document ?? null,
                }
              : party && { counterparty_name: name, counterparty_document: document_number };
          return [
            Number(journal.id),
            date,
            ...columns.of(account),
            direction === "debit" ? { amount, currency } : null,
            direction === "credit" ? { amount, currency } : null,
            currency,
            ...(third ? detailsOf({ ...journal, ...third }, zone, language) : details),
            ...(hasInstants ? [journal.effective_at] : []),
          ];
        });
      });
    }
  }
  const headings = [
    "journal",
    "date",
    ...columns.headings,
    "debit",
    "credit",
    "currency",
    ...DETAILS,
    ...(hasInstants ? ["instant"] : []),
  ];
  return {
    entries,
    chart,
    sheet: worded(language, { name: "Journals", about: [filter.account, ...daysOf(filter)], headings, rows: rows() }),
  };
}

const debit = (account: string, net: bigint, currency: string) => ({
  account,
  direction: "debit" as const,
  amount: String(net),
  currency,
});

export const statementExportFilter = accountStatementFilter.safeExtend({
  language: languageInput.optional().describe(`${LANGUAGE_OF_EXPORT} For XLSX, en by default.`),
});

export async function accountStatementContents(
  db: Db,
  token: Token,
  { language: asked, format, ...filter }: z.infer<typeof statementExportFilter> & { format: string },
): Promise<Contents> {
  const language = asked ?? (format === "xlsx" ? "en" : undefined);
  const [opening, closing] = [wordIn(language, "Opening balance"), wordIn(language, "Closing balance")];
  const { merchant } = token;
  const chart = await loadChart(db, merchant);
  const columns = accountColumns(chart, language);
  const first = await readAccountStatement(db, merchant, { ...filter, order: "asc", limit: 500 });
  const { account, currency } = first;
  const money = moneyIn(currency);
  const zone = merchant.time_zone;
  const pages = everyPage(
    async (page) => (page.cursor ? readAccountStatement(db, merchant, { ...filter, order: "asc", ...page }) : first),
    500,
  );
  const lines = mapped(pages, (line) => [shown(token, line, language)]);
  const balanceRow = (description: string, balance: string): Cell[] => [
    ...[null, null, ...columns.of(account), null, null, money(balance), currency, description],
    ...DETAILS.slice(1).map(() => null),
  ];

  async function* rows(): AsyncGenerator<Cell[][]> {
    yield [balanceRow(opening, first.opening_balance)];
    yield* mapped(lines, (line) => [
      [
        Number(line.journal_id),
        { wall_time: dayOf(line.effective_at, zone) },
        ...columns.of(account),
        ...[line.debit, line.credit].map((amount) => (amount === "0" ? null : money(amount))),
        money(line.balance),
        currency,
        ...detailsOf(line, zone, language),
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
  const headings = ["journal", "date", ...columns.headings, "debit", "credit", "balance", "currency", ...DETAILS];
  return {
    entries: entries(),
    chart,
    sheet: worded(language, {
      name: "Statement",
      about: [account, currency, ...daysOf(filter)],
      headings,
      rows: rows(),
    }),
  };
}

export async function trialBalanceContents(
  db: Db,
  { merchant }: Token,
  filter: z.infer<typeof trialBalanceInput>,
): Promise<Contents> {
  const { pages, totals } = trialBalancePages(db, merchant, filter);
  const { language } = filter;
  const chart = await loadChart(db, merchant);
  const columns = accountColumns(chart, language);
  const sums = ["debits", "credits", "debit_balance", "credit_balance"] as const;
  async function* rows(): AsyncGenerator<Cell[][]> {
    yield* mapped(pages, (row) => [
      [
        ...columns.of(row.account),
        row.currency,
        ...(["opening_balance", ...sums] as const).map((name) => moneyIn(row.currency)(row[name])),
        row.opening_side && wordIn(language, row.opening_side),
      ],
    ]);
    yield totals().map((total) => [
      "Total",
      ...columns.headings.slice(1).map(() => null),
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
    yield [{ description: wordIn(language, "Trial balance"), effective_at: new Date(end_ms).toISOString(), postings }];
  }
  return {
    entries: entries(),
    chart,
    sheet: worded(language, {
      name: "Trial balance",
      about: [filter.from && `from ${filter.from}`, filter.as_of && `through ${filter.as_of}`],
      headings: [...columns.headings, "currency", "opening_balance", ...sums, "opening_side"],
      rows: rows(),
    }),
  };
}
