import { and, asc, eq } from "drizzle-orm";
import type { Books } from "../books/write.ts";
import type { Db } from "../db/database.ts";
import { clearExceptions, type NewException, openExceptions } from "../exceptions/record.ts";
import { Refusal } from "../values/refusal.ts";
import { type Attempt, attempts, type Command, commands } from "./schema.ts";

type Key = Pick<Command, "merchant" | "id">;

export const isCommand = ({ merchant, id }: Key) => and(eq(commands.merchant, merchant), eq(commands.id, id));

export async function lockCommand({ tx, merchant }: Books, id: string): Promise<Command> {
  const [command] = await tx
    .select()
    .from(commands)
    .where(isCommand({ merchant: merchant.id, id }))
    .for("update");
  if (!command) throw new Refusal(404, "not_found", `There is no command ${id}.`);
  return command;
}

export function attemptsOf(db: Db, { merchant, id }: Key, purpose: Attempt["purpose"]): Promise<Attempt[]> {
  return db
    .select()
    .from(attempts)
    .where(and(eq(attempts.merchant, merchant), eq(attempts.command_id, id), eq(attempts.purpose, purpose)))
    .orderBy(asc(attempts.number));
}

export const hasEnded = ({ state }: Pick<Command, "state">): boolean =>
  state === "failed" || state === "rejected" || state === "canceled";

export function exceptionAbout(command: Command, kind: NewException["kind"], what: string): NewException {
  const { id, source, amount, currency, reference } = command;
  return {
    kind,
    subject: `command/${id}`,
    message: `${command.kind} ${id} for ${reference}: ${what}`,
    source,
    about: { id, amount, currency },
  };
}

/** The one way in which a command's state changes, with all that follows: its reference, its schedule, its exception. */
export async function changeCommand(books: Books, before: Command, change: Partial<Command>): Promise<Command> {
  const after = { ...before, ...change };
  const follows = {
    holds_reference: before.holds_reference && !hasEnded(after),
    due_at: after.state === "queued" || after.state === "unknown" ? after.due_at : null,
  };
  await books.tx
    .update(commands)
    .set({ ...change, ...follows })
    .where(isCommand(before));
  const doubt = exceptionAbout(after, "command_unknown", `Mono may or may not have carried it out. ${after.reason}`);
  if (after.state === "unknown" && before.state !== "unknown") await openExceptions(books, [doubt]);
  if (after.state !== "unknown" && before.state === "unknown") await clearExceptions(books, [doubt]);
  return { ...after, ...follows };
}
