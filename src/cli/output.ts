import { Option } from "commander";
import { formatMoney } from "../platform/values/currency.ts";
import type { Wording } from "../platform/values/message.ts";

type Cell = Wording | number | null | undefined;

/** Headings and how to fill them. One that starts with `>` is aligned to the right. */
export type Columns<T> = Record<string, (row: T) => Cell>;

/** A payer's text must not drive the terminal. */
export const plain = (text: Cell): string => String(text ?? "").replace(/[\p{Cc}\p{Bidi_Control}]/gu, " ");

export function table<T>(rows: readonly T[], columns: Columns<T>, whenEmpty = "Nothing to show."): string {
  if (!rows.length) return whenEmpty;
  const headings = Object.keys(columns);
  const cells = [
    headings.map((heading) => heading.replace(/^>/, "")),
    ...rows.map((row) => Object.values(columns).map((read) => plain(read(row)).normalize())),
  ];
  const widths = headings.map((_, column) =>
    cells.reduce((widest, line) => Math.max(widest, line[column]?.length ?? 0), 0),
  );
  const padded = (text: string, column: number) =>
    text[headings[column]?.startsWith(">") ? "padStart" : "padEnd"](widths[column] ?? 0);
  return cells.map((line) => line.map(padded).join("  ").trimEnd()).join("\n");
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
