// Journals as the lines of vouchers, for a file or for an API.

import { loadOwners } from "../../commands/parties/pay.ts";
import type { Party } from "../../commands/parties/schema.ts";
import { payeeOf } from "../../commands/parties/schema.ts";
import type { Chart } from "../../ledger/accounts/labels.ts";
import { CUSTOMERS, IVA } from "../../ledger/accounts/suggested.ts";
import { isUnder, nearestIn, SELLERS } from "../../ledger/chart.ts";
import { describeJournal } from "../../ledger/describe.ts";
import type { JournalView } from "../../ledger/journals.ts";
import type { Merchant } from "../../merchants/merchant.ts";
import type { VoucherSettings } from "../../merchants/voucher-settings.ts";
import type { Db } from "../../platform/db/database.ts";
import type { Day } from "../../platform/values/calendar.ts";
import { dayOf } from "../../platform/values/calendar.ts";
import type { Language, Message } from "../../platform/values/message.ts";
import { withoutCheckDigit } from "../../platform/values/nit.ts";
import { ERASED } from "../../platform/values/text.ts";
import { say } from "../messages.ts";

/** Siigo's file takes 500 rows, and may count the header. Neither API states a limit. */
export const MAX_LINES = 499;

export const PESOS = "COP";

export interface VoucherLine {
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
  /** The least of its journals' numbers. */
  first: number;
  journals: Pick<JournalView, "id" | "source_key">[];
  lines: VoucherLine[];
}

export const titleOf = ({ first, journals }: Voucher): string =>
  `Asiento #${first}${journals.length > 1 ? ` (+${journals.length - 1})` : ""}`;

/** The settings, with what one export or run has set otherwise. */
export const withOptions = <T extends object>(settings: T, options: object): T => ({
  ...settings,
  ...Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined)),
});

const MAX_NAMED = 50;

export const listOf = (names: Iterable<string>): string => {
  const all = [...new Set(names)].sort();
  return all.slice(0, MAX_NAMED).join(", ") + (all.length > MAX_NAMED ? `, … (${all.length})` : "");
};

const isResult = (account: string): boolean => /^(income|expenses)/.test(account);

