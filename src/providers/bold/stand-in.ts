import { randomBytes, randomUUID } from "node:crypto";
import type { Clock } from "../../platform/values/clock.ts";
import { formatAmount } from "../../platform/values/currency.ts";
import { GatewayStandIn, type Reply, shareOf, type Write } from "../stand-in.ts";

type Sale = {
  payment_id: string;
  created_at: string;
  amount: { total: number; tip: number };
  metadata: { reference: string | null };
};
type Link = { payment_link: string; reference: string; total: number; status: string; transaction_id?: string };

/** In cents: 2.99% and 900 pesos, and their IVA. */
const keptOf = ({ amount: { total } }: Sale): [number, number] => {
  const fee = shareOf(total * 100, 299) + 90_000;
  return [fee, shareOf(fee, 1900)];
};

/** Its amounts are pesos. Every notice has a new id and time, and a link can be neither found nor ended. */
export class BoldStandIn extends GatewayStandIn {
  readonly links: Link[] = [];
  readonly #latest = new Map<string, { type: string; data: Sale }>();

  constructor(clock?: Clock) {
    super(randomBytes(16).toString("hex"), clock);
  }

  get env() {
    return { BOLD_API_URL: this.url, BOLD_IDENTITY_KEY: this.key };
  }

  #standing(): Sale[] {
    return [...this.#latest.values()].flatMap(({ type, data }) => (type === "SALE_APPROVED" ? data : []));
  }

  get balance(): number {
    return this.#standing().reduce(
      (sum, each) => sum + keptOf(each).reduce((net, kept) => net - kept, each.amount.total * 100),
      0,
    );
  }

  #notice({ type, data }: { type: string; data: Sale }): object {
    const time = { $digits: `${this.clock()}123457` };
    return { id: randomUUID(), type, subject: data.payment_id, source: "/payments", spec_version: "1.0", time, data };
  }

  tell(type: string, data: Sale): Sale {
    this.#latest.set(data.payment_id, { type, data });
    this.unsent.push(this.#notice({ type, data }));
    return data;
  }

  sell(total: number, { tip = 0, reference = null as string | null, type = "SALE_APPROVED" } = {}): Sale {
    const payment_id = randomBytes(6).toString("hex").toUpperCase();
    return this.tell(type, {
      payment_id,
      created_at: new Date(this.clock()).toISOString(),
      amount: { total, tip },
      metadata: { reference },
    });
  }

  payAt(url: string, type = "SALE_APPROVED"): Sale | undefined {
    const link = this.links.find(({ payment_link, status }) => url.endsWith(payment_link) && status === "ACTIVE");
    const sale = link && this.sell(link.total, { reference: link.reference, type });
    if (link && sale && type === "SALE_APPROVED")
      Object.assign(link, { status: "PAID", transaction_id: sale.payment_id });
    return sale;
  }

  /** The real columns are not published. */
  report(): string {
    const rows = this.#standing().map((each) => {
      const [gross, [fee, iva]] = [each.amount.total * 100, keptOf(each)];
      return [
        each.payment_id,
        each.created_at,
        ...[gross, fee, iva, gross - fee - iva].map((cents) => formatAmount(BigInt(cents), "COP")),
      ].join();
    });
    return ["ID de la transacción,Fecha,Valor total,Comisión,IVA comisión,Valor neto", ...rows].join("\n");
  }

  protected override isAuthorized({ headers }: Write): boolean {
    return headers.authorization === `x-api-key ${this.key}`;
  }

  protected answer([first, , , id = ""]: string[]): object | undefined {
    const latest = this.#latest.get(id);
    return first === "payments"
      ? { notifications: latest ? [this.#notice(latest)] : [] }
      : this.links.find(({ payment_link }) => payment_link === id);
  }

  protected carryOut({ body }: Write): Reply {
    const { reference, amount } = JSON.parse(body) as { reference: string; amount: { total_amount: number } };
    if (reference.length > 60) return { status: 400, json: { errors: [{ message: "reference is too long" }] } };
    const payment_link = `LNK_${randomBytes(5).toString("hex").toUpperCase()}`;
    this.links.push({ payment_link, reference, total: amount.total_amount, status: "ACTIVE" });
    return {
      status: 200,
      json: { payload: { payment_link, url: `https://checkout.bold.example/${payment_link}` }, errors: [] },
    };
  }
}
