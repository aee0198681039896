import { folded } from "../../platform/values/text.ts";
import { type Row, textOf } from "./cells.ts";

export const isColumnNumber = (name: string | undefined): name is string => /^[1-9]\d{0,2}$/.test(name ?? "");

/** The columns that a person means by a heading, or by a number from 1. */
export function columnsNamed({ cells }: Row, name: string): number[] {
  if (isColumnNumber(name)) return [Number(name) - 1];
  return [...cells.keys()].filter((index) => folded(textOf(cells[index])) === folded(name));
}

export const listed = (names: string | undefined): string[] =>
  (names ?? "").split(",").flatMap((name) => name.trim() || []);

export function plainHeading(text: string, currency: string): string {
  const noise = new RegExp(`\\b(de|del|la|en|pesos|(utc|gmt)( \\d+)*|${currency.toLowerCase()})\\b`, "g");
  return folded(text).replace(noise, " ").replace(/ +/g, " ").trim();
}

/** A column's heading, or else its number. */
export const headingOf = ({ header }: { header: Row }, column: number): string =>
  textOf(header.cells[column]).slice(0, 60) || String(column + 1);
