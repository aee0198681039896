import { setTimeout as sleep } from "node:timers/promises";
import { and, eq } from "drizzle-orm";
import { z } from "zod";
import { loadSpeller } from "../ledger/accounts/find.ts";
import { loadOrders } from "../ledger/allocation/orders.ts";
import type { Taxes } from "../ledger/allocation/taxes.ts";
import { withholdInput } from "../ledger/allocation/taxes.ts";
import { chargebacksInput, expectOrder, splitsInput, storedSplits } from "../ledger/expected/register.ts";
import { returnedInput } from "../ledger/expected/versions.ts";
import { Funds, hasPayoutFloor } from "../ledger/floors.ts";
import { say as sayOfLedger } from "../ledger/messages.ts";
import type { Books } from "../merchants/books/write.ts";
import type { Merchant } from "../merchants/merchant.ts";
import type { Caller } from "../merchants/requests/audit.ts";
import { writeOnce } from "../merchants/requests/write-once.ts";
import type { Services } from "../merchants/services.ts";
import type { Db } from "../platform/db/database.ts";
import { accountInput } from "../platform/values/account.ts";
import { Message, moneyOf } from "../platform/values/message.ts";
import { sumOf } from "../platform/values/money.ts";
import { checked, Refusal } from "../platform/values/refusal.ts";
import { idInput } from "../platform/values/text.ts";
import type { CommandKind, Params } from "../providers/api.ts";
import type { Priority } from "../providers/client.ts";
import type { CheckoutParams, captureInput } from "../providers/gateway-commands.ts";
import type { KindAt } from "../providers/registry.ts";
import { COMMAND_KINDS, kindOf } from "../providers/registry.ts";
import { addBatch, needsSecondPerson } from "./approvals/batches.ts";
import { checkAuthorization } from "./authorizations.ts";
import { admitCheckout, PaymentInFlight, refuseClosed } from "./checkouts/admit.ts";
import { watching } from "./checkouts/watch.ts";
import { draftOf, kindAt, providerAt, referenceInput, UNAPPROVED, withholding } from "./draft.ts";
import { adoptHolds, changeHeld, holdsFor, storedHolds } from "./holds.ts";
import { say } from "./messages.ts";
import { loadParties, objectionToPaying, partiesPaidBy, payoutTo, warningsAbout } from "./parties/pay.ts";
import { accountOfRefund, amountToRefund, ivaOfRefund, readRefundable, returnWithRefund } from "./refunds.ts";
import { holderOf, isCommand } from "./rows.ts";
import type { Command } from "./schema.ts";
import { commands } from "./schema.ts";
import { type CommandDetail, getCommand } from "./view.ts";

export const commandInput = z.strictObject({
  source: idInput,
  kind: z.enum(COMMAND_KINDS).optional().describe("Needed unless `party` is given."),
  party: idInput
    .optional()
    .describe("The id of the party to pay. It gives the kind, the payee and by default the account."),
  reference: referenceInput.describe("Your own identity for the payment."),
  params: z
    .record(z.string(), z.unknown())
    .default({})
    .describe(
      "A checkout: `amount`, `description`, `return_url`, `expires_at`. A refund: `amount`, by default all that is left. A capture or a cancel: `payment_id`, `amount`. Any other: Mono's own fields for one item, with the account's id.",
    ),
  refund_of: idInput
    .optional()
    .describe("The id of the gateway's payment; for a transfer, of a posted PSE intent, Bre-B attempt or deposit."),
  account: accountInput
    .optional()
    .describe("The ledger account to debit. Refused for a refund of an order with splits."),
  splits: splitsInput
    .optional()
    .describe(
      "For a checkout, a link or a collection: whose money its order is. For a refund: whose item is returned.",
    ),
  chargebacks: chargebacksInput.optional(),
  withhold: withholdInput.optional(),
  priority: z
    .enum(["interactive", "batch"])
    .optional()
    .describe("By default batch for what sends money, unless the request waits."),
});
type Input = z.infer<typeof commandInput> & { kind: string };

/** The request with the destination of the party that it names. */
async function withParty(db: Db, merchant: Merchant, input: z.infer<typeof commandInput>): Promise<Input> {
  const { source, kind, party: id, account, params } = input;
  if (!id && !kind) throw Refusal.field(400, "invalid_field", "kind", say.kind_or_party());
  if (!id) return { ...input, kind: kind ?? "" };
  if (input.refund_of) throw Refusal.field(400, "invalid_field", "party", say.refund_pays_no_party());
  const party = (await loadParties(db, merchant, [id])).get(id);
  if (!party) throw Refusal.field(422, "party_unknown", "party", say.party_not_found({ id }));
  const payout = payoutTo(party, providerAt(merchant, source), params);
  if (payout instanceof Message) throw Refusal.field(422, "invalid_field", "party", payout);
  if (kind && kind !== payout.kind)
    throw Refusal.field(422, "destination_differs", "kind", say.party_has_other_rail({ id, kind: payout.kind }));
  return { ...input, kind: payout.kind, params: payout.params, account: account ?? party.account };
}

