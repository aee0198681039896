import { z } from "zod";
import { referenceInput } from "../commands/draft.ts";
import { batchKindsOf } from "../commands/parties/pay.ts";
import { fieldOf } from "../commands/payees.ts";
import { withholdInput } from "../ledger/allocation/taxes.ts";
import { accountInput } from "../platform/values/account.ts";
import type { Message } from "../platform/values/message.ts";
import { type Problem, Refusal } from "../platform/values/refusal.ts";
import { idInput } from "../platform/values/text.ts";
import type { Batching, PayeeField } from "../providers/api.ts";
import { type KindAt, kindOf, PROVIDER_NAMES } from "../providers/registry.ts";
import { say as sayOfSheets } from "../sheets/messages.ts";
import { say } from "./messages.ts";

export const MAX_ITEMS = 10_000;
export const BATCH_KINDS = PROVIDER_NAMES.flatMap(batchKindsOf);

export const itemInput = z.strictObject({
  kind: z.enum(BATCH_KINDS.map(({ kind }) => kind)).describe("Not needed with `party`."),
  party: idInput.optional().describe("The id of the party to pay, in place of its bank details."),
  reference: referenceInput,
  params: z.record(z.string(), z.unknown()).describe("As for a command."),
  account: accountInput.optional().describe("The ledger account to debit."),
  withhold: withholdInput.optional(),
});

/** What is wrong with an item. `path` has dots, as in `params.amount`. */
export interface ItemProblem {
  path: string;
  why: Message;
  code?: string;
}

/** An item before it is checked. */
export interface Entry {
  /** Its row in a file, or else its number from 1. */
  place: number;
  item: unknown;
  /** What its file's reader found. */
  problems?: readonly ItemProblem[];
  /** As its file named the payee. */
  name?: string | null | undefined;
  document?: string | null | undefined;
}

export const batchingOf = (command: KindAt): Batching => kindOf(command).batching as Batching;

/** Where an item's money goes. Undefined for a target that only the provider knows. */
export function destinationOf(kind: KindAt, params: unknown): string | undefined {
  const read = (field: PayeeField) => fieldOf(kind, params, field);
  const account = read("account_number") && `${read("bank")} ${read("account_number")}`;
  return (read("key") ?? (account || read("document")))?.toLowerCase();
}

const MAX_NAMED = 6;

/** One batch's id, or several joined by commas. */
const batchIdsInput = idInput
  .transform((text) => [...new Set(text.split(/\s*,\s*/))].sort())
  .pipe(z.array(idInput).max(MAX_NAMED));

/** What a person says of a batch that looks like an earlier one. */
export const repetitionInput = z.object({
  repeats: batchIdsInput
    .optional()
    .describe("The id of a batch whose payments this one makes again on purpose. Join several with commas."),
  corrects: batchIdsInput
    .optional()
    .describe("The id of a batch of which this is a new version. Only new rows and differences are paid."),
});
export type Repetition = z.infer<typeof repetitionInput>;

/** How a batch's items are named to whoever sent it: by their rows, or by their paths in its JSON. */
export interface Naming {
  of(entry: Entry): Message;
  problem(entry: Entry, problem: ItemProblem): Problem;
}

export const IN_JSON: Naming = {
  of: ({ place }) => say.item_number({ number: place - 1 }),
  problem: ({ place }, { path, why, code = "invalid_field" }) =>
    Refusal.field(422, code, ["items", place - 1, path || []].flat().join("."), why).problems[0] as Problem,
};

/** The column of a file that a path of an item comes from. */
function columnAt(path: string): string {
  if (path === "account") return "ledger_account";
  const fields = BATCH_KINDS.flatMap((kind) => Object.entries(batchingOf(kind).paths));
  return fields.find(([, own]) => `${path}.`.startsWith(`params.${own}.`))?.[0] ?? path;
}

export const IN_ROWS: Naming = {
  of: ({ place }) => say.row_number({ number: place }),
  problem: ({ place: row }, { path, why, code = "invalid_field" }) => ({
    error_code: code,
    message: sayOfSheets.in_row({ row, field: columnAt(path), problem: why }),
    path: `#/rows/${row}/${columnAt(path)}`,
  }),
};
