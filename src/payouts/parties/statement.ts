// What a seller is shown of her account. It names no buyer, no other seller, and nobody's free text.

import { sql } from "drizzle-orm";
import { z } from "zod";
import { findParty } from "../../commands/parties/pay.ts";
import { payeeOf } from "../../commands/parties/schema.ts";
import { loadOrders, loadVersions } from "../../ledger/allocation/orders.ts";
import type { ExpectedPayment } from "../../ledger/allocation/schema.ts";
import type { Split } from "../../ledger/allocation/shares.ts";
import { END_OF_TIME, totalAt, totalsBefore } from "../../ledger/as-of.ts";
import { listBalances } from "../../ledger/balances.ts";
import { ancestorsOf, isUnder, isWithin } from "../../ledger/chart.ts";
import { RECLASSIFIED } from "../../ledger/schema.ts";
import { isPartOfPayment } from "../../lifecycle/tables.ts";
import type { Merchant } from "../../merchants/merchant.ts";
import type { Db } from "../../platform/db/database.ts";
import { arrayOf } from "../../platform/db/rows.ts";
import { inSnapshot } from "../../platform/db/snapshot.ts";
import type { Range } from "../../platform/values/calendar.ts";
import { dayOf, dayOrInstantInput, isInOrder, startOf } from "../../platform/values/calendar.ts";
import type { Instant } from "../../platform/values/instant.ts";
import { EPOCH, toInstant } from "../../platform/values/instant.ts";
import { groupBy } from "../../platform/values/list.ts";
import type { Language } from "../../platform/values/message.ts";
import { amountOutput, currencyInput, sumOf } from "../../platform/values/money.ts";
import { Refusal } from "../../platform/values/refusal.ts";
import { kindsWhere } from "../../providers/registry.ts";
import type { Cell, Sheet } from "../../sheets/write/sheet.ts";
import { daysOf } from "../../sheets/write/sheet.ts";
import { say } from "../messages.ts";

const MAX_LINES = 20_000;

export const partyStatementInput = z
  .object({
    from: dayOrInstantInput.optional().describe("Effective at or after."),
    to: dayOrInstantInput.optional().describe("Effective before."),
    currency: currencyInput.default("COP"),
  })
  .check(isInOrder);

const sums = z.object({
  gross: amountOutput.describe("Her share, with her part of the commission."),
  commission: amountOutput.describe(
    "Her part of the splits that are no seller's, such as your commission and its IVA.",
  ),
  refunds: amountOutput.describe("What refunds and returns took from her share."),
  chargebacks: amountOutput,
  net: amountOutput,
});

const lineView = z.object({ date: z.string(), reference: z.string().nullable(), amount: amountOutput });

export const partyStatementView = z
  .object({
    party: z.string(),
    counterparty_name: z.string().nullable(),
    counterparty_document: z.string().nullable(),
    currency: z.string(),
    opening_balance: amountOutput,
    orders: z.array(sums.extend({ date: z.string(), reference: z.string(), unreleased: amountOutput })),
    totals: sums,
    payouts: z.array(lineView).describe("One that came back is below zero."),
    adjustments: z.array(lineView).describe("Any other journal, by its number. What adds to her balance is positive."),
    closing_balance: amountOutput,
    unreleased: amountOutput.describe("This and the next two are as of now."),
    held: amountOutput,
    available: amountOutput,
  })
  .meta({ id: "PartyStatement" });
export type PartyStatement = z.infer<typeof partyStatementView>;

/** What an account was credited in a period: for each order by what caused it, and otherwise for each journal. */
type Row = Record<"at" | "amount", string> & {
  order_id: number | null;
  journal: string | null;
  reference: string | null;
  cause: "sale" | "moved" | "refund" | "chargeback" | "payout" | "other";
};

