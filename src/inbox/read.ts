import type { Source } from "../merchants/merchant.ts";
import { canonicalJson, isTooDeep, MAX_JSON_DEPTH, sha256 } from "../platform/values/json.ts";
import { idInput, isDotSegment, storable } from "../platform/values/text.ts";
import { PROVIDERS } from "../providers/all.ts";
import { label } from "../providers/fields.ts";
import { isOwnEvent } from "../providers/own-events.ts";
import type { Opened, Translation } from "../providers/provider.ts";
import { webhooksOf } from "../providers/registry.ts";
import { say } from "./messages.ts";
import { openOwnEvent, translateOwnEvent } from "./own-events.ts";

/** How a delivery is told from every other. */
export interface Identity {
  event_id: string;
  type: string | null;
  /** Null where `event_id` is the hash. */
  content_hash: string | null;
}

/** `apparent_id` is the resource that an event without facts seems to be about. */
export type Reading = Translation & { apparent_id?: string | null };

/** Parses a body. Whoever both identifies and reads an event does this once, and passes it to both. */
export const open = (source: Source, body: Uint8Array): Opened =>
  isOwnEvent(body) ? openOwnEvent(body) : webhooksOf(source.provider).open(body);

/** Of the content, or of the bytes where that cannot be read. */
const hashOf = ({ problem, envelope }: Opened, body: Uint8Array): string =>
  sha256(problem || isTooDeep(envelope.content) ? body : canonicalJson(envelope.content));

/** The sender's own id where there is one, else a hash of the content. Stored, so the derivation must never change. */
export function identify(source: Source, body: Uint8Array, deliveryId?: string, opened = open(source, body)): Identity {
  const { event_id: own_id, envelope } = opened;
  const hash = hashOf(opened, body);
  const event_id = own_id ?? (deliveryId && idInput.safeParse(deliveryId).data);
  const type = envelope ? storable(envelope.type) : null;
  const isUsable = event_id && (!isDotSegment(event_id) || source.dot_ids?.includes(event_id));
  return isUsable ? { event_id, type, content_hash: hash } : { event_id: hash, type, content_hash: null };
}

function translationOf(source: Source, { envelope, problem }: Opened): Translation {
  if (envelope && source.ignore.includes(envelope.type)) {
    return { outcome: "ignored", reason: say.type_ignored({ source: source.name, type: envelope.type }) };
  }
  if (problem) return { outcome: "invalid", reason: problem };
  if (isTooDeep(envelope.content))
    return { outcome: "invalid", reason: say.event_too_deep({ levels: MAX_JSON_DEPTH }) };
  const translation = envelope.is_answer
    ? translateOwnEvent(source, envelope)
    : webhooksOf(source.provider).translate(envelope, source);
  const { mode } = translation;
  if (!mode || !source.mode || mode === source.mode) return translation;
  return {
    outcome: "ignored",
    mode,
    reason: (mode === "test" ? say.test_event_ignored : say.live_event_ignored)({ source: source.name }),
  };
}

/** What a stored body means to today's code. */
export function readEvent(source: Source, body: Uint8Array, opened = open(source, body)): Reading {
  const translation = translationOf(source, opened);
  if (translation.outcome === "facts") return translation;
  const data = opened.envelope?.data;
  return { ...translation, apparent_id: label(data, "payment_id") ?? label(data, "id") };
}

/** Reads an event that the books have taken, even if its source would ignore it today. */
export const readTakenEvent = (source: Source, body: Uint8Array, opened?: Opened): Reading =>
  readEvent({ ...source, ignore: [], mode: undefined, api: undefined }, body, opened);

export function declineReasonIn(source: Source, body: Uint8Array): string | undefined {
  return PROVIDERS[source.provider].webhooks?.declineReason(open(source, body).envelope?.data);
}
