import { and, asc, eq } from "drizzle-orm";
import { z } from "zod";
import type { Books } from "../books/write.ts";
import { attemptsOf, changeCommand, lockCommand } from "../commands/change.ts";
import { type Command, commands } from "../commands/schema.ts";
import { type CommandDetail, getCommand } from "../commands/view.ts";
import type { Caller } from "../requests/audit.ts";
import { writeOnce } from "../requests/write-once.ts";
import { instantAt } from "../values/clock.ts";
import { Refusal } from "../values/refusal.ts";
import { idInput, noteInput } from "../values/text.ts";
import type { Outbox } from "./outbox.ts";
import { isInDoubt, isKeyExpired } from "./verdicts.ts";

/** Few enough that the merchant's books are not held for long. */
const MAX_AT_ONCE = 500;

export const commandResolutionInput = z.strictObject({
  action: z.enum(["paid", "not_paid", "resend"]),
  note: noteInput,
});
type Resolution = z.infer<typeof commandResolutionInput>;

export const bulkResolutionInput = commandResolutionInput.extend({ source: idInput.optional() });

export const bulkResolutionView = z.object({
  resolved: z.int(),
  remaining: z.int().describe(`Still unknown: too old to resend, or past the first ${MAX_AT_ONCE}.`),
});

/** False when it is too late to resend. */
async function resolve(
  books: Books,
  command: Command,
  { action, note }: Resolution,
  by: string,
  now_ms: number,
): Promise<boolean> {
  const reason = `${by} said ${action.replace("_", " ")}: ${note}`;
  if (action !== "resend")
    return Boolean(await changeCommand(books, command, { state: action === "paid" ? "settled" : "failed", reason }));
  const sent = await attemptsOf(books.tx, command, "send");
  const due_ms = Math.max(now_ms, command.not_before ? Date.parse(command.not_before) : 0);
  if (isKeyExpired(sent, due_ms)) return false;
  return Boolean(
    await changeCommand(books, command, {
      state: "queued",
      reason,
      due_at: instantAt(due_ms),
      forgiven_attempts: sent.length,
    }),
  );
}

/** A person says what became of an unknown command. Even `paid` posts nothing: only Mono's event does. */
export function resolveCommand(
  { db, clock }: Outbox,
  caller: Caller,
  id: string,
  input: Resolution,
): Promise<CommandDetail> {
  return writeOnce(
    db,
    caller,
    { action: `command.${input.action}`, subject: id, detail: input.note },
    async (books) => {
      const command = await lockCommand(books, id);
      if (command.state !== "unknown")
        throw new Refusal(
          409,
          "not_unknown",
          `The command is ${command.state}. Only an unknown one is resolved by hand.`,
        );
      if (!(await resolve(books, command, input, caller.token, clock()))) {
        throw new Refusal(
          409,
          "key_expired",
          "Mono may have forgotten this command's key, and would pay again. Ask Mono, then say paid or not_paid.",
        );
      }
      return getCommand(books.tx, books.merchant, id);
    },
  );
}

export function resolveAllCommands(
  { db, clock }: Outbox,
  caller: Caller,
  input: z.infer<typeof bulkResolutionInput>,
): Promise<z.infer<typeof bulkResolutionView>> {
  return writeOnce(
    db,
    caller,
    { action: `commands.${input.action}`, subject: input.source, detail: input.note },
    async (books) => {
      const isUnknown = and(
        eq(commands.merchant, books.merchant.id),
        eq(commands.state, "unknown"),
        input.source ? eq(commands.source, input.source) : undefined,
      );
      const ids = await books.tx.select({ id: commands.id }).from(commands).where(isUnknown).orderBy(asc(commands.seq));
      let resolved = 0;
      for (const { id } of ids) {
        if (
          resolved < MAX_AT_ONCE &&
          (await resolve(books, await lockCommand(books, id), input, caller.token, clock()))
        )
          resolved++;
      }
      return { resolved, remaining: ids.length - resolved };
    },
  );
}

export function cancelCommand({ db }: Outbox, caller: Caller, id: string): Promise<CommandDetail> {
  return writeOnce(db, caller, { action: "command.cancel", subject: id }, async (books) => {
    const command = await lockCommand(books, id);
    if (command.state !== "queued")
      throw new Refusal(409, "not_cancelable", `The command is already ${command.state}.`);
    if (isInDoubt(await attemptsOf(books.tx, command, "send")))
      throw new Refusal(409, "not_cancelable", "The command may have reached Mono, so it cannot be canceled.");
    await changeCommand(books, command, { state: "canceled", reason: `${caller.token} canceled it` });
    return getCommand(books.tx, books.merchant, id);
  });
}
