import { randomBytes, randomInt } from "node:crypto";
import type { Clock } from "../../platform/values/clock.ts";
import { formatAmount } from "../../platform/values/currency.ts";
import { GatewayStandIn, shareOf } from "../stand-in.ts";

type Refund = { id: number; amount: number; status: string; date_created: string };
type Payment = { id: number; date_last_updated: string; refunds: Refund[] } & Record<string, unknown>;

const USER = 100_000_003;

const major = (amount: number): string => formatAmount(BigInt(amount), "COP");

/** Amounts are given to it in minor units, and it answers in major ones. */
export class MercadoPagoStandIn extends GatewayStandIn {
  readonly #payments: Payment[] = [];
  readonly #ledger: { id: number; type: string; at: string; amount: number; fee: number; taxes: number }[] = [];

  constructor(clock?: Clock) {
    super(`APP_USR-${randomBytes(12).toString("hex")}`, clock);
  }

  get env() {
    return { MERCADOPAGO_API_URL: this.url, MERCADOPAGO_ACCESS_TOKEN: this.key };
  }

  get balance(): number {
    return this.#ledger.reduce((sum, { amount, fee, taxes }) => sum + amount - fee - taxes, 0);
  }

  /** Its times have the offset −04:00, even in Colombia. */
  get #now(): string {
    return new Date(this.clock() - 4 * 3_600_000).toISOString().replace("Z", "-04:00");
  }

  #book(id: number, type: string, amount: number, fee = 0, taxes = 0): void {
    this.#ledger.push({ id, type, at: this.#now, amount, fee, taxes });
  }

  change(payment: Payment, changes: object): void {
    Object.assign(payment, { date_last_updated: this.#now }, changes);
    this.unsent.push({
      id: randomInt(2 ** 40),
      type: "payment",
      action: "payment.updated",
      data: { id: String(payment.id) },
      live_mode: true,
      user_id: USER,
    });
  }

  pay(amount: number, more: Record<string, unknown> = {}): Payment {
    const dates = { date_created: this.#now, date_approved: this.#now, date_last_updated: this.#now };
    const money = {
      transaction_amount: Number(major(amount)),
      transaction_amount_refunded: 0,
      currency_id: "COP",
      refunds: [],
    };
    const payment = {
      id: 90_000_000_000 + randomInt(2 ** 32),
      status: "approved",
      operation_type: "regular_payment",
      live_mode: true,
      collector_id: USER,
      ...dates,
      ...money,
    };
    this.#payments.push(payment);
    this.change(payment, more);
    if (payment.status === "approved" && payment.collector_id === USER)
      this.#book(payment.id, "SETTLEMENT", amount, shareOf(amount, 391), shareOf(amount, 150));
    return payment;
  }

  refund(payment: Payment, amount: number): void {
    const refunds = [
      ...payment.refunds,
      { id: randomInt(2 ** 32), amount: Number(major(amount)), status: "approved", date_created: this.#now },
    ];
    this.#book(payment.id, "REFUND", -amount, -shareOf(amount, 391));
    const refunded = this.#ledger.reduce(
      (sum, row) => sum - (row.id === payment.id && row.type === "REFUND" ? row.amount : 0),
      0,
    );
    this.change(payment, { refunds, transaction_amount_refunded: Number(major(refunded)) });
  }

  chargeBack(payment: Payment, amount: number): void {
    this.#book(payment.id, "CHARGEBACK", -amount);
    this.change(payment, { status: "charged_back" });
  }

  withdraw(amount: number): void {
    this.#book(randomInt(2 ** 32), "WITHDRAWAL", -amount);
  }

  /** Its account money report, in which what it keeps is below zero. */
  report(): string {
    const rows = this.#ledger.map(({ id, type, at, amount, fee, taxes }) => [
      id,
      type,
      major(amount),
      "COP",
      at,
      ...[-fee, -taxes, amount - fee - taxes].map(major),
      at,
    ]);
    const header =
      "SOURCE_ID,TRANSACTION_TYPE,TRANSACTION_AMOUNT,TRANSACTION_CURRENCY,TRANSACTION_DATE,FEE_AMOUNT,TAXES_AMOUNT,SETTLEMENT_NET_AMOUNT,SETTLEMENT_DATE";
    return [header, ...rows.map((cells) => cells.join())].join("\n");
  }

  protected answer([first, , id]: string[], query: URLSearchParams): object | undefined {
    if (first === "users") return { id: USER };
    if (id !== "search") return this.#payments.find((payment) => String(payment.id) === id);
    const [from = 0, to = 0] = ["begin_date", "end_date"].map((name) => Date.parse(query.get(name) ?? ""));
    const rows = this.#payments.filter(
      ({ date_last_updated: time }) => Date.parse(time) >= from && Date.parse(time) <= to,
    );
    const offset = Number(query.get("offset"));
    // It gives fewer than were asked for.
    return { paging: { total: rows.length, limit: 30, offset }, results: rows.slice(offset, offset + 30) };
  }
}
