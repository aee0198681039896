// A payroll that is uploaded again, under any name and with any references, pays nobody twice.

import { and, eq, inArray, type SQL, sql } from "drizzle-orm";
import { type Batch, batches } from "../commands/approvals/schema.ts";
import { type CommandDraft, draftOf } from "../commands/draft.ts";
import { say as sayOfCommands } from "../commands/messages.ts";
import { fieldOf, paramsOf, setAt } from "../commands/payees.ts";
import { commands } from "../commands/schema.ts";
import { LIVE_STATES } from "../commands/state.ts";
import { digitsOf } from "../ledger/allocation/rules.ts";
import type { Books } from "../merchants/books/write.ts";
import type { Merchant } from "../merchants/merchant.ts";
import type { Caller } from "../merchants/requests/audit.ts";
import type { Services } from "../merchants/services.ts";
import { arrayOf } from "../platform/db/rows.ts";
import { type Day, dayOf } from "../platform/values/calendar.ts";
import { instantAt } from "../platform/values/clock.ts";
import { type Message, moneyOf, several } from "../platform/values/message.ts";
import { Refusal } from "../platform/values/refusal.ts";
import { forEachInSlices } from "../platform/values/slices.ts";
import type { Checked } from "./check.ts";
import {
  type Comparison,
  compareRows,
  type EarlierPayment,
  type Payment,
  repeatedBatches,
  twinsOf,
} from "./compare.ts";
import { batchingOf, destinationOf, type ItemProblem, type Naming, type Repetition } from "./items.ts";
import { say } from "./messages.ts";

const WITHIN_MS = 10 * 86_400_000;

type Paid = EarlierPayment & { of: Batch; is_settled: boolean };

/** One row of a refused batch, beside what its person has had. */
export interface RepeatedRow {
  row: number;
  counterparty_name: string | null;
  amount: bigint;
  paid: bigint;
  batch: Pick<Batch, "id" | "reference"> | undefined;
  day: Day | undefined;
}

export class RepeatedBatch extends Refusal {
  constructor(
    readonly batches: readonly Batch[],
    readonly rows: readonly RepeatedRow[],
    reason: Message,
  ) {
    super(409, "batch_repeated", reason, "#/repeats");
  }
}

const paymentOf = ({ draft, destination }: Checked): Payment => ({
  amount: draft?.amount ?? 0n,
  document: digitsOf(draft?.counterparty_document ?? null),
  destination,
});

const isLiveIn = (merchant: Merchant, among: readonly Batch[]): SQL | undefined =>
  and(
    eq(commands.merchant, merchant.id),
    sql`batch = any(${arrayOf(
      among.map(({ id }) => id),
      "text",
    )})`,
    inArray(commands.state, LIVE_STATES),
  );

/** What these batches have paid or are paying; with `like`, only the payments that have one of those amounts. */
async function loadPaid({ tx, merchant }: Books, among: readonly Batch[], like?: readonly Payment[]): Promise<Paid[]> {
  if (!among.length) return [];
  const { provider, kind, body, amount, state, batch, counterparty_document } = commands;
  // An array is hashed. A join with it would be a nested loop until the statistics know of the last batch.
  const hasAmount = like && sql`amount = any(${arrayOf([...new Set(like.map((each) => each.amount))], "bigint")})`;
  const rows = await tx
    .select({ provider, kind, body, amount, state, batch, counterparty_document })
    .from(commands)
    .where(and(isLiveIn(merchant, among), hasAmount));
  const byId = new Map(among.map((each) => [each.id, each]));
  const paid: Paid[] = [];
  await forEachInSlices(rows, (row) => {
    const params = paramsOf(row);
    const of = byId.get(row.batch ?? "") as Batch;
    const document = digitsOf(row.counterparty_document ?? fieldOf(row, params, "document"));
    paid.push({
      amount: row.amount ?? 0n,
      document,
      destination: destinationOf(row, params),
      batch: of.seq,
      of,
      is_settled: row.state === "settled",
    });
  });
  return paid;
}

