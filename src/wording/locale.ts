import { formatAmount } from "../platform/values/currency.ts";
import { type Language, Message, type Wording } from "../platform/values/message.ts";
import { PROVIDERS_WORDS } from "../providers/registry.ts";
import { DECLINE_CODES, SPANISH } from "./words.ts";

const MARKS = { es: { group: ".", decimal: "," }, en: { group: ",", decimal: "." } };
const WORDS: Record<Language, Record<string, string>> = {
  en: {
    ...PROVIDERS_WORDS.en,
    cleared: "its cause ended",
    fee_iva: "IVA on the fee",
    gmf: "GMF",
    reteica: "reteICA",
    reteiva: "reteIVA",
  },
  es: { ...PROVIDERS_WORDS.es, ...DECLINE_CODES, ...SPANISH },
};

/** Words, amounts and dates as one reader reads them. */
export function localeOf(language: Language, timeZone: string) {
  const tag = language === "es" ? "es-CO" : "en-US";
  const dates = (options: Intl.DateTimeFormatOptions) => {
    let format: Intl.DateTimeFormat | undefined;
    return (time: string): string => {
      format ??= new Intl.DateTimeFormat(tag, { timeZone: "UTC", day: "numeric", month: "short", ...options });
      return format.format(new Date(time)).replaceAll(" de ", " ");
    };
  };
  const t = (english: string, spanish: string): string => (language === "es" ? spanish : english);
  const word = (name: string): string => {
    const words = WORDS[language];
    if (Object.hasOwn(words, name)) return words[name] as string;
    const parts = name.split(/(, |; )/);
    if (parts.length > 1) return parts.map((part, index) => (index % 2 ? part : word(part))).join("");
    // A field of a form's list, such as postings.0.account.
    const [, list = "", index, field = ""] = /^(postings|splits)\.(\d+)\.(\w+)$/.exec(name) ?? [];
    if (list) return `${word(list)} (${Number(index) + 1}), ${word(field)}`;
    return /^[a-z_]+$/i.test(name) ? name.replaceAll("_", " ").replace(/\bmono$/, "Mono") : name;
  };
  const amount = (minor: string | bigint, currency: string): string => formatAmount(minor, currency, MARKS[language]);
  const money = (minor: string | bigint | null, currency: string | null): string =>
    minor === null || !currency ? "" : `${amount(minor, currency)} ${currency}`;
  const day = dates({ year: "numeric" });
  const minute = dates({ timeZone, year: "numeric", hour: "2-digit", minute: "2-digit", hourCycle: "h23" });
  return {
    language,
    t,
    word,
    amount,
    money,
    count: (number: number): string => number.toLocaleString(tag),
    /** A calendar day. */
    day,
    shortDay: dates({}),
    /** The day of a moment, in the merchant's zone. */
    date: dates({ timeZone, year: "numeric" }),
    time: dates({ timeZone, year: "numeric", hour: "2-digit", minute: "2-digit", second: "2-digit", hourCycle: "h23" }),
    /** As it is said to a customer. */
    minute,
    /** As a sentence, which starts with a capital unless it starts with an id. */
    message(message: Wording | null): string {
      const text =
        message instanceof Message ? message.wordFor({ language, word, money, day, time: minute }) : (message ?? "");
      return text.replace(/^\p{Ll}(?=\p{Ll}*:? )/u, (letter) => letter.toUpperCase());
    },
    /** An amount as typed, without this language's own thousands marks where they stand between groups of three. */
    ungrouped(text: string): string {
      const grouped = language === "es" ? /^[1-9]\d{0,2}(\.\d{3})+(,\d*)?$/ : /^[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/;
      const bare = text.replace(/[$\s]/g, "");
      return grouped.test(bare) ? bare.replaceAll(MARKS[language].group, "") : bare;
    },
  };
}

export type Locale = ReturnType<typeof localeOf>;
