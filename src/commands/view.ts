import { and, desc, eq, lt, or, sql } from "drizzle-orm";
import { z } from "zod";
import { journalsByNumber, journalsOfResources, journalView } from "../ledger/journals.ts";
import type { Merchant } from "../merchants/merchant.ts";
import { merchantHasText } from "../platform/db/columns.ts";
import type { Db } from "../platform/db/database.ts";
import { type Page, pageInput, readCursor, toPage } from "../platform/db/page.ts";
import { arrayOf } from "../platform/db/rows.ts";
import { accountInput } from "../platform/values/account.ts";
import { nullableWordingOutput } from "../platform/values/message.ts";
import { amountOutput } from "../platform/values/money.ts";
import { Refusal } from "../platform/values/refusal.ts";
import { idInput, searchInput } from "../platform/values/text.ts";
import { COMMAND_KINDS, kindOf } from "../providers/registry.ts";
import { loadRecorded, recordedBy } from "./link.ts";
import { say } from "./messages.ts";
import { isOverdue, isUnposted } from "./overdue.ts";
import { attemptsOf, isCommand } from "./rows.ts";
import { type Attempt, attempts, type Command, commands } from "./schema.ts";
import { COMMAND_STATES } from "./state.ts";

const text = z.string().nullable();

export const commandView = z
  .object({
    id: z.string().describe("Also its external id at the provider."),
    source: z.string(),
    kind: z.enum(COMMAND_KINDS),
    reference: z.string(),
    state: z.enum(COMMAND_STATES),
    reason: nullableWordingOutput,
    priority: z.string(),
    amount: amountOutput.nullable(),
    currency: text,
    account: text,
    party: text,
    taxes: z
      .array(z.object({ account: z.string(), amount: amountOutput }))
      .nullable()
      .describe("What was withheld beside `amount`; below zero, the IVA in a refund."),
    refund_of: text,
    batch: text.describe("The id of the batch that it is in. A single payout that needs approval is a batch of one."),
    payment_id: text.describe("The gateway's payment that it refunds, captures or cancels."),
    expires_at: text.describe("When a checkout's link expires."),
    provider_id: text,
    answer: z.record(z.string(), z.unknown()).nullable().describe("The provider's answer, without personal details."),
    created_by: z.string(),
    created_at: z.string(),
    next_attempt_at: text,
  })
  .meta({ id: "Command" });
export type CommandView = z.infer<typeof commandView>;

const attemptView = z.object({
  number: z.int(),
  started_at: z.string(),
  finished_at: text.describe("Null during the call, and for good after a crash."),
  idempotency_key: text,
  http_status: z.int().nullable(),
  request_id: text.describe("The id that the provider's support asks for."),
  error: nullableWordingOutput,
});

export const commandDetailView = commandView.extend({
  attempts: z.array(attemptView),
  lookups: z.array(attemptView),
  endings: z.array(attemptView).describe("The calls to end a checkout's link."),
  journals: z.array(journalView),
});
export type CommandDetail = z.infer<typeof commandDetailView>;

export const commandsInput = pageInput.extend({
  state: z.enum(COMMAND_STATES).optional(),
  overdue: z
    .enum(["true"])
    .optional()
    .describe("Only those unsent for 30 minutes, or accepted and unpaid for four days."),
  unposted: z.enum(["true"]).optional().describe("Only payouts that were marked as paid, and have no journal."),
  batch: idInput.optional(),
  reference: searchInput.optional(),
  account: accountInput.optional().describe("Those that debit this account, or hold some of it."),
  party: idInput.optional(),
  holding: z.enum(["true"]).optional().describe("Only those whose amounts are held."),
  search: searchInput.optional().describe("A reference, a command's id, the provider's id for it, or what it refunds."),
});

export function toCommandView(command: Command): CommandView {
  // Parsing keeps the view's fields only, and so leaves out the body.
  return commandView.parse({
    ...command,
    kind: kindOf(command).shownAs ?? command.kind,
    amount: command.amount?.toString() ?? null,
    answer: command.answer && kindOf(command).withoutPeople(JSON.parse(command.answer)),
    next_attempt_at: command.state === "queued" ? command.due_at : null,
  });
}

export async function getCommand(db: Db, merchant: Merchant, id: string): Promise<CommandDetail> {
  const [command] = await db
    .select()
    .from(commands)
    .where(isCommand({ merchant: merchant.id, id }));
  if (!command) throw new Refusal(404, "not_found", say.command_not_found({ id }));
  const toView = (attempt: Attempt) =>
    attemptView.parse({ ...attempt, idempotency_key: attempt.purpose === "send" ? command.idempotency_key : null });
  const resourcesOf = await loadRecorded(db, merchant, [command]);
  const numbers = recordedBy(resourcesOf, command).map(({ number }) => number);
  return {
    ...toCommandView(command),
    attempts: (await attemptsOf(db, command, "send")).map(toView),
    lookups: (await attemptsOf(db, command, "lookup")).map(toView),
    endings: command.link_state ? (await attemptsOf(db, command, "end")).map(toView) : [],
    journals: [
      ...(command.journal_number ? await journalsByNumber(db, merchant, [command.journal_number]) : []),
      ...(numbers.length ? await journalsOfResources(db, merchant, numbers) : []),
    ],
  };
}

/** Newest first. */
export async function listCommands(
  db: Db,
  merchant: Merchant,
  input: z.infer<typeof commandsInput>,
): Promise<Page<CommandView>> {
  const { state, reference, account, search, limit } = input;
  const before = readCursor(input.cursor, z.int());
  const where = and(
    eq(commands.merchant, merchant.id),
    state && eq(commands.state, state),
    input.overdue && isOverdue,
    input.unposted && isUnposted,
    input.batch ? eq(commands.batch, input.batch) : undefined,
    reference ? eq(commands.reference, reference) : undefined,
    input.party ? eq(commands.party, input.party) : undefined,
    input.holding && sql`is_holding`,
    account
      ? or(eq(commands.account, account), sql`is_holding and holds @> ${JSON.stringify([{ account }])}::text::jsonb`)
      : undefined,
    search
      ? or(
          ...[commands.id, commands.reference, commands.provider_id, commands.refund_of].map((column) =>
            eq(column, search),
          ),
        )
      : undefined,
    before === undefined ? undefined : lt(commands.seq, before),
  );
  const page = toPage(
    await db
      .select()
      .from(commands)
      .where(where)
      .orderBy(desc(commands.seq))
      .limit(limit + 1),
    limit,
    ({ seq }) => seq,
  );
  return { ...page, data: page.data.map(toCommandView) };
}

/** The commands for which the provider gave a call this id. */
export async function commandsOfRequest(db: Db, merchant: Merchant, request_id: string): Promise<CommandView[]> {
  const theirs = db
    .select({ id: attempts.command_id })
    .from(attempts)
    .where(merchantHasText(merchant.id, attempts.request_id, request_id))
    .limit(50);
  const where = and(eq(commands.merchant, merchant.id), sql`${commands.id} = any(array(${theirs}))`);
  return (await db.select().from(commands).where(where)).map(toCommandView);
}

/** What these commands come to, in each currency. */
export function totalsOfCommands(
  db: Db,
  merchant: Merchant,
  ids: readonly string[],
): Promise<{ amount: string; currency: string }[]> {
  return db.execute<{ amount: string; currency: string }>(sql`
    select sum(amount) as amount, currency from commands
    where merchant = ${merchant.id} and id = any(${arrayOf(ids, "text")}) and amount is not null group by currency order by currency`);
}
