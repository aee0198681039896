import { and, eq, sql } from "drizzle-orm";
import type { Logger } from "pino";
import { clearExceptions, type NewException, openExceptions } from "../exceptions/record.ts";
import { storeOwnEvents } from "../inbox/heal.ts";
import { say } from "../inbox/messages.ts";
import { fetches } from "../inbox/schema.ts";
import { loadParts } from "../ledger/resources/load.ts";
import type { Resource } from "../lifecycle/resource.ts";
import { type Books, writeBooks } from "../merchants/books/write.ts";
import type { ConnectionOf } from "../merchants/connections.ts";
import type { Merchant, Source } from "../merchants/merchant.ts";
import { canRead } from "../merchants/merchant.ts";
import { LEASE_MS, startDispatcher, wakeWhenDue } from "../platform/calls/dispatcher.ts";
import type { Db } from "../platform/db/database.ts";
import { insertRows } from "../platform/db/rows.ts";
import { type Clock, instantAt } from "../platform/values/clock.ts";
import { EPOCH } from "../platform/values/instant.ts";
import type { Loop } from "../platform/values/loop.ts";
import { Refusal } from "../platform/values/refusal.ts";
import { PROVIDERS } from "../providers/all.ts";
import type { Connection } from "../providers/api.ts";
import type { Fetch } from "../providers/provider.ts";

const RETRIES_S = [1, 2, 4, 8, 16, 60, 300, 900];
/** After those, for as long as it takes. */
const HOURLY_S = 3600;
/** About six minutes. */
const TELL_AFTER_TRIES = 8;
const CALLS_PER_SOURCE = 8;

type Row = typeof fetches.$inferSelect;

const outageOf = ({ name }: Source) => ({ kind: "fetch_failing", subject: `source/${name}`, source: name }) as const;

/** Queues what a batch of new events asks for. Without an API it waits for one, and a person is told. */
export async function queueFetches(books: Books, asked: readonly { source: Source; fetch: Fetch }[]): Promise<void> {
  const needed = asked.filter(({ source, fetch }) => canRead(source) || !fetch.is_optional);
  if (!needed.length) return;
  const rows = needed.map(({ source, fetch }) => ({
    source: source.name,
    payment_id: fetch.id,
    refunded: fetch.refunded,
    as_of: fetch.as_of,
    due_at: EPOCH,
  }));
  await books.tx.execute(insertRows(fetches, books.merchant.id, rows));
  const lacking = needed.flatMap(({ source, fetch }) => {
    const { title: provider, api } = PROVIDERS[source.provider];
    const message = say.fetch_lacks_api({ provider, source: source.name, variables: api?.variablesFor() });
    return canRead(source) || fetch.refunded ? [] : { ...outageOf(source), message };
  });
  await openExceptions(books, lacking);
}

async function areRefundsKnown({ db, merchant, connection }: Fetcher, row: Row): Promise<boolean> {
  const { source, payment_id, refunded, as_of, last_error } = row;
  if (refunded === null) return false;
  // The gateway's list does not say when a refund failed. Once it has answered, there is no other refund to wait for.
  const hasAnswered = connection && last_error?.code === "refunds_missing";
  const stood = ({ state, occurred_at }: Resource) =>
    state !== "failed" || hasAnswered || occurred_at > (as_of ?? occurred_at);
  const parts = await loadParts(db, merchant, [payment_id]);
  const refunds = parts.filter(
    (part) => part.source === source && part.resource.kind === "refund" && stood(part.resource),
  );
  return refunds.reduce((sum, { resource }) => sum + (resource.amount ?? 0n), 0n) >= refunded;
}

interface Fetcher {
  db: Db;
  clock: Clock;
  merchant: Merchant;
  source: Source;
  connection: Connection | undefined;
  onStored(merchant: string): void;
}

function take({ db, clock, source, connection }: Fetcher, room: number): Promise<Row[]> {
  const due = sql`select id from fetches
where source = ${source.name} and due_at <= ${instantAt(clock())} ${connection ? sql`` : sql`and refunded is not null`}
order by due_at, id limit ${room} for update skip locked`;
  return db.transaction((tx) =>
    tx
      .update(fetches)
      .set({ due_at: instantAt(clock() + LEASE_MS), tries: sql`tries + 1` })
      .where(and(eq(fetches.source, source.name), sql`id = any(array(${due}))`))
      .returning(),
  );
}

async function attempt(fetcher: Fetcher, row: Row, signal: AbortSignal): Promise<void> {
  const { db, clock, merchant, source, connection } = fetcher;
  const { payment_id: id, tries } = row;
  const provider = PROVIDERS[source.provider].title;
  const isThis = and(eq(fetches.merchant, merchant.id), eq(fetches.id, row.id));
  const own = {
    kind: "fetch_failing",
    subject: `${source.name}/payment/${id}`,
    source: source.name,
    about: { kind: "payment", id },
  } as const;

  const isKnown = await areRefundsKnown(fetcher, row);
  const answer = isKnown
    ? []
    : await (connection?.fetch?.(id, signal) ?? Promise.resolve([])).catch((error: unknown) =>
        error instanceof Refusal ? error : Promise.reject(error),
      );
  const events = Array.isArray(answer) ? answer.map((body) => ({ source, body })) : [];
  const trouble: NewException | false =
    answer instanceof Refusal
      ? {
          ...outageOf(source),
          facts: "failing",
          message: say.fetches_failing({ provider, source: source.name, cause: answer.reason }),
        }
      : answer
        ? row.refunded !== null && !isKnown && { ...own, message: say.refunds_missing({ provider, id }) }
        : { ...own, message: say.fetch_not_found({ provider, id }) };

  await writeBooks(db, merchant, async (books) => {
    await storeOwnEvents(books.tx, merchant, events);
    const wait_s = RETRIES_S[tries - 1] ?? HOURLY_S;
    // An outage ends. What the provider itself lacks is left to a person.
    if (!trouble || (wait_s === HOURLY_S && !answer)) await books.tx.delete(fetches).where(isThis);
    else
      await books.tx
        .update(fetches)
        .set({ due_at: instantAt(clock() + wait_s * 1000), last_error: trouble.message })
        .where(isThis);
    if (!trouble) await clearExceptions(books, isKnown ? [own] : [own, outageOf(source)]);
    else if (tries >= TELL_AFTER_TRIES) await openExceptions(books, [trouble]);
  });
  if (events.length) fetcher.onStored(merchant.id);
}

/** Asks each gateway for what its events left out. Each source has a dispatcher of its own, so that none holds up another. */
export function startFetching(
  merchants: readonly Merchant[],
  {
    log,
    connectionOf,
    ...options
  }: Pick<Fetcher, "db" | "clock" | "onStored"> & { log: Logger; connectionOf: ConnectionOf },
): Loop {
  const dispatchers = merchants.flatMap((merchant) =>
    [...merchant.sources.values()]
      .filter(({ provider }) => PROVIDERS[provider].gateway)
      .map((source): [string, Loop] => {
        const fetcher = {
          ...options,
          merchant,
          source,
          connection: canRead(source) ? connectionOf(merchant, source.name) : undefined,
        };
        return [
          source.name,
          startDispatcher({
            log,
            width: CALLS_PER_SOURCE,
            take: (room) => take(fetcher, room),
            attempt: (row, signal) => attempt(fetcher, row, signal),
          }),
        ];
      }),
  );
  const isDue = () =>
    sql`(select true from fetches where source = owner and due_at <= ${instantAt(options.clock())} limit 1)`;
  return wakeWhenDue({ db: options.db, log }, dispatchers, isDue);
}
