import { isRecord } from "../platform/values/json.ts";
import { Message, verbatim } from "../platform/values/message.ts";
import { Refusal } from "../platform/values/refusal.ts";
import { say } from "./messages.ts";
import type { Token } from "./tokens/token.ts";

/** A typed text may name a person, and so is hidden with the names. */
const HIDDEN_FIELDS = [
  "counterparty_name",
  "counterparty_document",
  "document_number",
  "description",
  "note",
  "detail",
  "destination",
  "contains",
];

function hideInMessage({ code, params }: Message): Message {
  // Version 0.1 stored a provider's own words after a colon.
  if (code === "text") return verbatim(String(params.text).replace(/: .*/s, ": […]"));
  const shown = Object.entries(params).map(([name, value]) => [
    name,
    name === "quote" || name === "note" ? "[…]" : hide(value),
  ]);
  return new Message(code, Object.fromEntries(shown));
}

/** A bank writes the other party's document in a line's reference, and the journal that books the line keeps it. */
export const isFromBank = (record: Record<string, unknown>): boolean =>
  ("row" in record && "date" in record) || String(record.source_key).startsWith("statement:");

function hide(value: unknown): unknown {
  if (value instanceof Message) return hideInMessage(value);
  if (Array.isArray(value)) return value.map(hide);
  if (!isRecord(value)) return value;
  const isHidden = (name: string) =>
    HIDDEN_FIELDS.includes(name) ||
    (name === "reference" && isFromBank(value)) ||
    (name === "name" && "document_number" in value);
  return Object.fromEntries(Object.entries(value).map(([name, inner]) => [name, isHidden(name) ? null : hide(inner)]));
}

/** A view as this token may see it. */
export const visibleTo = <T>(token: Token, view: T): T => (token.personal_data ? view : (hide(view) as T));

export function requirePersonalData(token: Token): void {
  if (!token.personal_data)
    throw new Refusal(403, "personal_data_hidden", say.personal_data_hidden({ token: token.name }));
}
