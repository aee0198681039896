import type { Leg } from "../lifecycle/resource.ts";
import { type Flow, SETTLEMENT_KINDS } from "../lifecycle/tables.ts";
import type { Instant } from "../platform/values/instant.ts";
import { folded, storable } from "../platform/values/text.ts";
import { fact } from "./fields.ts";
// Webhooks say what was sold, and go to `clearing`. Only a row of the gateway's own ledger moves its `balance`.
import { say } from "./messages.ts";
import type { Part } from "./provider.ts";

export const CLEARING = "clearing";
export const BALANCE = "balance";
export const IN_TRANSIT = "assets:in_transit";

/** What a gateway keeps of a row's gross amount, and where each goes. A withholding is tax paid in advance. */
export const DEDUCTIONS = {
  fee: "expenses:fees",
  fee_iva: "expenses:fees:iva",
  gmf: "expenses:taxes:gmf",
  retefuente: "assets:taxes:withheld:retefuente",
  reteiva: "assets:taxes:withheld:reteiva",
  reteica: "assets:taxes:withheld:reteica",
  withheld: "assets:taxes:withheld:other",
};
export type Deduction = keyof typeof DEDUCTIONS;

/** The account opposite the balance, and the way in which such a row always moves money, if there is one. */
export type RowType = ({ account: string } | { own: string }) & {
  flow?: Flow;
  purpose?: "dispute";
  /** A payment has only one such row, under its own id. */
  isSale?: boolean;
  /** What a row of this name is when it goes the other way. */
  opposite?: RowType;
};
/** By their folded names. */
export type RowTypes = Record<string, RowType>;

const named = (names: string, type: RowType): RowTypes =>
  Object.fromEntries(names.split("|").map((name) => [name, type]));

export const SALE: RowType = { own: CLEARING, flow: "in", isSale: true };
const refundRows = (account: { account: string } | { own: string }): RowTypes =>
  named("refund|reembolso|devolucion", { ...account, flow: "out" });
export const voidRows = (type: RowType): RowTypes => named("void|anulacion|reverso|reversion", type);

/** For a gateway whose webhooks may not tell of a refund, so that its row is all that the books hear of it. */
export const UNTOLD_REFUNDS = refundRows({ account: "income:refunds" });

export const chargebackRows = (type: RowType): RowTypes =>
  named("chargeback|dispute|contracargo|disputa|reclamo", type);

const COMMON_ROW_TYPES: RowTypes = {
  ...named("sale|payment|charge|settlement|venta|pago|cobro|compra|transaccion|liquidacion", SALE),
  ...refundRows({ own: CLEARING }),
  ...voidRows({ own: CLEARING, flow: "out" }),
  ...chargebackRows({ account: "expenses:disputes" }),
  ...named("withdrawal|payout|retiro|desembolso", { account: IN_TRANSIT, flow: "out" }),
  ...named("withdrawal cancel", { account: IN_TRANSIT, flow: "in" }),
  ...named("fee|comision|cuota de manejo", { account: DEDUCTIONS.fee }),
  ...named("other|otro", { account: "liabilities:unapplied" }),
};

export function rowTypeOf(name: string, own: RowTypes = {}): RowType | undefined {
  const key = folded(name);
  return [own, COMMON_ROW_TYPES].find((types) => Object.hasOwn(types, key))?.[key];
}

export interface LedgerRow {
  id: string;
  /** The sale, the refund or the payout that it is about. */
  parent_id: string | null;
  occurred_at: Instant;
  currency: string;
  /** The order that a sale is of, where its report says. */
  reference?: string | undefined;
  type_name: string;
  /** Undefined where the name is unknown. */
  type: RowType | undefined;
  /** Money into the balance is positive, and so is what the gateway kept. */
  gross: bigint;
  deductions: Partial<Record<Deduction, bigint>>;
  /** The ids of the source's accounts, where they are not the usual ones. */
  accounts?: { balance?: string; clearing?: string | null };
}

export const keptOf = ({ deductions }: Pick<LedgerRow, "deductions">): bigint =>
  Object.values(deductions).reduce((sum, each) => sum + each, 0n);

const sideOf = (amount: bigint) =>
  amount < 0n ? { state: "debited", amount: -amount } : { state: "credited", amount };

/** A row as a fact. One of an unknown type is posted too, and a person is told. Undefined where it moves nothing. */
export function toSettlement(row: LedgerRow): Part | undefined {
  const { id, parent_id, occurred_at, currency, gross, type, type_name } = row;
  const { balance = BALANCE, clearing = CLEARING } = row.accounts ?? {};
  const opposite = !type
    ? { account: "liabilities:unapplied" }
    : "own" in type
      ? { own: type.own === CLEARING ? clearing : type.own }
      : { account: type.account };
  const legs: Leg[] = [
    { own: balance, amount: gross - keptOf(row) },
    ...Object.entries(row.deductions).map(([name, amount]) => ({ account: DEDUCTIONS[name as Deduction], amount })),
    { ...opposite, amount: -gross },
  ].filter(({ amount }) => amount);
  if (!legs.length) return undefined;
  const lifecycle = SETTLEMENT_KINDS.lifecycles.settlement;
  return {
    facts: [
      fact({
        lifecycle,
        id,
        parent_id,
        occurred_at,
        currency,
        ...sideOf(gross),
        fee: keptOf(row),
        account_id: balance,
        purpose: type?.purpose,
        legs,
      }),
    ],
    warning: type ? undefined : say.row_type_unknown({ id, type: storable(type_name, 60) }),
  };
}

/** One side of an exchange: `amount` enters clearing, or below zero leaves it. Each side is a journal in its own currency. */
export function toConversion({
  amount,
  ...fields
}: Pick<LedgerRow, "id" | "parent_id" | "occurred_at" | "currency"> & { amount: bigint }): Part {
  const legs = [
    { own: CLEARING, amount },
    { account: "equity:conversion", amount: -amount },
  ];
  return {
    facts: [
      fact({
        lifecycle: SETTLEMENT_KINDS.lifecycles.conversion,
        ...fields,
        ...sideOf(amount),
        account_id: CLEARING,
        legs,
      }),
    ],
  };
}
