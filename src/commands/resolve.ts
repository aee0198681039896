import { and, eq } from "drizzle-orm";
import { z } from "zod";
import { creditClearing } from "../exceptions/record.ts";
import { effectOn, getJournal } from "../ledger/journals.ts";
import type { Books } from "../merchants/books/write.ts";
import type { Caller } from "../merchants/requests/audit.ts";
import { bulkView, idsInput, resolveEach } from "../merchants/requests/bulk.ts";
import { writeOnce } from "../merchants/requests/write-once.ts";
import type { Services } from "../merchants/services.ts";
import { instantAt } from "../platform/values/clock.ts";
import { type Message, moneyOf } from "../platform/values/message.ts";
import { Refusal } from "../platform/values/refusal.ts";
import { idInput, noteInput, numberInput } from "../platform/values/text.ts";
import { kindOf } from "../providers/registry.ts";
import { withdrawBatch } from "./approvals/withdraw.ts";
import { subjectOf, updateCommand, updateCommands } from "./change.ts";
import { cancelCheckout } from "./checkouts/end.ts";
import { say } from "./messages.ts";
import { isPaymentVoided } from "./outcomes.ts";
import { isUnposted } from "./overdue.ts";
import { hasMemberThatMustNotBeSent, isForAnother, riskOfRepeat } from "./retries.ts";
import { attemptsOf, isCommand, isInCall, isInDoubt, lockCommand } from "./rows.ts";
import { type Command, commands } from "./schema.ts";
import { type CommandDetail, getCommand } from "./view.ts";

const decisionInput = z.strictObject({ action: z.enum(["paid", "not_paid", "resend"]), note: noteInput });

export const commandResolutionInput = decisionInput.extend({
  journal_id: numberInput
    .optional()
    .describe("With `paid`: the journal that has its money, where no event will post it."),
});
type Resolution = z.infer<typeof commandResolutionInput>;

export const bulkResolutionInput = decisionInput.extend({
  ids: idsInput(idInput).describe("The commands that you looked at."),
});

export const bulkResolutionView = bulkView.extend({
  remaining: z.int().describe("How many commands are still unknown."),
});
export type BulkResolution = z.infer<typeof bulkResolutionView>;

/** Gives the commands that go again, since those of one call go together. */
async function resend(
  { clock, connectionOf }: Services,
  books: Books,
  command: Command,
  last_result: Message,
): Promise<Command[]> {
  const { channel } = kindOf(command);
  const { fingerprint } = connectionOf(books.merchant, command.source, channel).paceFor(channel, command.priority);
  const sent = await attemptsOf(books.tx, command, "send");
  const due_ms = Math.max(clock(), command.not_before ? Date.parse(command.not_before) : 0);

  if (command.erased_hash) throw new Refusal(409, "erased", say.resend_erased());
  if (isPaymentVoided(command)) throw new Refusal(409, "payment_voided", say.payment_voided());
  const risk = riskOfRepeat(command, sent, due_ms);
  if (risk)
    throw new Refusal(409, risk, risk === "key_expired" ? say.resend_key_expired() : say.resend_not_repeatable());
  if (isInDoubt(sent) && isForAnother(command, fingerprint))
    throw new Refusal(409, "credential_changed", say.resend_credential_changed());
  const call = command.call_id
    ? await books.tx.select().from(commands).where(isInCall(command.call_id)).for("update")
    : [command];
  if (command.call_id && hasMemberThatMustNotBeSent(call, ["queued", "unknown"]))
    throw new Refusal(409, "call_changed", say.resend_call_changed());
  const unknown = call.filter((each) => each.state === "unknown" && !isPaymentVoided(each));
  await updateCommands(books, unknown, () => ({
    records: [],
    stop: null,
    last_result,
    credential: fingerprint,
    resent_at: instantAt(clock()),
    due_at: instantAt(due_ms),
    forgiven_attempts: sent.length,
  }));
  return unknown;
}