function readParams(
  operation: CommandKind,
  { kind, params, refund_of, account, splits, chargebacks }: Input,
): Record<string, unknown> {
  if (account && !operation.sendsMoney)
    throw Refusal.field(400, "invalid_field", "account", say.debits_no_account({ kind }));
  if (splits && !operation.collects && !refund_of)
    throw Refusal.field(400, "invalid_field", "splits", say.only_collections_split());
  if (chargebacks && !(operation.collects && splits))
    throw Refusal.field(400, "invalid_field", "chargebacks", sayOfLedger.chargebacks_need_splits());
  if (refund_of && !operation.refunds)
    throw Refusal.field(400, "invalid_field", "refund_of", say.only_transfers_refund());
  const parsed = z.object({ params: operation.params }).safeParse({ params });
  if (!parsed.success) throw Refusal.invalid(parsed.error);
  const isOfOwnPayment = operation.refunds === "own_payment";
  if (isOfOwnPayment && !refund_of) throw Refusal.field(400, "invalid_field", "refund_of", say.needed_for_refund());
  if (refund_of && !isOfOwnPayment && !operation.amountOf(parsed.data.params))
    throw Refusal.field(400, "invalid_field", "params.amount", say.needed_for_refund());
  return parsed.data.params;
}

/** A request whose params have been read. */
type Request = Omit<Input, "kind"> & KindAt & { priority: Priority; base_url: string };

/** What the books add to a request: params that were left out, and columns of its own kind. */
interface Completion {
  params?: Params;
  account?: string | undefined;
  taxes?: Taxes | undefined;
  columns?: Partial<Command>;
}

/** Holds a request against the books. Gives the command that already does what it asks, if there is one. */
async function admit(books: Books, request: Request, now_ms: number): Promise<Completion | { twin: Command }> {
  const { tx, merchant } = books;
  const { source, kind, reference, params, refund_of, splits, chargebacks } = request;
  const { link, actsOn, refunds, collects, amountOf } = kindOf(request);
  if (request.withhold) {
    const net = withholding(request);
    if (net instanceof Message) throw Refusal.field(422, "invalid_field", "withhold", net);
    return { account: request.account, ...net };
  }
  if (link) {
    const admitted = await admitCheckout(books, { ...request, params: params as CheckoutParams }, link, now_ms);
    if ("twin" in admitted) return admitted;
    return { params: { expires_at: admitted.expires_at }, columns: { ...admitted, link_state: "live" } };
  }
  if (actsOn) {
    const asked = params as z.output<typeof captureInput>;
    const money = await checkAuthorization(books, { source, kind, states: actsOn }, asked);
    return { columns: { ...money, payment_id: asked.payment_id } };
  }
  if (refund_of) {
    const refund = { ...request, refund_of };
    const { known_through, payment, ...left } = await readRefundable(tx, merchant, refund);
    const account = await accountOfRefund(books, refund);
    const amount = amountToRefund(refund_of, amountOf(params) ?? (splits && { ...left, amount: sumOf(splits) }), left);
    if (splits && sumOf(splits) !== amount.amount) {
      const sums = { sum: moneyOf(sumOf(splits), left.currency), amount: moneyOf(amount.amount, left.currency) };
      throw Refusal.field(422, "unbalanced", "splits", sayOfLedger.splits_differ(sums));
    }
    if (refunds !== "own_payment") return { account, taxes: await ivaOfRefund(books, payment, account, amount.amount) };
    const { counterparty_name, counterparty_document } = payment;
    return {
      account,
      params: { amount },
      columns: { payment_id: refund_of, known_through, counterparty_name, counterparty_document },
    };
  }
  if (collects) refuseClosed((await loadOrders(tx, merchant, [reference]))[0]);
  if (splits) {
    // Without an amount of its own, a collection expects what its splits come to, in pesos.
    const money = amountOf(params) ?? { amount: sumOf(splits), currency: "COP" };
    await expectOrder(books, { reference, splits, chargebacks, ...money });
  }
  return { account: request.account };
}

const referenceInUse = (holder: Command | undefined): Refusal =>
  Refusal.field(409, "reference_in_use", "reference", say.reference_in_use({ id: holder?.id, state: holder?.state }));

