import type { z } from "zod";
import { type CommandDraft, draftOf, kindAt, providerAt, withholding } from "../commands/draft.ts";
import { say as sayOfCommands } from "../commands/messages.ts";
import { loadParties, payoutTo } from "../commands/parties/pay.ts";
import { payeeOf } from "../commands/parties/schema.ts";
import { fieldOf, setAt } from "../commands/payees.ts";
import type { Command } from "../commands/schema.ts";
import type { Merchant } from "../merchants/merchant.ts";
import type { Caller } from "../merchants/requests/audit.ts";
import type { Services } from "../merchants/services.ts";
import { isRecord } from "../platform/values/json.ts";
import { Message, moneyOf } from "../platform/values/message.ts";
import { withoutCheckDigit } from "../platform/values/nit.ts";
import { describeIssue, Refusal } from "../platform/values/refusal.ts";
import { inSlices } from "../platform/values/slices.ts";
import type { Bank, Params, PayeeField, Sender } from "../providers/api.ts";
import { inner, label } from "../providers/fields.ts";
import { type KindAt, kindOf, type ProviderName } from "../providers/registry.ts";
import { batchingOf, destinationOf, type Entry, type ItemProblem, itemInput, type Naming } from "./items.ts";
import { say } from "./messages.ts";
import { bankFinder, objectionToAccountNumber, objectionToDocument, objectionToKey } from "./payees.ts";

const MAX_PAIRS_NAMED = 20;

/** An entry with all that is wrong with it by itself and among the others. Only a sound one has a draft. */
export interface Checked {
  entry: Entry;
  reference: string | undefined;
  problems: ItemProblem[];
  draft?: CommandDraft & Pick<Command, "counterparty_name" | "counterparty_document">;
  destination?: string | undefined;
  /** The same for two items that pay one amount into one place. */
  payment?: string;
  source_account?: string;
}

const problemsIn = ({ issues }: z.ZodError, ...root: string[]): ItemProblem[] =>
  issues.map((issue) => ({ path: [...root, ...issue.path].join("."), why: describeIssue({ ...issue, path: [] }) }));

/** Also writes Mono's code for the bank into the params, and a NIT without its check digit. `findBank` is undefined while Mono's list cannot be had. */
function payeeProblems(
  kind: KindAt,
  params: Params,
  findBank: ((text: string) => Bank | undefined) | undefined,
): ItemProblem[] {
  const { paths } = batchingOf(kind);
  const read = (field: PayeeField) => fieldOf(kind, params, field);
  const named = read("bank");
  const type = read("account_type");
  const number = read("account_number");
  const document = read("document");
  // A QR code's text goes in the same field.
  const key = label(inner(params, "query"), "format") === "plain_key" && read("key");
  const bank = named ? findBank?.(named) : undefined;
  if (bank && paths.bank) setAt(params, paths.bank, bank.code);
  const objection = document && objectionToDocument(read("document_type"), document);
  if (document && !objection && paths.document && read("document_type") === "NIT")
    setAt(params, paths.document, withoutCheckDigit(document));
  const isLacking = type && bank?.account_types.length && !bank.account_types.includes(type);
  const found: Partial<Record<PayeeField, Message | false | "" | 0 | null>> = {
    bank: named && !bank && (findBank ? say.bank_unknown() : !/^\d+$/.test(named) && say.bank_needs_code()),
    account_type: isLacking && say.account_type_lacking({ bank: bank.name, types: bank.account_types.join(", ") }),
    account_number: number && objectionToAccountNumber(number),
    document: objection,
    key: key && objectionToKey(key),
  };
  return Object.entries(found).flatMap(([field, why]) =>
    why ? { path: `params.${paths[field as PayeeField]}`, why } : [],
  );
}

/** Finds banks in the source's list. Undefined while that cannot be had. */
export async function bankFinderAt(
  services: Services,
  merchant: Merchant,
  source: string,
): Promise<ReturnType<typeof bankFinder> | undefined> {
  const banks = await services
    .listBanks(merchant, { source, kind: "transfers", limit: 1000 })
    .catch((error: unknown) => (error instanceof Refusal ? undefined : Promise.reject(error)));
  return banks && bankFinder(banks.data);
}

/** An entry, and its item as it is to be checked. */
type Completed = [entry: Entry, item: unknown];

/** Gives each item that names a party that party's destination, and by default its account. */
async function withParties(
  { db }: Services,
  merchant: Merchant,
  provider: ProviderName,
  entries: readonly Entry[],
): Promise<Completed[]> {
  const found = await loadParties(
    db,
    merchant,
    entries.flatMap(({ item }) => label(item, "party") ?? []),
  );
  return entries.map((entry) => {
    const { item, problems = [] } = entry;
    const id = label(item, "party");
    if (!id || !isRecord(item) || !isRecord(item.params)) return [entry, item];
    const party = found.get(id);
    const payout = party ? payoutTo(party, provider, item.params) : sayOfCommands.party_not_found({ id });
    if (!party || payout instanceof Message)
      return [{ ...entry, problems: [...problems, { path: "party", why: payout as Message }] }, item];
    const { name, document_number: document } = payeeOf(party);
    return [
      { ...entry, name, document },
      { ...item, kind: payout.kind, params: payout.params, account: item.account ?? party.account },
    ];
  });
}

