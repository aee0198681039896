import { randomUUID } from "node:crypto";
import { GatewayStandIn, type Reply, type Write } from "../../providers/stand-in.ts";

/** Alegra. It has no keys, so whatever is sent twice is there twice, and its filters match any part of a text. */
export class AlegraStandIn extends GatewayStandIn {
  readonly journals: { id: string; reference: string; entries: { id: string }[] }[] = [];
  readonly codes = new Set<string>();
  readonly contacts = new Set<string>();

  constructor() {
    super(randomUUID());
  }

  get env(): Record<string, string> {
    return { ALEGRA_API_URL: this.url, ALEGRA_EMAIL: "books@shop.example", ALEGRA_TOKEN: this.key };
  }

  protected override isAuthorized({ headers }: Write): boolean {
    return headers.authorization === `Basic ${btoa(`books@shop.example:${this.key}`)}`;
  }

  protected answer([name]: string[], query: URLSearchParams): object | undefined {
    const start = Number(query.get("start"));
    const having = <T>(all: T[], field: keyof T & string) =>
      all.filter((each) => `${each[field]}`.includes(query.get(field) ?? "")).slice(start, start + 30);
    const children = [...this.codes].map((code) => ({ id: `category-${code}`, code, use: "movement" }));
    if (name === "categories") return [{ id: "1", code: null, use: "accumulative", children }];
    if (name === "contacts")
      return having(
        [...this.contacts].map((identification) => ({ id: `contact-${identification}`, identification })),
        "identification",
      );
    return name === "journals" ? { metadata: {}, data: having(this.journals, "reference") } : undefined;
  }

  protected carryOut({ body }: Write): Reply {
    const journal = { ...JSON.parse(body), id: randomUUID(), number: this.journals.length + 1 };
    this.journals.push(journal);
    return { status: 201, json: journal };
  }
}
