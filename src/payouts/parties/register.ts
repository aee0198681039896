import { sql } from "drizzle-orm";
import { z } from "zod";
import { findParty, loadOwners, loadParties } from "../../commands/parties/pay.ts";
import type { Party, Payee } from "../../commands/parties/schema.ts";
import { PARTY_KINDS, parties } from "../../commands/parties/schema.ts";
import { isUnder } from "../../ledger/chart.ts";
import { UNAPPLIED } from "../../ledger/movements.ts";
import type { Books } from "../../merchants/books/write.ts";
import type { Merchant } from "../../merchants/merchant.ts";
import { commandsAt } from "../../merchants/merchant.ts";
import type { Caller } from "../../merchants/requests/audit.ts";
import { writeOnce } from "../../merchants/requests/write-once.ts";
import type { Services } from "../../merchants/services.ts";
import { insertRows, overwrite } from "../../platform/db/rows.ts";
import { accountInput } from "../../platform/values/account.ts";
import { instantAt } from "../../platform/values/clock.ts";
import type { Instant } from "../../platform/values/instant.ts";
import type { Message } from "../../platform/values/message.ts";
import { coded } from "../../platform/values/message.ts";
import { withoutCheckDigit } from "../../platform/values/nit.ts";
import { Refusal } from "../../platform/values/refusal.ts";
import { inSlices } from "../../platform/values/slices.ts";
import { idInput } from "../../platform/values/text.ts";
import { bankFinderAt } from "../check.ts";
import { spelt, withoutMarks } from "../from-file.ts";
import { BATCH_KINDS, batchingOf } from "../items.ts";
import { say } from "../messages.ts";
import { objectionToAccountNumber, objectionToDocument, objectionToKey } from "../payees.ts";
import type { PartyView } from "./view.ts";
import { toPartyView } from "./view.ts";

const ACCOUNTS = {
  seller: "liabilities:sellers",
  supplier: "liabilities:suppliers",
  employee: "liabilities:employees",
};

const destinationInput = z.union(
  [z.strictObject({ bank_code: idInput, type: idInput, number: idInput }), z.strictObject({ key: idInput })],
  { error: coded(say.destination_expected()) },
);

export const partyInput = z.strictObject({
  id: z
    .string()
    .regex(/^[\p{L}\p{N}][\p{L}\p{N}_.-]{0,99}$/u, coded(say.party_id_invalid()))
    .meta({ pattern: "^\\S{1,100}$" })
    .describe("Your own id for it."),
  kind: z.enum(PARTY_KINDS).optional().describe("By default a seller."),
  name: idInput,
  document_type: idInput.describe("Such as CC or NIT."),
  document_number: idInput,
  account: accountInput
    .optional()
    .describe("What it is owed. By default its id under liabilities:sellers, :suppliers or :employees."),
  destination: destinationInput.optional().describe("A bank account, or a Bre-B key. Without one it cannot be paid."),
});
export type PartyInput = z.infer<typeof partyInput>;

export interface PartyProblem {
  field: string;
  problem: Message;
}

type FindBank = Awaited<ReturnType<typeof bankFinderAt>>;

/** The provider's spellings of a payee's fields. */
export const SPELLINGS = BATCH_KINDS.map(batchingOf).find(({ paths }) => paths.bank)?.spellings ?? {};

/** The banks of the merchant's first source that pays into bank accounts. */
export async function bankFinderOf(services: Services, merchant: Merchant): Promise<FindBank> {
  const source = [...merchant.sources.values()].find((each) =>
    commandsAt(each).some(([, { batching }]) => batching?.paths.bank),
  );
  return source && bankFinderAt(services, merchant, source.name);
}

/** A party as it is kept, with what can be told to be wrong before the bank is asked. */
export function checkParty(input: PartyInput, findBank: FindBank): { payee: Payee; problems: PartyProblem[] } {
  const { destination: to } = input;
  const problems: PartyProblem[] = [];
  const refuse = (field: string, problem: Message | undefined) => problem && problems.push({ field, problem });
  function known(field: string, values: Record<string, RegExp> = {}, text: string): string {
    const value = text in values ? text : spelt(values, text);
    if (!value) refuse(field, say.item_unknown_value({ values: Object.keys(values).join(", ") }));
    return value ?? text;
  }

  // Other spacing, or accents as marks of their own, would read as a change of payee.
  const name = input.name.normalize().replace(/\s+/g, " ").trim();
  if (!name) refuse("name", say.item_missing());
  const document_type = known("document_type", SPELLINGS.document_type, input.document_type);
  const document = withoutMarks(input.document_number) ?? "";
  refuse("document_number", objectionToDocument(document_type, document));
  const payee = {
    name,
    document_type,
    document_number: document_type === "NIT" ? withoutCheckDigit(document) : document,
  };
  if (!to) return { payee: { ...payee, destination: null }, problems };
  if ("key" in to) {
    const key = withoutMarks(to.key) ?? "";
    refuse("destination.key", objectionToKey(key));
    return { payee: { ...payee, destination: { key } }, problems };
  }
  const bank = findBank?.(to.bank_code);
  if (!bank)
    refuse(
      "destination.bank_code",
      findBank ? say.bank_unknown() : /^\d+$/.test(to.bank_code) ? undefined : say.bank_needs_code(),
    );
  const number = to.number.replace(/(?<=\d)[\s.-](?=\d)/g, "");
  refuse("destination.number", objectionToAccountNumber(/E/i.test(number) ? to.number : number));
  const type = known("destination.type", SPELLINGS.account_type, to.type);
  return { payee: { ...payee, destination: { bank_code: bank?.code ?? to.bank_code, type, number } }, problems };
}

