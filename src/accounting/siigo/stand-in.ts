import { randomUUID } from "node:crypto";
import { GatewayStandIn, type Reply, type Write } from "../../providers/stand-in.ts";

interface Journal {
  name: string;
  number?: number;
  items: { account: { code: string; movement: string }; value: number; description: string }[];
}

const refusal = (Code: string, ...Params: string[]): Reply => ({
  status: 400,
  json: { Status: 400, Errors: [{ Code, Message: Code, Params }] },
});

/** Siigo Nube. It ignores filters by date, forgets its keys when told to, and has every third party but the `unknown`. */
export class SiigoStandIn extends GatewayStandIn {
  readonly journals: Journal[] = [];
  readonly keys = new Map<string, Reply>();
  readonly unknown = new Set<string>();
  isAutomatic = false;

  constructor() {
    super(randomUUID());
  }

  get env(): Record<string, string> {
    return { SIIGO_API_URL: this.url, SIIGO_USERNAME: "books@shop.example", SIIGO_ACCESS_KEY: this.key };
  }

  protected override isRead({ method, path }: Write): boolean {
    return method === "GET" || path[0] === "auth";
  }

  protected override isAuthorized({ path, body, headers }: Write): boolean {
    return path[0] === "auth"
      ? JSON.parse(body).access_key === this.key
      : headers.authorization === `Bearer token${this.key}` &&
          /^[a-z\d]{3,100}$/i.test(`${headers["partner-id"] ?? ""}`);
  }

  protected answer([first, name]: string[], query: URLSearchParams): object | undefined {
    const paged = (all: object[]) => {
      const page = Number(query.get("page") ?? 1);
      return {
        pagination: { page, page_size: 10, total_results: all.length },
        results: all.slice(10 * (page - 1), 10 * page),
      };
    };
    const identification = query.get("identification") ?? "";
    if (first === "auth") return { access_token: `token${this.key}`, expires_in: 86_400 };
    if (name === "document-types")
      return ["1", "11"].map((code) => ({
        id: 7000 + Number(code),
        code,
        active: true,
        automatic_number: this.isAutomatic,
      }));
    if (name === "cost-centers") return [{ id: 25, code: "001-1", active: true }];
    if (name === "customers") return paged(this.unknown.has(identification) ? [] : [{ identification, active: true }]);
    return name === "journals"
      ? paged(this.journals.filter((each) => [null, each.name].includes(query.get("name"))))
      : undefined;
  }

  protected override once({ headers }: Write, run: () => Reply): Reply {
    const key = `${headers["idempotency-key"]}`;
    const reply = /^[a-z\d]{1,30}$/i.test(key) ? (this.keys.get(key) ?? run()) : refusal("invalid_idempotency_key");
    if (reply.status === 201) this.keys.set(key, reply);
    return reply;
  }

  protected carryOut({ body }: Write): Reply {
    const journal: Journal & { document: { id: number } } = JSON.parse(body);
    const name = `CC-${journal.document.id - 7000}-${journal.number ?? this.journals.length + 1}`;
    const net = journal.items.reduce(
      (sum, { account, value }) => sum + Math.round(100 * value) * (account.movement === "Debit" ? 1 : -1),
      0,
    );
    if (net) return refusal("invalid_balance");
    if (journal.items.some(({ account }) => this.unknown.has(account.code)))
      return refusal("invalid_account", "items.account.code");
    if (journal.items.some(({ description }) => /['<>=!]/.test(description))) return refusal("invalid_description");
    if (this.journals.some((each) => each.name === name)) return refusal("duplicated_document");
    this.journals.push({ ...journal, name });
    return { status: 201, json: { ...journal, name, id: randomUUID() } };
  }
}