async function checkJournal({ tx, merchant }: Books, { amount, currency }: Command, number: number): Promise<void> {
  const journal = await getJournal(tx, merchant, number);
  const { debits, credits } = effectOn(journal, "assets", currency ?? "");
  const isTaken = await tx.$count(
    commands,
    and(eq(commands.merchant, merchant.id), eq(commands.journal_number, number)),
  );
  if (isTaken || journal.reversed_by || journal.reverses || (amount !== null && credits - debits !== amount))
    throw Refusal.field(
      422,
      "invalid_field",
      "journal_id",
      say.journal_not_of_payout({ amount: moneyOf(amount ?? 0n, currency ?? "") }),
    );
}

/** Refuses before it has written anything. */
async function resolve(
  services: Services,
  books: Books,
  id: string,
  { action, note, journal_id }: Resolution,
  by: string,
): Promise<void> {
  const command = await lockCommand(books, id);
  // It went back to the queue with another command of its call.
  if (action === "resend" && command.call_id && command.state === "queued") return;
  // Until its money is in the books, a person's "paid" can be taken back or given its journal.
  const isAmended =
    (action === "not_paid" || journal_id) && (await books.tx.$count(commands, and(isCommand(command), isUnposted)));
  if (command.state !== "unknown" && !isAmended)
    throw new Refusal(409, "not_unknown", say.command_not_unknown({ state: command.state }));
  if (journal_id && action !== "paid") throw Refusal.field(422, "invalid_field", "journal_id", say.only_when_paid());
  if (journal_id) await checkJournal(books, command, journal_id);
  const said = say.person_decided({ by, action, note });
  const decided =
    action === "resend"
      ? await resend(services, books, command, said)
      : [
          await updateCommand(books, command, {
            decision: action,
            decision_note: said,
            journal_number: journal_id ?? null,
          }),
        ];
  await creditClearing(books, "command_unknown", decided.map(subjectOf), { action, note, resolved_by: by });
}

/** A person says what became of an unknown command. Even `paid` posts nothing: only the provider's event does. */
export function resolveCommand(
  services: Services,
  caller: Caller,
  id: string,
  input: Resolution,
): Promise<CommandDetail> {
  const audited = { action: `command.${input.action}`, subject: id, detail: input.note };
  return writeOnce(services.db, caller, audited, async (books) => {
    await resolve(services, books, id, input, caller.token);
    return getCommand(books.tx, books.merchant, id);
  });
}

export function resolveCommands(
  services: Services,
  caller: Caller,
  input: z.infer<typeof bulkResolutionInput>,
): Promise<BulkResolution> {
  const audited = { action: `commands.${input.action}`, detail: input.note };
  return writeOnce(services.db, caller, audited, async (books) => {
    const outcome = await resolveEach(
      books,
      caller,
      { ...audited, action: `command.${input.action}` },
      input.ids,
      (id) => resolve(services, books, id, input, caller.token),
    );
    const isUnknown = and(eq(commands.merchant, books.merchant.id), eq(commands.state, "unknown"));
    return { ...outcome, remaining: await books.tx.$count(commands, isUnknown) };
  });
}

export function cancelCommand({ db, clock }: Services, caller: Caller, id: string): Promise<CommandDetail> {
  return writeOnce(db, caller, { action: "command.cancel", subject: id }, async (books) => {
    const command = await lockCommand(books, id);
    if (command.link_state) {
      await cancelCheckout(books, command);
      return getCommand(books.tx, books.merchant, id);
    }
    if (command.call_id) throw new Refusal(409, "not_cancelable", say.command_in_batch({ batch: command.batch }));
    if (command.batch && command.state === "awaiting_approval") {
      await withdrawBatch(books, command.batch, caller.token, clock);
      return getCommand(books.tx, books.merchant, id);
    }
    if (command.state !== "queued")
      throw new Refusal(409, "not_cancelable", say.command_not_queued({ state: command.state }));
    if (isInDoubt(await attemptsOf(books.tx, command, "send")))
      throw new Refusal(409, "not_cancelable", say.command_may_have_arrived());
    await updateCommand(books, command, {
      decision: "cancel",
      decision_note: say.person_canceled({ by: caller.token }),
    });
    return getCommand(books.tx, books.merchant, id);
  });
}
