import { randomBytes } from "node:crypto";
import { wallTime } from "../../platform/values/calendar.ts";
import type { Clock } from "../../platform/values/clock.ts";
import { formatAmount } from "../../platform/values/currency.ts";
import { GatewayStandIn, shareOf, type Write } from "../stand-in.ts";

type Transaction = Record<string, string> &
  Record<"x_ref_payco" | "x_amount" | "x_cod_transaction_state" | "x_transaction_date", string>;

const WORDS: Partial<Record<string, string>> = { 1: "Aceptada", 2: "Rechazada", 3: "Pendiente", 6: "Reversada" };

/** In cents: 2.64% and 690 pesos. */
const feeOf = ({ x_amount }: Transaction): number => shareOf(Number(x_amount) * 100, 264) + 69_000;

/** Its tokens expire when told to, its errors have the status 200, and a detail's `log` keeps the first state. */
export class EpaycoStandIn extends GatewayStandIn {
  token = randomBytes(8).toString("hex");
  readonly #rows: { now: Transaction; log: Transaction }[] = [];

  constructor(clock?: Clock) {
    super(randomBytes(16).toString("hex"), clock);
  }

  get env() {
    return {
      EPAYCO_API_URL: this.url,
      EPAYCO_CUSTOMER_ID: "12345",
      EPAYCO_PUBLIC_KEY: "standInPublicKey",
      EPAYCO_PRIVATE_KEY: this.key,
    };
  }

  #standing(): Transaction[] {
    return this.#rows.flatMap(({ now }) =>
      now.x_cod_transaction_state === "1" && now.x_test_request === "FALSE" ? now : [],
    );
  }

  get balance(): number {
    return this.#standing().reduce((sum, row) => sum + Number(row.x_amount) * 100 - feeOf(row), 0);
  }

  /** In pesos. Its notices are left unsigned. */
  pay(amount: number, x_id_invoice: string, state = "1", isTest = false): Transaction {
    const now = {
      ...{
        x_cust_id_cliente: "12345",
        x_ref_payco: `${300_000_000 + this.#rows.length}`,
        x_transaction_id: `${randomBytes(4).readUInt32BE()}`,
      },
      ...{
        x_amount: `${amount}`,
        x_currency_code: "COP",
        x_id_invoice,
        x_test_request: isTest ? "TRUE" : "FALSE",
        x_cod_transaction_state: state,
      },
      ...{
        x_customer_name: "Example",
        x_customer_lastname: "Payer",
        x_customer_document: "1000000009",
        x_customer_email: "payer@example.com",
      },
      x_transaction_date: wallTime(new Date(this.clock()), "America/Bogota").replace("T", " "),
    };
    this.#rows.push({ now, log: { ...now } });
    this.move(now, state);
    return now;
  }

  move(row: Transaction, state: string): void {
    this.unsent.push({ ...Object.assign(row, { x_cod_transaction_state: state }) });
  }

  /** The real columns are not published. */
  report(): string {
    const rows = this.#standing().map((row) => {
      const gross = Number(row.x_amount) * 100;
      return [
        row.x_ref_payco,
        row.x_transaction_date,
        ...[gross, feeOf(row), gross - feeOf(row)].map((cents) => formatAmount(BigInt(cents), "COP")),
      ].join();
    });
    return ["Ref Payco,Fecha,Valor,Comisión,Neto", ...rows].join("\n");
  }

  protected override isRead(): boolean {
    return true;
  }

  protected override isAuthorized({ path, headers }: Write): boolean {
    return (
      headers.authorization ===
      (path[0] === "login" ? `Basic ${btoa(`standInPublicKey:${this.key}`)}` : `Bearer ${this.token}`)
    );
  }

  protected answer([first]: string[], _query: URLSearchParams, body: string): object {
    if (first === "login") return { token: this.token };
    const { referencePayco } = JSON.parse(body).filter;
    const found = this.#rows.find(({ now }) => now.x_ref_payco === `${referencePayco}`);
    if (!found) return { success: false, textResponse: "Transacción no encontrada", data: {} };
    return {
      success: true,
      data: {
        referencePayco,
        amount: Number(found.now.x_amount),
        status: WORDS[found.now.x_cod_transaction_state],
        log: found.log,
      },
    };
  }

  protected carryOut(): undefined {
    return undefined;
  }
}
