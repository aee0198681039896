import { randomBytes, randomInt } from "node:crypto";
import type { Clock } from "../../platform/values/clock.ts";
import { formatAmount } from "../../platform/values/currency.ts";
import type { Reply, Write } from "../stand-in.ts";
import { GatewayStandIn, refused, shareOf } from "../stand-in.ts";

type Refund = { id: number; amount: number; status: string; date_created: string };
type Payment = { id: number; date_last_updated: string; refunds: Refund[] } & Record<string, unknown>;

type Preference = {
  id: string;
  init_point: string;
  external_reference: string;
  expiration_date_to: string;
  items: [{ unit_price: number }];
};

const minor = (amount: unknown): number => Math.round(Number(amount) * 100);

const USER = 100_000_003;

const major = (amount: number): string => formatAmount(BigInt(amount), "COP");

/** Amounts are given to it in minor units, and it answers in major ones. */
export class MercadoPagoStandIn extends GatewayStandIn {
  readonly preferences: Preference[] = [];
  readonly #payments: Payment[] = [];
  readonly #replies = new Map<unknown, Reply>();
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
    if (payment.status === "approved" && payment.collector_id === USER) this.#bookSale(payment.id, amount);
    return payment;
  }

  /** The buyer opens a checkout's address, which takes any number of payments until it expires. */
  payAt(url: string, status = "approved"): Payment | undefined {
    const preference = this.preferences.find(
      ({ init_point, expiration_date_to }) => init_point === url && Date.parse(expiration_date_to) > this.clock(),
    );
    return (
      preference &&
      this.pay(minor(preference.items[0].unit_price), { status, external_reference: preference.external_reference })
    );
  }

  /** Only a payment's writes honour the key. */
  protected override once({ headers, path }: Write, run: () => Reply): Reply {
    const key = headers["x-idempotency-key"];
    if (path[0] === "checkout") return run();
    if (!key) return refused(400, "Header X-Idempotency-Key can't be null");
    const reply = this.#replies.get(key) ?? run();
    this.#replies.set(key, reply);
    return reply;
  }

  #savePreference(id: string | undefined, json: Preference): Reply | undefined {
    if (id) {
      const known = this.preferences.find((each) => each.id === id);
      return known && { status: 200, json: Object.assign(known, json) };
    }
    if (!Number.isInteger(json.items[0].unit_price)) return refused(400, "unit_price must be an integer");
    const own = `${USER}-${randomBytes(8).toString("hex")}`;
    this.preferences.push({ ...json, id: own, init_point: `https://checkout.example/redirect?pref_id=${own}` });
    return { status: 201, json: this.preferences.at(-1) as Preference };
  }

  protected carryOut({ path: [first, , id, refunds], body }: Write): Reply | undefined {
    const json = JSON.parse(body);
    if (first === "checkout") return this.#savePreference(id, json);
    const payment = this.#payments.find((each) => String(each.id) === id);
    if (!payment) return undefined;
    if (refunds) {
      if (minor(json.amount) > minor(payment.transaction_amount) - minor(payment.transaction_amount_refunded))
        return refused(400, "Invalid transaction_amount for update");
      this.refund(payment, minor(json.amount));
      return { status: 201, json: { ...payment.refunds.at(-1), payment_id: payment.id } };
    }
    if (payment.status !== "authorized" && (json.capture || payment.status !== "pending"))
      return refused(400, "The action requested is not valid for the current payment state");
    const transaction_amount = json.transaction_amount ?? payment.transaction_amount;
    this.change(
      payment,
      json.capture ? { status: "approved", date_approved: this.#now, transaction_amount } : { status: "cancelled" },
    );
    if (json.capture) this.#bookSale(payment.id, minor(transaction_amount));
    return { status: 200, json: payment };
  }

  #bookSale(id: number, amount: number): void {
    this.#book(id, "SETTLEMENT", amount, shareOf(amount, 391), shareOf(amount, 150));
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
    const isNamed = (row: { external_reference?: unknown }) =>
      row.external_reference === query.get("external_reference");
    if (first === "checkout")
      return id === "search"
        ? { elements: this.preferences.filter(isNamed).map(({ init_point: _url, ...rest }) => rest) }
        : this.preferences.find((each) => each.id === id);
    if (query.has("external_reference"))
      return { results: this.#payments.filter((each) => isNamed({ external_reference: each.external_reference })) };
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
