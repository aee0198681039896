import { eq, sql } from "drizzle-orm";
import { lastClosing } from "../ledger/closing.ts";
import { merchants, sources } from "../merchants/books/schema.ts";
import { type Books, writeBooks } from "../merchants/books/write.ts";
import type { Merchant, Source } from "../merchants/merchant.ts";
import { canRead } from "../merchants/merchant.ts";
import { learnSources } from "../merchants/stored-sources.ts";
import type { Db } from "../platform/db/database.ts";
import { arrayOf } from "../platform/db/rows.ts";
import { endOf } from "../platform/values/calendar.ts";
import { SetupError } from "../platform/values/refusal.ts";
import { DOT_SEGMENTS } from "../platform/values/text.ts";
import { PROVIDERS } from "../providers/all.ts";
import type { Mode } from "../providers/provider.ts";

async function changeStart({ tx, merchant: { id, books_start } }: Books, before: string | null): Promise<void> {
  const affected = await tx.execute(sql`
    select from event_outcomes
    where merchant = ${id} and occurred_at < greatest(${books_start}::timestamptz, ${before}::timestamptz)
    limit 1`);
  if (affected.length) {
    throw new SetupError(
      `merchants.${id}.books_start was ${before ?? "not set"}, and movements that the change would affect are already in the books. Put it back.`,
    );
  }
  await tx.update(merchants).set({ books_start }).where(eq(merchants.merchant, id));
}

const zoneNamed = (timeZone: string): string => new Intl.DateTimeFormat("en", { timeZone }).resolvedOptions().timeZone;

/** Another zone would move journals into and out of the closed days. Version 0.1 kept no zone, only where a closing ends. */
async function changeZone({ tx, merchant }: Books, before: string | null): Promise<void> {
  const { id, time_zone } = merchant;
  const last = await lastClosing(tx, merchant);
  if (
    last &&
    (before ? zoneNamed(before) !== zoneNamed(time_zone) : endOf(last.through, time_zone) !== last.open_from)
  ) {
    const then = before ?? `a zone where that day ended at ${last.open_from}`;
    throw new SetupError(
      `merchants.${id}.time_zone is ${time_zone}, and the books were closed through ${last.through} in ${then}. Put it back.`,
    );
  }
  await tx.update(merchants).set({ time_zone }).where(eq(merchants.merchant, id));
}

/** Live and test money must never meet in a gateway's accounts. */
async function changeMode(
  tx: Db,
  merchant: Merchant,
  { name, provider, mode = "live" }: Source,
  before: Mode,
): Promise<void> {
  const isUsed = sql`select from resources where merchant = ${merchant.id} and source = ${name} limit 1`;
  if (PROVIDERS[provider].gateway && (await tx.execute(isUsed)).length) {
    throw new SetupError(
      `The source ${name} has ${before} movements in these books, and is now set to ${mode}. Put ASIENTO_MODE or its mode back, or use another database.`,
    );
  }
  await tx.update(sources).set({ mode }).where(eq(sources.source, name));
}

async function registerSources(tx: Db, merchant: Merchant): Promise<void> {
  for (const { name, provider } of merchant.sources.values()) {
    await tx.insert(sources).values({ source: name, merchant: merchant.id, provider }).onConflictDoNothing();
  }
  for (const stored of await tx.select().from(sources)) {
    const configured = merchant.sources.get(stored.source);
    if (configured && (stored.merchant !== merchant.id || stored.provider !== configured.provider)) {
      throw new SetupError(
        `The source ${stored.source} belongs for good to the merchant ${stored.merchant} and the provider ${stored.provider}. Give the new source another name.`,
      );
    }
    if (configured && configured.mode !== stored.mode) await changeMode(tx, merchant, configured, stored.mode);
  }
  await learnSources(tx, merchant);
  for (const source of merchant.sources.values()) {
    // A gateway's is set when it is first used.
    const since = PROVIDERS[source.provider].gateway ? sql`daily_since` : sql`coalesce(daily_since, now())`;
    const daily_since = canRead(source) && source.api?.reconcile_daily ? since : null;
    await tx.update(sources).set({ daily_since }).where(eq(sources.source, source.name));
    const dots = await tx.execute<{ event_id: string }>(
      sql`select event_id from unnest(${arrayOf(DOT_SEGMENTS, "text")}) as event_id
        where (select true from inbox_events where source = ${source.name} and event_key = event_key_of(event_id))`,
    );
    source.dot_ids = dots.map(({ event_id }) => event_id);
  }
}

/** Records the settings that stored rows depend on, and refuses a configuration that contradicts them. */
export async function registerMerchant(db: Db, merchant: Merchant): Promise<void> {
  const { id, books_start, time_zone } = merchant;
  await db.transaction((tx) =>
    tx.insert(merchants).values({ merchant: id, books_start, time_zone }).onConflictDoNothing(),
  );
  const [stored] = await db.select().from(merchants).where(eq(merchants.merchant, id));
  // The lock only where it is needed, so that a server can start while another holds it.
  if (stored && stored.time_zone !== time_zone)
    await writeBooks(db, merchant, (books) => changeZone(books, stored.time_zone));
  if (stored && stored.books_start !== books_start)
    await writeBooks(db, merchant, (books) => changeStart(books, stored.books_start));
  await db.transaction((tx) => registerSources(tx, merchant));
}
