// What Asiento needs of an accounting program's API.

import { formatAmount } from "../../platform/values/currency.ts";
import type { Message } from "../../platform/values/message.ts";
import { Refusal } from "../../platform/values/refusal.ts";
import { storable } from "../../platform/values/text.ts";
import type { ApiClient } from "../../providers/client.ts";
import { inner } from "../../providers/fields.ts";
import { say } from "../messages.ts";
import type { Voucher } from "./lines.ts";
import { listOf, PESOS } from "./lines.ts";
/** All that a run's vouchers name, which must exist in the program. */
export interface Needs {
  codes: Set<string>;
  third_parties: Set<string>;
  cost_centers: Set<string>;
}

export type Outcome =
  | { result: "made"; name: string }
  /** Nothing was made, and the same may work later. */
  | { result: "not_done"; why: Message }
  /** Nothing was made, and a person must change something. */
  | { result: "refused"; why: Message }
  /** It may exist. */
  | { result: "unknown"; why: Message };

export interface Program {
  title: string;
  client: ApiClient;
  /** Learns the program's ids for all that is needed, and gives what it lacks. */
  prepare(needs: Needs, signal: AbortSignal): Promise<Message[]>;
  /** Once it is prepared. */
  bodyOf(voucher: Voucher, reference: string): object;
  /** A second copy of this body would be refused whenever it came. */
  isRepeatable(body: string): boolean;
  send(voucher: { id: number; body: string }, signal: AbortSignal): Promise<Outcome>;
  /** The names of the vouchers there that have this reference. */
  find(voucher: { reference: string; body: string }, signal: AbortSignal): Promise<string[]>;
}

/** Both programs take pesos as JSON numbers, which hold every amount that they allow. */
export const pesosOf = (amount: bigint): number => Number(formatAmount(amount, PESOS));

export const rowsIn = (json: unknown, name: string): unknown[] => {
  const rows = Array.isArray(json) ? json : inner(json, name);
  if (!Array.isArray(rows)) throw new Refusal(502, "answer_unreadable", say.program_list_unreadable());
  return rows;
};

/** An id or a code, which may come as a number. */
export function textAt(row: unknown, name: string): string {
  const value = inner(row, name);
  return typeof value === "number" || typeof value === "string" ? storable(String(value)) : "";
}

export const lacking = (
  names: Iterable<string>,
  message: (about: { program: string; names: string }) => Message,
  program: string,
): Message[] => ([...names].length ? [message({ program, names: listOf(names) })] : []);
