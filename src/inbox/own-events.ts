import { z } from "zod";
import { PURPOSES } from "../lifecycle/resource.ts";
import type { Source } from "../merchants/merchant.ts";
import { instantInput } from "../platform/values/instant.ts";
import { readMessage } from "../platform/values/message.ts";
import { idInput } from "../platform/values/text.ts";
import { fact, inner, label, reading } from "../providers/fields.ts";
import { openJson } from "../providers/json-body.ts";
import { type Envelope, MODES, type Opened, type Translation } from "../providers/provider.ts";
import { KINDS, lifecycleOf, webhooksOf } from "../providers/registry.ts";

const digits = z
  .string()
  .regex(/^-?\d+$/)
  .transform((text) => BigInt(text));
const text = z.string().nullish();

const storedFact = z
  .object({
    kind: z.enum(KINDS),
    id: idInput,
    state: z.string(),
    occurred_at: instantInput,
    is_correction: z.boolean().optional(),
    parent_id: text,
    amount: digits.optional(),
    currency: text,
    fee: digits.optional(),
    account_id: text,
    purpose: z.enum(PURPOSES).optional(),
    external_id: text,
    reference: text,
    counterparty_name: text,
    counterparty_document: text,
    legs: z
      .array(
        z.union([
          z.object({ amount: digits, account: z.string() }),
          z.object({ amount: digits, own: z.string().nullable() }),
        ]),
      )
      .optional(),
  })
  .transform((fields) => fact({ ...fields, lifecycle: lifecycleOf(fields.kind) }));

const readFacts = reading(z.tuple([storedFact], storedFact), (facts) => facts);

export const openOwnEvent = (body: Uint8Array): Opened =>
  openJson(body, (json) => ({
    type: String(json.type),
    data: json.data,
    timestamp: null,
    content: json,
    is_answer: true,
  }));

/** The way back from `answerEvent` and `factsEvent`. */
export function translateOwnEvent(source: Source, envelope: Envelope): Translation {
  const { content } = envelope;
  if (label(content, "$asiento") === "facts") {
    const warning = inner(content, "warning");
    return { ...readFacts(envelope.data), warning: typeof warning === "string" ? readMessage(warning) : undefined };
  }
  const translation = webhooksOf(source.provider).translate(envelope, source);
  return { ...translation, mode: translation.mode ?? MODES.find((mode) => mode === label(content, "mode")) };
}
