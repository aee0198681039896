import { randomBytes } from "node:crypto";
import type { Clock } from "../../platform/values/clock.ts";
import { formatAmount } from "../../platform/values/currency.ts";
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

export class WompiStandIn extends GatewayStandIn {
  readonly #rows: Transaction[] = [];

  constructor(clock?: Clock) {
    super(`prv_prod_${randomBytes(12).toString("hex")}`, clock);
  }

  get env() {
    return { WOMPI_API_URL: `${this.url}/v1`, WOMPI_PRIVATE_KEY: this.key };
  }

  get balance(): number {
    return this.#rows.reduce((sum, row) => sum + (row.status === "APPROVED" ? netOf(row) : 0), 0);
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
      row.created_at,
      row.status === "APPROVED" ? "Aprobada" : row.status === "VOIDED" ? "Anulada" : "Rechazada",
      ...[row.amount_in_cents, ...keptOf(row), netOf(row)].map(pesos),
    ]);
    const header =
      "ID de la transacción;Fecha;Estado;Monto;Comisión;IVA comisión;Retefuente;ReteIVA;ReteICA;Total desembolsado";
    return ["Reporte de ventas", "", header, ...rows.map((cells) => cells.join(";"))].join("\r\n");
  }

  protected answer([, , id]: string[], query: URLSearchParams): object | undefined {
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
