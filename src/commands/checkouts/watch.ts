// A payment that stays pending keeps its order from another attempt. It is looked up, and in the end put to a person.
import type { SQL } from "drizzle-orm";
import { eq, sql } from "drizzle-orm";
import { clearExceptions, openExceptions } from "../../exceptions/record.ts";
import { loadOrders } from "../../ledger/allocation/orders.ts";
import { END_OF_TIME } from "../../ledger/as-of.ts";
import type { Located, Saved } from "../../ledger/resources/load.ts";
import { loadNumbered } from "../../ledger/resources/load.ts";
import type { Resource } from "../../lifecycle/resource.ts";
import { isOpen, isPending, referenceOf } from "../../lifecycle/resource.ts";
import { isFailure } from "../../lifecycle/tables.ts";
import type { Books } from "../../merchants/books/write.ts";
import { writeBooks } from "../../merchants/books/write.ts";
import type { Merchant } from "../../merchants/merchant.ts";
import { canRead, sourceOf } from "../../merchants/merchant.ts";
import type { Services } from "../../merchants/services.ts";
import { LEASE_MS, startDispatcher, wakeWhenDue } from "../../platform/calls/dispatcher.ts";
import type { Db } from "../../platform/db/database.ts";
import { arrayOf } from "../../platform/db/rows.ts";
import { instantAt } from "../../platform/values/clock.ts";
import { EPOCH } from "../../platform/values/instant.ts";
import type { Loop } from "../../platform/values/loop.ts";
import { Refusal } from "../../platform/values/refusal.ts";
import { say } from "../messages.ts";
import { storeFound } from "../record.ts";
import { isPaid, mayBeAbandoned, pendingAlarmOf } from "./attempts.ts";
import { pendingAttempts } from "./schema.ts";

const HOUR_MS = 3_600_000;
const LOOKUPS_S = [60, 60, 180, 300, 300, 900, 1800];
const LATER_LOOKUPS_S = 3600;

/** An authorisation waits for the merchant, and lapses after about seven days. */
const ASK_AFTER_MS = { pending: 2 * HOUR_MS, authorized: 5 * 24 * HOUR_MS };

/** The daily reconciliation takes over. */
const WATCH_FOR_MS = 7 * 24 * HOUR_MS;

const LOOKUPS_AT_ONCE = 4;

type Watch = typeof pendingAttempts.$inferSelect;

/** Starts to watch these payments. `after_s` is the wait before the first lookup. */
export function watching({ id }: Merchant, resources: readonly number[], after_s = LOOKUPS_S[0]): SQL {
  return sql`
    insert into pending_attempts (merchant, resource, since, due_at)
    select ${id}, unnest(${arrayOf(resources, "bigint")}), now(), now() + make_interval(secs => ${after_s}) on conflict do nothing`;
}

/** A payment before and after a batch of events. */
export interface AttemptChange extends Located<Resource> {
  number: number;
  before: Resource | undefined;
}

/** Tells the app of each order's payment that has failed, and watches those that are undecided. */
export async function followAttempts(books: Books, changes: readonly AttemptChange[]): Promise<void> {
  const { tx, merchant } = books;
  const hasFailed = ({ resource }: AttemptChange) => isFailure(resource.lifecycle, resource.state);
  const isUndecided = (each: AttemptChange) =>
    isOpen(each.resource) && each.resource.occurred_at > EPOCH && !mayBeAbandoned(merchant, each);
  const isNews = ({ before, resource }: AttemptChange) => before?.state !== resource.state || !referenceOf(before);
  const named = changes.filter(
    (each) => referenceOf(each.resource) && isNews(each) && (hasFailed(each) || isUndecided(each)),
  );
  const orders = await loadOrders(
    tx,
    merchant,
    named.flatMap(({ resource }) => referenceOf(resource) ?? []),
  );
  const byReference = new Map(orders.map((order) => [order.reference, order]));
  const watched: number[] = [];
  for (const each of named) {
    const order = byReference.get(referenceOf(each.resource) ?? "");
    if (!order || order.is_canceled || isPaid(order)) continue;
    if (hasFailed(each)) books.changes.push(["attempt", each.source, "failed", null, each.resource.id, order.id]);
    else watched.push(each.number);
  }
  if (watched.length) await tx.execute(watching(merchant, watched));
  const decided = changes.filter(({ before, resource }) => before && isOpen(before) && !isOpen(resource));
  if (decided.length)
    books.lastWrites.push(
      sql`update pending_attempts set due_at = ${EPOCH} where resource = any(${arrayOf(
        decided.map(({ number }) => number),
        "bigint",
      )})`,
    );
}

