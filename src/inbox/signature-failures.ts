import { sql } from "drizzle-orm";
import type { Logger } from "pino";
import { compareText } from "../lifecycle/order.ts";
import type { Db } from "../platform/db/database.ts";
import { loggable } from "../platform/db/errors.ts";
import { startLoop } from "../platform/values/loop.ts";
import { signatureFailures } from "./schema.ts";

const SAVE_EVERY_MS = 1000;

type Failure = Pick<typeof signatureFailures.$inferSelect, "merchant" | "source" | "cause">;

export interface SignatureLog {
  add(failure: Failure): void;
  stop(): Promise<void>;
}

/** Counts refused signatures in the database, for every server to see. However many come, it writes once a second. */
export function startSignatureLog(db: Db, log: Logger): SignatureLog {
  const unsaved = new Map<string, Failure & { count: number }>();

  async function save(): Promise<void> {
    const rows = [...unsaved].sort(([a], [b]) => compareText(a, b)).map(([, row]) => ({ ...row, last_at: sql`now()` }));
    unsaved.clear();
    const { merchant, source, cause, count, last_at } = signatureFailures;
    await db
      .insert(signatureFailures)
      .values(rows)
      .onConflictDoUpdate({
        target: [merchant, source, cause],
        set: {
          count: sql`excluded.count + case when ${last_at} > now() - interval '1 day' then ${count} else 0 end`,
          last_at: sql`now()`,
        },
      });
  }

  const { stop } = startLoop(async () => {
    if (unsaved.size)
      await save().catch((error: unknown) => log.warn(loggable(error), "signature failures were not saved"));
    return SAVE_EVERY_MS;
  });

  return {
    add(failure) {
      const name = `${failure.source} ${failure.cause}`;
      unsaved.set(name, { ...failure, count: (unsaved.get(name)?.count ?? 0) + 1 });
    },
    stop,
  };
}
