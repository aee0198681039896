import { and, asc, eq } from "drizzle-orm";
import { z } from "zod";
import { creditClearing } from "../exceptions/record.ts";
import type { Books } from "../platform/books/write.ts";
import type { Caller } from "../platform/requests/audit.ts";
import { bulkView, idsInput, MAX_AT_ONCE, resolveEach } from "../platform/requests/bulk.ts";
import { writeOnce } from "../platform/requests/write-once.ts";
import { instantAt } from "../platform/values/clock.ts";
import type { Message } from "../platform/values/message.ts";
import { Refusal } from "../platform/values/refusal.ts";
import { idInput, noteInput } from "../platform/values/text.ts";
import { operationOf } from "../providers/registry.ts";
import { withdrawBatch } from "./batches/decide.ts";
import { subjectOf, updateCommand, updateCommands } from "./change.ts";
import { say } from "./messages.ts";
import type { Outbox } from "./outbox.ts";
import { hasDropped, isForAnother, isKeyExpired } from "./retries.ts";
import { attemptsOf, isInDoubt, lockCommand, lockCommands } from "./rows.ts";
import { type Command, commands } from "./schema.ts";
import { type CommandDetail, getCommand } from "./view.ts";

export const commandResolutionInput = z.strictObject({
  action: z.enum(["paid", "not_paid", "resend"]),
  note: noteInput,
});
type Resolution = z.infer<typeof commandResolutionInput>;

export const bulkResolutionInput = commandResolutionInput.extend({
  ids: idsInput(idInput)
    .optional()
    .describe(`The commands that you looked at. Without them, the first ${MAX_AT_ONCE} that are unknown now.`),
  source: idInput.optional().describe("Without `ids`, only this source's."),
});

export const bulkResolutionView = bulkView.extend({
  remaining: z.int().describe("How many commands are still unknown."),
});
export type BulkResolution = z.infer<typeof bulkResolutionView>;

/** Gives the commands that go again, since those of one call go together. */
async function resend(
  { clock, connectionOf }: Outbox,
  books: Books,
  command: Command,
  last_result: Message,
): Promise<Command[]> {
  const { channel } = operationOf(command);
  const { fingerprint } = connectionOf(books.merchant, command.source, channel).paceFor(channel, command.priority);
  const sent = await attemptsOf(books.tx, command, "send");
  const due_ms = Math.max(clock(), command.not_before ? Date.parse(command.not_before) : 0);

  if (command.erased_hash) throw new Refusal(409, "erased", say.resend_erased());
  if (isKeyExpired(sent, due_ms)) throw new Refusal(409, "key_expired", say.resend_key_expired());
  if (isInDoubt(sent) && isForAnother(command, fingerprint))
    throw new Refusal(409, "credential_changed", say.resend_credential_changed());
  const call = command.call_id ? await lockCommands(books, "call_id", [command.call_id]) : [command];
  if (command.call_id && hasDropped(call, ["queued", "unknown"]))
    throw new Refusal(409, "call_changed", say.resend_call_changed());
  const unknown = call.filter(({ state }) => state === "unknown");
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

/** Refuses before it has written anything. */
async function resolve(
  outbox: Outbox,
  books: Books,
  id: string,
  { action, note }: Resolution,
  by: string,
): Promise<void> {
  const command = await lockCommand(books, id);
  // It went back to the queue with another command of its call.
  if (action === "resend" && command.call_id && command.state === "queued") return;
  if (command.state !== "unknown")
    throw new Refusal(409, "not_unknown", say.command_not_unknown({ state: command.state }));
  const said = say.person_decided({ by, action, note });
  const decided =
    action === "resend"
      ? await resend(outbox, books, command, said)
      : [await updateCommand(books, command, { decision: action, decision_note: said })];
  await creditClearing(books, "command_unknown", decided.map(subjectOf), { action, note, resolved_by: by });
}

/** A person says what became of an unknown command. Even `paid` posts nothing: only Mono's event does. */
export function resolveCommand(outbox: Outbox, caller: Caller, id: string, input: Resolution): Promise<CommandDetail> {
  const audited = { action: `command.${input.action}`, subject: id, detail: input.note };
  return writeOnce(outbox.db, caller, audited, async (books) => {
    await resolve(outbox, books, id, input, caller.token);
    return getCommand(books.tx, books.merchant, id);
  });
}

export function resolveCommands(
  outbox: Outbox,
  caller: Caller,
  input: z.infer<typeof bulkResolutionInput>,
): Promise<BulkResolution> {
  const audited = { action: `commands.${input.action}`, subject: input.source, detail: input.note };
  return writeOnce(outbox.db, caller, audited, async (books) => {
    const isUnknown = and(
      eq(commands.merchant, books.merchant.id),
      eq(commands.state, "unknown"),
      input.source ? eq(commands.source, input.source) : undefined,
    );
    const unknown = () =>
      books.tx.select({ id: commands.id }).from(commands).where(isUnknown).orderBy(asc(commands.seq));

    const ids = input.ids ?? (await unknown()).map(({ id }) => id);
    let left = MAX_AT_ONCE;
    const outcome = await resolveEach(
      books,
      caller,
      { ...audited, action: `command.${input.action}` },
      ids,
      async (id) => {
        if (!left) throw new Refusal(429, "too_many", say.too_many_at_once({ limit: MAX_AT_ONCE }));
        await resolve(outbox, books, id, input, caller.token);
        left--;
      },
    );
    return { ...outcome, remaining: await books.tx.$count(commands, isUnknown) };
  });
}

export function cancelCommand({ db, clock }: Outbox, caller: Caller, id: string): Promise<CommandDetail> {
  return writeOnce(db, caller, { action: "command.cancel", subject: id }, async (books) => {
    const command = await lockCommand(books, id);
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