async function findNamed(
  { tx, merchant }: Books,
  field: keyof Repetition,
  ids: readonly string[] = [],
): Promise<Batch[]> {
  const found = ids.length
    ? await tx
        .select()
        .from(batches)
        .where(and(eq(batches.merchant, merchant.id), inArray(batches.id, [...ids])))
    : [];
  const id = ids.find((each) => !found.some((batch) => batch.id === each));
  if (id) throw Refusal.field(422, "invalid_field", field, sayOfCommands.batch_not_found({ id }));
  return found;
}

/** These batches, with those that they follow and those that follow any of them. */
async function withRelatives({ tx, merchant }: Books, some: readonly Batch[]): Promise<Batch[]> {
  const ids = arrayOf(
    some.flatMap(({ id, follows }) => [id, ...follows]),
    "text",
  );
  return tx
    .select()
    .from(batches)
    .where(and(eq(batches.merchant, merchant.id), sql`(id = any(${ids}) or follows ?| ${ids})`));
}

const dayPaid = ({ approved_at, created_at }: Batch, { time_zone }: Merchant): Day =>
  dayOf(approved_at ?? created_at, time_zone);

function describeRow(
  { draft }: Checked,
  { paid, earlier }: Comparison<Paid>,
  merchant: Merchant,
): Required<ItemProblem> {
  const money = (amount: bigint | null | undefined) => moneyOf(amount ?? 0n, draft?.currency ?? "");
  const about = { quote: draft?.counterparty_name ?? draft?.reference, amount: money(draft?.amount) };
  if (!earlier) return { path: "params.amount", code: "row_new", why: say.row_new(about) };
  const had = (earlier.is_settled ? say.payee_was_paid : say.payee_is_being_paid)({
    quote: about.quote,
    paid: money(paid),
    batch: earlier.of.reference,
    day: dayPaid(earlier.of, merchant),
  });
  return paid === draft?.amount
    ? { path: "params.amount", code: "row_paid_already", why: had }
    : { path: "params.amount", code: "row_changed", why: say.row_changed({ had, amount: about.amount }) };
}

async function refusalOfRepeat(
  books: Books,
  all: readonly Checked[],
  repeated: readonly Batch[],
  naming: Naming,
): Promise<RepeatedBatch> {
  const { merchant } = books;
  const compared = compareRows(all.map(paymentOf), await loadPaid(books, await withRelatives(books, repeated)));
  const comparisons = all.map((each, index) => ({ ...each, ...(compared[index] as Comparison<Paid>) }));
  const rows = comparisons.map(({ entry, draft, paid, earlier }) => ({
    row: entry.place,
    counterparty_name: draft?.counterparty_name ?? null,
    amount: draft?.amount ?? 0n,
    paid,
    batch: earlier?.of,
    day: earlier && dayPaid(earlier.of, merchant),
  }));
  const reason = say.batch_mostly_repeated({
    count: rows.filter(({ amount, paid }) => amount === paid).length,
    total: rows.length,
    batches: repeated.map(({ reference, id }) => `${reference} (${id})`).join(", "),
  });
  const refusal = new RepeatedBatch(repeated, rows, reason);
  for (const each of comparisons) refusal.problems.push(naming.problem(each.entry, describeRow(each, each, merchant)));
  return refusal;
}

interface Submitted extends Repetition {
  naming: Naming;
  /** The batch whose unpaid items these are. */
  retries?: Batch | undefined;
}

/**
 * Refuses rows that mostly repeat a live batch from the last ten days, or for a retry from ten days before the batch that it
 * retries. The batches that it `follows` have been counted already.
 */
export async function refuseRepeat(
  books: Books,
  all: readonly Checked[],
  submitted: Submitted,
  follows: readonly string[],
): Promise<void> {
  const { tx, merchant } = books;
  const { retries, naming } = submitted;
  const { created_at, currency } = all[0]?.draft ?? {};
  if (!created_at || !currency) return;
  const since = instantAt(Date.parse(retries?.created_at ?? created_at) - WITHIN_MS);
  const isRecent = sql`(approved_at >= ${since} or approved_at is null and canceled_at is null)`;
  const recent = await tx
    .select()
    .from(batches)
    .where(and(eq(batches.merchant, merchant.id), eq(batches.currency, currency), isRecent));
  const earlier = recent.filter(({ id }) => !follows.includes(id));
  const rows = all.map(paymentOf);
  const paid = await loadPaid(books, earlier, rows);
  if (!paid.length) return;

  const counts = await tx
    .select({ id: commands.batch, size: sql<number>`count(*)::int` })
    .from(commands)
    .where(isLiveIn(merchant, earlier))
    .groupBy(commands.batch);
  const sizeOf = new Map(counts.map(({ id, size }) => [id, size]));
  const sizes = new Map(earlier.map(({ id, seq }) => [seq, sizeOf.get(id) ?? 0]));
  const named = new Set(earlier.flatMap(({ id, seq }) => (repeatsOf(submitted).includes(id) ? seq : [])));
  const repeated = repeatedBatches(rows, paid, sizes, named).flatMap(
    (seq) => earlier.find((batch) => batch.seq === seq) ?? [],
  );
  if (repeated.length) throw await refusalOfRepeat(books, all, repeated, naming);
}

