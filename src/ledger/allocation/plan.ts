import { type SQL, sql } from "drizzle-orm";
import type { Merchant } from "../../config/config.ts";
import { clearExceptions, openExceptions } from "../../exceptions/record.ts";
import { flowOf, referenceOf } from "../../lifecycle/resource.ts";
import type { Flow } from "../../lifecycle/tables.ts";
import type { Books } from "../../platform/books/write.ts";
import type { Db } from "../../platform/db/database.ts";
import { insertRows, overwrite, writeTogether } from "../../platform/db/rows.ts";
import { dayOf } from "../../platform/values/calendar.ts";
import type { Instant } from "../../platform/values/instant.ts";
import { moneyOf } from "../../platform/values/message.ts";
import { openDayOf } from "../closing.ts";
import { Funds } from "../floors.ts";
import { say } from "../messages.ts";
import { type Posting, postingOf, signedAmountOf, UNAPPLIED } from "../movements.ts";
import { type Draft, postJournals } from "../post.ts";
import { resourceKey } from "../resources/load.ts";
import { RECLASSIFIED } from "../schema.ts";
import { type Booked, loadBooked } from "./booked.ts";
import { hasDefaults } from "./default-rules.ts";
import { isReportRow, loadMembers, type Member } from "./members.ts";
import { type Progress, saveProgress } from "./orders.ts";
import { BEFORE_VERSIONS, loadRules } from "./rule-sets.ts";
import { otherAccountOf } from "./rules.ts";
import { type Allocation, allocations, type ExpectedPayment } from "./schema.ts";
import { differenceOf, type Movement, wantedLines } from "./wanted.ts";

/** How the books differ from what is known of some movements. */
export interface Plan {
  movements: (Member & { reclassifications: number; differences: ReturnType<typeof differenceOf> })[];
  orders: Progress[];
}

interface Options {
  /** The movements that are asked for are taken to be under this version of the rules. */
  version?: number | null;
  /** Orders that they have just left. */
  orders?: readonly number[];
  /** Where a request asks for the change: its field, at which an overdraft is refused. */
  asked_by?: string;
}

/** Reads only. */
export async function planAllocation(
  db: Db,
  merchant: Merchant,
  numbers: readonly number[],
  { version, orders: left = [] }: Options = {},
): Promise<Plan> {
  const loaded = await loadMembers(db, merchant, numbers, left);
  const asked = new Set(numbers);
  const versionOf = ({ resource }: Member) =>
    version !== undefined && asked.has(resource.number) ? version : (resource.rules_version ?? null);
  const rulesOf = await loadRules(db, merchant, loaded.members.map(versionOf));
  const members = loaded.members.filter((member) =>
    isReportRow(member.resource)
      ? hasDefaults(rulesOf(versionOf(member)))
      : versionOf(member) !== BEFORE_VERSIONS || member.order || member.allocation?.expected_payment,
  );
  if (!members.length) return { movements: [], orders: [] };
  const booked = await loadBooked(db, merchant, new Map(members.map(({ resource }) => [resource.number, resource])));
  const bookedOf = ({ resource }: Member) => booked.get(resource.number) as Booked;

  function toMovement(member: Member): Movement {
    const { source, resource, seen_as, payment, allocation, order } = member;
    const { entries, account: booked_to } = bookedOf(member);
    const circumstances = {
      source,
      payment,
      booked_to,
      is_expected: order !== undefined,
      brings_payout: Boolean(allocation?.payout),
    };
    const isPinned =
      versionOf(member) === BEFORE_VERSIONS && order && !allocation?.is_applied && booked_to !== UNAPPLIED;
    const account =
      allocation?.account ??
      (isPinned ? booked_to : undefined) ??
      otherAccountOf(seen_as, rulesOf(versionOf(member)), circumstances);
    return { number: resource.number, amount: signedAmountOf(resource), account, entries };
  }

  const groups = new Map<ExpectedPayment | Member, Member[]>(loaded.orders.map((order) => [order, []]));
  for (const member of members) groups.get(member.order ?? member)?.push(member) ?? groups.set(member, [member]);
  const ownDay = (at: Instant) => dayOf(at, merchant.time_zone);
  const openDay = await openDayOf(db, merchant);
  const movements = [...groups.values()].flatMap((group) => {
    const wanted = wantedLines(group.map(toMovement), group[0]?.order, ownDay);
    return group.map((member) => {
      const { lines, reclassifications } = bookedOf(member);
      return {
        ...member,
        reclassifications,
        differences: differenceOf(wanted.get(member.resource.number) ?? [], lines, openDay),
      };
    });
  });
  const orders = loaded.orders.map((order) => {
    const group = groups.get(order) ?? [];
    const sum = (flow: Flow) =>
      group.reduce(
        (total, { resource }) =>
          total + (resource.is_posted && flowOf(resource) === flow ? (resource.amount ?? 0n) : 0n),
        0n,
      );
    return { order, paid: sum("in"), refunded: sum("out"), movements: group.length };
  });
  return { movements, orders };
}

