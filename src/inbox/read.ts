import type { Source } from "../config/config.ts";
import { label } from "../providers/fields.ts";
import type { Envelope, Translation } from "../providers/provider.ts";
import { PROVIDERS } from "../providers/registry.ts";
import { canonicalJson, isRecord, MAX_JSON_DEPTH, parseJson, sha256, TooDeep } from "../values/json.ts";
import { idInput, storable } from "../values/text.ts";

/** How a delivery is told from every other. */
export interface Identity {
  event_id: string;
  type: string | null;
  /** Null where `event_id` is the hash. */
  content_hash: string | null;
}

export interface Reading {
  translation: Translation;
  envelope: Envelope | undefined;
}

type Opened = { own_id: string | undefined; hash: string; envelope?: Envelope; problem?: string };

function open(source: Source, body: Uint8Array): Opened {
  const json = parseJson(body);
  if (!isRecord(json)) return { own_id: undefined, hash: sha256(body), problem: "the body is not a JSON object" };
  const given = Number.isSafeInteger(json.event_id) ? String(json.event_id) : (json.event_id ?? undefined);
  const id = given === undefined ? undefined : idInput.safeParse(given);
  const own_id = id?.data;
  const envelope = PROVIDERS[source.provider].open(json);
  if (typeof envelope === "string") return { own_id, hash: sha256(body), problem: envelope };
  if (id?.error) return { own_id, hash: sha256(body), envelope, problem: `event_id: ${id.error.issues[0]?.message}` };
  try {
    return { own_id, hash: sha256(canonicalJson(envelope.content)), envelope };
  } catch (error) {
    if (!(error instanceof TooDeep)) throw error;
    return { own_id, hash: sha256(body), envelope, problem: `the event nests deeper than ${MAX_JSON_DEPTH} levels` };
  }
}

/** The sender's own id where there is one, else a hash of the content. Stored, so the derivation must never change. */
export function identify(source: Source, body: Uint8Array, deliveryId?: string): Identity {
  const { own_id, hash, envelope } = open(source, body);
  const event_id = own_id ?? (deliveryId && idInput.safeParse(deliveryId).data);
  const type = envelope ? storable(envelope.type) : null;
  return event_id ? { event_id, type, content_hash: hash } : { event_id: hash, type, content_hash: null };
}

/** What a stored body means to today's code. */
export function readEvent(source: Source, body: Uint8Array): Reading {
  const { envelope, problem } = open(source, body);
  if (envelope && source.ignore.includes(envelope.type)) {
    return {
      envelope,
      translation: { outcome: "ignored", reason: `the source ${source.name} is set to ignore ${envelope.type}` },
    };
  }
  if (!envelope || problem)
    return { envelope, translation: { outcome: "invalid", reason: problem ?? "the body holds no event" } };
  return { envelope, translation: PROVIDERS[source.provider].translate(envelope) };
}

/** The resource that an event seems to be about, when its facts cannot be read. */
export function apparentResource({ envelope }: Reading): string | null {
  return label(envelope?.data, "payment_id") ?? label(envelope?.data, "id");
}
