import { and, eq, not } from "drizzle-orm";
import { z } from "zod";
import type { Merchant } from "../../merchants/merchant.ts";
import type { Db } from "../../platform/db/database.ts";
import { type Page, type PageInput, readCursor, toPage } from "../../platform/db/page.ts";
import { fromStored, wordingOutput } from "../../platform/values/message.ts";
import { amountOutput } from "../../platform/values/money.ts";
import { Refusal } from "../../platform/values/refusal.ts";
import { everyItem, isMatched, readItems } from "./items.ts";
import { say } from "./messages.ts";
import { DIFFERENCE_KINDS, type Item, MATCH_REASONS, type Statement, statements } from "./schema.ts";

const MAX_READS = 5;
const MAX_SHOWN = 1000;

const text = z.string().nullable();

export const statementDifferenceView = z.object({
  kind: z.enum(DIFFERENCE_KINDS),
  row: z.int().nullable().describe("In the file."),
  date: z.string(),
  statement_amount: amountOutput.nullable().describe("Money in is positive."),
  books_amount: amountOutput.nullable(),
  reference: text,
  description: text,
  resource_id: text,
  journal_ids: z
    .array(z.string())
    .describe("Of a match by hand, its oldest line lists all, and each other line up to 20."),
  booking_key: text.describe("The source_key that the line's journal would have, with ~2 added after a reversal."),
});
export type StatementDifference = z.infer<typeof statementDifferenceView>;

export const statementMatchView = statementDifferenceView
  .pick({ row: true, date: true, statement_amount: true, reference: true, description: true, journal_ids: true })
  .extend({
    currency: z.string(),
    how: z.enum(MATCH_REASONS).nullable().describe("Null, as the row is, where version 0.1 matched it."),
  })
  .meta({ id: "StatementMatch" });
export type StatementMatch = z.infer<typeof statementMatchView>;

export const statementSummaryView = z.object({
  id: z.string(),
  account: z.string(),
  currency: z.string(),
  first_day: z.string(),
  last_day: z.string(),
  lines: z.int(),
  matched: z.int(),
  difference_count: z.int(),
  proved: z.boolean().describe("The lines add up to the bank's own balances."),
  opening_balance: amountOutput.nullable(),
  closing_balance: amountOutput.nullable(),
  warnings: z.array(wordingOutput).describe("What was left out or assumed in reading the file."),
  layout: text.describe("The layout that the file was read with."),
  uploaded_by: z.string(),
  uploaded_at: z.string(),
});
export type StatementSummary = z.infer<typeof statementSummaryView>;

export const bankStatementView = statementSummaryView
  .extend({
    differences: z
      .array(statementDifferenceView)
      .describe("The first 1,000. The statement's `/differences` lists all."),
  })
  .meta({ id: "BankStatement" });
export type BankStatementView = z.infer<typeof bankStatementView>;

export function toSummary(statement: Statement): StatementSummary {
  return statementSummaryView.parse({
    ...statement,
    id: String(statement.id),
    opening_balance: statement.opening_balance?.toString() ?? null,
    closing_balance: statement.closing_balance?.toString() ?? null,
    warnings: fromStored(statement.warnings),
  });
}

const referenceOf = ({ refs, books_reference }: Item): string | null => JSON.parse(refs)[0] ?? books_reference;

function toDifference(item: Item): StatementDifference {
  return {
    kind: item.kind as StatementDifference["kind"],
    row: item.row,
    date: item.day,
    statement_amount: item.amount?.toString() ?? null,
    books_amount: item.books_amount?.toString() ?? null,
    reference: referenceOf(item),
    description: item.description,
    resource_id: item.resource_id,
    journal_ids: item.journal_ids,
    booking_key: item.kind === "only_in_statement" ? item.key : null,
  };
}

export const isStatement = (merchant: Merchant, number: number) =>
  and(eq(statements.merchant, merchant.id), eq(statements.id, number));

export async function readStatementRow(db: Db, merchant: Merchant, number: number): Promise<Statement> {
  const [row] = await db.select().from(statements).where(isStatement(merchant, number));
  if (!row) throw new Refusal(404, "not_found", say.statement_not_found({ number }));
  return row;
}

/** Reads a statement's items, and again if it is matched afresh meanwhile. */
export async function withItems<T>(
  db: Db,
  merchant: Merchant,
  number: number,
  read: (statement: Statement) => Promise<T>,
): Promise<T> {
  for (let tries = 1; ; tries++) {
    try {
      return await read(await readStatementRow(db, merchant, number));
    } catch (error) {
      if (!(error instanceof Refusal && error.code === "statement_changed") || tries === MAX_READS) throw error;
    }
  }
}

export function getBankStatement(db: Db, merchant: Merchant, number: number): Promise<BankStatementView> {
  return withItems(db, merchant, number, async (statement) => {
    const differences: StatementDifference[] = [];
    for await (const items of everyItem(db, statement, not(isMatched)))
      if (differences.push(...items.map(toDifference)) >= MAX_SHOWN) break;
    return { ...toSummary(statement), differences: differences.slice(0, MAX_SHOWN) };
  });
}

async function pageOfItems<T>(
  db: Db,
  merchant: Merchant,
  id: number,
  input: PageInput,
  matched: boolean,
  toView: (item: Item, statement: Statement) => T,
): Promise<Page<T>> {
  const statement = await readStatementRow(db, merchant, id);
  const items = await readItems(
    db,
    statement,
    matched ? isMatched : not(isMatched),
    readCursor(input.cursor, z.int()),
    input.limit + 1,
  );
  const page = toPage(items, input.limit, ({ position }) => position);
  return { ...page, data: page.data.map((item) => toView(item, statement)) };
}

export const listDifferences = (
  db: Db,
  merchant: Merchant,
  id: number,
  input: PageInput,
): Promise<Page<StatementDifference>> => pageOfItems(db, merchant, id, input, false, toDifference);

export const listMatches = (db: Db, merchant: Merchant, id: number, input: PageInput): Promise<Page<StatementMatch>> =>
  pageOfItems(db, merchant, id, input, true, (item, { currency }) =>
    statementMatchView.parse({ ...toDifference(item), currency, how: item.how }),
  );