/** Stores a command, with its hold and its approval, and gives its id. */
async function addCommand(services: Services, books: Books, caller: Caller, request: Request): Promise<string> {
  const { tx, merchant } = books;
  const { reference, refund_of } = request;
  const { sendsMoney, link, channel, amountOf } = kindOf(request);
  services.connectionOf(merchant, request.source, channel);
  // A repeated refund is told as such, and not as one that is too large.
  const holder = refund_of && (await holderOf(books, reference));
  if (holder) throw referenceInUse(holder);
  const spelt = request.account && (await loadSpeller(tx, merchant, [request.account]))(request.account);
  if (spelt instanceof Message) throw Refusal.field(422, "invalid_field", "account", spelt);
  const admitted = await admit(books, { ...request, account: spelt }, services.clock());
  if ("twin" in admitted) return admitted.twin.id;

  const params = { ...request.params, ...admitted.params };
  const money = amountOf(params);
  const draft = draftOf(services, caller, { ...request, params, account: admitted.account, taxes: admitted.taxes });
  const { id } = draft;
  if (sendsMoney && !money && merchant.second_approver_over)
    throw Refusal.field(422, "invalid_field", "params.amount", say.needed_for_approval());
  const holds = await holdsFor(books, draft);
  const [party] = sendsMoney ? await partiesPaidBy(books, [{ ...draft, holds }]) : [];
  const objection = party && objectionToPaying(party, draft);
  if (objection) throw Refusal.field(422, objection.code, request.party ? "party" : "account", objection.why);
  const labels = { reference, is_single: true, warnings: warningsAbout([party]) };
  const batch =
    sendsMoney && money && needsSecondPerson(merchant, money) && (await addBatch(books, caller, [draft], labels));
  const start = batch ? { ...UNAPPROVED, batch, place: 1 } : { state: "queued" as const, due_at: draft.created_at };
  const { count } = await tx
    .insert(commands)
    .values({
      ...draft,
      ...start,
      ...admitted.columns,
      merchant: merchant.id,
      party: party?.id,
      page_url: link?.page && `${request.base_url}/pay/${id}`,
      holds: storedHolds(holds),
      is_holding: holds.length > 0,
    })
    .onConflictDoNothing();
  if (!count) throw referenceInUse(await holderOf(books, reference));
  // A buyer's refund is sent even if the seller has already withdrawn the money.
  const isOwed = refund_of && !request.account;
  const refusal = !isOwed && (await Funds.load(books, holds, hasPayoutFloor)).take(holds, "account");
  if (refusal) throw refusal;
  await changeHeld(books, storedHolds(holds), 1n);
  books.changes.push(["command", id, start.state, null, null]);
  if (refund_of && request.splits)
    await returnWithRefund(
      books,
      draft,
      checked(z.object({ splits: returnedInput }), { splits: storedSplits(request.splits) }).splits,
    );
  return id;
}

/** Commits a command with the exact bytes and key that the provider will get. Waits up to `wait_s` for the provider's answer. */
export async function submitCommand(
  services: Services,
  caller: Caller,
  given: z.infer<typeof commandInput>,
  { wait_s, base_url }: { wait_s: number; base_url: string },
): Promise<CommandDetail> {
  const { db } = services;
  const { merchant } = caller;
  const input = await withParty(db, merchant, given);
  const at = kindAt(merchant, input.source, input.kind, input.params);
  const { sendsMoney } = kindOf(at);
  const params = readParams(kindOf(at), input);

  if (sendsMoney) await adoptHolds(db, merchant);
  const priority = input.priority ?? (sendsMoney && !wait_s ? "batch" : "interactive");
  const request = { ...input, ...at, params, priority, base_url };

  const audited = { action: "command.create", detail: `${input.kind} ${input.reference}` };
  const command = await writeOnce(db, caller, audited, async (books) =>
    getCommand(books.tx, merchant, await addCommand(services, books, caller, request)),
  ).catch(async (error: unknown) => {
    const resource = error instanceof PaymentInFlight && error.resource;
    if (resource) await db.transaction((tx) => tx.execute(watching(merchant, [resource], 0)));
    throw error;
  });
  services.wake();
  if (!wait_s) return command;

  const isQueued = and(isCommand({ merchant: caller.merchant.id, id: command.id }), eq(commands.state, "queued"));
  const deadline_ms = performance.now() + wait_s * 1000;
  while (performance.now() < deadline_ms && (await db.$count(commands, isQueued))) await sleep(25);
  return getCommand(db, caller.merchant, command.id);
}