/** What the provider says of a payment now. A failure only means that the next lookup must tell. */
async function ask(
  { connectionOf }: Services,
  merchant: Merchant,
  { source, resource }: Located<Saved>,
  signal: AbortSignal,
): Promise<Buffer[]> {
  const { listings = [] } = canRead(sourceOf(merchant, source)) ? connectionOf(merchant, source) : {};
  const listing = listings.find(({ kind }) => kind === resource.kind);
  const events: Buffer[] = [];
  await listing
    ?.readOne(resource, {
      range: { from: EPOCH, to: EPOCH },
      signal,
      take: async (rows) => void events.push(...rows.map(listing.toEvent)),
      isUnseen: (id) => id === resource.id && !events.length,
      likelyCauses: async () => [],
    })
    .catch((error: unknown) => error instanceof Refusal || Promise.reject(error));
  return events;
}

async function look(services: Services, merchant: Merchant, watch: Watch, signal: AbortSignal): Promise<void> {
  const { db, clock } = services;
  const load = async (from: Db) => (await loadNumbered(from, [watch.resource]))[0] as Located<Saved>;
  const held = await load(db);
  const events = isPending(held.resource) ? await ask(services, merchant, held, signal) : [];
  await writeBooks(db, merchant, async (books) => {
    const payment = await load(books.tx);
    const { source, resource } = payment;
    await storeFound(books, sourceOf(merchant, source), events);
    const reference = referenceOf(resource) ?? "";
    const [order] = await loadOrders(books.tx, merchant, [reference]);
    const isOver = !isPending(resource) || order?.is_canceled || (order && isPaid(order));
    const age_ms = clock() - Date.parse(watch.since);
    const state = resource.state === "authorized" ? "authorized" : "pending";
    const alarm = pendingAlarmOf(payment);
    if (isOver) await clearExceptions(books, [alarm]);
    else if (age_ms >= ASK_AFTER_MS[state]) {
      const message = say.attempt_stays({ id: resource.id, source, state, reference });
      await openExceptions(books, [{ ...alarm, message, source, about: resource }]);
    }
    const isThis = eq(pendingAttempts.resource, watch.resource);
    // It stays listed, so that its exception closes whenever the payment is decided.
    const due_at =
      age_ms > WATCH_FOR_MS ? END_OF_TIME : instantAt(clock() + (LOOKUPS_S[watch.tries] ?? LATER_LOOKUPS_S) * 1000);
    await (isOver
      ? books.tx.delete(pendingAttempts).where(isThis)
      : books.tx.update(pendingAttempts).set({ due_at }).where(isThis));
  });
}

function take({ db, clock }: Services, merchant: Merchant, room: number): Promise<Watch[]> {
  const due = sql`select resource from pending_attempts
    where merchant = ${merchant.id} and due_at <= ${instantAt(clock())} order by due_at limit ${room} for update skip locked`;
  return db.transaction((tx) =>
    tx
      .update(pendingAttempts)
      .set({ due_at: instantAt(clock() + LEASE_MS), tries: sql`tries + 1` })
      .where(sql`resource = any(array(${due}))`)
      .returning(),
  );
}

export function startWatchingAttempts(services: Services, merchants: readonly Merchant[]): Loop {
  const dispatchers = merchants.map((merchant): [string, Loop] => [
    merchant.id,
    startDispatcher({
      log: services.log,
      width: LOOKUPS_AT_ONCE,
      take: (room) => take(services, merchant, room),
      attempt: (watch, signal) => look(services, merchant, watch, signal),
    }),
  ]);
  return wakeWhenDue(
    services,
    dispatchers,
    () =>
      sql`(select true from pending_attempts where merchant = owner and due_at <= ${instantAt(services.clock())} limit 1)`,
  );
}