/** Checks every item of a batch, except for the checks that need the books. */
export async function checkEntries(
  services: Services,
  caller: Caller,
  { source, entries, naming }: { source: string; entries: readonly Entry[]; naming: Naming },
): Promise<{ all: Checked[]; warnings: Message[] }> {
  const { merchant } = caller;
  const provider = providerAt(merchant, source);
  const kinds = new Map<string | null, { kind: KindAt; sender: Sender | undefined }>();
  let banks: { find: Awaited<ReturnType<typeof bankFinderAt>> } | undefined;
  const references = new Map<string, Entry>();
  let currency: string | undefined;

  async function learnKinds(slice: readonly Completed[]): Promise<void> {
    const named = new Set(slice.map(([, item]) => label(item, "kind")));
    for (const name of itemInput.shape.kind.options.filter((each) => named.has(each) && !kinds.has(each))) {
      const kind = kindAt(merchant, source, name);
      kinds.set(name, { kind, sender: services.connectionOf(merchant, source, kindOf(kind).channel).sender });
      if (batchingOf(kind).paths.bank) banks ??= { find: await bankFinderAt(services, merchant, source) };
    }
  }

  function check([entry, completed]: Completed): Checked {
    // A party that cannot be paid has said why, and has left its item without a kind.
    if (entry.problems?.some(({ path }) => path === "party"))
      return { entry, reference: undefined, problems: [...entry.problems] };
    const item = itemInput.safeParse(completed);
    const problems = [...(entry.problems ?? []), ...(item.error ? problemsIn(item.error) : [])];
    const reference = label(completed, "reference") ?? undefined;
    const earlier = references.get(reference ?? "");
    if (earlier) problems.push({ path: "reference", why: say.item_reference_repeated({ other: naming.of(earlier) }) });
    else if (reference) references.set(reference, entry);

    const { kind, sender } = kinds.get(label(completed, "kind")) ?? {};
    const given = inner(completed, "params");
    if (!kind || !isRecord(given)) return { entry, reference, problems };
    problems.push(...payeeProblems(kind, given, banks?.find));
    const { params: shape, amountOf } = kindOf(kind);
    const params = shape.safeParse(given);
    if (params.error) problems.push(...problemsIn(params.error, "params"));
    const money = amountOf(given);
    const cap = sender?.capOf?.(kind.kind);
    currency ??= money?.currency;
    if (!money) problems.push({ path: "params.amount", why: say.item_missing() });
    else if (money.currency !== currency)
      problems.push({ path: "params.amount", why: say.item_other_currency({ currency }) });
    else if (cap && money.amount > cap)
      problems.push({ path: "params.amount", why: say.item_over_cap({ cap: moneyOf(cap, money.currency) }) });
    if (problems.length || !item.data || !params.data) return { entry, reference, problems };

    const asked = { ...item.data, ...kind, source, params: params.data, priority: "batch" as const };
    const net = asked.withhold && withholding(asked);
    if (net instanceof Message) return { entry, reference, problems: [{ path: "withhold", why: net }] };

    const read = (field: PayeeField) => fieldOf(kind, params.data, field);
    const destination = destinationOf(kind, params.data);
    const draft = {
      ...draftOf(services, caller, { ...asked, ...net }),
      counterparty_name: read("name") ?? entry.name ?? null,
      counterparty_document: read("document") ?? entry.document ?? null,
    };
    return {
      entry,
      reference,
      problems,
      draft,
      destination,
      payment: `${destination ?? reference} ${money?.amount}`.toLowerCase(),
      source_account: read("source_account") ?? "",
    };
  }

  const all: Checked[] = [];
  // A slice at a time, so that a run over thousands of parties never holds all of their completed items.
  for await (const slice of inSlices(entries, 200)) {
    const completed = await withParties(services, merchant, provider, slice);
    await learnKinds(completed);
    all.push(...completed.map(check));
  }
  const warnings = banks && !banks.find ? [say.banks_unchecked()] : [];
  return { all, warnings: [...warnings, ...payeesTwice(all, naming)] };
}

function payeesTwice(all: readonly Checked[], naming: Naming): Message[] {
  const firsts = new Map<string, Entry>();
  const pairs = all.flatMap(({ entry, payment }) => {
    const first = payment && firsts.get(payment);
    if (payment && !first) firsts.set(payment, entry);
    return first ? say.payee_twice({ first: naming.of(first), second: naming.of(entry) }) : [];
  });
  const more = pairs.length - MAX_PAIRS_NAMED;
  return more > 0 ? [...pairs.slice(0, MAX_PAIRS_NAMED), say.more_payees_twice({ count: more })] : pairs;
}
