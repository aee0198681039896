import type { IncomingMessage } from "node:http";
import type { Context } from "hono";
import { Refusal } from "../platform/values/refusal.ts";
import { gatherer } from "./gather.ts";
import { say } from "./messages.ts";

const MAX_BODY_BYTES = 2 ** 20;

const MAX_READERS = 1024;
const MAX_READING_BYTES = 48 * 2 ** 20;
const READ_WITHIN_MS = 10_000;
/** For a file, which only someone with a token may send. */
export const UPLOAD_WITHIN_MS = 15 * 60_000;

interface Reader {
  due_ms: number;
  weight: number;
  giveUp(): void;
}

function tooLarge(limit: number): Refusal {
  return new Refusal(413, "body_too_large", say.body_too_large({ mebibytes: limit / 2 ** 20 }));
}

export function refuseIfCompressed(encoding: string | undefined): void {
  const name = /\b(?:x-)?(gzip|deflate|br|zstd|compress)\b/i.exec(encoding ?? "")?.[1];
  if (name) {
    throw new Refusal(415, "content_encoding", say.body_compressed({ encoding: name }));
  }
}

async function readChunked(request: Request, limit: number): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  // Past the limit the rest is read and dropped for a while: cutting the connection would hide the 413 from the sender.
  for await (const chunk of request.body?.values({ preventCancel: true }) ?? []) {
    size += chunk.length;
    if (size <= limit) chunks.push(chunk);
    else if (size > limit + 4 * MAX_BODY_BYTES) break;
  }
  if (size > limit) throw tooLarge(limit);
  return Buffer.concat(chunks);
}

/** A body that is on its way. */
export interface Incoming {
  /** Its Content-Length. */
  declared: string | undefined;
  /** Only from Asiento's own listener, where nothing else can have read a part of it. */
  unread?: IncomingMessage | undefined;
  read(limit: number): Promise<Uint8Array>;
  /** Has the connection closed after the answer. */
  hangUp(): void;
}

/** Where Asiento's own listener puts Node's request, among what Hono hands to a route. */
export const UNREAD = Symbol("unread request");

export function bodyOf(c: Context): Incoming {
  const declared = c.req.header("content-length");
  return {
    declared,
    unread: c.env?.[UNREAD],
    read: (limit) =>
      declared === undefined
        ? readChunked(c.req.raw, limit)
        : c.req.raw.arrayBuffer().then((bytes) => new Uint8Array(bytes)),
    hangUp: () => c.header("connection", "close"),
  };
}

export interface BodyReader {
  read(body: Incoming, limit?: number): Promise<Uint8Array>;
  stop(): void;
}

/** Reads bodies within bounds on their size, number and time. At a bound the slowest sender goes, never a prompt one. */
export function startBodyReader(): BodyReader {
  /** Oldest first. */
  const readers = new Set<Reader>();
  let reading_bytes = 0;

  function forget(reader: Reader): void {
    if (readers.delete(reader)) reading_bytes -= reader.weight;
  }

  function evict(reader: Reader): void {
    forget(reader);
    reader.giveUp();
  }

  const sweeper = setInterval(() => {
    for (const reader of readers) if (performance.now() > reader.due_ms) evict(reader);
  }, 500).unref();

  const readAsItComes = (body: Incoming, limit: number, weight: number) =>
    new Promise<Uint8Array>((resolve, reject) => {
      for (const oldest of readers) {
        if (readers.size < MAX_READERS && reading_bytes + weight <= MAX_READING_BYTES) break;
        evict(oldest);
      }

      const giveUp = () => {
        body.hangUp();
        reject(new Refusal(503, "sender_too_slow", say.sender_too_slow()));
      };
      const reader = {
        due_ms: performance.now() + (limit > MAX_BODY_BYTES ? UPLOAD_WITHIN_MS : READ_WITHIN_MS),
        weight,
        giveUp,
      };
      readers.add(reader);
      reading_bytes += weight;
      body.read(limit).then(
        (bytes) => {
          forget(reader);
          resolve(bytes);
        },
        (error: unknown) => {
          forget(reader);
          reject(error instanceof Refusal ? error : new Refusal(400, "body_incomplete", say.body_incomplete()));
        },
      );
    });

  const gather = gatherer();

  async function read(body: Incoming, limit = MAX_BODY_BYTES): Promise<Uint8Array> {
    const { declared, unread } = body;
    const weight = declared === undefined ? limit : Number(declared);
    if (weight > limit) throw tooLarge(limit);
    await gather(weight);
    const whole: Buffer | null = declared && unread?.complete ? unread.read() : null;
    return whole ?? readAsItComes(body, limit, weight);
  }

  return { read, stop: () => clearInterval(sweeper) };
}
