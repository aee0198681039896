import { isRecord } from "../../platform/values/json.ts";
import type { ItemAnswer } from "../api.ts";
import { label } from "../fields.ts";
import { say as sayOfAny } from "../messages.ts";
import { say } from "./messages.ts";

export function firstOf(json: unknown, ...arrays: string[]): unknown {
  return arrays.map((name) => (isRecord(json) && Array.isArray(json[name]) ? json[name][0] : undefined)).find(Boolean);
}

const DUPLICATE: ItemAnswer = { outcome: "unclear", reason: say.called_a_duplicate() };

function rejection(item: unknown): ItemAnswer {
  const holders = [item, firstOf(item, "errors"), isRecord(item) ? item.error : undefined];
  const names = ["declination_reason", "state_reason", "reason", "error", "error_code", "message"];
  const quote = holders.flatMap((holder) => names.flatMap((name) => label(holder, name) ?? [])).join("; ");
  const summary = say.item_rejected();
  return { outcome: "rejected", reason: quote ? sayOfAny.with_quote({ summary, quote }) : summary };
}

export function readAccepted(item: unknown, batch: unknown = isRecord(item) ? item.batch : undefined): ItemAnswer {
  const provider_id = label(item, "id");
  if (label(item, "state") === "duplicated" || label(batch, "state") === "duplicated") return DUPLICATE;
  if (!provider_id || !isRecord(item)) return { outcome: "unclear", reason: say.answer_without_id() };
  return { outcome: "accepted", provider_id, batch_id: label(batch, "id"), batch_state: label(batch, "state"), item };
}

export function readItem(item: unknown, batch?: unknown): ItemAnswer {
  const isRefused = ["declined", "rejected", "failed"].includes(label(item, "state") ?? "");
  return isRefused ? rejection(item) : readAccepted(item, batch);
}

/** Reads an answer of Bre-B's, which sorts items into lists of these names. */
export const readLists =
  (accepted: string[], rejected: string, duplicated: string) =>
  (json: unknown): ItemAnswer => {
    const known = firstOf(json, duplicated);
    // A known collection comes back whole. A known transfer is looked up, since it may have ended.
    if (known) return firstOf(known, "keys") ? readItem(known) : DUPLICATE;
    const refused = firstOf(json, rejected);
    return refused ? rejection(refused) : readItem(firstOf(json, ...accepted));
  };

export const externalIdOf = (row: unknown): string | null => label(row, "entity_id") ?? label(row, "external_id");

const PERSONAL =
  /^(target|query|cardholder|bank_account|(expected_)?(payee|payer|creditor|debtor)s?)$|document|(full|first|last|payer|payee)_name|email|phone/;

/** An answer without the people whom it is about, at any depth. */
export function withoutPeople(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutPeople);
  if (!isRecord(value)) return value;
  return Object.fromEntries(
    Object.entries(value).flatMap(([name, inner]) => (PERSONAL.test(name) ? [] : [[name, withoutPeople(inner)]])),
  );
}
