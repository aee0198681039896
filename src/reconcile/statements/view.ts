import { and, desc, eq, lt } from "drizzle-orm";
import { z } from "zod";
import type { Merchant } from "../../config/config.ts";
import type { Db } from "../../platform/db/database.ts";
import { type Page, type PageInput, readCursor, toPage } from "../../platform/db/page.ts";
import { amountOutput } from "../../platform/values/money.ts";
import { Refusal } from "../../platform/values/refusal.ts";
import { say } from "./messages.ts";
import { statements } from "./schema.ts";

const text = z.string().nullable();

const differenceView = z.object({
  kind: z.enum(["only_in_statement", "only_in_books", "amount_mismatch", "several_candidates", "lookalike"]),
  row: z.int().nullable().describe("In the file."),
  date: z.string(),
  statement_amount: amountOutput.nullable().describe("Money in is positive."),
  books_amount: amountOutput.nullable(),
  reference: text,
  description: text,
  resource_id: text,
  journal_ids: z.array(z.string()),
  booking_key: text.describe("The source_key that the line's journal would have."),
});
export type StatementDifference = z.infer<typeof differenceView>;

export const statementSummaryView = z.object({
  id: z.string(),
  account: z.string(),
  currency: z.string(),
  first_day: z.string(),
  last_day: z.string(),
  lines: z.int(),
  matched: z.int(),
  difference_count: z.int(),
  uploaded_by: z.string(),
  uploaded_at: z.string(),
});
export type StatementSummary = z.infer<typeof statementSummaryView>;

export const bankStatementView = statementSummaryView
  .extend({ differences: z.array(differenceView) })
  .meta({ id: "BankStatement" });
export type BankStatementView = z.infer<typeof bankStatementView>;

export type StatementRow = typeof statements.$inferSelect;

const { id, account, currency, first_day, last_day, lines, matched, difference_count, uploaded_by, uploaded_at } =
  statements;
const SUMMARY = {
  id,
  account,
  currency,
  first_day,
  last_day,
  lines,
  matched,
  difference_count,
  uploaded_by,
  uploaded_at,
};

export const isStatement = (merchant: Merchant, number: number) =>
  and(eq(statements.merchant, merchant.id), eq(id, number));

export async function readStatementRow(db: Db, merchant: Merchant, number: number): Promise<StatementRow> {
  const [row] = await db.select().from(statements).where(isStatement(merchant, number));
  if (!row) throw new Refusal(404, "not_found", say.statement_not_found({ number }));
  return row;
}

export async function getBankStatement(db: Db, merchant: Merchant, number: number): Promise<BankStatementView> {
  const row = await readStatementRow(db, merchant, number);
  return { ...statementSummaryView.parse({ ...row, id: String(row.id) }), differences: JSON.parse(row.differences) };
}

/** Newest first. */
export async function listBankStatements(
  db: Db,
  merchant: Merchant,
  input: PageInput,
): Promise<Page<StatementSummary>> {
  const before = readCursor(input.cursor, z.int());
  const where = and(eq(statements.merchant, merchant.id), before === undefined ? undefined : lt(id, before));
  const rows = await db
    .select(SUMMARY)
    .from(statements)
    .where(where)
    .orderBy(desc(id))
    .limit(input.limit + 1);
  return toPage(
    rows.map((row) => ({ ...row, id: String(row.id) })),
    input.limit,
    (row) => Number(row.id),
  );
}
