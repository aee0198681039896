import { isUtf8 } from "node:buffer";

/** A key as a header's value, which is bytes: its UTF-8, as curl sends it. */
export const keyToHeader = (key: string): string => Buffer.from(key).toString("latin1");

/** Reads a key from a header. Browsers and Node send an accent as one byte of Latin-1, which is then no UTF-8. */
export function keyFromHeader(value: string): string {
  const bytes = Buffer.from(value, "latin1");
  return isUtf8(bytes) ? bytes.toString() : value;
}

/** The spelling that a key is stored under. */
export const storedKey = (key: string): string => key.normalize("NFC");

/** The spellings that version 0.1 may have stored a key under: it kept a header's bytes as they came. */
export function earlierSpellings(key: string): string[] {
  if (/^[ -~]*$/.test(key)) return [];
  const forms = [key, key.normalize("NFC"), key.normalize("NFD")];
  return [...new Set(forms.flatMap((form) => [form, keyToHeader(form)]))].filter((form) => form !== storedKey(key));
}
