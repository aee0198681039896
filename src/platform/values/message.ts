import { z } from "zod";
import { formatMoney } from "./currency.ts";

/** `{name}` stands for a parameter, `{name:word}` for a state, a kind or a field in the reader's words, and `{name:day}` for a calendar day. */
export interface Templates {
  en: string;
  es: string;
}

export const languageInput = z.enum(["es", "en"]);
export type Language = keyof Templates;

type Money = { amount: string; currency: string };

export const moneyOf = (amount: bigint | string, currency: string): Money => ({ amount: String(amount), currency });

/** The parameter `quote` is for a provider's own words, which may name a person. */
type Parameter = string | number | null | undefined | Money | Message | readonly Message[];

export interface Reader {
  language: keyof Templates;
  word(name: string): string;
  money(amount: string, currency: string): string;
  day(day: string): string;
  time(instant: string): string;
}

const asItIs = (text: string): string => text;
const PROGRAM: Reader = { language: "en", word: asItIs, money: formatMoney, day: asItIs, time: asItIs };

/** Version 0.2 stored some without their zone. */
const UTC_TIME = /^(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?)Z?$/;

export const TEMPLATES = new Map<string, Templates>();

/** What Asiento tells a person, before it is put into a language. As text or as JSON it is English. */
export class Message {
  constructor(
    readonly code: string,
    readonly params: Readonly<Record<string, Parameter>> = {},
  ) {}

  wordFor(reader: Reader): string {
    const write = (value: Parameter): string => {
      const time = typeof value === "string" && UTC_TIME.exec(value)?.[1];
      if (time && !Number.isNaN(Date.parse(`${time}Z`))) return reader.time(`${time}Z`);
      if (typeof value !== "object" || value === null) return String(value ?? "");
      if (value instanceof Message) return value.wordFor(reader);
      return "currency" in value ? reader.money(value.amount, value.currency) : value.map(write).join("; ");
    };
    const template = TEMPLATES.get(this.code)?.[reader.language];
    // Another release may have stored a code that this one does not have.
    if (!template) return `${this.code}: ${Object.values(this.params).map(write).join(", ")}`;
    return template.replace(/\{(\w+)(?::(word|day))?\}/g, (_, name: string, form?: string) => {
      const text = write(this.params[name]);
      if (form === "word") return reader.word(text);
      return form === "day" && z.regexes.date.test(text) ? reader.day(text) : text;
    });
  }

  toString(): string {
    return this.wordFor(PROGRAM);
  }

  toJSON(): string {
    return this.toString();
  }
}

type NamesIn<T> = T extends `${string}{${infer Name}}${infer Rest}`
  ? (Name extends `${infer Bare}:${string}` ? Bare : Name) | NamesIn<Rest>
  : never;
type Maker<Names extends string> = [Names] extends [never]
  ? () => Message
  : (params: Record<Names, Parameter>) => Message;

/** Gives a function for each message, which takes the parameters that its templates name. Codes and names are stored. */
export function defineMessages<const T extends Record<string, Templates>>(
  table: T,
): { [Code in keyof T]: Maker<NamesIn<T[Code][keyof Templates]>> } {
  const makers = Object.entries(table).map(([code, templates]) => {
    if (TEMPLATES.has(code)) throw new Error(`two messages have the code ${code}`);
    TEMPLATES.set(code, templates);
    return [code, (params?: Message["params"]) => new Message(code, params)];
  });
  return Object.fromEntries(makers);
}

const { text, list } = defineMessages({ text: { en: "{text}", es: "{text}" }, list: { en: "{all}", es: "{all}" } });

export const several = (all: readonly Message[]): Message => (all.length === 1 && all[0]) || list({ all });

/** Words that are not ours to translate, such as a database's error or what version 0.1 stored. */
export const verbatim = (words: string): Message => text({ text: words });

/** JSON in which a message keeps its code and parameters. */
export function toStored(value: unknown): string {
  return JSON.stringify(value, function (this: Record<string, unknown>, name, worded: unknown) {
    const own = this[name];
    return own instanceof Message ? { $code: own.code, params: own.params } : worded;
  });
}

export function fromStored<T>(json: string): T {
  return JSON.parse(json, (_, value) =>
    typeof value?.$code === "string" && value.params ? new Message(value.$code, value.params) : value,
  );
}

/** A message from a place that holds either a stored one or plain words. */
export const readMessage = (stored: string): Message =>
  /^\{"\$code":"\w+","params":\{.*\}\}$/s.test(stored) ? fromStored(stored) : verbatim(stored);

/** A message as the error of a schema, which takes only text. */
export const coded = (message: Message): string => toStored(message);

/** A message in a view. It leaves the API, and so reaches the command line, as English text. */
export type Wording = Message | string;
const isGiven = (value: unknown): boolean => value !== undefined;
export const wordingOutput = z.custom<Wording>(isGiven).meta({ type: "string" });
export const nullableWordingOutput = z.custom<Wording | null>(isGiven).meta({ type: ["string", "null"] });