function readRows(
  db: Db,
  merchant: Merchant,
  account: string,
  currency: string,
  [from, to]: Instant[],
): Promise<Row[]> {
  const incoming = arrayOf(
    kindsWhere(({ flow }) => flow === "in"),
    "text",
  );
  const outgoing = arrayOf(
    kindsWhere(({ kind, flow }) => flow === "out" && !isPartOfPayment(kind)),
    "text",
  );
  return db.execute<Row>(sql`
    select a.expected_payment::float8 as order_id, case when a.expected_payment is null then j.number end as journal, case
        when a.expected_payment is null then case when r.kind = any(${outgoing}) then 'payout' else 'other' end
        when a.is_dispute then 'chargeback'
        when r.kind <> all(${incoming}) then 'refund'
        when j.ordinal > ${RECLASSIFIED} and is_debit then 'moved' else 'sale' end as cause,
      min(p.effective_at) as at, min(j.reference) as reference, sum(case when is_debit then -amount else amount end) as amount
    from balances b, lateral (select * from posting_rows where account_key = b.account_key and effective_at >= ${from} and effective_at < ${to} offset 0) p,
      lateral (select * from journal_rows where (merchant, number) = (p.merchant, p.journal_number) limit 1) j
      left join lateral (select kind from resources where number = j.resource limit 1) r on true
      left join lateral (select * from allocations where resource = j.resource limit 1) a on true
    where b.merchant = ${merchant.id} and ${isWithin(sql`b.account`, account)} and b.currency = ${currency}
    group by 1, 2, 3 order by 4, 2 limit ${MAX_LINES + 1}`);
}

/** The commission on an amount of her share. Where an order has several sellers, each bears it in proportion to her split. */
function commissionOn(share: bigint, splits: readonly Split[], account: string): bigint {
  const group = ancestorsOf(account).at(-1) ?? account;
  const sellers = sumOf(splits.filter((split) => isUnder(split.account, group === "liabilities" ? account : group)));
  return sellers ? (share * (sumOf(splits) - sellers)) / sellers : 0n;
}

async function orderLines(
  db: Db,
  merchant: Merchant,
  account: string,
  rows: readonly Row[],
): Promise<PartyStatement["orders"]> {
  const byOrder = groupBy(
    rows.filter(({ order_id }) => order_id),
    ({ order_id }) => order_id ?? 0,
  );
  const orders = new Map((await loadOrders(db, merchant, [], [...byOrder.keys()])).map((order) => [order.id, order]));
  const versions = groupBy(
    await loadVersions(
      db,
      [...orders.values()].filter(({ first_amount }) => first_amount),
    ),
    (each) => each.expected_payment,
  );
  return [...byOrder].flatMap(([id, own]) => {
    const order = orders.get(id) as ExpectedPayment;
    const history = versions.get(id) ?? [];
    const of = (cause: Row["cause"]) => sumOf(own.filter((row) => row.cause === cause));
    // Money that was moved out of her share is a return where the order has one of hers, and else a correction of the sale.
    const hasReturn = history.some(
      ({ returned, is_canceled }) => is_canceled || returned?.some((split) => isUnder(split.account, account)),
    );
    const [sold, refunds, chargebacks] = [
      of("sale") + (hasReturn ? 0n : of("moved")),
      -of("refund") - (hasReturn ? of("moved") : 0n),
      -of("chargeback"),
    ];
    if (!sold && !refunds && !chargebacks) return [];
    const commission = commissionOn(sold, (history.findLast(({ returned }) => !returned) ?? order).splits, account);
    return {
      date: dayOf(toInstant(own[0]?.at ?? EPOCH), merchant.time_zone),
      reference: order.reference,
      gross: `${sold + commission}`,
      commission: `${commission}`,
      refunds: `${refunds}`,
      chargebacks: `${chargebacks}`,
      net: `${sumOf(own)}`,
      unreleased: order.unreleased[account] ?? "0",
    };
  });
}

