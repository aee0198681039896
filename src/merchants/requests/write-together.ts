import { setImmediate as nextTurn } from "node:timers/promises";
import type { SQL } from "drizzle-orm";
import type { Db } from "../../platform/db/database.ts";
import { isOutage } from "../../platform/db/errors.ts";
import { arrayText, executeText, insertRows, writeTogether } from "../../platform/db/rows.ts";
import { fromStored, toStored } from "../../platform/values/message.ts";
import { Refusal } from "../../platform/values/refusal.ts";
import { type Books, writeBooks } from "../books/write.ts";
import type { Merchant } from "../merchant.ts";
import { say } from "../messages.ts";
import type { AuditAction, Caller } from "./audit.ts";
import { earlierSpellings, storedKey } from "./keys.ts";
import { auditEntries, idempotencyKeys } from "./schema.ts";
import { fingerprintOfRequest } from "./write-once.ts";

const MAX_WAITING = 2000;

/** In the units of `weightOf`. */
const MAX_WEIGHT = 2000;

interface Request<Input, Answer> {
  caller: Caller;
  audited: AuditAction;
  input: Input;
  /** It gets a commit of its own, because a shared one that it was in has failed. */
  is_alone?: boolean;
  resolve(answer: Answer): void;
  reject(error: unknown): void;
}

/** An answer or a refusal for each input, and the writes that are still to be made for them. None is for a refused one. */
export interface Written<Answer> {
  answers: (Answer | Refusal)[];
  writes: SQL[];
}

interface Writer<Input, Answer> {
  weightOf(input: Input): number;
  write(books: Books, inputs: Input[]): Promise<Written<Answer>>;
}

/** The writes that store each request's answer under its key, and its audit entry. */
function recording<Answer extends object>(
  merchant: Merchant,
  done: readonly (Pick<Request<unknown, Answer>, "caller" | "audited"> & { answer: Answer })[],
): SQL[] {
  const keys = done.flatMap(({ caller, audited, answer }) =>
    caller.key === undefined
      ? []
      : { key: storedKey(caller.key), fingerprint: fingerprintOfRequest(caller, audited), answer: toStored(answer) },
  );
  const entries = done.map(({ caller: { token, request_id }, audited: { action, detail, subject }, answer }) => ({
    request_id,
    token,
    action,
    detail,
    subject: subject ?? ("id" in answer ? String(answer.id) : undefined),
  }));
  return [
    ...(keys.length ? [insertRows(idempotencyKeys, merchant.id, keys)] : []),
    ...(entries.length ? [insertRows(auditEntries, merchant.id, entries)] : []),
  ];
}

type Taken = Record<"key" | "fingerprint" | "answer", string>;

const TAKEN = `
  select key, fingerprint, answer from unnest($2::text[]) as wanted (spelling),
    lateral (select * from idempotency_keys where merchant = $1::text and key = spelling limit 1) found
  order by created_at`;

/** `writeOnce` for many requests in one transaction. The merchant's lock keeps other writers of these keys away. */
async function writeEachOnce<Input, Answer extends object>(
  books: Books,
  requests: readonly Request<Input, Answer>[],
  { write }: Writer<Input, Answer>,
): Promise<(Answer | Refusal)[]> {
  const { tx, merchant } = books;
  const spellings = requests.map(({ caller: { key } }) =>
    key === undefined ? [] : [storedKey(key), ...earlierSpellings(key)],
  );
  const taken = await executeText<Taken>(tx, TAKEN, [merchant.id, arrayText(spellings.flat(), "text")]);
  const results = requests.map(({ caller, audited }, index): Answer | Refusal | undefined => {
    const earlier = taken.filter(({ key }) => spellings[index]?.includes(key));
    const first = earlier.find(({ fingerprint }) => fingerprint === fingerprintOfRequest(caller, audited));
    if (first) return fromStored<Answer>(first.answer);
    return earlier.length ? new Refusal(409, "idempotency_key_reused", say.idempotency_key_reused()) : undefined;
  });
  const fresh = requests.filter((_, index) => !results[index]);
  const { answers, writes } = await write(
    books,
    fresh.map(({ input }) => input),
  );
  const done = fresh.flatMap(({ caller, audited }, index) =>
    answers[index] instanceof Refusal ? [] : { caller, audited, answer: answers[index] as Answer },
  );
  // Made while the database works, which takes a tenth off a full commit's time.
  const [, records] = await Promise.all([writeTogether(tx, writes), nextTurn().then(() => recording(merchant, done))]);
  books.lastWrites.push(...records);
  const next = answers.values();
  return results.map((result) => result ?? (next.next().value as Answer | Refusal));
}

/** Takes the next requests that can share a commit. A key that comes twice waits for the next. */
function takeBatch<Input, Answer>(
  waiting: Request<Input, Answer>[],
  weightOf: (input: Input) => number,
): Request<Input, Answer>[] {
  const keys = new Set<string>();
  let weight = 0;
  const end = waiting.findIndex(({ caller: { key }, input, is_alone }, index) => {
    const isRepeat = key !== undefined && keys.size === keys.add(storedKey(key)).size;
    weight += weightOf(input);
    return index > 0 && (isRepeat || weight > MAX_WEIGHT || is_alone || waiting[0]?.is_alone);
  });
  return waiting.splice(0, end < 0 ? waiting.length : end);
}

/** Makes a write in which a lone request goes at once, and those that wait together share a commit. A refusal fails only its own. */
export function sharingCommits<Input, Answer extends object>(
  writer: Writer<Input, Answer>,
): (db: Db, caller: Caller, audited: AuditAction, input: Input) => Promise<Answer> {
  const lines = new WeakMap<Merchant, Request<Input, Answer>[]>();

  async function drain(db: Db, merchant: Merchant, waiting: Request<Input, Answer>[]): Promise<void> {
    while (waiting.length) {
      let batch: Request<Input, Answer>[] = [];
      try {
        const results = await writeBooks(db, merchant, (books) => {
          batch = takeBatch(waiting, writer.weightOf);
          return writeEachOnce(books, batch, writer);
        });
        for (const [index, { resolve, reject }] of batch.entries()) {
          const result = results[index] as Answer | Refusal;
          if (result instanceof Refusal) reject(result);
          else resolve(result);
        }
      } catch (error) {
        if (batch.length > 1 && !isOutage(error))
          waiting.unshift(...batch.map((request) => ({ ...request, is_alone: true })));
        else for (const { reject } of batch.length ? batch : waiting.splice(0)) reject(error);
      }
    }
    lines.delete(merchant);
  }

  return (db, caller, audited, input) =>
    new Promise((resolve, reject) => {
      const waiting = lines.get(caller.merchant);
      const request = { caller, audited, input, resolve, reject };
      if (waiting && waiting.length >= MAX_WAITING) throw new Refusal(503, "overloaded", say.too_many_writes());
      if (waiting) return void waiting.push(request);
      const line = [request];
      lines.set(caller.merchant, line);
      void drain(db, caller.merchant, line);
    });
}
