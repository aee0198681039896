import { and, asc, eq, inArray } from "drizzle-orm";
import type { Db } from "../../platform/db/database.ts";
import { sha256 } from "../../platform/values/json.ts";
import { fromStored, toStored } from "../../platform/values/message.ts";
import { Refusal } from "../../platform/values/refusal.ts";
import { type Books, writeBooks } from "../books/write.ts";
import { say } from "../messages.ts";
import type { AuditAction, Caller } from "./audit.ts";
import { earlierSpellings, storedKey } from "./keys.ts";
import { auditEntries, idempotencyKeys } from "./schema.ts";

/** Stored, so neither the derivation nor an action's name may ever change. */
export const fingerprintOfRequest = ({ content }: Caller, { action, subject }: AuditAction): string =>
  sha256(JSON.stringify([action, subject ?? null, content ?? null]));

/** Takes the key, or gives the answer of the request that took it. */
async function takeKey({ tx, merchant }: Books, key: string, fingerprint: string): Promise<string | undefined> {
  const read = (keys: string[]) =>
    tx
      .select()
      .from(idempotencyKeys)
      .where(and(eq(idempotencyKeys.merchant, merchant.id), inArray(idempotencyKeys.key, keys)))
      .orderBy(asc(idempotencyKeys.created_at));
  const spellings = earlierSpellings(key);
  if (!spellings.length || !(await read(spellings)).length) {
    const taken = await tx
      .insert(idempotencyKeys)
      .values({ merchant: merchant.id, key: storedKey(key), fingerprint })
      .onConflictDoNothing();
    if (taken.count) return undefined;
  }
  const first = (await read([storedKey(key), ...spellings])).find((row) => row.fingerprint === fingerprint);
  if (first?.answer) return first.answer;
  throw new Refusal(409, "idempotency_key_reused", say.idempotency_key_reused());
}

/**
 * Carries out a caller's write once for each idempotency key. The key, the effect, its answer and the audit entry
 * commit together, so a refusal leaves the key unused. Without a subject, the entry names the answer's id.
 */
export function writeOnce<T extends object>(
  db: Db,
  caller: Caller,
  audited: AuditAction,
  work: (books: Books) => Promise<T>,
): Promise<T> {
  const { merchant, key } = caller;
  const fingerprint = fingerprintOfRequest(caller, audited);
  const isThisKey = and(eq(idempotencyKeys.merchant, merchant.id), eq(idempotencyKeys.key, storedKey(key ?? "")));

  return writeBooks(db, merchant, async (books) => {
    const { tx } = books;
    const first = key === undefined ? undefined : await takeKey(books, key, fingerprint);
    if (first) return fromStored<T>(first);
    const answer = await work(books);
    if (key !== undefined)
      await tx
        .update(idempotencyKeys)
        .set({ answer: toStored(answer) })
        .where(isThisKey);
    const subject = audited.subject ?? ("id" in answer ? String(answer.id) : undefined);
    await tx
      .insert(auditEntries)
      .values({ ...audited, merchant: merchant.id, token: caller.token, request_id: caller.request_id, subject });
    return answer;
  });
}
