import { randomBytes } from "node:crypto";
import type { ListedKind } from "../rows.ts";

export type Row = Record<string, unknown> & {
  id: string;
  state?: string;
  amount?: { amount: number; currency: string };
};

export const newId = (prefix: string): string => `${prefix}_${randomBytes(11).toString("hex")}`;

export const failure = (status: number, message: string) => ({
  code: String(status),
  id: newId("log"),
  message,
  errors: [{ error_code: status === 429 ? "rate_limited" : undefined, message, path: "#/" }],
});

export type Shape = "row" | "answer" | "webhook";

/** What the stand-in knows of a resource, and Mono leaves out of one shape of it or another. */
const LEFT_OUT: Partial<Record<ListedKind, Partial<Record<Shape, string[]>>>> = {
  bank_transfer: { answer: ["batch"] },
  collection_intent: { row: ["collection_link_id", "external_id"] },
  outgoing_transfer: { row: ["tenant_account_id"], answer: ["tenant_account_id"], webhook: ["tenant_account_id"] },
  ledger_transaction: { webhook: ["account_id"] },
};

export function shaped(kind: ListedKind | undefined, shape: Shape, row: Row): Row {
  const names = (kind && LEFT_OUT[kind]?.[shape]) ?? [];
  return Object.fromEntries(Object.entries(row).filter(([name]) => !names.includes(name))) as Row;
}

/** One page of a list as Mono gives it: filtered, newest first, by offset. Undefined for a size that Mono refuses. */
export function pageOfRows(
  rows: readonly Row[],
  array: string,
  query: Record<string, string>,
  kind?: ListedKind,
): object | undefined {
  const page_number = Number(query.page_number ?? 1);
  const page_size = Number(query.page_size ?? 10);
  if (page_size < 10 || page_size > 500) return undefined;
  const isWithin = (row: Row, field: string) => {
    const time = Date.parse(String(row[field] ?? row.inserted_at));
    return !(time < Date.parse(query[`${field}[from]`] ?? "") || time > Date.parse(query[`${field}[until]`] ?? ""));
  };
  const found = rows
    .filter(
      (row) =>
        (query.id ?? row.id) === row.id &&
        (query.collection_link_id ?? row.collection_link_id) === row.collection_link_id &&
        (!query.external_id || query.external_id === (row.entity_id ?? row.external_id)),
    )
    .filter((row) => isWithin(row, "inserted_at") && isWithin(row, "transaction_at"))
    .reverse()
    .sort((a, b) => Date.parse(String(b.inserted_at)) - Date.parse(String(a.inserted_at)) || 0);
  return {
    [array]: found.slice((page_number - 1) * page_size, page_number * page_size).map((row) => shaped(kind, "row", row)),
    pagination: { page_number, page_size, total_items: found.length, total_pages: Math.ceil(found.length / page_size) },
  };
}
