import { sql } from "drizzle-orm";
import type { Logger } from "pino";
import { clearExceptions, type ExceptionKey, openExceptions } from "../../exceptions/record.ts";
import { findOldDebts } from "../../ledger/overdrafts.ts";
import { writeBooks } from "../../merchants/books/write.ts";
import type { Merchant, Source } from "../../merchants/merchant.ts";
import { clearingOf } from "../../merchants/settling.ts";
import type { Db } from "../../platform/db/database.ts";
import { loggable } from "../../platform/db/errors.ts";
import { dayOf } from "../../platform/values/calendar.ts";
import type { Clock } from "../../platform/values/clock.ts";
import { EPOCH } from "../../platform/values/instant.ts";
import { type Loop, startLoop } from "../../platform/values/loop.ts";
import { moneyOf } from "../../platform/values/message.ts";
import { findUnapplied } from "../unapplied.ts";
import { say } from "./messages.ts";
import { readOwed } from "./owed.ts";

/** The gateways' retries and the day's reconciliation come first. */
const AFTER_START_MS = 30 * 60_000;
const EVERY_MS = 3_600_000;
const LOOK_EVERY_MS = 1000;

async function flagLingering(db: Db, merchant: Merchant, now_ms: number): Promise<void> {
  const owed = await readOwed(db, merchant, now_ms);
  // Payment events leave their money where it is, unless their settlement reports are uploaded.
  const isSettled = (source: Source) =>
    clearingOf(source) || owed.some((each) => each.source === source && each.stage === "balance");
  const unsettled = owed
    .filter(({ source, overdue }) => overdue !== 0n && isSettled(source))
    .map(({ source: { name: source }, account, currency, overdue, days, since: oldest }) => {
      const since = dayOf(oldest ?? EPOCH, merchant.time_zone);
      return {
        kind: "money_not_settled" as const,
        subject: `${source}/${account}/${currency}`,
        // Once dismissed, it opens again only for another month's money.
        facts: since.slice(0, 7),
        message: say.money_lingers({ amount: moneyOf(overdue, currency), source, account, days, since }),
        source,
        about: { amount: overdue, currency },
      };
    });
  const lingering = [
    ...unsettled,
    ...(await findUnapplied(db, merchant, now_ms)),
    ...(await findOldDebts(db, merchant, now_ms)),
  ];
  const open = await db.execute<ExceptionKey & Record<string, unknown>>(sql`
    select kind, subject from exceptions where merchant = ${merchant.id} and resolved_at is null and kind in ('money_not_settled', 'money_unapplied')`);
  const gone = open.filter(({ subject }) => !lingering.some((each) => each.subject === subject));
  if (lingering.length || gone.length)
    await writeBooks(db, merchant, (books) =>
      openExceptions(books, lingering).then(() => clearExceptions(books, gone)),
    );
}

/** Each hour, opens an exception for money that has stayed in clearing, in transit, unapplied or owed by a seller for too long. */
export function startAging(
  merchants: readonly Merchant[],
  { db, log, clock }: { db: Db; log: Logger; clock: Clock },
): Loop {
  let due_ms = clock() + AFTER_START_MS;
  return startLoop(async () => {
    if (clock() < due_ms) return LOOK_EVERY_MS;
    due_ms = clock() + EVERY_MS;
    for (const merchant of merchants)
      await flagLingering(db, merchant, clock()).catch((error: unknown) =>
        log.warn(loggable(error), "unsettled money could not be looked for"),
      );
    return LOOK_EVERY_MS;
  });
}
