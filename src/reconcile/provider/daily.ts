import { sql } from "drizzle-orm";
import type { Logger } from "pino";
import type { Merchant } from "../../merchants/merchant.ts";
import { runs } from "../../merchants/runs/schema.ts";
import type { Services } from "../../merchants/services.ts";
import type { Db } from "../../platform/db/database.ts";
import { loggable } from "../../platform/db/errors.ts";
import { wallTime } from "../../platform/values/calendar.ts";
import { type Loop, startLoop } from "../../platform/values/loop.ts";
import { scopeFor } from "./reconcile.ts";

const FROM_HOUR = "03";
/** Mono's retries for the time that the server was away come first. */
const AFTER_START_MS = 15 * 60_000;
const LOOK_EVERY_MS = 1000;

/** An app that mounts Asiento may have a gateway's key for its own use, so a gateway waits for a delivery or a run by hand. */
async function isInUse(db: Db, merchant: Merchant, source: string): Promise<boolean> {
  const { count } = await db.execute(sql`
update sources set daily_since = coalesce(daily_since, now())
where source = ${source} and (daily_since is not null
or exists (select from inbox_events where source = ${source})
or exists (select from runs where merchant = ${merchant.id} and kind = 'reconciliation' and input::json ->> 'source' = ${source}))`);
  return count > 0;
}

/** Asks for one reconciliation a day for each source with an API. A unique key makes it one among all servers. */
export function startDailyReconciliation(services: Services, merchants: readonly Merchant[], log: Logger): Loop {
  const started_ms = services.clock();
  const lastAsked = new Map<string, string>();

  async function ask(merchant: Merchant, source: string): Promise<void> {
    const [day, time = ""] = wallTime(new Date(services.clock()), merchant.time_zone).split("T");
    const occasion = `${source}/${day}`;
    if (time < FROM_HOUR || lastAsked.get(source) === occasion || !(await isInUse(services.db, merchant, source)))
      return;
    const input = JSON.stringify(scopeFor(services, merchant, { source }));
    await services.db
      .insert(runs)
      .values({ merchant: merchant.id, kind: "reconciliation", input, requested_by: "daily", occasion })
      .onConflictDoNothing();
    lastAsked.set(source, occasion);
  }

  return startLoop(async () => {
    for (const merchant of services.clock() - started_ms < AFTER_START_MS ? [] : merchants) {
      for (const { name, api } of merchant.sources.values()) {
        if (api?.reconcile_daily)
          await ask(merchant, name).catch((error: unknown) =>
            log.warn(loggable(error), "the daily reconciliation could not be asked for"),
          );
      }
    }
    // A source that is not in use is asked about each time.
    return LOOK_EVERY_MS * Math.min(60, merchants.length);
  });
}
