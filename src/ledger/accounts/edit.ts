import { sql } from "drizzle-orm";
import { z } from "zod";
import type { Books } from "../../merchants/books/write.ts";
import type { Merchant } from "../../merchants/merchant.ts";
import type { Caller } from "../../merchants/requests/audit.ts";
import { writeOnce } from "../../merchants/requests/write-once.ts";
import type { Db } from "../../platform/db/database.ts";
import type { Page } from "../../platform/db/page.ts";
import { pageInput, readCursor, toPage } from "../../platform/db/page.ts";
import { insertRows, overwrite } from "../../platform/db/rows.ts";
import { accountInput } from "../../platform/values/account.ts";
import type { Language } from "../../platform/values/message.ts";
import { coded, languageInput } from "../../platform/values/message.ts";
import { Refusal } from "../../platform/values/refusal.ts";
import { idInput, storable } from "../../platform/values/text.ts";
import { isWithin } from "../chart.ts";
import { say } from "../messages.ts";
import { loadSpeller, respelt } from "./find.ts";
import type { Chart } from "./labels.ts";
import { loadChart } from "./labels.ts";
import type { AccountLabel } from "./schema.ts";
import { accountLabels } from "./schema.ts";

export const MAX_LABELS = 20_000;

export const accountCodeInput = z
  .union([z.string(), z.int().transform(String)])
  .transform((code) => code.replace(/[\s.-]/g, ""))
  .pipe(z.string().regex(/^\d{1,20}$/, coded(say.account_code_invalid())));

export const accountLabelInput = z.strictObject({
  account: accountInput,
  name: idInput.nullable().optional().describe("In Spanish. Null brings the suggestion back, and so for the others."),
  name_en: idInput.nullable().optional(),
  code: accountCodeInput
    .nullable()
    .optional()
    .describe("It holds for the accounts below it too, and comes before `account_codes`."),
});
export type AccountLabelInput = z.infer<typeof accountLabelInput>;

export const accountView = z
  .object({
    account: z.string(),
    name: z.string(),
    code: z.string(),
    is_code_suggested: z.boolean().describe("Nobody has confirmed it."),
  })
  .meta({ id: "Account" });
export type AccountView = z.infer<typeof accountView>;

const toView = (chart: Chart, account: string, language: Language): AccountView => ({
  account,
  name: chart.nameOf(account, language),
  code: chart.codeOf(account),
  is_code_suggested: chart.isCodeSuggested(account),
});

export const accountsInput = pageInput.extend({
  language: languageInput.default("en"),
  account: accountInput.optional().describe("The account and all below it."),
});

/** Every account that is in use, has accounts below it, or was named; by their ids. */
export async function listAccounts(
  db: Db,
  merchant: Merchant,
  { language, account, limit, cursor }: z.infer<typeof accountsInput>,
): Promise<Page<AccountView>> {
  const after = storable(readCursor(cursor, z.string()) ?? "", 1000);
  const from = (table: string) => sql`(
    select distinct account from ${sql.raw(table)}
    where merchant = ${merchant.id} and account > ${after} and ${isWithin(sql`account`, account)} order by account limit ${limit + 1})`;
  const rows = await db.execute<{ account: string }>(sql`
    ${from("balances")} union ${from("parent_balances")} union ${from("account_labels")} order by account limit ${limit + 1}`);
  const chart = await loadChart(db, merchant);
  return toPage(
    rows.map((row) => toView(chart, row.account, language)),
    limit,
    (row) => row.account,
  );
}

/** Stores names and codes. What an input leaves out stays as it is. Gives the accounts as the books spell them. */
export async function saveLabels({ tx, merchant }: Books, inputs: readonly AccountLabelInput[]): Promise<string[]> {
  const labels = respelt(
    inputs,
    await loadSpeller(
      tx,
      merchant,
      inputs.map(({ account }) => account),
    ),
    "accounts",
  );
  if (labels instanceof Refusal) throw labels;
  const { edited } = await loadChart(tx, merchant);
  const rows = new Map<string, AccountLabel>();
  for (const { account, name, name_en, code } of labels) {
    const given = Object.entries({ name_es: name, name_en, code }).filter(([, value]) => value !== undefined);
    rows.set(account, {
      name_es: null,
      name_en: null,
      code: null,
      ...edited.get(account),
      ...Object.fromEntries(given),
      account,
    });
  }
  if (new Set([...edited.keys(), ...rows.keys()]).size > MAX_LABELS)
    throw new Refusal(422, "too_many_accounts", say.chart_too_large({ limit: MAX_LABELS }));
  await tx.execute(sql`
    ${insertRows(accountLabels, merchant.id, [...rows.values()])} on conflict (merchant, account) do update set ${overwrite(["name_es", "name_en", "code"])}`);
  await tx.execute(
    sql`delete from account_labels where merchant = ${merchant.id} and coalesce(name_es, name_en, code) is null`,
  );
  return labels.map(({ account }) => account);
}

export const saveAccount = (db: Db, caller: Caller, input: AccountLabelInput): Promise<AccountView> =>
  writeOnce(
    db,
    caller,
    { action: "account.save", subject: input.account, detail: input.code ?? undefined },
    async (books) => {
      const [account = ""] = await saveLabels(books, [input]);
      return toView(await loadChart(books.tx, books.merchant), account, "es");
    },
  );
