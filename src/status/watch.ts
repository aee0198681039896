import { sql } from "drizzle-orm";
import type { Logger } from "pino";
import { isOverdue } from "../commands/overdue.ts";
import { MAX_LABELS } from "../exceptions/alerts/text.ts";
import type { Trouble, TroubleKind } from "../merchants/books/trouble.ts";
import { writeBooks } from "../merchants/books/write.ts";
import type { Merchant } from "../merchants/merchant.ts";
import type { Db } from "../platform/db/database.ts";
import { loggable } from "../platform/db/errors.ts";
import { type Loop, startLoop } from "../platform/values/loop.ts";
import { failingNotifications, overdueSources } from "./status.ts";

const LOOK_EVERY_MS = 3000;
const REMIND_AFTER = "4 hours";

type Standing = { commands: number; references: string[]; sources: string[]; pushes: number; told: TroubleKind[] };

/** The lasting conditions that are due for an alert, and those that were alerted and have ended. */
async function look(db: Db, merchant: Merchant): Promise<{ due: Trouble[]; ended: TroubleKind[] }> {
  const overdue = sql`from commands where merchant = ${merchant.id} and ${isOverdue}`;
  const [row] = await db.execute<Standing>(sql`
    select (select count(*)::int ${overdue}) as commands,
      to_json(array(select reference ${overdue} order by seq limit ${MAX_LABELS})) as references,
      ${overdueSources(merchant)} as sources, ${failingNotifications(merchant)}::int as pushes,
      to_json(array(
        select kind from trouble_totals where merchant = ${merchant.id} and last_at > now() - ${REMIND_AFTER}::interval
      )) as told`);
  const { commands, references, sources, pushes, told } = row as Standing;
  const labels: [TroubleKind, string[]][] = [
    ["commands_overdue", commands > MAX_LABELS ? [...references.slice(0, -1), `${commands} in all`] : references],
    ["reconciliation_overdue", sources],
    ["notifications_failing", pushes ? [String(pushes)] : []],
  ];
  return {
    due: labels.flatMap(([kind, names]) => (told.includes(kind) ? [] : names.map((label) => ({ kind, label })))),
    ended: labels.flatMap(([kind, names]) => (told.includes(kind) && !names.length ? kind : [])),
  };
}

/** Alerts on trouble that lasts: when it begins, and every few hours until it ends. */
export function startWatching(merchants: readonly Merchant[], { db, log }: { db: Db; log: Logger }): Loop {
  const watched = merchants.filter(({ alert_url }) => alert_url);
  async function turn(merchant: Merchant): Promise<void> {
    const seen = await look(db, merchant);
    if (!seen.due.length && !seen.ended.length) return;
    // Again under the lock, since another server may have seen the same.
    await writeBooks(db, merchant, async ({ tx, trouble }) => {
      const { due, ended } = await look(tx, merchant);
      trouble.push(...due);
      for (const kind of ended)
        await tx.execute(
          sql`update trouble_totals set last_at = 'epoch' where merchant = ${merchant.id} and kind = ${kind}`,
        );
    });
  }
  return startLoop(async () => {
    for (const merchant of watched)
      await turn(merchant).catch((error: unknown) =>
        log.warn(loggable(error), "watching for trouble is paused, and will try again"),
      );
    return LOOK_EVERY_MS * Math.max(1, watched.length / 5);
  });
}
