// From what a person typed to an account's id.

import { sql } from "drizzle-orm";
import type { Merchant } from "../../merchants/merchant.ts";
import type { Db } from "../../platform/db/database.ts";
import { arrayOf, parameter } from "../../platform/db/rows.ts";
import { accountInput } from "../../platform/values/account.ts";
import { groupBy } from "../../platform/values/list.ts";
import { Message } from "../../platform/values/message.ts";
import { Refusal } from "../../platform/values/refusal.ts";
import { folded } from "../../platform/values/text.ts";
import { ancestorsOf, isSourceAccount, isUnder } from "../chart.ts";
import { say } from "../messages.ts";
import { loadChart } from "./labels.ts";
import { suggestedLabels } from "./suggested.ts";

const MAX_CANDIDATES = 5000;

/** As `plain_account` does in the database. */
const plainAccount = (account: string): string => account.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/** Gives an account as the books already spell it, or why it cannot be used. */
export type Speller = (account: string) => string | Message;

/**
 * Names that differ only in case or accents are one account. Under `liabilities` the other spelling is refused, since it may
 * be another person's id. A provider's own ids are left as they are.
 */
export async function loadSpeller(db: Db, merchant: Merchant, accounts: readonly string[]): Promise<Speller> {
  const lineOf = (account: string) => [...ancestorsOf(account), account].slice(1);
  const wanted = [...new Set([...new Set(accounts)].flatMap(lineOf).map(plainAccount))];
  // The merchant is tested afterwards, or each name would read the index of all its accounts too.
  const among = (table: string) =>
    sql`select merchant, account from ${sql.raw(table)} where plain_account(account) = wanted.name`;
  const rows = wanted.length
    ? await db.execute<{ account: string }>(sql`
        select distinct account from unnest(${arrayOf(wanted, "text")}) as wanted (name),
          lateral (${among("balances")} union all ${among("parent_balances")} union all ${among("account_labels")} offset 0) found
        where merchant = ${parameter(merchant.id)} order by 1`)
    : [];
  const exact = new Set(
    [...rows, ...suggestedLabels(merchant), ...merchant.posting_rules].map(({ account }) => account),
  );
  const known = new Map([...exact].reverse().map((account) => [plainAccount(account), account]));
  return (account) => {
    if (exact.has(account) || isSourceAccount(merchant, account)) return account;
    const nearest = lineOf(account).findLast((name) => known.has(plainAccount(name))) ?? "";
    const spelt =
      (exact.has(nearest) ? nearest : (known.get(plainAccount(nearest)) ?? "")) + account.slice(nearest.length);
    if (spelt !== account && isUnder(account, "liabilities"))
      return say.account_spelt_otherwise({ account, known: spelt });
    for (const name of lineOf(spelt)) if (!known.has(plainAccount(name))) known.set(plainAccount(name), name);
    return spelt;
  };
}

/** The same items under the accounts' known spellings, or the refusal of the first that has none. */
export function respelt<T extends { account: string }>(
  items: readonly T[],
  spell: Speller,
  field: string,
): T[] | Refusal {
  const accounts = items.map(({ account }) => spell(account));
  const index = accounts.findIndex((account) => account instanceof Message);
  return index < 0
    ? items.map((item, place) => ({ ...item, account: `${accounts[place]}` }))
    : Refusal.field(422, "invalid_field", `${field}.${index}.account`, accounts[index] as Message);
}

/** Gives the account that an id, a code or a name stands for. */
export type AccountFinder = (text: string) => string | Message;

export async function loadAccountFinder(db: Db, merchant: Merchant): Promise<AccountFinder> {
  const chart = await loadChart(db, merchant);
  // Sellers are too many, and all have one code.
  const used = await db.execute<{ account: string }>(sql`
    select distinct account from balances where merchant = ${merchant.id}
      and (account < 'liabilities:sellers:' or account > 'liabilities:sellers;') order by account limit ${MAX_CANDIDATES}`);
  function indexOf(accounts: Iterable<string>): Map<string, { account: string }[]> {
    const spellings = [...new Set(accounts)].flatMap((account) => {
      const code = chart.codeOf(account);
      const names = (["es", "en"] as const).flatMap((language) => [
        chart.nameOf(account, language),
        `${code} ${chart.nameOf(account, language)}`,
      ]);
      return [...new Set([code, ...names].map(folded))].map((text) => ({ text, account }));
    });
    return groupBy(spellings, ({ text }) => text);
  }
  const own = indexOf([...used.map(({ account }) => account), ...chart.edited.keys()]);
  const usual = indexOf(
    [...chart.suggested.keys()].filter(
      (account) => account.includes(":") && !/^(assets:(ban(ks|cos?)|caja)|liabilities:vendedores)$/.test(account),
    ),
  );
  return (text) => {
    const id = text
      .trim()
      .normalize()
      .replace(/^\w+(?=:)/, (root) => root.toLowerCase());
    if (accountInput.safeParse(id).success) return id;
    const found = (own.get(folded(text)) ?? usual.get(folded(text)) ?? []).map(({ account }) => account);
    // An account that only inherits a code gives way to the one that was given it, unless that has accounts below it.
    const leaves = found.filter((account) => !found.some((other) => other.startsWith(`${account}:`)));
    const given = leaves.filter((account) => chart.ownCodeOf(account));
    const [first, second] = given.length === 1 ? given : leaves;
    if (!first) return say.account_not_in_chart({ text });
    return second ? say.account_ambiguous({ text, accounts: leaves.slice(0, 5).join(", ") }) : first;
  };
}
