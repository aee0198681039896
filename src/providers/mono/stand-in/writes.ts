import type { ListedKind } from "../rows.ts";
import { newId, type Row, shaped } from "./rows.ts";

export type Body = Record<string, unknown> & { transfers?: Row[]; collections?: Row[] };

/** What the stand-in keeps. */
export interface Store {
  rows: Record<ListedKind, Row[]>;
  collections: Row[];
  links: object[];
  /** Its account asks an administrator for a code before it sends a batch. */
  asksForCode: boolean;
  add(kind: ListedKind, fields: object): Row;
}

/** Lower than the system's, as a bank may set it. */
const BREB_CAP = 1_000_000_000;
const CREDITOR = { full_name: "Example Creditor", document_type: "CC", document_number: "1000000008" };
/** What a Bre-B target asks for, where the transfer names no amount. */
const TARGET_AMOUNT = { amount: 50_000, currency: "COP" };

function bankTransfers(store: Store, { transfers = [], account_id }: Body): object {
  const batch = { id: newId("bat"), account_id, state: store.asksForCode ? "pending_otp" : "created" };
  const made = transfers.map((item) => store.add("bank_transfer", { ...item, batch }));
  // Mono promises no order.
  return { ...batch, transfers: made.toReversed().map((row) => shaped("bank_transfer", "answer", row)) };
}

/** A target is used once, and is refused before its external id is looked at. */
function brebTransfers(store: Store, { transfers = [], tenant_account_id }: Body): object {
  const answer = {
    accepted_transfers: [] as Row[],
    rejected_transfers: [] as object[],
    duplicated_transfers: [] as Row[],
  };
  for (const item of transfers) {
    const twin = (field: string) =>
      store.rows.outgoing_transfer.find((row) => item[field] && row[field] === item[field]);
    const known = twin("external_id");
    if (twin("target_id"))
      answer.rejected_transfers.push({ external_id: item.external_id, reason: "target_already_exists" });
    else if ((item.amount?.amount ?? 0) > BREB_CAP)
      answer.rejected_transfers.push({ external_id: item.external_id, reason: "amount_exceeds_max_limit" });
    else if (known) answer.duplicated_transfers.push(shaped("outgoing_transfer", "answer", known));
    else {
      const target = {
        id: item.target_id ?? newId("bbtgt"),
        creditor: { ...CREDITOR, ...(item.expected_creditor as object) },
      };
      const row = store.add("outgoing_transfer", {
        tenant_account_id,
        ...item,
        amount: item.amount ?? TARGET_AMOUNT,
        target,
      });
      answer.accepted_transfers.push(shaped("outgoing_transfer", "answer", row));
    }
  }
  return answer;
}

function brebCollections(store: Store, { collections = [] }: Body): object {
  const answer = { created: [] as Row[], duplicated: [] as Row[], rejected: [] };
  for (const item of collections) {
    const known = store.collections.find(({ external_id }) => external_id === item.external_id);
    const collection = known ?? { ...item, id: newId("bbcol"), state: "created", keys: [{ value: "@standin" }] };
    if (!known) store.collections.push(collection);
    answer[known ? "duplicated" : "created"].push(collection);
  }
  return answer;
}

/** Each path that creates something, and its answer. */
export const WRITES: Record<string, (store: Store, body: Body) => object> = {
  "/v1/transfers": bankTransfers,
  "/v1/collection_links"({ links }, body) {
    links.push({ amount_validation: "free", ...body, id: newId("clink"), link: `https://pay.example/${newId("l")}` });
    return links.at(-1) as object;
  },
  "/v1/core/payouts": (_, body) => ({ ...body, id: newId("payout") }),
  "/v1/ledger/cards": (_, body) => ({ ...body, id: newId("card"), last_four: "4242", state: "active" }),
  "/api/v1/outgoing_transfers": brebTransfers,
  "/api/v1/collections": brebCollections,
};
