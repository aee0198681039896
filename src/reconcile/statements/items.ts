import { and, asc, eq, gt, type SQL, sql } from "drizzle-orm";
import type { Db } from "../../platform/db/database.ts";
import { insertRows } from "../../platform/db/rows.ts";
import { inSnapshot } from "../../platform/db/snapshot.ts";
import { Refusal } from "../../platform/values/refusal.ts";
import { inSlices } from "../../platform/values/slices.ts";
import { say } from "./messages.ts";
import { type Item, type Statement, statementItems } from "./schema.ts";

const AT_A_TIME = 1000;
const HOUR_US = 3_600_000_000;

type Version = Pick<Statement, "merchant" | "version">;
export type NewItem = Omit<Item, "merchant" | "version" | "position">;

export const isOf = ({ merchant, version }: Version): SQL =>
  sql`${statementItems.merchant} = ${merchant} and ${statementItems.version} = ${version}`;

export async function newVersion(db: Db): Promise<number> {
  const [row] = await db.execute(sql`select (extract(epoch from clock_timestamp()) * 1000000)::bigint as version`);
  return Number(row?.version);
}

export async function writeItems(db: Db, { merchant, version }: Version, items: Iterable<NewItem>): Promise<void> {
  let position = 0;
  for await (const slice of inSlices(items, AT_A_TIME))
    await db.execute(
      insertRows(
        statementItems,
        merchant,
        slice.map((item) => ({ position: ++position, version, ...item })),
      ),
    );
}

export function readItems(db: Db, of: Version, where: SQL | undefined, after = 0, limit = AT_A_TIME): Promise<Item[]> {
  const isWanted = and(isOf(of), gt(statementItems.position, after), where);
  return db.select().from(statementItems).where(isWanted).orderBy(asc(statementItems.position)).limit(limit);
}

/** Every item of a version for which `where` holds. Refuses if the statement was matched again meanwhile. */
export async function* everyItem(db: Db, of: Version, where?: SQL): AsyncGenerator<Item[]> {
  for (let after = 0, isLast = false; !isLast; after += AT_A_TIME) {
    yield await inSnapshot(db, async (tx) => {
      const [state] = await tx.execute<{ is_current: boolean; has_more: boolean }>(sql`
        select exists (select from statements where merchant = ${of.merchant} and version = ${of.version}) as is_current,
          exists (select from statement_items where ${isOf(of)} and position = ${after + AT_A_TIME + 1}) as has_more`);
      if (!state?.is_current) throw new Refusal(409, "statement_changed", say.statement_changed());
      isLast = !state.has_more;
      return readItems(tx, of, and(where, sql`position <= ${after + AT_A_TIME}`), after);
    });
  }
}

async function deleteVersion(db: Db, of: Version): Promise<void> {
  const [last] = await db.select({ position: sql<number>`max(position)` }).from(statementItems).where(isOf(of));
  for (let after = 0; after < (last?.position ?? 0); after += 5 * AT_A_TIME)
    await db
      .delete(statementItems)
      .where(and(isOf(of), sql`position > ${after} and position <= ${after + 5 * AT_A_TIME}`));
}

/** Deletes those of the versions that no statement has, and any that a crash left over an hour ago. */
export async function deleteUnused(db: Db, merchant: string, newest: number, known: readonly number[]): Promise<void> {
  const next = (after: SQL) =>
    sql`select min(version) from statement_items where merchant = ${merchant} and version > ${after}`;
  const unused = await db.execute<{ version: number }>(sql`
    with recursive stored (version) as (${next(sql`0`)} union all select (${next(sql`s.version`)}) from stored s where version is not null)
    select version::float8 from stored where version not in (select version from statements where merchant = ${merchant})`);
  for (const { version } of unused)
    if (version && (known.includes(version) || version < newest - HOUR_US))
      await deleteVersion(db, { merchant, version });
}

export const isMatched = eq(statementItems.kind, "matched");
