import { sql } from "drizzle-orm";
import { PAYMENT_KINDS } from "../lifecycle/tables.ts";
import type { Books } from "../merchants/books/write.ts";
import { insertRows } from "../platform/db/rows.ts";
import { EPOCH } from "../platform/values/instant.ts";
import { fact } from "../providers/fields.ts";
import type { Link, Part } from "../providers/provider.ts";
import { referenceLinks } from "./schema.ts";

/** Stores each half of a link. Gives, for each link that is whole, the fact that its payment has that reference. */
export async function joinLinks(
  { tx, merchant }: Books,
  halves: readonly { source: string; link: Link }[],
): Promise<{ source: string; part: Part }[]> {
  if (!halves.length) return [];
  const rows = new Map<
    string,
    { source: string; link_key: string; payment_id: string | null; reference: string | null }
  >();
  for (const {
    source,
    link: { key, ...half },
  } of halves) {
    const known = rows.get(`${source} ${key}`) ?? { source, link_key: key, payment_id: null, reference: null };
    rows.set(`${source} ${key}`, { ...known, ...half });
  }
  const joined = await tx.execute<{ source: string; payment_id: string | null; reference: string | null }>(sql`
    ${insertRows(referenceLinks, merchant.id, [...rows.values()])}
    on conflict (merchant, source, link_key) do update set
      payment_id = coalesce(reference_links.payment_id, excluded.payment_id), reference = coalesce(reference_links.reference, excluded.reference)
    returning source, payment_id, reference`);
  const lifecycle = PAYMENT_KINDS.lifecycles.payment;
  return joined.flatMap(({ source, payment_id: id, reference }) =>
    id && reference
      ? { source, part: { facts: [fact({ lifecycle, id, state: "created", occurred_at: EPOCH, reference })] } }
      : [],
  );
}
