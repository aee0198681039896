import Table from "cli-table3";
import { Option } from "commander";
import { formatMoney } from "../platform/values/currency.ts";
import type { Wording } from "../platform/values/message.ts";

type Cell = Wording | number | null | undefined;

/** Headings and how to fill them. One that starts with `>` is aligned to the right. */
export type Columns<T> = Record<string, (row: T) => Cell>;

const LINES = [
  "top",
  "top-mid",
  "top-left",
  "top-right",
  "bottom",
  "bottom-mid",
  "bottom-left",
  "bottom-right",
  "left",
  "left-mid",
  "mid",
  "mid-mid",
  "right",
  "right-mid",
];
const chars = { ...Object.fromEntries(LINES.map((line) => [line, ""])), middle: "  " };

/** A payer's text must not drive the terminal. */
export const plain = (text: Cell): string => String(text ?? "").replace(/[\p{Cc}\p{Bidi_Control}]/gu, " ");

export function table<T>(rows: readonly T[], columns: Columns<T>, whenEmpty = "Nothing to show."): string {
  if (!rows.length) return whenEmpty;
  const headings = Object.keys(columns);
  const drawn = new Table({
    chars,
    head: headings.map((heading) => heading.replace(/^>/, "")),
    colAligns: headings.map((heading) => (heading.startsWith(">") ? "right" : "left")),
    style: { head: [], border: [], "padding-left": 0, "padding-right": 0 },
  });
  for (const row of rows) drawn.push(Object.values(columns).map((read) => plain(read(row))));
  return drawn.toString().replace(/ +$/gm, "");
}

/** An amount, or nothing where it is zero or absent. */
export function moneyOrBlank(amount: string | null, currency: string | null): string {
  return amount && currency && amount !== "0" ? formatMoney(amount, currency) : "";
}

export const shortTime = (time: string | null): string => (time ? `${time.slice(0, 19)}Z` : "");

export const jsonOption = (): Option => new Option("--json", "print JSON, for scripts");

export interface JsonFlag {
  json?: boolean;
}

export function print<T>({ json }: JsonFlag, result: T, forPeople: (result: T) => string): void {
  console.log(json ? JSON.stringify(result, null, 2) : forPeople(result));
}
