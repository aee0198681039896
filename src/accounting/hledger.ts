import type { Chart } from "../ledger/accounts/labels.ts";
import type { JournalView } from "../ledger/journals.ts";
import { dayOf } from "../platform/values/calendar.ts";
import { formatAmount } from "../platform/values/currency.ts";

/** No directive starts so, and hledger refuses the whole file. */
export const HLEDGER_FAILURE = "\nTHIS EXPORT FAILED HERE AND IS INCOMPLETE\n";

/** Otherwise hledger must guess whether 1.000 is one or a thousand. */
export const HLEDGER_HEAD = "decimal-mark .\n\n";

export type Transaction = Pick<JournalView, "effective_at" | "postings"> & Partial<JournalView>;

/** A line break would start a posting, a semicolon a comment, and a comma another tag. */
const inert = (text: string): string =>
  text.replace(/[\p{Cc}\p{Zl}\p{Zp}]+/gu, " ").replace(/[;,|[\]]/g, encodeURIComponent);

export function writeTransaction(entry: Transaction, time_zone: string, chart: Chart): string {
  const title = entry.description ?? [entry.resource_kind, entry.reference ?? entry.resource_id].join(" ");
  const tags = {
    reference: entry.reference,
    counterparty: entry.counterparty_name,
    document: entry.counterparty_document,
    provider_id: entry.resource_id,
    reverses: entry.reverses,
    original_date: entry.original_at && dayOf(entry.original_at, time_zone),
  };
  const lines = [
    // The code in brackets comes first, so that the title's own first character means nothing.
    `${dayOf(entry.effective_at, time_zone)} (${entry.id ?? ""}) ${inert(title)}`,
    ...Object.entries(tags).flatMap(([name, value]) => (value ? `    ; ${name}: ${inert(value)}` : [])),
    ...entry.postings.map(({ account, direction, amount, currency }) => {
      const signed = formatAmount(direction === "debit" ? amount : -BigInt(amount), currency);
      return `    ${account}  ${signed} ${currency}; account_code: ${inert(chart.codeOf(account))}`;
    }),
  ];
  return `${lines.join("\n")}\n\n`;
}
