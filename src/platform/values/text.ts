import { z } from "zod";

const MAX_ID_LENGTH = 255;

/** Makes a stranger's text storable: PostgreSQL refuses NUL and half surrogates, and an index refuses long values. */
export function storable(text: string, maxLength = MAX_ID_LENGTH): string {
  return text.slice(0, maxLength).toWellFormed().replaceAll("\0", "\ufffd");
}

/** Ids are never cleaned or cut, since two different ones could then become one. */
export const idInput = z
  .string({ error: "must be text" })
  .min(1, "must not be empty")
  .max(MAX_ID_LENGTH, `must have at most ${MAX_ID_LENGTH} characters`)
  .refine((id) => !/[\p{Cc}\p{Cs}]/u.test(id), "must not hold control characters")
  .meta({ pattern: "^[^\\x00-\\x1f\\x7f-\\x9f]*$" });

/** Browsers and HTTP clients take these out of a URL's path, however they are escaped. */
export const DOT_SEGMENTS = [".", ".."];
export const isDotSegment = (id: string): boolean => DOT_SEGMENTS.includes(id);

/** What a person types to find something. */
export const searchInput = z
  .string()
  .trim()
  .min(1, "must not be empty")
  .transform((text) => storable(text));

/** What a person writes: a description or a note. */
export const noteInput = z
  .string({ error: "must be text" })
  .trim()
  .min(1, "must not be empty")
  .max(1000, "must have at most 1000 characters")
  .transform((text) => storable(text, 1000));

/** The id of something that Asiento numbers. It leaves the API as text, and is taken as text or as a number. */
export const numberInput = z.coerce
  .number({ error: "must be a number" })
  .int()
  .min(1)
  .meta({ type: "string", pattern: "^[1-9][0-9]*$" });