/** The batches that it knowingly repeats. A retry has those of its own batch too. */
export const repeatsOf = ({ repeats = [], retries }: Pick<Submitted, "repeats" | "retries">): string[] =>
  [...new Set([...repeats, ...(retries?.repeats.split(",") ?? [])])].filter(Boolean).sort();

/** `repeats` must name batches that have, or had, one of these payments. */
export async function checkRepeats(
  books: Books,
  all: readonly Checked[],
  { repeats }: Repetition,
  content_hash: string,
): Promise<void> {
  const rows = all.map(paymentOf);
  for (const batch of await findNamed(books, "repeats", repeats))
    if (batch.content_hash !== content_hash && !twinsOf(rows, await loadPaid(books, [batch], rows)).some(Boolean))
      throw Refusal.field(422, "invalid_field", "repeats", say.batch_repeats_other());
}

/** The same item for less. An earlier command may hold its reference, so it gets one of its own. */
function withAmount(services: Services, caller: Caller, item: Checked, amount: bigint, reference: string): Checked {
  const { provider, kind, source, priority, account, currency } = item.draft as CommandDraft;
  const params = paramsOf(item.draft as CommandDraft) ?? {};
  setAt(params, batchingOf({ provider, kind }).paths.amount ?? "", { amount: Number(amount), currency });
  const draft = draftOf(services, caller, {
    source,
    provider,
    kind,
    reference,
    params,
    priority,
    account: account ?? undefined,
  });
  return {
    ...item,
    reference,
    payment: `${item.destination ?? reference} ${amount}`,
    draft: item.draft && { ...item.draft, ...draft },
  };
}

const MAX_OVERPAID_NAMED = 20;

/** What is still to be paid of a new version of some batches: its new rows, and what its other rows have gone up by. */
export async function differencesFrom(
  { services, caller, books }: { services: Services; caller: Caller; books: Books },
  all: readonly Checked[],
  { reference, corrects, naming }: Submitted & { reference: string },
): Promise<{ due: Checked[]; follows: string[]; warnings: Message[] }> {
  const currency = all[0]?.draft?.currency ?? "";
  const named = await findNamed(books, "corrects", corrects);
  const family = (await withRelatives(books, named)).filter((batch) => batch.currency === currency);
  const compared = compareRows(all.map(paymentOf), await loadPaid(books, family));
  const due: Checked[] = [];
  const overpaid: Message[] = [];
  for (const [index, item] of all.entries()) {
    const paid = compared[index]?.paid ?? 0n;
    const left = paymentOf(item).amount - paid;
    if (left > 0n)
      due.push(
        paid ? withAmount(services, caller, item, left, `${reference.slice(0, 240)}/${item.entry.place}`) : item,
      );
    if (left < 0n) overpaid.push(say.row_overpaid({ item: naming.of(item.entry), excess: moneyOf(-left, currency) }));
  }
  const more = overpaid.length - MAX_OVERPAID_NAMED;
  const notes =
    more > 0 ? [...overpaid.slice(0, MAX_OVERPAID_NAMED), say.more_payees_twice({ count: more })] : overpaid;
  if (!due.length) throw new Refusal(409, "nothing_to_pay", several([say.nothing_to_correct(), ...notes]));
  const summary = say.only_differences({
    batches: named.map((batch) => batch.reference).join(", "),
    count: all.length - due.length,
  });
  return { due, follows: family.map(({ id }) => id), warnings: [summary, ...notes] };
}
