// The reader runs in a process of its own, and its messages are worded in this one.
import { sampleView } from "../../sheets/read/sample.ts";
import "./file/messages.ts";
import { z } from "zod";
import type { Merchant } from "../../merchants/merchant.ts";
import type { Db } from "../../platform/db/database.ts";
import { nullableWordingOutput, wordingOutput } from "../../platform/values/message.ts";
import { amountOutput } from "../../platform/values/money.ts";
import { Refusal } from "../../platform/values/refusal.ts";
import { readIsolated } from "../../sheets/read/isolated.ts";
import type { readStatement } from "./file/read.ts";
import type { ReadOptions } from "./file/reading.ts";
import { withLayout } from "./layouts.ts";
import type { StatementOptions } from "./options.ts";

const LINES_SHOWN = 20;

export const previewView = z
  .object({
    layout: z.string().nullable(),
    ...sampleView.shape,
    problem: nullableWordingOutput.describe("Why an upload would be refused."),
    first_lines: z
      .array(
        z.object({
          row: z.int(),
          date: z.string(),
          amount: amountOutput,
          reference: z.string().nullable(),
          description: z.string(),
        }),
      )
      .describe("The first lines, as they were read."),
    lines: z.int(),
    currency: z.string(),
    total_in: amountOutput,
    total_out: amountOutput,
    proved: z.boolean(),
    opening_balance: amountOutput.nullable(),
    closing_balance: amountOutput.nullable(),
    warnings: z.array(wordingOutput),
  })
  .meta({ id: "StatementPreview" });
export type PreviewView = z.infer<typeof previewView>;

/** How a file would be read. Nothing is stored. */
export async function previewStatement(
  db: Db,
  merchant: Merchant,
  given: StatementOptions,
  bytes: Uint8Array,
): Promise<PreviewView> {
  const options = await withLayout(db, merchant, given);
  const { sample, reading } = await readStatementFile(bytes, options);
  const read = reading instanceof Refusal ? undefined : reading;
  const lines = read?.lines ?? [];
  const total = (sign: bigint) =>
    String(lines.reduce((sum, { amount }) => (amount * sign > 0n ? sum + amount * sign : sum), 0n));
  return {
    ...sample,
    layout: sample.layout ?? null,
    problem: reading instanceof Refusal ? reading.reason : null,
    first_lines: lines.slice(0, LINES_SHOWN).map(({ row, day, amount, references, description }) => ({
      row,
      date: day,
      amount: String(amount),
      reference: references[0] ?? null,
      description,
    })),
    lines: lines.length,
    currency: options.currency,
    total_in: total(1n),
    total_out: total(-1n),
    proved: read?.proved ?? false,
    opening_balance: read?.opening_balance?.toString() ?? null,
    closing_balance: read?.closing_balance?.toString() ?? null,
    warnings: read?.warnings ?? [],
  };
}

export const readStatementFile = (bytes: Uint8Array, options: ReadOptions) =>
  readIsolated<typeof readStatement>({ reader: ["reconcile/statements/file/read", "readStatement"], bytes, options });
