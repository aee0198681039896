import { z } from "zod";
import { say } from "../messages.ts";
import { coded } from "./message.ts";

const MAX_ID_LENGTH = 255;

/** Makes a stranger's text storable: PostgreSQL refuses NUL and half surrogates, and an index refuses long values. */
export function storable(text: string, limit = MAX_ID_LENGTH): string {
  return text.slice(0, limit).toWellFormed().replaceAll("\0", "\ufffd");
}

export const maxLength = (limit: number): [number, string] => [limit, coded(say.text_too_long({ limit }))];

/** Text of any length. */
const textInput = z.string({ error: coded(say.text_expected()) });

/** Ids are never cleaned or cut, since two different ones could then become one. */
export const idInput = textInput
  .min(1, coded(say.text_empty()))
  .max(...maxLength(MAX_ID_LENGTH))
  .refine((id) => !/[\p{Cc}\p{Cs}]/u.test(id), coded(say.text_has_controls()))
  .meta({ pattern: "^[^\\x00-\\x1f\\x7f-\\x9f]*$" });

/** Browsers and HTTP clients take these out of a URL's path, however they are escaped. */
export const DOT_SEGMENTS = [".", ".."];
export const isDotSegment = (id: string): boolean => DOT_SEGMENTS.includes(id);

/** What a person types to find something. */
export const searchInput = z
  .string()
  .trim()
  .min(1, coded(say.text_empty()))
  .transform((text) => storable(text));

/** What a person writes: a description or a note. */
export const noteInput = textInput
  .trim()
  .min(1, coded(say.text_empty()))
  .max(...maxLength(1000))
  .transform((text) => storable(text, 1000));

/** The id of something that Asiento numbers. It leaves the API as text, and is taken as text or as a number. */
export const numberInput = z.coerce
  .number({ error: coded(say.number_expected()) })
  .int()
  .min(1)
  .meta({ type: "string", pattern: "^[1-9][0-9]*$" });

const MAX_IN_RANGE = 10_000;

/** The numbers in `3, 7-9`. Undefined where the text is no such list. */
export function readNumbers(text: string): number[] | undefined {
  const ranges = text
    .split(/[,;\s]+/)
    .filter(Boolean)
    .map((part) => /^#?(\d{1,15})(?:-#?(\d{1,15}))?$/.exec(part));
  const spans = ranges.map((range) => ({
    first: Number(range?.[1]),
    length: Number(range?.[2] ?? range?.[1]) - Number(range?.[1]) + 1,
  }));
  if (!spans.every(({ length }) => length > 0) || spans.reduce((sum, { length }) => sum + length, 0) > MAX_IN_RANGE)
    return undefined;
  return spans.flatMap(({ first, length }) => Array.from({ length }, (_, index) => first + index));
}

/** Lower case, without accents or punctuation. Booking keys are made from it, so it must never change. */
export const folded = (text: string): string =>
  text
    .replace(/(?<=[a-z])(?=[A-Z][a-z])/g, " ")
    .normalize("NFD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim();

/** Stands where a text was. */
export const ERASED = "[erased]";
