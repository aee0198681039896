import { eq } from "drizzle-orm";
import { z } from "zod";
import type { Merchant } from "../../merchants/merchant.ts";
import type { Db } from "../../platform/db/database.ts";
import type { Language } from "../../platform/values/message.ts";
import { ancestorsOf, nearestIn } from "../chart.ts";
import type { AccountLabel } from "./schema.ts";
import { accountLabels } from "./schema.ts";
import { suggestedLabels } from "./suggested.ts";

/** Every account's name and code: what a person set, then `account_codes`, then Asiento's suggestion. */
export class Chart {
  readonly edited: ReadonlyMap<string, AccountLabel>;
  readonly suggested: ReadonlyMap<string, AccountLabel>;
  readonly #chosen: Record<string, string>;
  readonly #usual: Record<string, string>;

  constructor(merchant: Merchant, edited: readonly AccountLabel[]) {
    const byAccount = (labels: readonly AccountLabel[]) => new Map(labels.map((label) => [label.account, label]));
    const codesIn = (labels: Iterable<AccountLabel>) =>
      Object.fromEntries([...labels].flatMap(({ account, code }) => (code ? [[account, code]] : [])));
    this.edited = byAccount(edited);
    this.suggested = byAccount(suggestedLabels(merchant));
    this.#chosen = { ...merchant.account_codes, ...codesIn(edited) };
    this.#usual = codesIn(this.suggested.values());
  }

  /** Its own, or that of the nearest account above it. */
  codeOf = (account: string): string => nearestIn(account, this.#chosen) ?? nearestIn(account, this.#usual) ?? "";

  /** The code that was set for this very account, or else suggested for it. */
  ownCodeOf = (account: string): string | undefined => this.#chosen[account] ?? this.#usual[account];

  isCodeSuggested = (account: string): boolean => nearestIn(account, this.#chosen) === null;

  /** An account that nobody has named is called after its id's last part, and after its parent unless that is a root. */
  nameOf(account: string, language: Language): string {
    const [edited, suggested] = [this.edited.get(account), this.suggested.get(account)];
    const name = edited?.[`name_${language}`] ?? suggested?.[`name_${language}`] ?? edited?.name_es ?? edited?.name_en;
    if (name) return name;
    const parents = ancestorsOf(account);
    const last = account.slice(account.lastIndexOf(":") + 1);
    if (parents.length > 1) return `${this.nameOf(parents.at(-1) ?? "", language)} - ${last}`;
    return last.charAt(0).toUpperCase() + last.slice(1).replaceAll("_", " ");
  }
}

export const loadChart = async (db: Db, merchant: Merchant): Promise<Chart> =>
  new Chart(merchant, await db.select().from(accountLabels).where(eq(accountLabels.merchant, merchant.id)));

export const codesView = z.object({
  account_code: z.string().nullable().describe("The code that was set for the account. Null while none is."),
  code: z.string().describe("The code that was set, or else the suggested one."),
});

export function codesOf(chart: Chart, account: string): z.infer<typeof codesView> {
  const code = chart.codeOf(account);
  return { account_code: chart.isCodeSuggested(account) ? null : code, code };
}
