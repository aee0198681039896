import { and, asc, eq, gt, inArray, sql } from "drizzle-orm";
import { z } from "zod";
import { findBatch } from "../commands/approvals/batches.ts";
import { fieldOf, paramsOf } from "../commands/payees.ts";
import { type Command, commands } from "../commands/schema.ts";
import { COMMAND_STATES, type CommandState } from "../commands/state.ts";
import type { Merchant } from "../merchants/merchant.ts";
import { visibleTo } from "../merchants/personal-data.ts";
import { hasScope, type Token } from "../merchants/tokens/token.ts";
import type { Db } from "../platform/db/database.ts";
import { everyPage, type Page, pageInput, readCursor, toPage } from "../platform/db/page.ts";
import { Message, nullableWordingOutput, type Reader, type Wording } from "../platform/values/message.ts";
import { amountOutput } from "../platform/values/money.ts";
import type { PayeeField } from "../providers/api.ts";
import { sheetInput } from "../sheets/write/download.ts";
import type { Cell, Sheet } from "../sheets/write/sheet.ts";
import { TEMPLATE_ROLES, templateHeadings } from "./columns.ts";

const text = z.string().nullable();
export const batchItemView = z
  .object({
    row: z.int().describe("In its file, or else its number from 1."),
    id: z.string().describe("Its command's."),
    kind: z.string(),
    reference: z.string(),
    state: z.enum(COMMAND_STATES),
    reason: nullableWordingOutput,
    amount: amountOutput,
    currency: z.string(),
    account: text,
    party: text,
    counterparty_name: text,
    counterparty_document: text,
    description: text,
    destination: z
      .object({ document_type: text, bank: text, account_type: text, account_number: text, key: text })
      .nullable()
      .describe("Only for a token that may pay or approve."),
  })
  .meta({ id: "BatchItem" });
export type BatchItemView = z.infer<typeof batchItemView>;

const ENDED: CommandState[] = ["failed", "rejected", "canceled"];

const isUnpaid = sql`${inArray(commands.state, ENDED)} and not exists (
  select from commands later where later.merchant = commands.merchant and later.reference = commands.reference and later.holds_reference)`;

const batchItemsFilter = z.object({
  only: z
    .enum(["unpaid"])
    .optional()
    .describe("Only those that failed, or were rejected or canceled, and are not being paid by another command."),
});
export const batchItemsInput = pageInput.extend(batchItemsFilter.shape);

function toItemView(command: Command, token: Token): BatchItemView {
  const params = paramsOf(command);
  const read = (field: PayeeField) => fieldOf(command, params, field);
  const fields = ["document_type", "bank", "account_type", "account_number", "key"] as const;
  return batchItemView.parse({
    ...command,
    row: command.place,
    amount: `${command.amount}`,
    counterparty_name: command.counterparty_name ?? read("name"),
    counterparty_document: command.counterparty_document ?? read("document"),
    description: read("description"),
    destination: hasScope(token, ["pay", "approve"])
      ? Object.fromEntries(fields.map((field) => [field, read(field)]))
      : null,
  });
}

export async function pageOfItems(
  db: Db,
  merchant: Merchant,
  id: string,
  input: z.infer<typeof batchItemsInput>,
): Promise<Page<Command>> {
  await findBatch(db, merchant, id);
  const where = and(
    eq(commands.merchant, merchant.id),
    eq(commands.batch, id),
    gt(commands.place, readCursor(input.cursor, z.int().max(2 ** 30)) ?? 0),
    input.only && isUnpaid,
  );
  return toPage(
    await db
      .select()
      .from(commands)
      .where(where)
      .orderBy(asc(commands.place))
      .limit(input.limit + 1),
    input.limit,
    ({ place }) => place,
  );
}

export async function listBatchItems(
  db: Db,
  token: Token,
  id: string,
  input: z.infer<typeof batchItemsInput>,
): Promise<Page<BatchItemView>> {
  const page = await pageOfItems(db, token.merchant, id, input);
  return { ...page, data: page.data.map((command) => toItemView(command, token)) };
}

export const batchResultsInput = sheetInput.extend(batchItemsFilter.shape);

const RESULT_HEADINGS = { en: ["Row", "State", "Reason"], es: ["Fila", "Estado", "Motivo"] };

/** A batch's items with what became of each, in the template's columns, so that unpaid ones can be corrected and sent again. */
export async function batchResults(
  db: Db,
  token: Token,
  id: string,
  { only, language }: z.infer<typeof batchResultsInput>,
  reader?: Reader,
): Promise<Sheet> {
  const { reference } = await findBatch(db, token.merchant, id);
  const worded = (reason: Wording | null) =>
    reason instanceof Message && reader ? reason.wordFor(reader) : reason && String(reason);
  async function* rows(): AsyncGenerator<Cell[][]> {
    for await (const items of everyPage((page) => listBatchItems(db, token, id, { ...page, only })))
      yield visibleTo(token, items).map((item) => {
        const {
          amount,
          currency,
          counterparty_name: name,
          counterparty_document: document,
          account: ledger_account,
        } = item;
        const fields: Partial<Record<string, unknown>> = {
          ...item,
          ...item.destination,
          name,
          document,
          ledger_account,
          account_type:
            item.destination?.account_type &&
            (reader?.word(item.destination.account_type) ?? item.destination.account_type),
          amount: { amount, currency },
        };
        return [
          ...TEMPLATE_ROLES.map((role) => (fields[role] ?? null) as Cell),
          item.row,
          reader?.word(item.state) ?? item.state,
          worded(item.reason),
        ];
      });
  }
  return {
    name: language === "es" ? "Lote" : "Batch",
    about: [reference],
    headings: [...templateHeadings(language), ...RESULT_HEADINGS[language]],
    rows: rows(),
  };
}
