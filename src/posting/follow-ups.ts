import { type NewException, openExceptions } from "../exceptions/record.ts";
import { storeOwnEvents } from "../inbox/heal.ts";
import { joinLinks } from "../inbox/links.ts";
import type { Reading } from "../inbox/read.ts";
import { resourceKey } from "../ledger/resources/load.ts";
import type { Books } from "../merchants/books/write.ts";
import { type Source, sourceOf } from "../merchants/merchant.ts";
import { toInstant } from "../platform/values/instant.ts";
import { factsEvent } from "../providers/own-events.ts";
import type { Fetch, Link } from "../providers/provider.ts";
import { eventSubject } from "./conflicts.ts";
import { queueFetches } from "./fetches.ts";
import { say } from "./messages.ts";
import type { Claimed } from "./queue.ts";

/** One for each source. Once dismissed, it opens again for another day's events. */
const liveEventIgnored = ({ source, seq, received_at }: Claimed): NewException => ({
  kind: "live_event_ignored",
  subject: `source/${source}`,
  facts: toInstant(received_at).slice(0, 10),
  message: say.live_events_ignored({ source }),
  source,
  event_seq: seq,
});

/** What events lead to beside their own facts: events for their parts, fetches and warnings. Counts the new events. */
export async function followUp(books: Books, events: readonly { event: Claimed; reading: Reading }[]): Promise<number> {
  const parts: { source: Source; body: Buffer }[] = [];
  const asked: { source: Source; fetch: Fetch }[] = [];
  const warnings: NewException[] = [];
  const links: { source: string; link: Link }[] = [];
  for (const { event, reading } of events) {
    if (reading.mode === "live" && sourceOf(books.merchant, event.source).mode === "test")
      warnings.push(liveEventIgnored(event));
    if (reading.link) links.push({ source: event.source, link: reading.link });
    if (!reading.parts && !reading.fetch && !reading.warning) continue;
    const source = sourceOf(books.merchant, event.source);
    for (const part of reading.parts ?? []) parts.push({ source, body: factsEvent(part) });
    // A replay calls nobody.
    if (reading.fetch && (event.status === null || event.status === "dead"))
      asked.push({ source, fetch: reading.fetch });
    if (!reading.warning) continue;
    const about = reading.outcome === "facts" ? reading.facts[0] : undefined;
    const subject = about
      ? resourceKey(source.name, about)
      : `${source.name}/${reading.apparent_id ?? eventSubject(event)}`;
    warnings.push({
      kind: "needs_review",
      subject,
      message: reading.warning,
      source: source.name,
      event_seq: event.seq,
      about,
    });
  }
  for (const { source, part } of await joinLinks(books, links))
    parts.push({ source: sourceOf(books.merchant, source), body: factsEvent(part) });
  await queueFetches(books, asked);
  await openExceptions(books, warnings);
  return storeOwnEvents(books.tx, books.merchant, parts);
}
