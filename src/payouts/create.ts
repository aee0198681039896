import { sql } from "drizzle-orm";
import { z } from "zod";
import { addBatch, type BatchLabels, refusalOfName } from "../commands/approvals/batches.ts";
import type { Batch } from "../commands/approvals/schema.ts";
import { type CommandDraft, referenceInput, UNAPPROVED } from "../commands/draft.ts";
import { adoptHolds, changeHeld, holdsFor, storedHolds } from "../commands/holds.ts";
import { say as sayOfCommands } from "../commands/messages.ts";
import { objectionToPaying, partiesPaidBy, warningsAbout } from "../commands/parties/pay.ts";
import type { Party } from "../commands/parties/schema.ts";
import { commands } from "../commands/schema.ts";
import { cashAccount } from "../ledger/chart.ts";
import { Funds, hasPayoutFloor } from "../ledger/floors.ts";
import type { Posting } from "../ledger/movements.ts";
import type { Books } from "../merchants/books/write.ts";
import type { AuditAction, Caller } from "../merchants/requests/audit.ts";
import { writeOnce } from "../merchants/requests/write-once.ts";
import type { Services } from "../merchants/services.ts";
import { arrayOf, insertRows, parameter } from "../platform/db/rows.ts";
import { dayOf } from "../platform/values/calendar.ts";
import { toInstant } from "../platform/values/instant.ts";
import { sha256 } from "../platform/values/json.ts";
import { listInput } from "../platform/values/list.ts";
import { coded, type Message, moneyOf, wordingOutput } from "../platform/values/message.ts";
import { Refusal } from "../platform/values/refusal.ts";
import { inSlices } from "../platform/values/slices.ts";
import { idInput } from "../platform/values/text.ts";
import { label } from "../providers/fields.ts";
import { type Checked, checkEntries } from "./check.ts";
import {
  batchingOf,
  type Entry,
  IN_JSON,
  itemInput,
  MAX_ITEMS,
  type Naming,
  type Repetition,
  repetitionInput,
} from "./items.ts";
import { say } from "./messages.ts";
import { checkRepeats, differencesFrom, refuseRepeat, repeatsOf } from "./repeats.ts";
import { type BatchView, getBatch } from "./view.ts";

export const MAX_BATCH_BYTES = 16 * 2 ** 20;

const withItems = <T extends z.ZodType>(item: T) => {
  const size = coded(say.batch_too_long({ limit: MAX_ITEMS }));
  return z.strictObject({
    source: idInput,
    reference: referenceInput.describe("Your own name for the batch."),
    items: listInput(z.array(item).min(1, size), MAX_ITEMS, size),
    ...repetitionInput.shape,
  });
};
/** Each item is checked later, so that all that is wrong is told at once. */
export const batchInput = withItems(z.unknown());
export const documentedBatchInput = withItems(itemInput.partial({ kind: true }));

export interface NewBatch extends Pick<BatchLabels, "reference" | "file_hash" | "warnings">, Repetition {
  /** The batch whose unpaid items these are. */
  retries?: Batch;
  source: string;
  entries: readonly Entry[];
  naming: Naming;
  /** For a payout run: the accounts that it has left out. An item with a problem joins them, and refuses nothing. */
  skipped?: Skipped[] | undefined;
}

export const skippedView = z.object({ account: z.string(), code: z.string(), reason: wordingOutput });
export type Skipped = z.infer<typeof skippedView>;

/** Names each field once, by the first thing that is wrong with it. */
function refusalOf(all: readonly Checked[], naming: Naming): Refusal | undefined {
  const named = all.flatMap(({ entry, problems }) => problems.map((problem) => naming.problem(entry, problem)));
  const paths = new Set<string | null>();
  const problems = named.filter(({ path }) => paths.size < paths.add(path).size);
  const [first] = problems;
  if (!first) return undefined;
  const isConflict = problems.every(({ error_code }) => error_code === "reference_in_use");
  const reason = say.batch_has_problems({
    count: problems.length,
    first: problems.slice(0, 3).map(({ message }) => message),
  });
  return Object.assign(new Refusal(isConflict ? 409 : 422, first.error_code, reason), { problems });
}

