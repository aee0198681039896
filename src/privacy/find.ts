import type { Merchant } from "../merchants/merchant.ts";
import type { Db } from "../platform/db/database.ts";
import { untilProcessed } from "../posting/queue.ts";
import { Person } from "./person.ts";
import { PLACES } from "./places.ts";
import { mayHold, type PlaceRow, pagesOf } from "./rows.ts";
import { learnFromRow, type Scrubbed, scrub } from "./scrub.ts";

/** A row that holds something of the person, without its content. */
export type Found = Omit<PlaceRow, "stored" | "row"> & Omit<Scrubbed, "row"> & { has_document: boolean };

const textOf = ({ row, reference }: PlaceRow): string => `${Object.values(row).join("\n")}\n${reference}`;

/**
 * Reads all of a merchant's rows twice, since no index knows where a person is. The first reading finds the document, and
 * learns the names and contacts beside it. The second finds those as well.
 */
export async function findPerson(db: Db, merchant: Merchant, document: string, keep_identity: boolean) {
  await untilProcessed(db, merchant);
  const person = new Person(document);
  const labels = new Set<string>();
  const isLabelled = ({ takes }: PlaceRow) => takes !== null && labels.has(takes);
  for (const place of PLACES) {
    for await (const page of pagesOf(db, merchant, place, mayHold(place, person.documentPattern, [...labels]))) {
      for (const each of page) {
        const hasDocument = person.hasDocumentIn(textOf(each)) && learnFromRow(each.row, person);
        if (hasDocument || isLabelled(each)) for (const label of each.gives) labels.add(label);
      }
    }
  }

  const scrubbed = (each: PlaceRow): Scrubbed => scrub(each.row, { person, keep_identity }, isLabelled(each));
  const found: Found[] = [];
  for (const place of PLACES) {
    for await (const page of pagesOf(db, merchant, place, mayHold(place, person.roughPattern, [...labels]))) {
      for (const each of page.filter((each) => isLabelled(each) || person.isMentionedIn(textOf(each)))) {
        const { stored: _stored, row: _row, ...about } = each;
        const { removed, is_in_key } = scrubbed(each);
        const isInKey = is_in_key || person.isMentionedIn(each.reference ?? "");
        found.push({ ...about, removed, is_in_key: isInKey, has_document: person.hasDocumentIn(textOf(each)) });
      }
    }
  }
  return { found, scrubbed };
}

export const holdsData = ({ removed }: Pick<Scrubbed, "removed">): boolean => Object.keys(removed).length > 0;

/** How many records these rows make: an event with its redeliveries is one. */
export const countOf = (rows: readonly Pick<PlaceRow, "place" | "id">[]): number =>
  new Set(rows.map(({ place, id }) => `${place.record} ${id}`)).size;
