// A party's money goes to its own destination, and nowhere else.

import type { SQL } from "drizzle-orm";
import { sql } from "drizzle-orm";
import { digitsOf } from "../../ledger/allocation/rules.ts";
import { ancestorsOf, isUnder } from "../../ledger/chart.ts";
import type { Books } from "../../merchants/books/write.ts";
import type { Merchant } from "../../merchants/merchant.ts";
import type { Db } from "../../platform/db/database.ts";
import { arrayOf, decodeRow, parameter } from "../../platform/db/rows.ts";
import type { Message } from "../../platform/values/message.ts";
import { Refusal } from "../../platform/values/refusal.ts";
import type { Params, PayeeField } from "../../providers/api.ts";
import type { KindAt, ProviderName } from "../../providers/registry.ts";
import { commandsOf, kindOf } from "../../providers/registry.ts";
import { say } from "../messages.ts";
import { fieldOf, paramsOf, setAt } from "../payees.ts";
import type { Command } from "../schema.ts";
import type { Party } from "./schema.ts";
import { parties, payeeOf } from "./schema.ts";

const MAX_IDS_NAMED = 500;

async function loadBy(db: Db, merchant: Merchant, isWanted: SQL, values: readonly string[]): Promise<Party[]> {
  if (!values.length) return [];
  const rows = await db.execute(sql`
    select found.* from unnest(${arrayOf([...new Set(values)], "text")}) as wanted (value),
      lateral (select * from parties where merchant = ${parameter(merchant.id)} and ${isWanted} limit 1) found`);
  return rows.map((row) => decodeRow(parties, row));
}

export const loadParties = async (db: Db, merchant: Merchant, ids: readonly string[]): Promise<Map<string, Party>> =>
  new Map((await loadBy(db, merchant, sql`id = wanted.value`, ids)).map((party) => [party.id, party]));

export async function findParty(db: Db, merchant: Merchant, id: string): Promise<Party> {
  const party = (await loadParties(db, merchant, [id])).get(id);
  if (!party) throw new Refusal(404, "not_found", say.party_not_found({ id }));
  return party;
}

/** Gives the party that each of these accounts is owed to: its own, or that of an account above it. Only a liability has one. */
export async function loadOwners(
  db: Db,
  merchant: Merchant,
  accounts: readonly string[],
): Promise<(account: string) => Party | undefined> {
  const namesOf = (account: string) =>
    isUnder(account, "liabilities") ? [account, ...ancestorsOf(account).reverse()] : [];
  const found = await loadBy(
    db,
    merchant,
    sql`account = wanted.value and starts_with(account, 'liabilities')`,
    accounts.flatMap(namesOf),
  );
  const byAccount = new Map(found.map((party) => [party.account, party]));
  return (account) =>
    namesOf(account)
      .map((name) => byAccount.get(name))
      .find(Boolean);
}

/** The kinds of command that a provider takes many of in one call. */
export const batchKindsOf = (provider: ProviderName): KindAt[] =>
  commandsOf(provider).flatMap(([kind, { batching }]) => (batching ? { provider, kind } : []));

/** A party's destination under the names of a payout's fields. */
function fieldsOf(party: Party): Partial<Record<PayeeField, string | null | undefined>> {
  const { name, document_type, document_number: document, destination: to } = payeeOf(party);
  return {
    name,
    document_type,
    document,
    bank: to?.bank_code,
    account_type: to?.type,
    account_number: to?.number,
    key: to?.key,
  };
}

const hasDestination = (party: Party): boolean => Boolean(fieldsOf(party).key ?? fieldsOf(party).account_number);

/** A payout's kind and params with the party's own destination. What `given` has is kept, and is held against it later. */
export function payoutTo(party: Party, provider: ProviderName, given: Params): (KindAt & { params: Params }) | Message {
  const fields = fieldsOf(party);
  const fitting = batchKindsOf(provider).find(
    (each) => Boolean(kindOf(each).batching?.paths.key) === Boolean(fields.key),
  );
  const { paths, constants = {} } = (fitting && kindOf(fitting).batching) ?? {};
  if (!fitting || !paths) return say.source_pays_no_party();
  if (!hasDestination(party)) return say.party_lacks_destination({ id: party.id });
  const { account_id, tenant_account_id, ...params } = structuredClone(given);
  const own = { ...fields, source_account: (fields.key && tenant_account_id) || account_id || tenant_account_id };
  for (const [field, path] of Object.entries(paths) as [PayeeField, string][])
    if (own[field] && !fieldOf(fitting, params, field)) setAt(params, path, own[field]);
  for (const [path, value] of Object.entries(constants)) setAt(params, path, value);
  return { ...fitting, params };
}

type Payout = Pick<Command, "provider" | "kind" | "body">;

/** Why this payout must not go to a party as it now stands. */
export function objectionToPaying(party: Party, payout: Payout): { code: string; why: Message } | undefined {
  const { id } = party;
  if (party.is_paused) return { code: "party_paused", why: say.party_is_paused({ id }) };
  const [own, params] = [fieldsOf(party), paramsOf(payout)];
  const plain = (field: PayeeField, text: string | null | undefined) =>
    field === "bank" ? text?.replace(/^0+/, "") : field === "document" ? digitsOf(text ?? null) : text?.toLowerCase();
  const compared: PayeeField[] = own.key ? ["key"] : ["bank", "account_number", "document"];
  const isOwn = compared.every(
    (field) => own[field] && plain(field, own[field]) === plain(field, fieldOf(payout, params, field)),
  );
  return isOwn
    ? undefined
    : { code: "destination_differs", why: say.destination_differs({ id, account: party.account }) };
}

/** The party that each payout pays: the one whose money it takes, or else the one that it names. A buyer's refund has none. */
export async function partiesPaidBy(
  { tx, merchant }: Books,
  payouts: readonly (Pick<Command, "account" | "refund_of" | "party"> & { holds: readonly { account: string }[] })[],
): Promise<(Party | undefined)[]> {
  const accounts = payouts.map(({ account, holds, refund_of }) =>
    refund_of ? "" : (account ?? holds[0]?.account ?? ""),
  );
  const ownerOf = await loadOwners(tx, merchant, accounts);
  const named = await loadParties(
    tx,
    merchant,
    payouts.flatMap(({ party }, index) => (party && !ownerOf(accounts[index] ?? "") ? party : [])),
  );
  return payouts.map(({ party }, index) => ownerOf(accounts[index] ?? "") ?? named.get(party ?? ""));
}

/** What the approver of a payout to these parties must know. */
export function warningsAbout(paid: readonly (Party | undefined)[]): Message[] {
  const named = (message: (about: { count: number; ids: string }) => Message, test: (party: Party) => unknown) => {
    const ids = [...new Set(paid.flatMap((party) => (party && test(party) ? party.id : [])))];
    return ids.length ? [message({ count: ids.length, ids: ids.slice(0, MAX_IDS_NAMED).join(", ") })] : [];
  };
  return [
    ...named(say.destinations_changed, (party) => party.changed_at),
    ...named(say.destinations_pending, (party) => party.expected_payee),
  ];
}
