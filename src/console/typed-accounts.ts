import { loadAccountFinder } from "../ledger/accounts/find.ts";
import { accountInput } from "../platform/values/account.ts";
import { Message } from "../platform/values/message.ts";
import { Refusal } from "../platform/values/refusal.ts";
import type { Fields, PageRequest } from "./page-request.ts";

/** The fields that hold a ledger account. */
const ACCOUNT_FIELD = /^(account(_\d+)?|prefix)$/;

/** Puts each account's id in place of its code or its name. Refuses one that fits no account, or several. */
export async function putAccountIds({ db, merchant }: PageRequest, fields: Fields): Promise<void> {
  const typed = Object.keys(fields).filter(
    (name) => ACCOUNT_FIELD.test(name) && !accountInput.safeParse(fields[name]).success,
  );
  if (!typed.length) return;
  const findAccount = await loadAccountFinder(db, merchant);
  for (const name of typed) {
    const account = findAccount(fields[name] ?? "");
    if (account instanceof Message) throw Refusal.field(400, "invalid_field", name.replace(/_\d+$/, ""), account);
    fields[name] = account;
  }
}
