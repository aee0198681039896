import { createHash, randomBytes, randomUUID } from "node:crypto";
import { wallTime } from "../../platform/values/calendar.ts";
import type { Clock } from "../../platform/values/clock.ts";
import { formatAmount } from "../../platform/values/currency.ts";
import { GatewayStandIn, type Reply, shareOf, type Write } from "../stand-in.ts";

type Values = { TX_VALUE: { value: number; currency: string } };
type Transaction = {
  id: string;
  type: string;
  additionalValues: Values;
  transactionResponse: { state: string; operationDate: number };
};
type Order = {
  id: number;
  referenceCode: string;
  isTest: boolean;
  creationDate: number;
  additionalValues: Values;
  transactions: Transaction[];
};

const MERCHANT_ID = "100001";
const valuesOf = (cents: number): Values => ({ TX_VALUE: { value: cents / 100, currency: "COP" } });
const pesos = (cents: number): string => formatAmount(BigInt(Math.abs(cents)), "COP");

/** Its credentials and its errors are in bodies, and a refund shows nowhere until it has been reviewed. */
export class PayuStandIn extends GatewayStandIn {
  readonly orders: Order[] = [];
  readonly underReview: { order: Order; type: string; cents: number }[] = [];
  readonly #movements: { group: string; at: string; id: string; reference: string; concepts: [string, number][] }[] =
    [];

  constructor(clock?: Clock) {
    super(randomBytes(13).toString("hex"), clock);
  }

  get env() {
    return {
      PAYU_API_URL: this.url,
      PAYU_API_LOGIN: "standInLogin",
      PAYU_API_KEY: this.key,
      PAYU_MERCHANT_ID: MERCHANT_ID,
      PAYU_ACCOUNT_ID: "100002",
    };
  }

  get balance(): number {
    return this.#movements.flatMap(({ concepts }) => concepts).reduce((sum, [, cents]) => sum + cents, 0);
  }

