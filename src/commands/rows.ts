import type { SQL } from "drizzle-orm";
import { and, asc, eq, sql } from "drizzle-orm";
import type { Books } from "../merchants/books/write.ts";
import type { Db } from "../platform/db/database.ts";
import { arrayOf, decodeRow, parameter } from "../platform/db/rows.ts";
import { Message, toStored } from "../platform/values/message.ts";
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

/** The commands whose `column` has one of these values, in the order in which they were made. */
export async function lockCommands(
  { tx, merchant }: Books,
  column: "id" | "reference" | "batch_id" | "refund_of" | "payment_id",
  values: readonly string[],
): Promise<Command[]> {
  if (!values.length) return [];
  const rows = await tx.execute(sql`
    select found.* from unnest(${arrayOf([...new Set(values)], "text")}) as wanted (value), lateral (
      select * from commands where merchant = ${parameter(merchant.id)} and ${sql.raw(column)} = wanted.value offset 0 for update
    ) found order by seq`);
  return rows.map((row) => decodeRow(commands, row));
}

const CHANGING = [
  "records",
  "stop",
  "last_result",
  "decision",
  "decision_note",
  "state",
  "reason",
  "provider_id",
  "batch_id",
  "answer",
  "credential",
  "due_at",
  "not_before",
  "holds_reference",
  "is_holding",
  "resent_at",
  "forgiven_attempts",
  "journal_number",
  "link_state",
] as const;
export type Changing = Pick<Command, (typeof CHANGING)[number]>;

/** Writes what can change of commands that are locked. */
export async function saveCommands({ tx, merchant }: Books, all: readonly Command[]): Promise<void> {
  const stored = (value: unknown) => (value instanceof Message ? toStored(value) : value);
  const rows = all.map((command) => ({
    id: command.id,
    ...Object.fromEntries(CHANGING.map((name) => [name, stored(command[name])])),
  }));
  await tx.execute(sql`
    update commands c set ${sql.raw(CHANGING.map((name) => `${name} = w.${name}`).join(", "))},
      changed_at = case when c.state = w.state then c.changed_at else now() end
    from jsonb_populate_recordset(null::commands, ${parameter(JSON.stringify(rows), "jsonb")}) w,
      lateral (select ctid from commands where merchant = ${parameter(merchant.id)} and id = w.id offset 0) own
    where c.ctid = own.ctid`);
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

/** The id that a command's attempts are kept under. Each command of a call is looked up by itself. */
export const attemptedAs = ({ id, call_id }: Command, purpose: Attempt["purpose"]): string =>
  (purpose === "send" && call_id) || id;

export function attemptsOf(db: Db, command: Command, purpose: Attempt["purpose"]): Promise<Attempt[]> {
  // One that was left out when its batch was approved is in no call.
  if (command.stop === "unapproved") return Promise.resolve([]);
  const { merchant } = command;
  const id = attemptedAs(command, purpose);
  return db
    .select()
    .from(attempts)
    .where(and(eq(attempts.merchant, merchant), eq(attempts.command_id, id), eq(attempts.purpose, purpose)))
    .orderBy(asc(attempts.number));
}

/** The commands that go together in a call. */
export const isInCall = (call_id: string): SQL => sql`call_id = ${call_id} and stop is distinct from 'unapproved'`;

export const isInDoubt = (sent: readonly Attempt[]): boolean => sent.some(({ may_have_acted }) => may_have_acted);