export type Outcome = "created" | "changed" | "awaiting_approval" | "unchanged";

/** The row that a party becomes. Where the merchant has second approvers, a change waits for one. */
function rowFor(
  known: Party | undefined,
  input: PartyInput,
  payee: string,
  caller: Caller,
  now: Instant,
): [Omit<Party, "merchant">, Outcome] {
  const kind = input.kind ?? known?.kind ?? "seller";
  const account = input.account ?? known?.account ?? `${ACCOUNTS[kind]}:${input.id}`;
  const settled = { kind, account, payee, expected_payee: null, expected_account: null, expected_by: null };
  if (!known) return [{ ...settled, id: input.id, changed_at: null, is_paused: false, created_at: now }, "created"];
  // To send a party as it stands also withdraws a change that waits.
  if (known.payee === payee && known.account === account) return [{ ...known, ...settled }, "unchanged"];
  if (!caller.merchant.second_approver_over) return [{ ...known, ...settled, changed_at: now }, "changed"];
  const isRepeat = known.expected_payee === payee && known.expected_account === account;
  const makers = [...new Set([...((isRepeat && known.expected_by) || []), ...(caller.stands_for ?? [caller.token])])];
  return [
    { ...known, kind, expected_payee: payee, expected_account: account, expected_by: makers },
    "awaiting_approval",
  ];
}

/** Stores parties, new or known, all or none. `refuse` words the problem of the one at an index. */
export async function saveParties(
  books: Books,
  caller: Caller,
  all: readonly { input: PartyInput; payee: Payee }[],
  now: Instant,
  refuse: (index: number, problem: PartyProblem) => Refusal,
): Promise<Outcome[]> {
  const { tx, merchant } = books;
  const known = await loadParties(
    tx,
    merchant,
    all.map(({ input }) => input.id),
  );
  const rows = all.map(({ input, payee }) => rowFor(known.get(input.id), input, JSON.stringify(payee), caller, now));
  const accounts = rows.map(([row]) => row.expected_account ?? row.account);
  const ownerOf = await loadOwners(tx, merchant, accounts);
  const claimed = new Map<string, string>();
  for (const [index, [{ id }]] of rows.entries()) {
    const account = accounts[index] ?? "";
    const owner = claimed.get(account) ?? ownerOf(account)?.id ?? id;
    if (owner !== id)
      throw refuse(index, { field: "account", problem: say.account_of_other_party({ account, id: owner }) });
    if (
      isUnder(account, "assets") ||
      account === UNAPPLIED ||
      /^liabilities(:sellers|:suppliers|:employees)?$/.test(account)
    )
      throw refuse(index, { field: "account", problem: say.account_not_for_party({ account }) });
    if (isUnder(account, "liabilities")) claimed.set(account, id);
  }
  const changing = overwrite([
    "kind",
    "account",
    "payee",
    "expected_payee",
    "expected_account",
    "expected_by",
    "changed_at",
  ]);
  for await (const slice of inSlices(rows.map(([row]) => row)))
    await tx.execute(
      sql`${insertRows(parties, merchant.id, slice)} on conflict (merchant, id) do update set ${changing}`,
    );
  const waiting = rows.filter(([, outcome]) => outcome === "awaiting_approval");
  books.trouble.push(...waiting.map(([{ id }]) => ({ kind: "party_waiting" as const, label: id })));
  return rows.map(([, outcome]) => outcome);
}

/** Registers a party, or changes the one that has its id. */
export async function registerParty(services: Services, caller: Caller, input: PartyInput): Promise<PartyView> {
  const refuse = (_: number, { field, problem }: PartyProblem) => Refusal.field(422, "invalid_field", field, problem);
  const findBank =
    input.destination && "bank_code" in input.destination ? await bankFinderOf(services, caller.merchant) : undefined;
  const {
    payee,
    problems: [problem],
  } = checkParty(input, findBank);
  if (problem) throw refuse(0, problem);
  return writeOnce(services.db, caller, { action: "party.save", subject: input.id }, async (books) => {
    await saveParties(books, caller, [{ input, payee }], instantAt(services.clock()), refuse);
    return toPartyView(await findParty(books.tx, books.merchant, input.id));
  });
}
