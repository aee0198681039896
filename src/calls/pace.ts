import { setTimeout as sleep } from "node:timers/promises";
import { sql } from "drizzle-orm";
import type { Db } from "../db/database.ts";

/** Books the credential's next free moment, and waits for it. `credential` is a name, never the secret. */
export async function takeTurn(
  db: Db,
  merchant: string,
  credential: string,
  gap_s: number,
  signal?: AbortSignal,
): Promise<void> {
  const gap = sql`make_interval(secs => ${gap_s})`;
  const [turn] = await db.execute<{ wait_s: number }>(sql`
    insert into paces (merchant, credential, next_at) values (${merchant}, ${credential}, now() + ${gap})
    on conflict (merchant, credential) do update set next_at = greatest(paces.next_at, now()) + ${gap}
    returning date_part('epoch', next_at - ${gap} - now()) as wait_s`);
  if (turn && turn.wait_s > 0) await sleep(turn.wait_s * 1000, undefined, { signal });
}
