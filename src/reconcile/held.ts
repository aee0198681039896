import { sql } from "drizzle-orm";
import { arrayOf, decodeRow } from "../db/rows.ts";
import { inSnapshot } from "../db/snapshot.ts";
import type { Resource } from "../lifecycle/resource.ts";
import { type Kind, LIFECYCLES } from "../lifecycle/tables.ts";
import { resources } from "../resources/schema.ts";
import type { Instant } from "../values/instant.ts";
import type { Pass } from "./compare.ts";

const PAGE = 10_000;

export type Held = Pick<
  Resource,
  "kind" | "id" | "parent_id" | "state" | "occurred_at" | "amount" | "currency" | "account_id"
>;

/**
 * What Mono ought to have, by kind and id: the resources that changed in the range, and all that are still open. It
 * walks the merchant's resources, since an index for one daily question would slow every webhook.
 */
export async function heldIn(
  { db, merchant, source, report }: Pass,
  kinds: readonly Kind[],
  from: Instant,
  to: Instant,
): Promise<Map<Kind, Map<string, Held>>> {
  const held = new Map(kinds.map((kind) => [kind, new Map<string, Held>()]));
  const open = kinds.flatMap((kind) => (LIFECYCLES[kind].open ?? []).map((state) => `${kind} ${state}`));
  for (let after: unknown = ""; after !== undefined; ) {
    report("reading the books");
    const rest = sql`from resources where merchant = ${merchant.id} and id > ${after}`;
    after = await inSnapshot(db, async (tx) => {
      const [last] = await tx.execute(sql`select id ${rest} order by id offset ${PAGE} limit 1`);
      const rows = await tx.execute(sql`
        select * ${rest} and ${last ? sql`id <= ${last.id}` : sql`true`} and source = ${source.name} and kind = any(${arrayOf(kinds, "text")})
          and ((occurred_at >= ${from} and occurred_at < ${to}) or kind || ' ' || state = any(${arrayOf(open, "text")}))`);
      for (const { kind, id, parent_id, state, occurred_at, amount, currency, account_id } of rows.map((row) =>
        decodeRow(resources, row),
      )) {
        held.get(kind)?.set(id, { kind, id, parent_id, state, occurred_at, amount, currency, account_id });
      }
      return last?.id;
    });
  }
  return held;
}
