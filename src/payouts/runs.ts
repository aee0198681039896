// A payout run pays each seller what she has available. It plans without the books' lock; what it then holds is checked
// under the lock, so two runs at once pay nobody twice.

import { and, desc, eq } from "drizzle-orm";
import { z } from "zod";
import { findBatch } from "../commands/approvals/batches.ts";
import { providerAt, referenceInput } from "../commands/draft.ts";
import { say as sayOfCommands } from "../commands/messages.ts";
import { batchKindsOf, loadOwners, payoutTo } from "../commands/parties/pay.ts";
import type { Party } from "../commands/parties/schema.ts";
import { commands } from "../commands/schema.ts";
import type { BalanceView } from "../ledger/balances.ts";
import { listBalances } from "../ledger/balances.ts";
import { isUnder } from "../ledger/chart.ts";
import { hasPayoutFloor } from "../ledger/floors.ts";
import type { Merchant } from "../merchants/merchant.ts";
import { commandsAt, sourceOf } from "../merchants/merchant.ts";
import type { Caller } from "../merchants/requests/audit.ts";
import type { Services } from "../merchants/services.ts";
import { releaseDue } from "../orders/release.ts";
import type { Db } from "../platform/db/database.ts";
import { writeCursor } from "../platform/db/page.ts";
import { accountInput } from "../platform/values/account.ts";
import { coded, fromStored, Message, moneyOf } from "../platform/values/message.ts";
import { currencyInput, minorUnitsInput } from "../platform/values/money.ts";
import { Refusal } from "../platform/values/refusal.ts";
import { idInput } from "../platform/values/text.ts";
import { accountIdInput } from "../providers/fields.ts";
import type { Skipped } from "./create.ts";
import { skippedView, storeBatch } from "./create.ts";
import type { Entry } from "./items.ts";
import { IN_ROWS, MAX_ITEMS } from "./items.ts";
import { say } from "./messages.ts";
import type { BatchView } from "./view.ts";
import { batchView } from "./view.ts";

const PAGE = 1000;

export const payoutRunInput = z.strictObject({
  source: idInput.default("mono"),
  account_id: accountIdInput.describe("Mono's id for the account that pays."),
  tenant_account_id: accountIdInput.optional().describe("The same for Bre-B, where it is another."),
  reference: referenceInput
    .max(140)
    .describe("Your own name for the run. Each payout gets this, a slash and its party's id."),
  prefix: accountInput
    .refine((account) => isUnder(account, "liabilities"), coded(say.prefix_not_liability()))
    .default("liabilities:sellers")
    .describe("The accounts to pay: this one and all below it."),
  currency: currencyInput.default("COP"),
  minimum: minorUnitsInput.prefault("1").describe("Less than this waits for a later run."),
});
type Input = z.infer<typeof payoutRunInput>;

export const payoutRunView = batchView
  .extend({
    batches: z
      .array(z.string())
      .describe(`The ids of all its batches, this one first. Each has up to ${MAX_ITEMS} payouts, and needs approval.`),
    skipped: z.array(skippedView).describe("The accounts with a balance that are not paid."),
  })
  .meta({ id: "PayoutRun" });
export type PayoutRunView = z.infer<typeof payoutRunView>;

/** Why an account with a balance is not paid, if it is not. */
function reasonToSkip(
  merchant: Merchant,
  input: Input,
  balance: BalanceView,
  party: Party | undefined,
): Omit<Skipped, "account"> | undefined {
  const { account, currency, unreleased, held } = balance;
  const available = BigInt(balance.available);
  const money = (amount: bigint | string) => ({ amount: moneyOf(amount, currency) });
  if (BigInt(balance.balance) < 0n)
    return { code: "in_debt", reason: say.skipped_in_debt(money(-BigInt(balance.balance))) };
  if (available <= 0n && unreleased !== "0")
    return { code: "unreleased", reason: say.skipped_unreleased(money(unreleased)) };
  if (available <= 0n) return { code: "held", reason: say.skipped_held(money(held)) };
  if (!party) return { code: "no_party", reason: say.skipped_without_party(money(available)) };
  if (party.is_paused) return { code: "party_paused", reason: sayOfCommands.party_is_paused({ id: party.id }) };
  if (available < input.minimum) return { code: "below_minimum", reason: say.skipped_below_minimum(money(available)) };
  if (!hasPayoutFloor(merchant, account)) return { code: "no_floor", reason: say.skipped_without_floor() };
  const source = sourceOf(merchant, input.source);
  const payout = payoutTo(party, source.provider, {});
  if (payout instanceof Message) return { code: "no_destination", reason: payout };
  const isReached = commandsAt(source).some(([kind]) => kind === payout.kind);
  return isReached
    ? undefined
    : { code: "api_not_configured", reason: say.skipped_without_rail({ kind: payout.kind }) };
}

