// A closing's seal. Auditors keep seals, so the text that is hashed must never change; docs/cierre.md gives it.

import { createHash } from "node:crypto";
import { and, asc, eq, isNull, sql } from "drizzle-orm";
import type { Merchant } from "../merchants/merchant.ts";
import type { Db } from "../platform/db/database.ts";
import type { Instant } from "../platform/values/instant.ts";
import type { Closing } from "./schema.ts";
import { closings, withAccounts } from "./schema.ts";

const NUMBERS_AT_A_TIME = 5000;

type Sealed = Pick<Closing, "sealed_from" | "open_from" | "previous_seal">;

/** Hashes a period's journals in the order of their numbers. Those that are posted meanwhile can be added by another `catchUp`. */
export class Sealer {
  readonly #hash;
  #through = 0;

  constructor(
    private readonly merchant: Merchant,
    readonly period: Sealed,
  ) {
    this.#hash = createHash("sha256").update(`${period.previous_seal ?? ""}\n`);
  }

  async catchUp(db: Db): Promise<this> {
    const { sealed_from, open_from } = this.period;
    const isSealed = sql`j.merchant = ${this.merchant.id} and j.effective_at >= ${sealed_from ?? "-infinity"}::text::timestamptz and j.effective_at < ${open_from}`;
    const [span] = await db.execute<{ first: number | null; last: number | null }>(sql`
      select min(number + 0)::float8 as first, max(number + 0)::float8 as last from journal_rows j where ${isSealed} and number > ${this.#through}`);
    const last = span?.last ?? 0;
    for (let first = span?.first ?? 1; first <= last; first += NUMBERS_AT_A_TIME) {
      const [page] = await db.execute<{ text: string | null }>(sql`
        with j as materialized (
          select * from journal_rows where merchant = ${this.merchant.id} and number between ${first} and ${Math.min(last, first + NUMBERS_AT_A_TIME - 1)}
        )
        select string_agg(lines, '' order by number) as text from j, lateral (
          select string_agg(concat_ws(' ', j.number, to_char(j.effective_at at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.US"Z"'), a.account,
            case when is_debit then amount else -amount end, a.currency) || chr(10), '' order by line) as lines
          from ${withAccounts} where (p.merchant, p.journal_number) = (j.merchant, j.number)) postings
        where ${isSealed}`);
      this.#hash.update(page?.text ?? "");
    }
    this.#through = Math.max(this.#through, last);
    return this;
  }

  get seal(): string {
    return this.#hash.copy().digest("hex");
  }
}

/** The period that follows a closing, or the first one. */
export const periodAfter = (last: Pick<Closing, "open_from" | "seal"> | undefined, open_from: Instant): Sealed => ({
  sealed_from: last?.open_from ?? null,
  open_from,
  previous_seal: last?.seal ?? null,
});

/** The closings that hold, oldest first. */
export const holdingClosings = (db: Db, merchant: Merchant): Promise<Closing[]> =>
  db
    .select()
    .from(closings)
    .where(and(eq(closings.merchant, merchant.id), isNull(closings.reopened_at)))
    .orderBy(asc(closings.through));

/** Seals the periods that a release without seals has closed. */
export async function sealOldClosings(db: Db, merchant: Merchant): Promise<void> {
  let last: Closing | undefined;
  for (const closing of await holdingClosings(db, merchant)) {
    if (!closing.seal) {
      const period = periodAfter(last, closing.open_from);
      closing.seal = (await new Sealer(merchant, period).catchUp(db)).seal;
      const { sealed_from, previous_seal } = period;
      const isUnsealed = and(eq(closings.merchant, merchant.id), eq(closings.id, closing.id), isNull(closings.seal));
      await db.transaction((tx) =>
        tx.update(closings).set({ seal: closing.seal, sealed_from, previous_seal }).where(isUnsealed),
      );
    }
    last = closing;
  }
}
