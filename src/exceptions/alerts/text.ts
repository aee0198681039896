import type { TroubleKind } from "../../merchants/books/trouble.ts";

export const MAX_LABELS = 5;
const MAX_LABEL_LENGTH = 100;

export interface AlertGroup {
  kind: TroubleKind;
  count: number;
  /** The first few. */
  labels: string[];
}

const HEADINGS: Record<TroubleKind, string> = {
  command_failed: "Commands that failed",
  command_rejected: "Commands that a provider rejected",
  command_unknown: "Commands with an unknown result",
  batch_waiting: "Payouts that wait for approval",
  party_waiting: "Changes of where a party is paid that wait for approval",
  exception_opened: "New exceptions",
  reconciliation_failed: "Reconciliations that failed",
  commands_overdue: "Commands held for too long",
  reconciliation_overdue: "Sources not reconciled for 36 hours",
  notifications_failing: "Pushes to your app that keep failing",
};

/** A chat takes `<…>` for a mention or a link, and a line break would pass for a line of ours. */
const inert = (label: string): string =>
  [...label]
    .slice(0, MAX_LABEL_LENGTH)
    .join("")
    .replaceAll("<", "‹")
    .replaceAll(">", "›")
    .replace(/[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu, " ");

/** One short message for all that has happened since the last. */
export function alertText(merchant: string, groups: readonly AlertGroup[]): string {
  const lines = groups.map(({ kind, count, labels }) => {
    const more = count > labels.length ? ` and ${count - labels.length} more` : "";
    return `${HEADINGS[kind]}: ${labels.map(inert).join(", ")}${more}`;
  });
  return [`Asiento, merchant ${merchant}`, ...lines].join("\n");
}
