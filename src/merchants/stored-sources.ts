// Sources that are in the database and not in the configuration: those that a person added, and those that have left it.

import { eq } from "drizzle-orm";
import { z } from "zod";
import type { Db } from "../platform/db/database.ts";
import type { Loop } from "../platform/values/loop.ts";
import { startLoop } from "../platform/values/loop.ts";
import { coded } from "../platform/values/message.ts";
import { PROVIDERS } from "../providers/all.ts";
import { isProviderName } from "../providers/registry.ts";
import { sources } from "./books/schema.ts";
import type { Merchant } from "./merchant.ts";
import { say } from "./messages.ts";

const LOOK_EVERY_MS = 2000;

export const USUAL_LIMITS = { clearing_days: 14, in_transit_days: 7 };

export const nameInput = z.string().regex(/^[a-z0-9][a-z0-9_-]{0,63}$/, coded(say.source_name_invalid()));

/** Such a source takes no deliveries, but its events can be read and replayed, and its reports uploaded. */
export async function learnSources(db: Db, merchant: Merchant): Promise<void> {
  for (const { source: name, provider, mode } of await db
    .select()
    .from(sources)
    .where(eq(sources.merchant, merchant.id))) {
    if (merchant.sources.has(name) || !isProviderName(provider)) continue;
    const limits = PROVIDERS[provider].webhooks ? undefined : USUAL_LIMITS;
    merchant.sources.set(name, { name, provider, secrets: [], ignore: [], mode, limits });
  }
}

/** Learns of those that another server has added. */
export const startLearningSources = (db: Db, merchants: readonly Merchant[]): Loop =>
  startLoop(async () => {
    // An outage is logged by the work that it stops.
    for (const merchant of merchants) await learnSources(db, merchant).catch(() => {});
    return LOOK_EVERY_MS;
  });
