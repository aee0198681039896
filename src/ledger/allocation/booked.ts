import { sql } from "drizzle-orm";
import type { Fact } from "../../lifecycle/resource.ts";
import type { Merchant } from "../../merchants/merchant.ts";
import type { Db } from "../../platform/db/database.ts";
import { arrayOf, parameter } from "../../platform/db/rows.ts";
import { dayOf } from "../../platform/values/calendar.ts";
import { toInstant } from "../../platform/values/instant.ts";
import { sharesIn, signedAmountOf } from "../movements.ts";
import { RECLASSIFIED, withAccounts } from "../schema.ts";
import { merged } from "./shares.ts";
import { differenceOf, type Line, type Movement } from "./wanted.ts";
/** What the books hold of a movement. */
export interface Booked {
  entries: Movement["entries"];
  /** Opposite cash, reclassifications included. */
  lines: Line[];
  /** The same, for each of its journals in the order of their numbers. */
  journals: Line[][];
  /** The account that it is in, or was in before it was undone. */
  account: string | undefined;
  reclassifications: number;
}

type Row = { resource: number; ordinal: number; at: string; lines: [account: string, amount: string][] };

/** By resource number. Each fact must have the terms on which it settled. */
export async function loadBooked(
  db: Db,
  merchant: Merchant,
  movements: ReadonlyMap<number, Fact>,
): Promise<Map<number, Booked>> {
  const rows = await db.execute<Row>(sql`
    select resource::float8, ordinal, coalesce(original_at, effective_at) as at, (
      select json_agg(json_build_array(a.account, (case when is_debit then -amount else amount end)::text) order by line)
      from ${withAccounts} where p.merchant = ${parameter(merchant.id)} and p.journal_number = j.number) as lines
    from journal_rows j where resource = any(${arrayOf([...movements.keys()], "bigint")}) order by number`);
  const all = new Map(
    [...movements.keys()].map((number) => [
      number,
      {
        entries: [] as Movement["entries"][number][],
        lines: [] as Line[],
        journals: [] as Line[][],
        account: undefined as string | undefined,
        reclassifications: 0,
      },
    ]),
  );
  for (const { resource, ordinal, ...row } of rows) {
    const booked = all.get(resource);
    const fact = movements.get(resource);
    if (!booked || !fact) continue;
    const at = toInstant(row.at);
    const lines = (row.lines ?? []).map(([account, amount]) => ({ account, amount: BigInt(amount) }));
    const shares = ordinal > RECLASSIFIED ? lines : sharesIn(fact, ordinal < 0 ? lines.toReversed() : lines);
    const own = shares.map((share) => ({ ...share, at }));
    booked.journals.push(own);
    booked.lines.push(...own);
    if (ordinal > RECLASSIFIED) booked.reclassifications++;
    else booked.entries.push({ at, is_reversal: ordinal < 0 });
  }
  for (const [number, booked] of all) {
    const firstDay = () => differenceOf(booked.lines, [], (at) => dayOf(at, merchant.time_zone))[0];
    const isIn = signedAmountOf(movements.get(number) as Fact) > 0n;
    const standing = merged(booked.lines);
    booked.account = (standing.length ? standing : (firstDay()?.shares ?? [])).find(
      ({ amount }) => amount > 0n === isIn,
    )?.account;
  }
  return all;
}
