import { z } from "zod";
import type { Caller } from "../../merchants/requests/audit.ts";
import { writeOnce } from "../../merchants/requests/write-once.ts";
import type { Services } from "../../merchants/services.ts";
import { instantAt } from "../../platform/values/clock.ts";
import { sha256 } from "../../platform/values/json.ts";
import type { Language } from "../../platform/values/message.ts";
import { wordingOutput } from "../../platform/values/message.ts";
import { describeIssue } from "../../platform/values/refusal.ts";
import { inSlices } from "../../platform/values/slices.ts";
import { recordsIn } from "../../sheets/read/isolated.ts";
import type { RecordLine, recordOptions } from "../../sheets/read/records.ts";
import { refusalOfRows } from "../../sheets/read/refusals.ts";
import type { Sheet } from "../../sheets/write/sheet.ts";
import { COLUMNS } from "../columns.ts";
import { spelt } from "../from-file.ts";
import { say } from "../messages.ts";
import type { PartyProblem } from "./register.ts";
import { bankFinderOf, checkParty, partyInput, saveParties } from "./register.ts";

const MAX_PARTIES = 50_000;

const SHARED = [
  "name",
  "document_type",
  "document",
  "bank",
  "account_type",
  "account_number",
  "key",
  "ledger_account",
] as const;

const HEADINGS = {
  id: new RegExp(`^(id|codigo)$|${COLUMNS.party.pattern.source}`),
  kind: /^(kind|tipo( de tercero)?|clase)$/,
  ...(Object.fromEntries(SHARED.map((role) => [role, COLUMNS[role].pattern])) as Record<
    (typeof SHARED)[number],
    RegExp
  >),
};

const KINDS = {
  seller: /^(seller|vendedora?)$/,
  supplier: /^(supplier|proveedora?)$/,
  employee: /^(employee|emplead[oa])$/,
};

/** The column that each of a party's fields comes from. */
const COLUMN_OF: Partial<Record<string, string>> = {
  document_number: "document",
  account: "ledger_account",
  destination: "account_number",
  "destination.bank_code": "bank",
  "destination.type": "account_type",
  "destination.number": "account_number",
  "destination.key": "key",
};

export const partiesTemplate = (language: Language): Sheet => ({
  name: language === "es" ? "Plantilla de terceros" : "Parties template",
  headings: ["Id", language === "es" ? "Tipo de tercero" : "Kind", ...SHARED.map((role) => COLUMNS[role][language])],
  rows: [],
  text_columns: [...Array(SHARED.length + 2).keys()],
});

export const partiesUploadView = z.object({
  created: z.int(),
  changed: z.int(),
  awaiting_approval: z.int(),
  unchanged: z.int(),
  warnings: z.array(wordingOutput),
});

/** A row as the party that a program would have sent. With both a key and an account, it is refused. */
function toInput({
  id,
  kind,
  name,
  document_type,
  document,
  ledger_account,
  key,
  ...rest
}: RecordLine<keyof typeof HEADINGS>["texts"]): unknown {
  const account = (rest.account_number || (!key && rest.bank)) && {
    bank_code: rest.bank,
    type: rest.account_type,
    number: rest.account_number,
  };
  const destination = key || account ? { ...account, ...(key && { key }) } : undefined;
  return {
    id,
    kind: kind && (spelt(KINDS, kind) ?? kind),
    name,
    document_type,
    document_number: document,
    account: ledger_account,
    destination,
  };
}

/** Registers or changes each party of a spreadsheet, all or none. */
export async function uploadParties(
  services: Services,
  caller: Caller,
  options: z.infer<typeof recordOptions>,
  bytes: Uint8Array,
): Promise<z.infer<typeof partiesUploadView>> {
  const needed = ["id", "name", "document_type", "document"];
  const { lines, warnings } = await recordsIn(bytes, { ...options, headings: HEADINGS, needed, max_rows: MAX_PARTIES });
  const findBank = await bankFinderOf(services, caller.merchant);
  const placed = (row: number, { field, problem }: PartyProblem) => ({
    row,
    field: COLUMN_OF[field] ?? field,
    problem,
  });
  const problems: ReturnType<typeof placed>[] = [];
  const all: Parameters<typeof saveParties>[2][number][] = [];
  const rows = new Map<string | undefined, number>();
  for await (const slice of inSlices(lines))
    for (const { row, texts } of slice) {
      const { data: input, error } = partyInput.safeParse(toInput(texts));
      const checked = input && checkParty(input, findBank);
      const own =
        checked?.problems ??
        (error?.issues ?? []).map((issue) => ({
          field: issue.path.join("."),
          problem: issue.code === "invalid_type" ? say.item_missing() : describeIssue({ ...issue, path: [] }),
        }));
      if (input && rows.has(input.id))
        own.push({ field: "id", problem: say.party_repeated({ row: rows.get(input.id) }) });
      rows.set(input?.id, row);
      problems.push(...own.map((each) => placed(row, each)));
      if (input && checked) all.push({ input, payee: checked.payee });
    }
  if (problems.length) throw refusalOfRows(problems);

  const audited = { action: "parties.upload", detail: `rows: ${all.length}` };
  return writeOnce(services.db, { ...caller, content: sha256(bytes) }, audited, async (books) => {
    const refuse = (index: number, problem: PartyProblem) => refusalOfRows([placed(lines[index]?.row ?? 0, problem)]);
    const outcomes = await saveParties(books, caller, all, instantAt(services.clock()), refuse);
    const count = (wanted: (typeof outcomes)[number]) => outcomes.filter((each) => each === wanted).length;
    return {
      created: count("created"),
      changed: count("changed"),
      awaiting_approval: count("awaiting_approval"),
      unchanged: count("unchanged"),
      warnings,
    };
  });
}