/** What an invoice has recorded already: sales and refunds, and of a payment also its commission and its IVA. */
function isInvoiced(account: string, { source }: JournalView): boolean {
  const isAmong = (...roots: string[]) => roots.some((root) => isUnder(account, root));
  return (
    isAmong("income:sales", "income:refunds") ||
    (source !== null && isAmong("income", IVA) && !isAmong("income:other", "income:interest"))
  );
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

export type Plan = VoucherSettings & { language: Language; currency?: string | undefined };

/** Makes vouchers, and collects what keeps them from being used. */
export class VoucherMaker {
  readonly #uncoded = new Set<string>();
  readonly #ownerless = new Set<string>();
  readonly #problems = new Map<string, Message>();

  constructor(
    private readonly db: Db,
    private readonly merchant: Merchant,
    private readonly chart: Chart,
    private readonly plan: Plan,
  ) {}

  /** By their `error_code`, of the journals so far. */
  get problems(): [code: string, why: Message][] {
    const all = new Map(this.#problems);
    if (this.#uncoded.size)
      all.set("accounts_without_code", say.accounts_without_code({ accounts: listOf(this.#uncoded) }));
    if (this.#ownerless.size)
      all.set("sellers_without_party", say.sellers_without_party({ accounts: listOf(this.#ownerless) }));
    return [...all];
  }

  #codeOf(account: string, journal: JournalView): { code: string; isCustomers: boolean } {
    const own = this.chart.codeOf(account);
    // A code outside income and IVA says that someone has already chosen where invoiced sales go.
    const isCustomers = this.plan.sales_invoiced && isInvoiced(account, journal) && /^(4|24)/.test(own);
    if (!/^\d+$/.test(own)) this.#uncoded.add(account);
    return { code: (isCustomers && this.chart.ownCodeOf(CUSTOMERS)) || own, isCustomers };
  }

  /** A posting's own third party comes first, then its account's party, and the payer last. */
  #linesOf(journal: JournalView, ownerOf: (account: string) => Party | undefined): VoucherLine[] {
    const { plan } = this;
    const bare = (document: string | null | undefined) =>
      (document && document !== ERASED && withoutCheckDigit(document)) || undefined;
    const partyOf = (account: string) => {
      const party = ownerOf(account);
      return party && bare(payeeOf(party).document_number);
    };
    const ofJournal = bare(journal.counterparty_document);
    const description = describeJournal(journal, plan.language);
    const other = journal.postings.find(({ currency }) => currency !== PESOS);
    if (other && plan.currency !== PESOS && !this.#problems.has("other_currency"))
      this.#problems.set(
        "other_currency",
        say.voucher_other_currency({ number: journal.id, currency: other.currency }),
      );
    const postings = journal.postings.filter(({ currency }) => currency === PESOS);
    const [seller, anotherSeller] = new Set(postings.flatMap(({ account }) => partyOf(account) ?? []));
    return postings.map(({ account, direction, amount, counterparty_document }) => {
      const { code, isCustomers } = this.#codeOf(account, journal);
      const ofAccount = nearestIn(account, plan.third_parties) ?? undefined;
      const certain = bare(counterparty_document) ?? partyOf(account);
      // On a payment the account's comes before the payer's, so that a fee is the bank's.
      const usual = journal.source
        ? (ofAccount ?? (plan.name_payers ? ofJournal : undefined))
        : (ofJournal ?? ofAccount);
      const isSellers = SELLERS.some((root) => isUnder(account, root)) && !certain;
      if (isSellers && !ofAccount && plan.name_payers) this.#ownerless.add(account);
      // A marketplace invoices its commission to the seller.
      const invoicedTo = isCustomers && !anotherSeller && !isUnder(account, "income:sales") ? seller : undefined;
      // A cost centre is for income and expenses, where a journal has any.
      const hasCenter = isResult(account) && !isCustomers;
      const typed = hasCenter || !postings.some((each) => isResult(each.account)) ? journal.cost_center : null;
      return {
        code,
        third_party: certain ?? (isSellers ? ofAccount : (invoicedTo ?? usual)) ?? plan.third_party,
        cost_center:
          typed ??
          (isCustomers ? null : nearestIn(account, plan.cost_centers)) ??
          (hasCenter ? plan.cost_center : null) ??
          null,
        direction,
        amount: BigInt(amount),
        description,
        count: 1,
      };
    });
  }

  /** Journals in order of date as vouchers. A day with too many third parties for one becomes several, each balanced. */
  async *vouchersOf(journals: AsyncIterable<JournalView[]>): AsyncGenerator<Voucher> {
    const { language, vouchers } = this.plan;
    let open: Voucher | undefined;
    for await (const page of journals) {
      const ownerOf = await loadOwners(
        this.db,
        this.merchant,
        page.flatMap(({ postings }) => postings.map(({ account }) => account)),
      );
      for (const journal of page) {
        const { id, source_key } = journal;
        const day = dayOf(journal.effective_at, this.merchant.time_zone);
        const own = this.#linesOf(journal, ownerOf);
        if (!own.length) continue;
        const joined = vouchers === "day" && open?.day === day && addedUp([...open.lines, ...own], language);
        if (open && joined && joined.length <= MAX_LINES) {
          open.journals.push({ id, source_key });
          open = { ...open, first: Math.min(open.first, Number(id)), lines: joined };
          continue;
        }
        if (open) yield open;
        open = {
          day,
          first: Number(id),
          journals: [{ id, source_key }],
          lines: own.length > MAX_LINES ? addedUp(own, language) : own,
        };
        if (open.lines.length > MAX_LINES)
          this.#problems.set("voucher_too_long", say.voucher_too_long({ number: id, limit: MAX_LINES }));
      }
    }
    if (open) yield open;
  }
}
