import { sql } from "drizzle-orm";
import { z } from "zod";
import { loadOwners } from "../commands/parties/pay.ts";
import { payeeOf } from "../commands/parties/schema.ts";
import { loadChart } from "../ledger/accounts/labels.ts";
import { isUnder, isWithin, SELLERS } from "../ledger/chart.ts";
import { compareText } from "../lifecycle/order.ts";
import type { Merchant } from "../merchants/merchant.ts";
import type { Db } from "../platform/db/database.ts";
import { inSnapshot } from "../platform/db/snapshot.ts";
import { accountInput } from "../platform/values/account.ts";
import { dayInput, isInOrder, startOf } from "../platform/values/calendar.ts";
import { groupBy } from "../platform/values/list.ts";
import { languageInput } from "../platform/values/message.ts";
import { amountOutput } from "../platform/values/money.ts";
import { withoutCheckDigit } from "../platform/values/nit.ts";
import { Refusal } from "../platform/values/refusal.ts";
import { ERASED, idInput } from "../platform/values/text.ts";
import type { Sheet } from "../sheets/write/sheet.ts";
import { daysOf } from "../sheets/write/sheet.ts";
import { worded } from "./headings.ts";
import { say } from "./messages.ts";

const MAX_ROWS = 200_000;

export const thirdPartiesInput = z
  .object({
    from: dayInput,
    to: dayInput.describe("The day after the last."),
    account: accountInput.optional().describe("The account and all below it."),
    document: idInput.optional().describe("Only this third party."),
    language: languageInput.default("en"),
  })
  .check(isInOrder);

const rowView = z.object({
  counterparty_document: z.string().nullable().describe("Null for the postings that have no third party."),
  counterparty_name: z.string().nullable(),
  account: z.string(),
  account_code: z.string(),
  account_name: z.string(),
  currency: z.string(),
  debits: amountOutput,
  credits: amountOutput,
});
type Row = z.infer<typeof rowView>;

export const thirdPartiesView = z.object({ data: z.array(rowView) });

/** A period's debits and credits by third party and account. It is a posting's own, else its account's party, else its journal's. */
export async function readThirdParties(
  db: Db,
  merchant: Merchant,
  input: z.infer<typeof thirdPartiesInput>,
): Promise<{ data: Row[] }> {
  const [from, to] = [input.from, input.to].map((day) => startOf(day, merchant.time_zone));
  const sums = await inSnapshot(db, (tx) =>
    tx.execute<Omit<Row, "account_code" | "account_name"> & { is_own: boolean }>(sql`
      select a.account, a.currency, own.line is not null as is_own,
        case when own.line is null then j.counterparty_document else own.counterparty_document end as counterparty_document,
        max(case when own.line is null then j.counterparty_name else own.counterparty_name end) as counterparty_name,
        coalesce(sum(amount) filter (where is_debit), 0) as debits, coalesce(sum(amount) filter (where not is_debit), 0) as credits
      from journal_rows j, lateral (select * from posting_rows where (merchant, journal_number) = (j.merchant, j.number) offset 0) p
        cross join lateral (select account, currency from balances where account_key = p.account_key limit 1) a
        left join lateral (select * from posting_parties t where j.own_key is not null and (t.merchant, t.journal_number, t.line) = (p.merchant, p.journal_number, p.line) limit 1) own on true
      where j.merchant = ${merchant.id} and j.effective_at >= ${from} and j.effective_at < ${to} and ${isWithin(sql`a.account`, input.account)}
      group by 1, 2, 3, 4 limit ${MAX_ROWS + 1}`),
  );
  if (sums.length > MAX_ROWS)
    throw Refusal.field(422, "too_many_lines", "from", say.too_many_third_parties({ limit: MAX_ROWS }));
  const ownerOf = await loadOwners(
    db,
    merchant,
    sums.map(({ account }) => account),
  );
  const chart = await loadChart(db, merchant);
  const placed = sums.map(({ is_own, ...row }) => {
    const party = is_own ? undefined : ownerOf(row.account);
    // A seller's money is never its buyer's.
    const isNobodys = !is_own && SELLERS.some((root) => isUnder(row.account, root));
    const { name, document_number } = party
      ? payeeOf(party)
      : isNobodys
        ? { name: null, document_number: null }
        : { name: row.counterparty_name, document_number: row.counterparty_document };
    const document = document_number && (document_number === ERASED ? ERASED : withoutCheckDigit(document_number));
    return { ...row, counterparty_document: document, counterparty_name: document && name };
  });
  const wanted = input.document
    ? placed.filter((row) => row.counterparty_document === withoutCheckDigit(input.document ?? ""))
    : placed;
  const data = [...groupBy(wanted, (row) => `${row.counterparty_document ?? "~"} ${row.account} ${row.currency}`)]
    .sort(([a], [b]) => compareText(a, b))
    .flatMap(([, [first, ...others]]) => {
      if (!first) return [];
      const total = (side: "debits" | "credits") =>
        `${others.reduce((sum, row) => sum + BigInt(row[side]), BigInt(first[side]))}`;
      return {
        ...first,
        account_code: chart.codeOf(first.account),
        account_name: chart.nameOf(first.account, input.language),
        debits: total("debits"),
        credits: total("credits"),
      };
    });
  return { data };
}

export function thirdPartiesSheet(rows: readonly Row[], input: z.infer<typeof thirdPartiesInput>): Sheet {
  const labels = ["counterparty_document", "counterparty_name", "account_code", "account_name"] as const;
  const cells = rows.map(({ debits, credits, currency, ...row }) => [
    ...labels.map((label) => row[label]),
    ...[debits, credits, `${BigInt(debits) - BigInt(credits)}`].map((amount) => ({ amount, currency })),
    currency,
    row.account,
  ]);
  return worded(input.language, {
    name: "Third parties",
    about: daysOf(input),
    headings: [...labels, "debits", "credits", "net", "currency", "account"],
    rows: [cells],
  });
}
