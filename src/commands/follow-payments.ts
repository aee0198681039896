// A command on a gateway's payment may be answered by what becomes of that payment, though nothing there names the command.

import type { Located } from "../ledger/resources/load.ts";
import { loadHeads } from "../ledger/resources/load.ts";
import type { Fact } from "../lifecycle/resource.ts";
import { isOpen } from "../lifecycle/resource.ts";
import type { Books } from "../merchants/books/write.ts";
import type { Merchant } from "../merchants/merchant.ts";
import { sourceOf } from "../merchants/merchant.ts";
import { PROVIDERS } from "../providers/all.ts";
import { kindOf } from "../providers/registry.ts";
import { updateCommand, withRecord } from "./change.ts";
import type { Returned } from "./refunds.ts";
import { loadReturns } from "./refunds.ts";
import { lockCommands } from "./rows.ts";
import type { Command, ProviderRecord } from "./schema.ts";

/**
 * The refund that a command made, where the gateway does not say: one of its amount that was not known before it, and that
 * no other command has. While another is being sent, a new refund may be that one's.
 */
function claim(
  command: Command,
  siblings: readonly Command[],
  returns: readonly Returned[],
): ProviderRecord | undefined {
  const taken = new Set(siblings.flatMap(({ records }) => records.map(({ id }) => id)));
  const mayBeOwn = !command.records.length && !siblings.some(({ state }) => state === "queued");
  const found = returns.find(
    ({ id, number, amount, is_row }) =>
      (is_row || mayBeOwn) && amount === command.amount && number > (command.known_through ?? 0) && !taken.has(id),
  );
  return found && { id: found.id, batch_id: null, is_row: found.is_row };
}

async function recordFor(books: Books, command: Command): Promise<ProviderRecord | undefined> {
  const { tx, merchant } = books;
  const { source } = command;
  const id = command.payment_id ?? "";
  if (kindOf(command).isUnnamed) {
    const siblings = (await lockCommands(books, "payment_id", [id])).filter((each) => each.source === source);
    return claim(command, siblings, (await loadReturns(tx, merchant, source, id)).returns);
  }
  const payment = (await loadHeads(tx, merchant, [id])).find(
    (each) => each.source === source && each.resource.kind === "payment",
  );
  const isDecided = kindOf(command).actsOn && payment && !isOpen(payment.resource);
  return isDecided ? { id, batch_id: null } : undefined;
}

/** Brings up to date the undecided refunds, captures and cancellations of these payments. */
export async function followPayments(books: Books, ids: readonly string[]): Promise<void> {
  for (const command of await lockCommands(books, "payment_id", ids)) {
    if (command.state !== "unknown" && command.state !== "accepted" && command.decision !== "paid") continue;
    const record = await recordFor(books, command);
    if (record) await updateCommand(books, command, { records: withRecord(command.records, record) });
  }
}

/** The payments that these facts are about, at the gateways that commands can be sent to. */
export const paymentsWithCommands = (merchant: Merchant, facts: readonly Located<Fact>[]): string[] =>
  facts.flatMap(({ source, resource }) => {
    const { api, provider } = sourceOf(merchant, source);
    return api && PROVIDERS[provider].gateway ? (resource.parent_id ?? resource.id) : [];
  });