export async function readPartyStatement(
  db: Db,
  merchant: Merchant,
  id: string,
  input: z.infer<typeof partyStatementInput>,
): Promise<PartyStatement> {
  const { currency, from = EPOCH, to = END_OF_TIME } = input;
  const party = await findParty(db, merchant, id);
  const { account } = party;
  if (!isUnder(account, "liabilities"))
    throw new Refusal(422, "no_statement", say.party_has_no_balance({ id, account }));
  const moments = [from, to].map((time) => startOf(time, merchant.time_zone));
  const { accounts } = await totalsBefore(db, merchant, account, moments);
  const rows = await inSnapshot(db, (tx) => readRows(tx, merchant, account, currency, moments));
  if (rows.length > MAX_LINES)
    throw Refusal.field(422, "too_many_lines", "from", say.party_statement_too_long({ limit: MAX_LINES }));
  const orders = await orderLines(db, merchant, account, rows);
  const lines = (cause: Row["cause"], sign: bigint) =>
    rows.flatMap((row) =>
      row.cause === cause && row.amount !== "0"
        ? {
            date: dayOf(toInstant(row.at), merchant.time_zone),
            reference: cause === "payout" ? row.reference : `#${row.journal}`,
            amount: `${sign * BigInt(row.amount)}`,
          }
        : [],
    );
  const total = (name: keyof PartyStatement["totals"]) =>
    `${orders.reduce((sum, order) => sum + BigInt(order[name]), 0n)}`;
  const { debits, credits } = totalAt(accounts, currency, 0);
  const now = await listBalances(db, merchant, { account, limit: 200 });
  const {
    unreleased = "0",
    held = "0",
    available = "0",
  } = [...now.totals, ...now.data].find((row) => row.account === account && row.currency === currency) ?? {};
  const { name, document_number } = payeeOf(party);
  return {
    party: id,
    counterparty_name: name,
    counterparty_document: document_number,
    currency,
    opening_balance: `${credits - debits}`,
    orders,
    totals: {
      gross: total("gross"),
      commission: total("commission"),
      refunds: total("refunds"),
      chargebacks: total("chargebacks"),
      net: total("net"),
    },
    payouts: lines("payout", -1n),
    adjustments: lines("other", 1n),
    closing_balance: `${credits - debits + sumOf(rows)}`,
    unreleased,
    held,
    available,
  };
}

const WORDS = {
  es: {
    name: "Estado de cuenta",
    headings: [
      "Fecha",
      "Concepto",
      "Referencia",
      "Venta bruta",
      "Comisión",
      "Reembolsos",
      "Contracargos",
      "Neto",
      "Por liberar",
    ],
    rows: [
      "Saldo inicial",
      "Pedido",
      "Total de pedidos",
      "Pago",
      "Ajuste",
      "Saldo final",
      "Por liberar hoy",
      "Pagos en curso hoy",
      "Disponible hoy",
    ],
  },
  en: {
    name: "Statement",
    headings: ["Date", "Item", "Reference", "Gross", "Commission", "Refunds", "Chargebacks", "Net", "Unreleased"],
    rows: [
      "Opening balance",
      "Order",
      "All orders",
      "Payout",
      "Adjustment",
      "Closing balance",
      "Unreleased today",
      "Payouts on their way today",
      "Available today",
    ],
  },
} as const;

export function partyStatementSheet(
  statement: PartyStatement,
  period: Range,
  language: Language,
): Sheet & { rows: Cell[][][] } {
  const {
    name,
    headings,
    rows: [opening, order, all, payout, adjustment, closing, ...today],
  } = WORDS[language];
  const { currency, unreleased, held, available } = statement;
  const money = (amount: string | bigint): Cell => ({ amount: `${amount}`, currency });
  const figures = (of: PartyStatement["totals"]) =>
    [of.gross, of.commission, of.refunds, of.chargebacks, of.net].map(money);
  const line = (
    item: string,
    amount: string | bigint,
    { date, reference = null }: Partial<z.infer<typeof lineView>> = {},
  ): Cell[] => [date ? { wall_time: date } : null, item, reference, null, null, null, null, money(amount), null];
  const rows = [
    [
      null,
      statement.counterparty_name ?? statement.party,
      statement.counterparty_document,
      ...headings.slice(3).map(() => null),
    ],
    line(opening, statement.opening_balance),
    ...statement.orders.map((each) => [
      { wall_time: each.date },
      order,
      each.reference,
      ...figures(each),
      each.unreleased === "0" ? null : money(each.unreleased),
    ]),
    [null, all, null, ...figures(statement.totals), null],
    ...statement.payouts.map((each) => line(payout, -BigInt(each.amount), each)),
    ...statement.adjustments.map((each) => line(adjustment, each.amount, each)),
    line(closing, statement.closing_balance),
    ...[unreleased, held, available].map((amount, index) => line(today[index] ?? "", amount)),
  ];
  return { name, about: [statement.party, ...daysOf(period)], headings: [...headings], rows: [rows] };
}
