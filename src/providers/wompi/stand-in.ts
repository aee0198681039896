import { randomBytes } from "node:crypto";
import type { Clock } from "../../platform/values/clock.ts";
import { formatAmount } from "../../platform/values/currency.ts";
import { sha256 } from "../../platform/values/json.ts";
import type { Reply, Write } from "../stand-in.ts";
import { GatewayStandIn, shareOf } from "../stand-in.ts";

type Transaction = { id: string; status: string; amount_in_cents: number; created_at: string } & Record<
  string,
  unknown
>;

/** The aggregator plan: 2.65% and 700 pesos with their IVA, and on cards retefuente, reteIVA and reteICA. */
function keptOf({ amount_in_cents: amount }: Transaction): number[] {
  const fee = shareOf(amount, 265) + 70_000;
  return [fee, shareOf(fee, 1900), shareOf(amount, 150), shareOf(amount, 239), shareOf(amount, 20)];
}

const netOf = (row: Transaction): number => keptOf(row).reduce((net, each) => net - each, row.amount_in_cents);

type Refund = {
  id: number;
  transaction_id: string;
  amount_in_cents: number;
  status: string;
  reference: string;
  created_at: string;
};

/** It has no idempotency key, and sends no event for a refund or for a payment that is pending. */
export class WompiStandIn extends GatewayStandIn {
  readonly refunds: Refund[] = [];
  /** What the next refunds are answered with. */
  readonly refundStatuses: string[] = [];
  /** Its calls that read refunds, which are not documented, work. */
  showsRefunds = true;
  readonly #integrity = `prod_integrity_${randomBytes(12).toString("hex")}`;
  readonly #rows: Transaction[] = [];

  constructor(clock?: Clock) {
    super(`prv_prod_${randomBytes(12).toString("hex")}`, clock);
  }

  get env() {
    return {
      WOMPI_API_URL: `${this.url}/v1`,
      WOMPI_PRIVATE_KEY: this.key,
      WOMPI_PUBLIC_KEY: "pub_prod_standin",
      WOMPI_INTEGRITY_SECRET: this.#integrity,
    };
  }

  get balance(): number {
    const refunded = this.#approvedRefunds().reduce((sum, { amount_in_cents }) => sum + amount_in_cents, 0);
    return this.#rows.reduce((sum, row) => sum + (row.status === "APPROVED" ? netOf(row) : 0), -refunded);
  }

  #approvedRefunds(): Refund[] {
    return this.refunds.filter(({ status }) => status === "APPROVED");
  }

  /** The buyer opens a checkout's address. Undefined where its signature is wrong, or it has expired. */
  payAt(url: string, status = "APPROVED"): Transaction | undefined {
    const query = new URL(url).searchParams;
    const [reference, amount, currency, expiry] = ["reference", "amount-in-cents", "currency", "expiration-time"].map(
      (name) => query.get(name) ?? "",
    );
    const isSigned =
      query.get("signature:integrity") === sha256(`${reference}${amount}${currency}${expiry}${this.#integrity}`);
    if (!isSigned || Date.parse(expiry ?? "") <= this.clock()) return undefined;
    const row = this.attempt(Number(amount), reference ?? "", status);
    if (status === "PENDING") this.unsent.pop();
    return row;
  }

  refund(transaction_id: string, amount_in_cents: number, reference = "", status = "APPROVED"): Refund {
    const created_at = new Date(this.clock()).toISOString();
    this.refunds.push({ id: this.refunds.length + 1, transaction_id, amount_in_cents, status, reference, created_at });
    return this.refunds.at(-1) as Refund;
  }

  /** Whatever the result, it answers 201. */
  protected carryOut({ body }: Write): Reply | undefined {
    const { transaction_id, amount_in_cents, reference } = JSON.parse(body) as Refund;
    const sale = this.#rows.find(({ id, status }) => id === transaction_id && status === "APPROVED");
    const left = this.refunds.reduce(
      (rest, each) =>
        rest - (each.transaction_id === transaction_id && each.status !== "DECLINED" ? each.amount_in_cents : 0),
      sale?.amount_in_cents ?? 0,
    );
    const status = amount_in_cents > left ? "DECLINED" : this.refundStatuses.shift();
    return sale && { status: 201, json: { data: this.refund(transaction_id, amount_in_cents, reference, status) } };
  }

  /** Each attempt is a transaction of its own, under the order's reference. */
  attempt(amount_in_cents: number, reference: string, status = "APPROVED"): Transaction {
    const created_at = new Date(this.clock()).toISOString();
    const id = `1234-${Math.floor(this.clock() / 1000)}-${randomBytes(4).readUInt32BE()}`;
    const row = {
      id,
      status: "PENDING",
      amount_in_cents,
      currency: "COP",
      reference,
      created_at,
      finalized_at: null,
      customer_data: null,
    };
    this.#rows.push(row);
    // Cut to the second, it can be before `created_at`.
    this.move(Object.assign(row, { finalized_at: `${created_at.slice(0, 19)}.000Z` }), status);
    return row;
  }

  move(row: Transaction, status: string): void {
    row.status = status;
    this.unsent.push({
      event: "transaction.updated",
      data: { transaction: { ...row } },
      environment: "prod",
      timestamp: Math.floor(this.clock() / 1000),
    });
  }

  /** Its settlement report, as a Colombian spreadsheet saves it. The real columns are not published. */
  report(): string {
    const pesos = (amount: number) => formatAmount(BigInt(amount), "COP", { group: ".", decimal: "," });
    const rows = this.#rows.map((row) => [
      row.id,
      "Venta",
      row.created_at,
      row.status === "APPROVED" ? "Aprobada" : row.status === "VOIDED" ? "Anulada" : "Rechazada",
      ...[row.amount_in_cents, ...keptOf(row), netOf(row)].map(pesos),
    ]);
    for (const { transaction_id, created_at, amount_in_cents: amount } of this.#approvedRefunds())
      rows.push([transaction_id, "Reembolso", created_at, "Aprobada", ...[amount, 0, 0, 0, 0, 0, amount].map(pesos)]);
    const header =
      "ID de la transacción;Tipo;Fecha;Estado;Monto;Comisión;IVA comisión;Retefuente;ReteIVA;ReteICA;Total desembolsado";
    return ["Reporte de ventas", "", header, ...rows.map((cells) => cells.join(";"))].join("\r\n");
  }

  protected answer([, list, id]: string[], query: URLSearchParams): object | undefined {
    if (list === "refunds")
      return this.showsRefunds
        ? { data: id ? this.refunds.find((each) => `${each.id}` === id) : this.refunds }
        : undefined;
    if (query.has("reference"))
      return { data: this.#rows.filter(({ reference }) => reference === query.get("reference")) };
    const row = this.#rows.find((each) => each.id === id);
    if (id) return row && { data: row };
    const dayOf = ({ created_at }: Transaction) =>
      new Date(Date.parse(created_at) - 5 * 3_600_000).toISOString().slice(0, 10);
    const rows = this.#rows.filter(
      (each) => dayOf(each) >= (query.get("from_date") ?? "") && dayOf(each) <= (query.get("until_date") ?? ""),
    );
    const size = Math.min(200, Number(query.get("page_size")));
    const page = Number(query.get("page"));
    return { data: rows.toReversed().slice((page - 1) * size, page * size), meta: {} };
  }
}
