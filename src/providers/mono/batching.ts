import { isRecord } from "../../platform/values/json.ts";
import type { Batching, Params } from "../api.ts";
import { inner } from "../fields.ts";
import { externalIdOf, firstOf } from "./answers.ts";

function split(answer: unknown): (id: string) => unknown {
  if (!isRecord(answer)) return () => answer;
  const lists = Object.entries(answer).flatMap(([name, list]) =>
    Array.isArray(list) ? { name, byId: new Map(list.map((item) => [externalIdOf(item), item])) } : [],
  );
  return (id) => ({
    ...answer,
    ...Object.fromEntries(lists.map(({ name, byId }) => [name, byId.has(id) ? [byId.get(id)] : []])),
  });
}

/** A body names the account, and lists the transfers. */
const transfersFrom = (
  account: string,
  own_id: string,
): Pick<Batching, "max_items" | "paramsIn" | "merge" | "split"> => ({
  // Assumed for Bre-B, whose reference names no most.
  max_items: 1000,
  paramsIn(body) {
    const { [own_id]: _id, ...item } = firstOf(body, "transfers") as Params;
    return { [account]: inner(body, account), ...item };
  },
  merge: (bodies) => ({
    [account]: inner(bodies[0], account),
    transfers: bodies.map((body) => firstOf(body, "transfers")),
  }),
  split,
});

const DOCUMENT_TYPES = {
  CC: /^(c ?c|cedula( de ciudadania)?)$/,
  CE: /^(c ?e|cedula de extranjeria)$/,
  NIT: /^n ?i ?t$/,
  TI: /^(t ?i|tarjeta de identidad)$/,
  PASS: /^(pa|pp|pass?|pasaporte|passport)$/,
  PEP: /^pep$/,
  PPT: /^ppt$/,
};

export const BANK_BATCHING: Batching = {
  ...transfersFrom("account_id", "entity_id"),
  paths: {
    source_account: "account_id",
    name: "payee.name",
    document_type: "payee.document_type",
    document: "payee.document_number",
    bank: "payee.bank_account.bank_code",
    account_type: "payee.bank_account.type",
    account_number: "payee.bank_account.number",
    amount: "amount",
    description: "description",
    routing: "routing",
  },
  // Assumed: Mono's samples show only savings_account and CC.
  spellings: {
    account_type: {
      savings_account: /^((cuenta |cta )?(de )?ahorros?|aho|ca|savings?( account)?)$/,
      checking_account: /^((cuenta |cta )?corriente|cte|checking( account)?)$/,
      electronic_deposit: /^(deposito (electronico|de bajo monto)|billetera|electronic deposit)$/,
    },
    document_type: DOCUMENT_TYPES,
  },
};

export const BREB_BATCHING: Batching = {
  ...transfersFrom("tenant_account_id", "external_id"),
  paths: {
    source_account: "tenant_account_id",
    key: "query.value",
    document_type: "expected_creditor.document_type",
    document: "expected_creditor.document_number",
    amount: "amount",
  },
  spellings: { document_type: DOCUMENT_TYPES },
  constants: { "query.format": "plain_key" },
};