export const savingAllocations = ({ merchant }: Books, rows: readonly Partial<Allocation>[]): SQL[] =>
  rows.length
    ? [
        sql`${insertRows(allocations, merchant.id, rows as Allocation[])} on conflict (resource) do update set ${overwrite(Object.keys(rows[0] ?? {}).filter((name) => name !== "resource"))}`,
      ]
    : [];

/** Posts the difference between what these movements have and what they should have, as reclassifications. */
export async function reallocate(books: Books, numbers: readonly number[], options?: Options): Promise<void> {
  const plan = await planAllocation(books.tx, books.merchant, numbers, options);
  const drafts = plan.movements.flatMap(({ resource, payment, order, reclassifications, differences }) =>
    differences.map(({ at, shares }, index): Draft & { postings: Posting[] } => ({
      key: { resource: resource.number, ordinal: RECLASSIFIED + reclassifications + index + 1 },
      effective_at: at,
      reference: order?.reference ?? referenceOf(resource) ?? (payment ? referenceOf(payment) : null),
      counterparty_name: resource.counterparty_name,
      counterparty_document: resource.counterparty_document,
      postings: shares.map((share) => postingOf(share, resource.currency ?? "")),
    })),
  );
  if (options?.asked_by) {
    const postings = drafts.flatMap((draft) => draft.postings);
    const refusal = (await Funds.load(books, postings)).take(postings, options.asked_by);
    if (refusal) throw refusal;
  }
  const moved = plan.movements.filter(
    ({ order, allocation }) => (order?.id ?? null) !== (allocation?.expected_payment ?? null),
  );
  await postJournals(
    books,
    drafts,
    savingAllocations(
      books,
      moved.map(({ resource, order }) => ({ resource: resource.number, expected_payment: order?.id ?? null })),
    ),
  );
  await saveProgress(books, plan.orders);
  await clearExceptions(
    books,
    // A person's application has named the order beforehand.
    (options?.asked_by ? plan.movements : moved).flatMap(({ source, resource, order }) =>
      order ? { kind: "reference_near" as const, subject: resourceKey(source, resource) } : [],
    ),
  );
  const missed = plan.movements.flatMap(({ source, resource, missed_order: order }) => {
    if (!order || !resource.is_posted || flowOf(resource) !== "in") return [];
    const message = say.paid_in_another_currency({
      reference: order.reference,
      currency: order.currency,
      id: resource.id,
      amount: moneyOf(resource.amount ?? 0n, resource.currency ?? ""),
    });
    return {
      kind: "amount_differs" as const,
      subject: resourceKey(source, resource),
      message,
      source,
      about: resource,
    };
  });
  await openExceptions(books, missed);
}

/** Gives movements the account and the refunded payment that their command names. */
export async function allocateByCommand(
  books: Books,
  numbers: readonly number[],
  { account, refund_of }: Pick<Allocation, "account" | "refund_of">,
): Promise<void> {
  await writeTogether(
    books.tx,
    savingAllocations(
      books,
      numbers.map((resource) => ({ resource, account, refund_of })),
    ),
  );
  await reallocate(books, numbers);
}
