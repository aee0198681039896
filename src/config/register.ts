import { eq, sql } from "drizzle-orm";
import { merchants, sources } from "../books/schema.ts";
import { type Books, writeBooks } from "../books/write.ts";
import type { Db } from "../db/database.ts";
import { isProviderName } from "../providers/registry.ts";
import { SetupError } from "../values/refusal.ts";
import type { Merchant } from "./config.ts";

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
    // A source that has left the configuration takes no deliveries, but its events can still be read and replayed.
    if (!configured && stored.merchant === merchant.id && isProviderName(stored.provider)) {
      merchant.sources.set(stored.source, { name: stored.source, provider: stored.provider, secrets: [], ignore: [] });
    }
  }
}

/** Records the settings that stored rows depend on, and refuses a configuration that contradicts them. */
export async function registerMerchant(db: Db, merchant: Merchant): Promise<void> {
  const { id, books_start } = merchant;
  await db.insert(merchants).values({ merchant: id, books_start }).onConflictDoNothing();
  const [stored] = await db.select().from(merchants).where(eq(merchants.merchant, id));
  // The lock only where it is needed, so that a server can start while another holds it.
  if (stored && stored.books_start !== books_start)
    await writeBooks(db, merchant, (books) => changeStart(books, stored.books_start));
  await db.transaction((tx) => registerSources(tx, merchant));
}
