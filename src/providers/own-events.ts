import { toJson } from "../platform/values/json.ts";
import { toStored } from "../platform/values/message.ts";
import type { Mode, Part } from "./provider.ts";

// Events that Asiento writes into its own inbox: an answer of a gateway's API, or facts that came with another event or
// in a report. Their ids are hashes of these bodies, so the spelling must never change.

const MARK = Buffer.from('{"$asiento":');

/** No webhook may start so, since a gateway's signature need not cover its body. */
export const isOwnEvent = (body: Uint8Array): boolean =>
  body[2] === MARK[2] && MARK.equals(body.subarray(0, MARK.length));

/** `mode` is for an answer that does not say whether it is a test. */
export const answerEvent = (type: string, data: unknown, mode?: Mode): Buffer =>
  Buffer.from(toJson({ $asiento: "answer", type, mode, data }));

export function factsEvent({ facts, warning }: Part): Buffer {
  const data = facts.map(({ lifecycle: _lifecycle, ...fields }) =>
    Object.fromEntries(Object.entries(fields).filter(([, value]) => value || value === 0n)),
  );
  const event = {
    $asiento: "facts",
    type: `${facts[0].kind}.${facts[0].state}`,
    warning: warning && toStored(warning),
    data,
  };
  return Buffer.from(JSON.stringify(event, (_, value) => (typeof value === "bigint" ? String(value) : value)));
}