async function findLiveReferences({ tx, merchant }: Books, all: readonly Checked[]): Promise<void> {
  const holders = await tx.execute<
    Record<"reference" | "id" | "state" | "amount" | "currency" | "created_at", string> & { batch: string | null }
  >(sql`
    select found.* from unnest(${arrayOf(
      all.flatMap(({ reference }) => reference ?? []),
      "text",
    )}) as wanted (reference), lateral (
      select reference, id, state, amount, currency, created_at, (select reference from batches b where (b.merchant, b.id) = (c.merchant, c.batch)) as batch
      from commands c where merchant = ${parameter(merchant.id)} and reference = wanted.reference and holds_reference limit 1
    ) found`);
  const byReference = new Map(holders.map((holder) => [holder.reference, holder]));
  for (const { reference = "", problems } of all) {
    const holder = byReference.get(reference);
    if (!holder) continue;
    const { batch, amount, currency, created_at, state } = holder;
    const why = batch
      ? say.reference_in_batch({
          batch,
          state,
          amount: moneyOf(amount, currency),
          day: dayOf(toInstant(created_at), merchant.time_zone),
        })
      : sayOfCommands.reference_in_use(holder);
    problems.push({ path: "reference", code: "reference_in_use", why });
  }
}

/** Gives what each item holds and the party that it pays; and a problem to those that must not be paid, or for which too little is left. */
async function takeFunds(books: Books, all: readonly Checked[]): Promise<Funded[]> {
  const holds: Posting[][] = [];
  for (const { draft } of all) holds.push(draft ? await holdsFor(books, draft) : []);
  const funds = await Funds.load(books, holds.flat(), hasPayoutFloor);
  const paid = await partiesPaidBy(
    books,
    all.map(({ draft }, index) => ({
      account: draft?.account ?? null,
      party: draft?.party ?? null,
      refund_of: null,
      holds: holds[index] ?? [],
    })),
  );
  return all.map((each, index) => {
    const [own = [], party] = [holds[index], paid[index]];
    const objection = party && each.draft && objectionToPaying(party, each.draft);
    const lacking = !objection && funds.lacks(own);
    if (objection) each.problems.push({ path: "account", ...objection });
    if (lacking) each.problems.push({ path: "account", code: "insufficient_funds", why: lacking });
    return { ...each, holds: own, party };
  });
}

type Funded = Checked & { holds: Posting[]; party: Party | undefined };

/** A run's items that can be paid. Refuses if there is none. */
function withoutTroubled(all: readonly Funded[], skipped: Skipped[]): Funded[] {
  for (const {
    entry,
    problems: [first],
  } of all)
    if (first)
      skipped.push({
        account: label(entry.item, "account") ?? "",
        code: first.code ?? "invalid_field",
        reason: first.why,
      });
  const sound = all.filter(({ problems }) => !problems.length);
  if (sound.length) return sound;
  const first = skipped.slice(0, 3).map(({ account, reason }) => say.account_left_out({ account, reason }));
  throw new Refusal(
    422,
    "nobody_to_pay",
    first.length ? say.all_left_out({ count: skipped.length, first }) : say.nobody_has_a_balance(),
  );
}

/** Only a warning, since the books may lack an opening balance. */
async function cashWarnings({ tx, merchant }: Books, source: string, all: readonly Checked[]): Promise<Message[]> {
  const totals = new Map<string, bigint>();
  for (const { draft, source_account = "" } of all)
    totals.set(source_account, (totals.get(source_account) ?? 0n) + (draft?.amount ?? 0n));
  const currency = all[0]?.draft?.currency ?? "";
  const asked = [...totals].map(([id, total]) => ({ account: cashAccount(source, id), total }));
  const rows = await tx.execute<{ account: string; balance: string }>(sql`
    select account, debits - credits as balance from balances
    where merchant = ${merchant.id} and currency = ${currency} and account = any(${arrayOf(
      asked.map(({ account }) => account),
      "text",
    )})`);
  return asked.slice(0, 20).flatMap(({ account, total }) => {
    const balance = BigInt(rows.find((row) => row.account === account)?.balance ?? 0);
    return balance < total
      ? say.cash_short({ account, balance: moneyOf(balance, currency), total: moneyOf(total, currency) })
      : [];
  });
}

