import { formatAmount } from "../platform/values/money.ts";
import { MESSAGES_IN_SPANISH, SPANISH } from "./words.ts";

export type Language = "es" | "en";

const MARKS = { es: { group: ".", decimal: "," }, en: { group: ",", decimal: "." } };
const ENGLISH: Record<string, string> = {
  collection_intent: "PSE payment",
  collection_attempt: "Bre-B payment",
  outgoing_transfer: "Bre-B transfer",
  breb_transfer: "Bre-B transfer",
  breb_collection: "Bre-B collection",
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
    const words = language === "es" ? SPANISH : ENGLISH;
    return Object.hasOwn(words, name)
      ? (words[name] as string)
      : name.includes(".")
        ? name
        : name.replaceAll("_", " ").replace(/\bmono$/, "Mono");
  };
  const amount = (minor: string | bigint, currency: string): string => formatAmount(minor, currency, MARKS[language]);
  return {
    language,
    t,
    word,
    amount,
    money: (minor: string | bigint | null, currency: string | null): string =>
      minor === null || !currency ? "" : `${amount(minor, currency)} ${currency}`,
    count: (number: number): string => number.toLocaleString(tag),
    /** A calendar day. */
    day: dates({ year: "numeric" }),
    shortDay: dates({}),
    /** The day of a moment, in the merchant's zone. */
    date: dates({ timeZone, year: "numeric" }),
    time: dates({ timeZone, year: "numeric", hour: "2-digit", minute: "2-digit", second: "2-digit", hourCycle: "h23" }),
    /** A stored message, which is in English. One that has no Spanish form is shown as it is. */
    message(text: string | null): string {
      const [pattern, spanish] =
        (language === "es" && text && text.length < 2000 && MESSAGES_IN_SPANISH.find(([each]) => each.test(text))) ||
        [];
      const parts = pattern?.exec(text ?? "");
      if (!spanish || !parts) return text ?? "";
      const swapMarks = (part: string) =>
        part.replace(/\b[\d,]+\.\d\d(?= [A-Z]{3}\b)/g, (number) =>
          number.replace(/[.,]/g, (mark) => (mark === "." ? "," : ".")),
        );
      return spanish.replace(/\$(\d)|\{(\d)\}/g, (_, kept, named) =>
        kept ? swapMarks(parts[kept] ?? "") : word(parts[named] ?? ""),
      );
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
