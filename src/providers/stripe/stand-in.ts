import { randomBytes } from "node:crypto";
import type { Clock } from "../../platform/values/clock.ts";
import type { Reply, Write } from "../stand-in.ts";
import { GatewayStandIn, refused, shareOf } from "../stand-in.ts";

type Row = { id: string; object: string; amount: number; currency: string; created: number } & Record<string, unknown>;

const newId = (prefix: string): string => `${prefix}_${randomBytes(12).toString("hex")}`;

/** The fields `name[…]` of a form. */
const fieldsUnder = (form: URLSearchParams, name: string): Record<string, string> =>
  Object.fromEntries(
    [...form].flatMap(([field, value]) => {
      const key = field.startsWith(`${name}[`) && /^\[(\w+)]$/.exec(field.slice(name.length))?.[1];
      return key ? [[key, value]] : [];
    }),
  );

/** Stripe, for an account that settles in one currency. A charge in another is converted at 4,000 to one. */
export class StripeStandIn extends GatewayStandIn {
  protected override readonly replaysErrors = true;
  readonly #rows: Row[] = [];
  readonly #replies = new Map<string, { request: string; reply: Reply; until_ms: number }>();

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

  /** Its objects of one kind, such as `refund`, oldest first. */
  all(object: string): Row[] {
    return this.#rows.filter((row) => row.object === object);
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

  /** A charge that has moved no money yet: `succeeded` is an authorisation. */
  begin(amount: number, status: "succeeded" | "pending" | "failed", metadata: object = {}): Row {
    const intent = this.#add("pi", "payment_intent", { amount, currency: this.currency, status: "requires_capture" });
    const charge = this.#add("ch", "charge", {
      ...{ amount, currency: this.currency, status, metadata, payment_intent: intent.id },
      ...{ captured: false, amount_captured: 0, amount_refunded: 0, billing_details: { name: "Example Payer" } },
      failure_code: status === "failed" ? "card_declined" : null,
    });
    intent.latest_charge = charge.id;
    this.#tell(charge, {}, `charge.${status}`);
    return charge;
  }

  capture(charge: Row, amount = charge.amount): void {
    const { id } = this.#book("charge", charge, amount, (settled) => shareOf(settled, 290));
    this.#tell(
      charge,
      { status: "succeeded", captured: true, amount_captured: amount, balance_transaction: id },
      "charge.captured",
    );
  }

  /** The buyer opens a checkout's address. After a decline it stays open. Undefined where it can no longer be paid. */
  payAt(url: string, status: "succeeded" | "pending" | "failed" = "succeeded"): Row | undefined {
    const session = this.#rows.find((row) => row.url === url && this.#isOpen(row));
    if (!session) return undefined;
    const { metadata, capture_method } = session.intent as { metadata: object; capture_method?: string };
    const charge = this.begin(session.amount, status, metadata);
    if (status === "succeeded" && capture_method !== "manual") this.capture(charge);
    if (status !== "failed")
      this.#tell(
        session,
        { status: "complete", url: null, payment_intent: charge.payment_intent },
        "checkout.session.completed",
      );
    return charge;
  }

  #isOpen(session: Row): boolean {
    if (session.status === "open" && Number(session.expires_at) * 1000 <= this.clock())
      Object.assign(session, { status: "expired", url: null });
    return session.status === "open";
  }

  #refund(charge: Row, amount: number, category: string, metadata = {}): Row {
    const refund = this.#add("re", "refund", {
      amount,
      currency: charge.currency,
      charge: charge.id,
      status: "succeeded",
      metadata,
    });
    this.#book(category, refund, -amount);
    this.#tell(refund, {}, "refund.created", "charge.refund.updated");
    return refund;
  }

  refund(charge: Row, amount: number, metadata = {}): Row {
    this.#tell(charge, { amount_refunded: Number(charge.amount_refunded) + amount }, "charge.refunded");
    return this.#refund(charge, amount, "refund", metadata);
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

  /** For 24 hours a key gets its first reply again, a 500 too. */
  protected override once({ headers, path, body }: Write, run: () => Reply): Reply {
    const key = String(headers["idempotency-key"] ?? newId("key"));
    const request = `${path} ${body}`;
    const first = this.#replies.get(key);
    if (first && first.until_ms > this.clock())
      return first.request === request
        ? { ...first.reply, headers: { "idempotent-replayed": "true", "stripe-should-retry": "false" } }
        : refused(400, "Keys for idempotent requests can only be used with the same parameters.");
    const reply = { ...run(), headers: { "request-id": newId("req") } };
    this.#replies.set(key, { request, reply, until_ms: this.clock() + 24 * 3_600_000 });
    return reply;
  }

  #createSession(form: URLSearchParams): Reply {
    const life_s = Number(form.get("expires_at")) - this.clock() / 1000;
    if (life_s < 1800 || life_s > 86_400) return refused(400, "expires_at must be from 30 minutes to 24 hours ahead.");
    const session = this.#add("cs", "checkout.session", {
      amount: Number(form.get("line_items[0][price_data][unit_amount]")),
      currency: String(form.get("line_items[0][price_data][currency]")),
      status: "open",
      expires_at: Number(form.get("expires_at")),
      metadata: fieldsUnder(form, "metadata"),
      intent: {
        ...fieldsUnder(form, "payment_intent_data"),
        metadata: fieldsUnder(form, "payment_intent_data[metadata]"),
      },
    });
    return {
      status: 200,
      json: Object.assign(session, { url: `https://checkout.example/c/pay/${session.id}#${"f".repeat(300)}` }),
    };
  }

  #decideIntent(intent: Row, action: string | undefined, form: URLSearchParams): Reply {
    const charge = this.#rows.find(({ id }) => id === intent.latest_charge) as Row;
    if (intent.status !== "requires_capture" || charge.captured || charge.status !== "succeeded")
      return refused(400, "This PaymentIntent is in another state.", "payment_intent_unexpected_state");
    if (action === "capture") this.capture(charge, Number(form.get("amount_to_capture") ?? charge.amount));
    const canceled = { status: "canceled", canceled_at: Math.floor(this.clock() / 1000) };
    this.#tell(
      intent,
      action === "capture" ? { status: "succeeded" } : canceled,
      `payment_intent.${action === "capture" ? "succeeded" : "canceled"}`,
    );
    return { status: 200, json: intent };
  }

  protected carryOut({ path, body }: Write): Reply | undefined {
    const [, list, id, action] = path.filter((part) => part !== "checkout");
    const form = new URLSearchParams(body);
    if (list === "sessions" && !id) return this.#createSession(form);
    const row = this.#rows.find((each) => each.id === (id ?? form.get("charge")));
    if (!row) return undefined;
    if (list === "payment_intents") return this.#decideIntent(row, action, form);
    if (list === "sessions")
      return this.#isOpen(row)
        ? { status: 200, json: Object.assign(row, { status: "expired", url: null }) }
        : refused(400, "Only a Checkout Session that is open can be expired.");
    const amount = Number(form.get("amount"));
    if (amount > Number(row.amount_captured) - Number(row.amount_refunded))
      return refused(400, "The refund is greater than what is unrefunded.", "amount_too_large");
    return { status: 200, json: this.refund(row, amount, fieldsUnder(form, "metadata")) };
  }

  protected answer(path: string[], query: URLSearchParams): object | undefined {
    const [, list, id] = path.join("/").replace("checkout/", "checkout.").split("/");
    for (const session of this.all("checkout.session")) this.#isOpen(session);
    const funds = (amount: number) => [{ amount, currency: this.currency }];
    if (list === "balance") return { available: funds(this.balance - 1), pending: funds(1) };
    const byId = (wanted: unknown) => this.#rows.find((row) => row.id === wanted);
    const expanded = (row: Row | undefined) =>
      row && query.get("expand[]")?.endsWith("source") ? { ...row, source: byId(row.source) ?? null } : row;
    if (id) return expanded(byId(id));
    const rows = this.#rows
      .filter(
        (row) =>
          `${row.object}s` === list &&
          ["charge", "payment_intent"].every((name) => !query.has(name) || row[name] === query.get(name)),
      )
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