/** Groups items into as few calls as the provider allows: one kind and one account in each, up to its limit. */
function callsOf(all: readonly Checked[]): CommandDraft[] {
  const open = new Map<string, { first: CommandDraft; count: number }>();
  return all.flatMap(({ draft, source_account }) => {
    if (!draft) return [];
    const key = `${draft.kind} ${source_account}`;
    const last = open.get(key);
    const call = last && last.count < batchingOf(draft).max_items ? last : { first: draft, count: 0 };
    call.count++;
    open.set(key, call);
    return call.first;
  });
}

/** Checks a batch whole, and then keeps all of it or nothing. It holds its references and its money, and waits for approval. */
export async function storeBatch(
  services: Services,
  caller: Caller,
  batch: NewBatch,
  audited: AuditAction,
): Promise<BatchView> {
  const checked = await checkEntries(services, caller, batch);
  await adoptHolds(services.db, caller.merchant);
  const { retries } = batch;

  return writeOnce(services.db, caller, audited, async (books) => {
    const { tx, merchant } = books;
    // Only a retry can be empty. It is refused here, so that a repeat under its key gets the first answer.
    if (!checked.all.length && (retries || !batch.skipped))
      throw new Refusal(409, "nothing_to_retry", say.nothing_to_retry());
    const isSound = checked.all.every(({ draft }) => draft);
    const correction =
      isSound && batch.corrects ? await differencesFrom({ services, caller, books }, checked.all, batch) : undefined;
    const funded = await takeFunds(books, correction?.due ?? checked.all);
    const follows = [
      ...new Set([...(correction?.follows ?? []), ...(retries ? [retries.id, ...retries.follows] : [])]),
    ];
    // A new version's rows may well have the references of those that they correct.
    const checksReferences = isSound || !batch.corrects;
    if (batch.skipped) await findLiveReferences(books, funded);
    const all = batch.skipped ? withoutTroubled(funded, batch.skipped) : funded;
    const content_hash = sha256(
      all
        .map(({ payment }) => payment)
        .sort()
        .join("\n"),
    );

    if (isSound) {
      await checkRepeats(books, all, batch, content_hash);
      // A floor keeps the others from being paid more than they are owed.
      await refuseRepeat(
        books,
        all.filter(({ holds }) => !holds.length),
        batch,
        follows,
      );
    }
    if (checksReferences && !batch.skipped) await findLiveReferences(books, all);
    // Rows without references of their own take the batch's name, so a name that is taken is their only fault.
    const refusal =
      (batch.file_hash && isSound && (await refusalOfName(books, batch.reference))) || refusalOf(all, batch.naming);
    if (refusal) throw refusal;

    const drafts = all.flatMap(({ draft }) => draft ?? []);
    const labels = {
      ...batch,
      content_hash,
      repeats: repeatsOf(batch),
      follows,
      warnings: [
        ...(correction?.warnings ?? []),
        ...(batch.warnings ?? []),
        ...warningsAbout(all.map(({ party }) => party)),
        ...checked.warnings,
        ...(await cashWarnings(books, batch.source, all)),
      ],
    };
    const id = await addBatch(books, caller, drafts, labels, [
      ...new Set(all.map(({ source_account = "" }) => source_account)),
    ]);
    const calls = callsOf(all);
    const rowOf = ([index, draft]: [number, CommandDraft]) => ({
      ...draft,
      ...UNAPPROVED,
      batch: id,
      place: all[index]?.entry.place,
      call_id: calls[index]?.id,
      idempotency_key: calls[index]?.idempotency_key ?? draft.idempotency_key,
      party: all[index]?.party?.id ?? null,
      holds: storedHolds(all[index]?.holds ?? []),
      is_holding: Boolean(all[index]?.holds.length),
    });
    for await (const slice of inSlices(drafts.entries(), 250)) {
      const rows = slice.map(rowOf);
      await tx.execute(insertRows(commands, merchant.id, rows));
      await changeHeld(
        books,
        rows.flatMap((row) => row.holds),
        1n,
      );
      for (const row of rows) books.changes.push(["command", row.id, row.state, null, null]);
    }
    return getBatch(tx, merchant, id);
  });
}

export function createBatch(
  services: Services,
  caller: Caller,
  { items, ...batch }: z.infer<typeof batchInput>,
): Promise<BatchView> {
  const entries = items.map((item, index) => ({ place: index + 1, item }));
  return storeBatch(
    services,
    caller,
    { ...batch, entries, naming: IN_JSON },
    { action: "batch.create", detail: batch.reference },
  );
}
