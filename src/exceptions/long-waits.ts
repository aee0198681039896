import { randomUUID } from "node:crypto";
import { sql } from "drizzle-orm";
import { type Books, writeBooks } from "../merchants/books/write.ts";
import type { OnLongWait } from "../merchants/connections.ts";
import type { Db } from "../platform/db/database.ts";
import { EPOCH } from "../platform/values/instant.ts";
import { say } from "../providers/messages.ts";
import { openExceptions } from "./record.ts";

const PREFIX = "credential/";

/** Opens an exception for a Retry-After of over an hour. A failure is swallowed, so that the provider's answer is still recorded. */
export const reportLongWait =
  (db: Db): OnLongWait =>
  async (merchant, { source, fingerprint, until }) => {
    const message = say.asked_to_wait({ provider: source, until });
    // Random facts, so that a new wait opens it again after a dismissal.
    const alarm = { kind: "long_wait", subject: PREFIX + fingerprint, facts: randomUUID(), message, source } as const;
    await writeBooks(db, merchant, (books) => openExceptions(books, [alarm])).catch(() => undefined);
  };

/** Ends a credential's Retry-After, for the commands and the fetches that it put off too. */
export async function liftWait(
  { tx, merchant }: Books,
  { subject, source }: { subject: string; source: string | null },
): Promise<void> {
  const fingerprint = subject.slice(PREFIX.length);
  await tx.execute(sql`update credential_paces set held_until = null where fingerprint = ${fingerprint}`);
  await tx.execute(sql`update fetches set due_at = ${EPOCH} where source = ${source} and last_error is not null`);
  await tx.execute(sql`
    update commands set not_before = null, due_at = case when due_at is not null then ${EPOCH}::timestamptz end
    where merchant = ${merchant.id} and state in ('queued', 'unknown', 'accepted') and credential = ${fingerprint} and not_before > now()`);
}