  #now(): string {
    return wallTime(new Date(this.clock()), "America/Bogota").replace("T", " ");
  }

  #book(group: string, reference: string, concepts: [string, number][]): void {
    this.#movements.push({ group, at: this.#now(), id: randomUUID(), reference, concepts });
  }

  /** A sale, or below zero its reversal, with a fee, its IVA and a withholding in proportion. */
  #bookSale(group: string, reference: string, cents: number): void {
    const fee = shareOf(cents, 329);
    this.#book(group, reference, [
      ["Sale", cents],
      ["PayU Fee", -fee],
      ["Fee VAT", -shareOf(fee, 1900)],
      ["Sales withholding", -shareOf(cents, 150)],
    ]);
  }

  #add(order: Order, type: string, state: string, cents: number): Transaction {
    order.transactions.push({
      id: randomUUID(),
      type,
      additionalValues: valuesOf(cents),
      transactionResponse: { state, operationDate: this.clock() },
    });
    return order.transactions.at(-1) as Transaction;
  }

  /** Each try is a transaction of one order. Its notice is left unsigned, for `signAsPayu`. */
  attempt(cents: number, referenceCode: string, state = "APPROVED", isTest = false): Order {
    const known = this.orders.find((each) => each.referenceCode === referenceCode);
    const order = known ?? {
      id: 7_000_000 + this.orders.length,
      referenceCode,
      isTest,
      creationDate: this.clock(),
      additionalValues: valuesOf(cents),
      transactions: [],
    };
    if (!known) this.orders.push(order);
    const { id } = this.#add(order, "AUTHORIZATION_AND_CAPTURE", state, cents);
    if (state === "APPROVED" && !isTest) this.#bookSale("Sale", referenceCode, cents);
    const notice = {
      merchant_id: MERCHANT_ID,
      reference_sale: referenceCode,
      reference_pol: `${order.id}`,
      transaction_id: id,
      value: pesos(cents),
      currency: "COP",
    };
    if (state !== "PENDING")
      this.unsent.push({
        ...notice,
        state_pol: state === "APPROVED" ? "4" : "6",
        test: isTest ? "1" : "0",
        transaction_date: this.#now(),
        email_buyer: "payer@example.com",
      });
    return order;
  }

  /** The buyer sends a checkout's form. Undefined where its signature is wrong. */
  payWith(
    { merchantId, referenceCode = "", amount, currency, signature }: Partial<Record<string, string>>,
    state = "APPROVED",
  ): Order | undefined {
    const expected = createHash("sha256")
      .update([this.key, merchantId, referenceCode, amount, currency].join("~"))
      .digest("hex");
    return signature === expected ? this.attempt(Math.round(Number(amount) * 100), referenceCode, state) : undefined;
  }

  /** Decides the refunds that are under review. No notice tells of it. */
  review(state = "APPROVED"): void {
    for (const { order, type, cents } of this.underReview.splice(0)) {
      this.#add(order, type, state, cents);
      if (state === "APPROVED") this.#bookSale("Reversion", order.referenceCode, -cents);
    }
  }

  /** Sends the balance to the bank, and gives what arrives there. */
  withdraw(): number {
    const sent = this.balance - 773_500;
    this.#book("Bank transfer", "", [
      ["Wire transfer fee", -650_000],
      ["Wire transfer", -sent],
      ["Fee for transfer to bank account", -123_500],
    ]);
    return sent;
  }

  /** Newest first. */
  report(): string {
    const cells = (all: [string, number][], sign: number) => all.filter(([, cents]) => cents * sign > 0);
    const rows = this.#movements.toReversed().flatMap(({ group, at, id, reference, concepts }) => {
      const sides = [cells(concepts, 1), cells(concepts, -1)];
      const totals = sides.map((side) =>
        side.length ? `TOTAL;${pesos(side.reduce((sum, [, cents]) => sum + cents, 0))}` : ";",
      );
      const details = Array.from(
        { length: Math.max(...sides.map(({ length }) => length)) },
        (_, line) =>
          `;;;;;;${sides.map((side) => (side[line] ? `${side[line][0]};${pesos(side[line][1])}` : ";")).join(";")}`,
      );
      return [[group, '15" screen', `${at}.535`, reference, id, id.slice(0, 7), ...totals].join(";"), ...details];
    });
    return [
      "Operation group;Description;Creation date;Reference;MovementId;Document support;Credit;Credit value;Debit;Debit value",
      ...rows,
    ].join("\n");
  }

  protected override isRead({ path }: Write): boolean {
    return path[0] === "reports-api";
  }

  protected override isAuthorized(): boolean {
    return true;
  }

  #refusal(body: string): object | undefined {
    const { apiKey } = JSON.parse(body).merchant;
    return apiKey === this.key ? undefined : { code: "ERROR", error: `Invalid credentials ${apiKey}`, result: null };
  }

  protected answer(_path: string[], _query: URLSearchParams, body: string): object {
    const found = this.orders.filter(({ referenceCode }) => referenceCode === JSON.parse(body).details.referenceCode);
    return this.#refusal(body) ?? { code: "SUCCESS", error: null, result: found.length ? { payload: found } : null };
  }

  protected carryOut({ body }: Write): Reply {
    const {
      type,
      order: named,
      additionalValues,
    } = JSON.parse(body).transaction as { type: string; order: { id: number }; additionalValues?: Values };
    const order = this.orders.find(({ id }) => id === named.id);
    if (!order || this.underReview.some((each) => each.order === order))
      return { status: 200, json: { code: "ERROR", error: "A refund is already registered for this transaction" } };
    this.underReview.push({
      order,
      type,
      cents: Math.round((additionalValues ?? order.additionalValues).TX_VALUE.value * 100),
    });
    return {
      status: 200,
      json: {
        code: "SUCCESS",
        transactionResponse: { state: "PENDING", pendingReason: "PENDING_REVIEW", transactionId: null },
      },
    };
  }
}
