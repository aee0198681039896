import { randomBytes } from "node:crypto";
import type { Clock } from "../../platform/values/clock.ts";
import { GatewayStandIn, shareOf } from "../stand-in.ts";

type Row = { id: string; object: string; amount: number; currency: string; created: number } & Record<string, unknown>;

const newId = (prefix: string): string => `${prefix}_${randomBytes(12).toString("hex")}`;

/** Stripe, for an account that settles in one currency. A charge in another is converted at 4,000 to one. */
export class StripeStandIn extends GatewayStandIn {
  readonly #rows: Row[] = [];

  constructor(
    readonly currency = "cop",
    clock?: Clock,
  ) {
    super(`sk_live_${randomBytes(12).toString("hex")}`, clock);
  }

  get env() {
    return { STRIPE_API_URL: this.url, STRIPE_API_KEY: this.key };
  }

  get balance(): number {
    return this.#rows.reduce((sum, { net }) => sum + Number(net ?? 0), 0);
  }

  #add(prefix: string, object: string, fields: Pick<Row, "amount" | "currency"> & Record<string, unknown>): Row {
    const row = { id: newId(prefix), object, created: Math.floor(this.clock() / 1000), ...fields };
    this.#rows.push(row);
    return row;
  }

  #tell(row: Row, changes: object, ...types: string[]): void {
    Object.assign(row, changes);
    for (const type of types) {
      const created = Math.floor(this.clock() / 1000);
      this.unsent.push({
        id: newId("evt"),
        object: "event",
        type,
        created,
        livemode: true,
        pending_webhooks: 1,
        data: { object: structuredClone(row) },
      });
    }
  }

  #book(reporting_category: string, source: Row | null, charged: number, feeOf = (_amount: number) => 0): Row {
    const amount = !source || source.currency === this.currency ? charged : Math.trunc(charged / 4000);
    const fee = feeOf(amount);
    return this.#add("txn", "balance_transaction", {
      amount,
      currency: this.currency,
      fee,
      net: amount - fee,
      reporting_category,
      source: source?.id ?? null,
    });
  }

  /** `release` is how a request before the version basil gave back what it did not capture. */
  charge(amount: number, { captured = amount, currency = this.currency, reference = "", release = false } = {}): Row {
    const isWhole = captured === amount;
    const fields = {
      amount,
      currency,
      status: "succeeded",
      amount_refunded: 0,
      metadata: { reference },
      billing_details: { name: "Example Payer" },
    };
    const charge = this.#add("ch", "charge", { ...fields, captured: isWhole, amount_captured: isWhole ? amount : 0 });
    this.#tell(charge, {}, "charge.succeeded");
    this.unsent.push({
      ...this.unsent.at(-1),
      id: newId("evt"),
      type: "payment_intent.succeeded",
      data: { object: { id: newId("pi"), object: "payment_intent", amount, status: "succeeded" } },
    });
    if (!isWhole)
      this.#tell(
        charge,
        { captured: true, amount_captured: captured, amount_refunded: release ? amount - captured : 0 },
        "charge.captured",
      );
    const { id } = this.#book("charge", charge, release ? amount : captured, (settled) => shareOf(settled, 290));
    this.#tell(charge, { balance_transaction: id }, "charge.updated");
    if (release && !isWhole) this.#refund(charge, amount - captured, "partial_capture_reversal");
    return charge;
  }

  #refund(charge: Row, amount: number, category: string): Row {
    const refund = this.#add("re", "refund", {
      amount,
      currency: charge.currency,
      charge: charge.id,
      status: "succeeded",
    });
    this.#book(category, refund, -amount);
    this.#tell(refund, {}, "refund.created", "charge.refund.updated");
    return refund;
  }

  refund(charge: Row, amount: number): Row {
    this.#tell(charge, { amount_refunded: Number(charge.amount_refunded) + amount }, "charge.refunded");
    return this.#refund(charge, amount, "refund");
  }

  /** Of a refund or a payout. */
  fail(row: Row): void {
    this.#book(row.object === "refund" ? "refund_failure" : "payout_reversal", row, row.amount);
    this.#tell(row, { status: "failed" }, `${row.object}.failed`);
  }

  dispute(charge: Row, end: "won" | "lost"): void {
    const dispute = this.#add("dp", "dispute", {
      amount: Number(charge.amount_captured),
      currency: charge.currency,
      charge: charge.id,
      status: "needs_response",
    });
    const taken = this.#book("dispute", dispute, -dispute.amount, () => 1500);
    this.#tell(dispute, { balance_transactions: [taken] }, "charge.dispute.created", "charge.dispute.funds_withdrawn");
    const returned = end === "won" ? [this.#book("dispute_reversal", dispute, dispute.amount)] : [];
    this.#tell(dispute, { status: end, balance_transactions: [taken, ...returned] }, "charge.dispute.closed");
  }

  payOut(amount = this.balance): Row {
    const payout = this.#add("po", "payout", { amount, currency: this.currency, status: "pending" });
    this.#book("payout", payout, -amount);
    this.#tell(payout, {}, "payout.created");
    this.#tell(payout, { status: "paid" }, "payout.paid");
    return payout;
  }

  /** What no webhook tells of, such as a monthly `fee`. */
  adjust(category: string, amount: number): void {
    this.#book(category, null, amount);
  }

  protected answer([, list, id]: string[], query: URLSearchParams): object | undefined {
    const funds = (amount: number) => [{ amount, currency: this.currency }];
    if (list === "balance") return { available: funds(this.balance - 1), pending: funds(1) };
    const byId = (wanted: unknown) => this.#rows.find((row) => row.id === wanted);
    const expanded = (row: Row | undefined) =>
      row && query.get("expand[]")?.endsWith("source") ? { ...row, source: byId(row.source) ?? null } : row;
    if (id) return expanded(byId(id));
    const rows = this.#rows
      .filter(({ object, charge }) => `${object}s` === list && (!query.has("charge") || charge === query.get("charge")))
      .filter(
        ({ created }) =>
          created >= Number(query.get("created[gte]")) && created < Number(query.get("created[lt]") ?? Infinity),
      )
      .reverse();
    const first = rows.findIndex((row) => row.id === query.get("starting_after")) + 1;
    const end = first + Math.min(100, Number(query.get("limit") ?? 10));
    return { object: "list", data: rows.slice(first, end).map(expanded), has_more: end < rows.length };
  }
}
