import { isRecord } from "../platform/values/json.ts";
import { coded } from "../platform/values/message.ts";
import { idInput } from "../platform/values/text.ts";
import { isName, kindOf } from "./fields.ts";
import { say } from "./messages.ts";

/** Anything shorter would be found in the texts of other people. */
const MIN_DOCUMENT_LENGTH = 5;
const MIN_CONTACT_LENGTH = 7;

/** A text in the one spelling that is searched: without escapes, accents or capitals. */
const folded = (text: string): string =>
  text
    .replace(/\\u([\da-f]{4})/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)))
    .replace(/%([2-7][\da-f])/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)))
    .normalize("NFD")
    .replace(/\p{M}/gu, "")
    .toLowerCase();

function partsOf(document: string): { base: string; check_digit: string } {
  const [, base = "", check_digit = ""] =
    /^(?:cc|ce|nit|ti)?(.*?)(?:-(\d))?$/.exec(folded(document).replace(/[^a-z\d-]/g, "")) ?? [];
  return { base: base.replace(/-|^0+/g, ""), check_digit };
}

export const documentInput = idInput
  .refine(
    (text) => partsOf(text).base.length >= MIN_DOCUMENT_LENGTH && /\d/.test(text),
    coded(say.document_too_short({ length: MIN_DOCUMENT_LENGTH })),
  )
  .describe("Its number. Dots, spaces and a NIT's check digit do not matter.");

const numberPattern = (digits: string): string => [...digits].join("[., -]?");
const whole = (pattern: string): string => `(?<!\\d\\.?)0*${pattern}(?!\\.?\\d)`;
const literal = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/** The document that an object gives as its own, if it gives one. */
export function documentIn(holder: Record<string, unknown>): string | undefined {
  for (const [name, value] of Object.entries(holder)) {
    const first: unknown = Array.isArray(value) ? value[0] : value;
    const number = isRecord(first) ? (first.number ?? first.value ?? first.$digits) : first;
    const isGiven = typeof number === "number" || (typeof number === "string" && /\d/.test(number));
    if (isGiven && kindOf(name) === "document") return String(number);
  }
  return undefined;
}

/** The longest of the words, where a letter that can have an accent may be written in any way. */
function roughly(words: readonly string[]): string {
  const accented = "(?:[^ -~]|\\\\+u[0-9a-f]{4}|%[0-9a-f]{2})";
  const longest = words.reduce((best, word) => (word.length > best.length ? word : best), "");
  return longest.replace(/[aeiouncy]/g, (letter) => `(?:${letter}|${accented})${accented}{0,2}`);
}

/** One person: their document, and the names and contacts that were found beside it. */
export class Person {
  /** For PostgreSQL, which finds with it more than the document and never less. */
  readonly documentPattern: string;
  readonly #rough = new Set<string>();
  readonly #document: RegExp;
  readonly #patterns = { names: new Set<string>(), contacts: new Set<string>() };
  #compiled: { names: RegExp; contacts: RegExp } | undefined;

  constructor(document: string) {
    const { base, check_digit } = partsOf(document);
    this.documentPattern = numberPattern(base);
    this.#document = new RegExp(whole(numberPattern(base) + (check_digit && `(?:${check_digit})?`)), "i");
  }

  /** The same, for all that is known of the person. */
  get roughPattern(): string {
    return [this.documentPattern, ...this.#rough].join("|");
  }

  hasDocumentIn(text: string): boolean {
    return this.#document.test(text);
  }

  /** With `byName` false, only by what no namesake shares. */
  isMentionedIn(text: string, byName = true): boolean {
    const anyOf = (patterns: Set<string>) => new RegExp([...patterns].join("|") || "(?!)");
    this.#compiled ??= { names: anyOf(this.#patterns.names), contacts: anyOf(this.#patterns.contacts) };
    const plain = folded(text);
    return (
      this.hasDocumentIn(plain) || this.#compiled.contacts.test(plain) || (byName && this.#compiled.names.test(plain))
    );
  }

  /** Takes the name and the contacts from an object that has the person's document. */
  learnFrom(holder: Record<string, unknown>): void {
    const names = Object.entries(holder).filter(
      ([name]) => /^name$/i.test(name) || (isName(name) && kindOf(name) === "identity"),
    );
    for (const name of [...names.map(([, value]) => value), `${holder.first_name ?? ""} ${holder.last_name ?? ""}`])
      if (typeof name === "string") this.#addName(name);
    this.#addContacts(holder, false);
    this.#compiled = undefined;
  }

  /** Banks put the surnames first, so a name counts from any of its words on. */
  #addName(name: string): void {
    const words = folded(name).match(/[a-z\d]+/g) ?? [];
    if (words.length < 2) return;
    this.#rough.add(roughly(words));
    for (const start of words.keys())
      this.#patterns.names.add(
        `(?<![a-z])${[...words.slice(start), ...words.slice(0, start)].join("[^a-z\\d]{1,3}")}(?![a-z])`,
      );
  }

  #addContacts(value: unknown, isContact: boolean): void {
    if (isRecord(value)) {
      for (const [name, inner] of Object.entries(value))
        this.#addContacts(inner, kindOf(name) === "contact" || (isContact && name === "number"));
    } else if (isContact && String(value).length >= MIN_CONTACT_LENGTH) {
      const text = folded(String(value));
      // Ten digits are a phone without its country's code.
      const digits = text.replace(/\D/g, "").replace(/^57(?=\d{10}$)|^0+/, "");
      if (text.includes("@")) {
        this.#patterns.contacts.add(`(?<![\\w.])${literal(text)}`);
        this.#rough.add(literal(text).replace("@", "(?:@|%40|\\\\u0040)"));
      } else if (digits.length >= MIN_CONTACT_LENGTH) {
        this.#patterns.contacts.add(whole(`(?:57)?${numberPattern(digits)}`));
        this.#rough.add(numberPattern(digits));
      }
    }
  }
}
