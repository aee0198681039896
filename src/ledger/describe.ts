import type { Language } from "../platform/values/message.ts";
import { PROVIDERS_WORDS } from "../providers/registry.ts";
import type { JournalView } from "./journals.ts";

const WORDS = {
  en: {
    reclassification: "Reclassification",
    reversal: "Reversal of journal",
    statement: "Bank statement",
    row: "row",
  },
  es: { reclassification: "Reclasificación", reversal: "Reversión del asiento", statement: "Extracto", row: "fila" },
};

type Described = Pick<
  JournalView,
  | "description"
  | "resource_kind"
  | "resource_id"
  | "reference"
  | "counterparty_name"
  | "reverses"
  | "is_reclassification"
>;

/** Where nobody typed a description, one of these two is stored in English. */
export const inLanguage = (description: string, language: Language): string =>
  description
    .replace(/^Reversal of journal(?= \d+$)/, WORDS[language].reversal)
    .replace(/^Statement (\d+), row (\d+)$/, `${WORDS[language].statement} $1, ${WORDS[language].row} $2`);

/** What a journal is, for an accountant: a person's own words, or else the movement, its reference and the other party. */
export function describeJournal(journal: Described, language: Language): string {
  const { description, resource_kind, reverses } = journal;
  if (description) return inLanguage(description, language);
  const kind = PROVIDERS_WORDS[language][resource_kind ?? ""] ?? resource_kind?.replaceAll("_", " ");
  const movement = [
    [kind, journal.reference ?? journal.resource_id].filter(Boolean).join(" "),
    journal.counterparty_name,
  ]
    .filter(Boolean)
    .join(" - ");
  if (journal.is_reclassification) return `${WORDS[language].reclassification}: ${movement}`;
  return reverses
    ? `${WORDS[language].reversal} ${reverses}: ${movement}`
    : movement.charAt(0).toUpperCase() + movement.slice(1);
}
