import { codeOf } from "../../ledger/chart.ts";
import { describeJournal } from "../../ledger/describe.ts";
import type { JournalView } from "../../ledger/journals.ts";
import type { SiigoSettings } from "../../merchants/siigo-settings.ts";
import { type Day, dayOf } from "../../platform/values/calendar.ts";
import type { Language } from "../../platform/values/message.ts";
import { withoutCheckDigit } from "../../platform/values/nit.ts";

/** Siigo takes 500 rows, and may count the header. */
export const MAX_LINES = 499;

interface VoucherLine {
  code: string;
  third_party: string;
  cost_center: string | null;
  direction: "debit" | "credit";
  amount: bigint;
  description: string;
  /** How many postings it adds up. */
  count: number;
}

export interface Voucher {
  day: Day;
  /** The least of its journals' numbers, and how many it has. */
  first: number;
  journals: number;
  lines: VoucherLine[];
}

export type Plan = SiigoSettings & { codes: Record<string, string>; time_zone: string; language: Language };

const isResult = ({ account }: { account: string }): boolean => /^(income|expenses)/.test(account);

/** A person's choice of third party comes first. On a payment the account's does, so that a fee is the bank's and not the payer's. */
function linesOf(journal: JournalView, plan: Plan): VoucherLine[] {
  const own = withoutCheckDigit(journal.counterparty_document ?? "") || null;
  const description = describeJournal(journal, plan.language);
  return journal.postings.map(({ account, direction, amount }) => {
    const ofAccount = codeOf(account, plan.third_parties);
    // A cost centre is for income and expenses, where a journal has any.
    const typed = isResult({ account }) || !journal.postings.some(isResult) ? journal.cost_center : null;
    const usual = isResult({ account }) ? plan.cost_center : undefined;
    return {
      code: codeOf(account, plan.codes) ?? "",
      third_party:
        (journal.source ? (ofAccount ?? (plan.name_payers ? own : null)) : (own ?? ofAccount)) ?? plan.third_party,
      cost_center: typed ?? codeOf(account, plan.cost_centers) ?? usual ?? null,
      direction,
      amount: BigInt(amount),
      description,
      count: 1,
    };
  });
}

/** One line for each account, third party, cost centre and side. */
function addedUp(lines: readonly VoucherLine[], language: Language): VoucherLine[] {
  const sums = new Map<string, VoucherLine>();
  for (const line of lines) {
    const key = `${line.code} ${line.third_party} ${line.direction} ${line.cost_center}`;
    const before = sums.get(key);
    const count = line.count + (before?.count ?? 0);
    const several = language === "es" ? `${count} movimientos del día` : `${count} movements of the day`;
    const description = before && before.description !== line.description ? several : line.description;
    sums.set(key, { ...line, amount: line.amount + (before?.amount ?? 0n), count, description });
  }
  return [...sums.values()];
}

/** Journals in order of date as vouchers. A day with too many third parties for one file becomes several, each balanced. */
export async function* vouchersOf(
  journals: AsyncIterable<JournalView[]> | Iterable<JournalView[]>,
  plan: Plan,
): AsyncGenerator<Voucher> {
  let open: Voucher | undefined;
  for await (const page of journals) {
    for (const journal of page) {
      const number = Number(journal.id);
      const day = dayOf(journal.effective_at, plan.time_zone);
      const own = linesOf(journal, plan);
      const joined = plan.vouchers === "day" && open?.day === day && addedUp([...open.lines, ...own], plan.language);
      if (open && joined && joined.length <= MAX_LINES) {
        open = { day, first: Math.min(open.first, number), journals: open.journals + 1, lines: joined };
        continue;
      }
      if (open) yield open;
      open = { day, first: number, journals: 1, lines: own.length > MAX_LINES ? addedUp(own, plan.language) : own };
    }
  }
  if (open) yield open;
}
