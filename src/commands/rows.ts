import { and, asc, eq } from "drizzle-orm";
import type { Books } from "../platform/books/write.ts";
import type { Db } from "../platform/db/database.ts";
import { Refusal } from "../platform/values/refusal.ts";
import { say } from "./messages.ts";
import { type Attempt, attempts, type Command, commands } from "./schema.ts";

type Key = Pick<Command, "merchant" | "id">;

export const isCommand = ({ merchant, id }: Key) => and(eq(commands.merchant, merchant), eq(commands.id, id));

export async function lockCommand({ tx, merchant }: Books, id: string): Promise<Command> {
  const [command] = await tx
    .select()
    .from(commands)
    .where(isCommand({ merchant: merchant.id, id }))
    .for("update");
  if (!command) throw new Refusal(404, "not_found", say.command_not_found({ id }));
  return command;
}

/** The command that holds a reference. */
export async function holderOf({ tx, merchant }: Books, reference: string): Promise<Command | undefined> {
  const [holder] = await tx
    .select()
    .from(commands)
    .where(
      and(eq(commands.merchant, merchant.id), eq(commands.reference, reference), commands.holds_reference.getSQL()),
    )
    .for("update");
  return holder;
}

export function attemptsOf(db: Db, { merchant, id }: Key, purpose: Attempt["purpose"]): Promise<Attempt[]> {
  return db
    .select()
    .from(attempts)
    .where(and(eq(attempts.merchant, merchant), eq(attempts.command_id, id), eq(attempts.purpose, purpose)))
    .orderBy(asc(attempts.number));
}

export const isInDoubt = (sent: readonly Attempt[]): boolean => sent.some(({ may_have_acted }) => may_have_acted);
