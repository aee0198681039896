// A server cannot tell that its database was restored. So before its first payout it asks the provider what was sent.

import { and, asc, desc, eq, isNull, sql } from "drizzle-orm";
import type { Logger } from "pino";
import { clearExceptions, openExceptions } from "../../exceptions/record.ts";
import { exceptions } from "../../exceptions/schema.ts";
import { storeHealing } from "../../inbox/heal.ts";
import { readEvent } from "../../inbox/read.ts";
import { changeSets } from "../../merchants/books/schema.ts";
import { writeBooks } from "../../merchants/books/write.ts";
import type { Merchant, Source } from "../../merchants/merchant.ts";
import type { Db } from "../../platform/db/database.ts";
import { loggable } from "../../platform/db/errors.ts";
import { type Clock, instantAt } from "../../platform/values/clock.ts";
import type { Instant } from "../../platform/values/instant.ts";
import { type Loop, startLoop } from "../../platform/values/loop.ts";
import { Refusal } from "../../platform/values/refusal.ts";
import type { Sender } from "../../providers/api.ts";
import { say } from "../messages.ts";
import { commands } from "../schema.ts";
import { hasLostCommands, reportLostCommands, withLostCommands } from "./lost.ts";

const HOUR_MS = 3_600_000;
const WEEK_MS = 7 * 24 * HOUR_MS;
const LOOK_EVERY_MS = 1000;
const ASK_AGAIN_AFTER_MS = 15_000;

export interface PayoutGate extends Pick<Loop, "stop"> {
  /** Whether payouts may be sent now. The first to ask sets the check going. */
  isOpen(): Promise<boolean>;
}

interface Checking {
  db: Db;
  log: Logger;
  clock: Clock;
  merchant: Merchant;
  source: Source;
  sender: Sender;
  /** Says that payouts may have become free to go. */
  onChecked(): void;
}

/** No payout is sent before a check, so whatever was lost is newer than the last one that the database knows to be sent. */
async function lostSince({ db, clock, merchant, source }: Checking): Promise<Instant> {
  const isSent = sql`provider_id is not null and not is_recovered`;
  const [last] = await db
    .select({ at: commands.created_at })
    .from(commands)
    .where(
      and(eq(commands.merchant, merchant.id), eq(commands.source, source.name), eq(commands.sends_money, true), isSent),
    )
    .orderBy(desc(commands.seq))
    .limit(1);
  if (last) return instantAt(Date.parse(last.at) - HOUR_MS);
  const [first] = await db
    .select({ at: changeSets.recorded_at })
    .from(changeSets)
    .where(eq(changeSets.merchant, merchant.id))
    .orderBy(asc(changeSets.last_position))
    .limit(1);
  return instantAt((first ? Date.parse(first.at) : clock()) - WEEK_MS);
}

/** Brings each transfer whose command is lost into the books, with its exception. */
async function findLost(checking: Checking, signal: AbortSignal): Promise<void> {
  const { db, clock, merchant, source, sender } = checking;
  const range = { from: await lostSince(checking), to: instantAt(clock() + WEEK_MS) };
  for await (const bodies of sender.listPayouts?.(range, signal) ?? []) {
    const payouts = bodies.flatMap((body) => {
      const reading = readEvent({ ...source, ignore: [] }, body);
      return reading.outcome === "facts" ? { source: source.name, resource: reading.facts[0], body } : [];
    });
    const lost = await withLostCommands(db, merchant, payouts);
    if (!lost.length) continue;
    await writeBooks(db, merchant, async (books) => {
      await storeHealing(
        books.tx,
        merchant,
        source,
        lost.map(({ body }) => body),
      );
      await reportLostCommands(books, lost);
    });
  }
}

export function startPayoutGate(checking: Checking): PayoutGate {
  const { db, log, clock, merchant, source } = checking;
  const alarm = { kind: "history_unchecked" as const, subject: `source/${source.name}` };
  const isAlarm = and(
    eq(exceptions.merchant, merchant.id),
    eq(exceptions.kind, alarm.kind),
    eq(exceptions.subject, alarm.subject),
  );
  let stage: "idle" | "checking" | "checked" = "idle";
  /** By the database's clock. A dismissal from before this was about another start. */
  let failing_since: string | undefined;
  let ask_ms = 0;

  async function reportFailure({ reason }: Refusal): Promise<void> {
    await writeBooks(db, merchant, async (books) => {
      failing_since ??= String((await books.tx.execute(sql`select now()::text`))[0]?.now);
      const message = say.history_unchecked({ source: source.name, cause: reason });
      await openExceptions(books, [{ ...alarm, facts: failing_since, message, source: source.name }]);
    });
  }

  /** True once the provider has been read, or a person has said to go on without that. */
  async function check(signal: AbortSignal): Promise<boolean> {
    const isDismissed = sql`action = 'dismiss' and resolved_at >= ${failing_since ?? null}::timestamptz`;
    if (failing_since && (await db.$count(exceptions, and(isAlarm, isDismissed)))) return true;
    if (clock() < ask_ms) return false;
    try {
      await findLost(checking, signal);
    } catch (error) {
      if (!(error instanceof Refusal) || signal.aborted) throw error;
      ask_ms = clock() + ASK_AGAIN_AFTER_MS;
      await reportFailure(error);
      return false;
    }
    if (await db.$count(exceptions, and(isAlarm, isNull(exceptions.resolved_at))))
      await writeBooks(db, merchant, (books) => clearExceptions(books, [alarm]));
    return true;
  }

  const loop = startLoop(async (stopping) => {
    if (stage !== "checking") return HOUR_MS;
    try {
      if (await check(stopping)) {
        stage = "checked";
        checking.onChecked();
      }
    } catch (error) {
      if (!stopping.aborted) log.warn(loggable(error), "the check for lost payouts is paused, and will try again");
    }
    return LOOK_EVERY_MS;
  });

  return {
    stop: loop.stop,
    async isOpen() {
      if (stage === "idle") {
        stage = "checking";
        loop.wake();
      }
      return stage === "checked" && !(await hasLostCommands(db, merchant));
    },
  };
}
