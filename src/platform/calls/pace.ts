import { setTimeout as sleep } from "node:timers/promises";
import { eq, sql } from "drizzle-orm";
import type { Db } from "../db/database.ts";
import { instantAt } from "../values/clock.ts";
import { sha256 } from "../values/json.ts";
import { credentials } from "./schema.ts";

/** Stored with each command, so the derivation must never change. */
export const fingerprintOf = (url: string, credential: string): string => sha256(`${url}\n${credential}`).slice(0, 32);

/** The use of one credential, shared by all servers. */
export class Pace {
  /** Kept here until the database has it. */
  #held_until_ms = 0;

  constructor(
    private readonly db: Db,
    readonly fingerprint: string,
    private readonly gap_s: number,
  ) {}

  /** Books the credential's next free moment, and waits for it. */
  async takeTurn(signal?: AbortSignal): Promise<void> {
    const gap = sql`make_interval(secs => ${this.gap_s})`;
    const [turn] = await this.db.transaction((tx) =>
      tx.execute<{ wait_s: number }>(sql`
        insert into credential_paces (fingerprint, next_at) values (${this.fingerprint}, now() + ${gap})
        on conflict (fingerprint) do update set next_at = greatest(credential_paces.next_at, now()) + ${gap}
        returning date_part('epoch', next_at - ${gap} - now()) as wait_s`),
    );
    if (turn && turn.wait_s > 0) await sleep(turn.wait_s * 1000, undefined, { signal });
  }

  /** Keeps every server from calling until then. It never fails, since the answer that asked for it must not be lost. */
  async hold(until_ms: number): Promise<void> {
    this.#held_until_ms = Math.max(this.#held_until_ms, until_ms);
    const upsert = sql`
      insert into credential_paces (fingerprint, next_at, held_until) values (${this.fingerprint}, now(), ${instantAt(until_ms)})
      on conflict (fingerprint) do update set held_until = greatest(credential_paces.held_until, excluded.held_until)`;
    const isStored = await this.db.transaction((tx) => tx.execute(upsert)).then(Boolean, () => false);
    if (isStored && this.#held_until_ms <= until_ms) this.#held_until_ms = 0;
  }

  async heldUntil(db = this.db): Promise<number> {
    const [row] = await db.select().from(credentials).where(eq(credentials.fingerprint, this.fingerprint));
    return Math.max(this.#held_until_ms, row?.held_until ? Date.parse(row.held_until) : 0);
  }
}
