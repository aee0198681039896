import { batchKindsOf } from "../commands/parties/pay.ts";
import { setAt } from "../commands/payees.ts";
import type { Caller } from "../merchants/requests/audit.ts";
import type { Services } from "../merchants/services.ts";
import { canonicalJson, sha256 } from "../platform/values/json.ts";
import { type Message, readMessage } from "../platform/values/message.ts";
import { Refusal } from "../platform/values/refusal.ts";
import { inSlices } from "../platform/values/slices.ts";
import { folded, storable } from "../platform/values/text.ts";
import type { Params, PayeeField } from "../providers/api.ts";
import type { KindAt } from "../providers/registry.ts";
import { readIsolated } from "../sheets/read/isolated.ts";
import type { BatchFileInput } from "./columns.ts";
import { storeBatch } from "./create.ts";
import { batchingOf, type Entry, IN_ROWS, type ItemProblem } from "./items.ts";
import { say } from "./messages.ts";
import type { PayrollLine, PayrollOptions, readPayroll } from "./read-file.ts";
import { RepeatedBatch } from "./repeats.ts";
import type { BatchView } from "./view.ts";

const NEEDED: PayeeField[] = ["name", "document_type", "document", "bank", "account_type", "account_number"];

export const withoutMarks = (text: string | undefined): string | undefined =>
  text && /^[\d\s.,-]+$/.test(text) && !/[.,]\d{1,2}$/.test(text) ? text.replace(/[\s.,]/g, "") : text;

/** The provider's value for what a person wrote, where it has one. */
export const spelt = (known: Record<string, RegExp> | undefined, text: string): string | undefined =>
  Object.entries(known ?? {}).find(([, pattern]) => pattern.test(folded(text)))?.[0];

/** A row as the item that a program would have sent. */
export function toEntry(
  { row, texts, amount, problem }: PayrollLine,
  input: BatchFileInput,
  kinds: readonly KindAt[],
): Entry {
  const isKeyed = Boolean(texts.key);
  const fitting = kinds.find((each) => Boolean(batchingOf(each).paths.key) === isKeyed);
  if (!fitting)
    throw Refusal.field(422, "unsupported_command", "source", say.source_takes_no_batch({ source: input.source }));
  const { kind } = fitting;
  const { paths, constants = {}, spellings = {} } = batchingOf(fitting);
  const problems: ItemProblem[] = [];
  const refuse = (field: PayeeField, why: Message) => problems.push({ path: `params.${paths[field]}`, why });
  if (problem) refuse("amount", readMessage(problem));
  if (isKeyed && texts.account_number) refuse("key", say.item_two_destinations());

  if ((texts.currency?.toUpperCase() ?? input.currency) !== input.currency)
    refuse("amount", say.item_other_currency(input));

  const values: Partial<Record<PayeeField, string | object | undefined>> = {
    ...texts,
    source_account: (isKeyed && input.tenant_account_id) || input.account_id,
    routing: input.routing,
    document: withoutMarks(texts.document),
    key: withoutMarks(texts.key),
    account_number: withoutMarks(texts.account_number)?.replace(/(?<=\d)-(?=\d)/g, ""),
    amount: { amount: `${amount ?? 1}`, currency: input.currency },
  };
  const params: Params = {};
  for (const [field, path] of Object.entries(paths) as [PayeeField, string][]) {
    // A key needs no document, though with one a mistyped key pays nobody.
    if (isKeyed && !texts.document && field.startsWith("document")) continue;
    const given = values[field];
    const known = spellings[field];
    const value = (typeof given === "string" && spelt(known, given)) || given;
    // A party has its own destination.
    if (texts.party && !given) continue;
    if (!given && NEEDED.includes(field)) refuse(field, say.item_missing());
    else if (known && !(String(value) in known))
      refuse(field, say.item_unknown_value({ values: Object.keys(known).join(", ") }));
    if (value) setAt(params, path, value);
  }
  for (const [path, value] of Object.entries(constants)) setAt(params, path, value);

  const item = {
    kind,
    party: texts.party,
    reference: texts.reference ?? `${input.reference}/${row}`,
    params,
    account: texts.ledger_account ?? input.account,
  };
  return {
    place: row,
    item,
    problems,
    name: texts.name && storable(texts.name),
    document: texts.document && storable(texts.document),
  };
}

/** A refusal of a file's rows, with those rows as they were read, so that its sender can mend them. */
export class RefusedRows extends Refusal {
  constructor(
    { status, code, reason, problems }: Refusal,
    readonly lines: readonly PayrollLine[],
  ) {
    super(status, code, reason);
    this.problems.splice(0, 1);
    for (const problem of problems) this.problems.push(problem);
  }
}

/** Makes a batch of a CSV or XLSX file. */
export async function uploadBatch(
  services: Services,
  caller: Caller,
  options: PayrollOptions,
  bytes: Uint8Array,
): Promise<BatchView> {
  const provider = caller.merchant.sources.get(options.source)?.provider;
  const kinds = provider ? batchKindsOf(provider) : [];
  const { reading } = await readIsolated<typeof readPayroll>({
    reader: ["payouts/read-file", "readPayroll"],
    bytes,
    options,
  });
  if (reading instanceof Refusal) throw reading;
  const { lines, warnings } = reading;
  const entries: Entry[] = [];
  for await (const slice of inSlices(lines)) entries.push(...slice.map((line) => toEntry(line, options, kinds)));
  const unchecked = lines.filter(({ texts }) => texts.key && !texts.document);
  if (unchecked[0]) warnings.push(say.keys_without_document({ count: unchecked.length, row: unchecked[0].row }));
  const hash = sha256(bytes);
  // Only the file's own references prevent a second payment. Generated ones change with the batch's name.
  const file_hash = lines.some(({ texts }) => !texts.reference) && !options.corrects ? hash : undefined;
  const { source, reference, repeats, corrects } = options;
  return storeBatch(
    services,
    { ...caller, content: canonicalJson([{ ...options, repeats: repeats?.join(), corrects: corrects?.join() }, hash]) },
    { source, reference, entries, warnings, naming: IN_ROWS, file_hash, repeats, corrects },
    { action: "batch.create", detail: reference },
  ).catch((error: unknown) => {
    const isOfRows = error instanceof Refusal && error.problems[0]?.path?.startsWith("#/rows/");
    throw isOfRows && !(error instanceof RepeatedBatch) ? new RefusedRows(error, lines) : error;
  });
}