/** One batch's worth of the accounts that come after `after`. */
async function plan(
  db: Db,
  merchant: Merchant,
  input: Input,
  after: string | undefined,
): Promise<{ entries: Entry[]; skipped: Skipped[] }> {
  const { prefix, currency, account_id, tenant_account_id } = input;
  const entries: Entry[] = [];
  const skipped: Skipped[] = [];
  for (let cursor = after && writeCursor(`${after} ${currency}`); ; ) {
    const page = await listBalances(db, merchant, { account: prefix, limit: PAGE, cursor });
    const owed = page.data.filter((row) => row.currency === currency && row.balance !== "0");
    const ownerOf = await loadOwners(
      db,
      merchant,
      owed.map(({ account }) => account),
    );
    for (const balance of owed) {
      const { account, available } = balance;
      const party = ownerOf(account);
      const reason = reasonToSkip(merchant, input, balance, party);
      if (!reason && entries.length === MAX_ITEMS) return { entries, skipped };
      if (reason || !party) skipped.push({ account, ...(reason as Omit<Skipped, "account">) });
      else {
        const reference = `${input.reference}/${party.id}${account.slice(party.account.length)}`;
        const params = { account_id, tenant_account_id, amount: { amount: available, currency } };
        entries.push({ place: entries.length + 1, item: { party: party.id, reference, account, params } });
      }
    }
    if (!page.next_cursor) return { entries, skipped };
    cursor = page.next_cursor;
  }
}

async function lastAccountOf(db: Db, merchant: Merchant, batch: string): Promise<string | undefined> {
  const isItem = and(eq(commands.merchant, merchant.id), eq(commands.batch, batch));
  return (
    (await db.select().from(commands).where(isItem).orderBy(desc(commands.place)).limit(1))[0]?.account ?? undefined
  );
}

export async function skippedBy(db: Db, merchant: Merchant, id: string): Promise<Skipped[]> {
  return fromStored((await findBatch(db, merchant, id)).skipped ?? "[]");
}

/** Makes the batches of a run. Each is a commit of its own, so a repeat under the run's key goes on where a crash left it. */
export async function runPayouts(services: Services, caller: Caller, input: Input): Promise<PayoutRunView> {
  const { db } = services;
  const { merchant, key } = caller;
  const { source } = input;
  if (!batchKindsOf(providerAt(merchant, source)).length)
    throw Refusal.field(422, "unsupported_command", "source", say.source_takes_no_batch({ source }));
  services.connectionOf(merchant, source);
  await releaseDue(services, merchant);

  const made: BatchView[] = [];
  const skipped = new Map<string, Skipped>();
  for (let after: string | undefined; ; ) {
    const suffix = made.length ? `-${made.length + 1}` : "";
    const reference = input.reference + suffix;
    const batch = await storeBatch(
      services,
      { ...caller, key: key && key + suffix },
      { ...(await plan(db, merchant, input, after)), source, reference, naming: IN_ROWS },
      { action: "payout_run.create", detail: reference },
    ).catch((error: unknown) =>
      made.length && error instanceof Refusal && error.code === "nobody_to_pay" ? undefined : Promise.reject(error),
    );
    if (!batch) return { ...(made[0] as BatchView), batches: made.map(({ id }) => id), skipped: [...skipped.values()] };
    made.push(batch);
    for (const each of await skippedBy(db, merchant, batch.id)) skipped.set(each.account, each);
    after = await lastAccountOf(db, merchant, batch.id);
  }
}
