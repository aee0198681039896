import { z } from "zod";
import type { Fact } from "../lifecycle/resource.ts";
import { type Lifecycle, PAYMENT_KINDS } from "../lifecycle/tables.ts";
import { EPOCH } from "../platform/values/instant.ts";
import { isRecord } from "../platform/values/json.ts";
import { coded, type Message, several } from "../platform/values/message.ts";
import { describeIssue } from "../platform/values/refusal.ts";
import { urlInput } from "../platform/values/settings.ts";
import { idInput, maxLength, storable } from "../platform/values/text.ts";
import { say } from "./messages.ts";
import type { Envelope, Facts, Translation } from "./provider.ts";

const MAX_ACCOUNT_ID_LENGTH = 100;

export const accountIdInput = idInput.max(...maxLength(MAX_ACCOUNT_ID_LENGTH));

export function stateInput({ ranks }: Lifecycle): z.ZodType<string> {
  const states = ranks.flat().join(", ");
  return z.enum(ranks.flat(), {
    error: ({ input }) =>
      coded(
        typeof input === "string"
          ? say.state_unknown({ state: storable(input, 40), states })
          : say.state_expected({ states }),
      ),
  });
}

/** Text that only describes a movement. Whatever is wrong with it, the money is still posted. */
export function label(holder: unknown, name: string): string | null {
  const value = isRecord(holder) ? holder[name] : undefined;
  return (typeof value === "string" || typeof value === "number") && value !== "" ? storable(String(value)) : null;
}

/** An address that a buyer is sent to. Unlike a label, it is never cut. */
export const urlIn = (holder: unknown, name: string): string | null =>
  urlInput.safeParse(isRecord(holder) ? holder[name] : undefined).data ?? null;

export const inner = (holder: unknown, name: string): unknown => (isRecord(holder) ? holder[name] : undefined);

/** Reads the first of these dotted paths that has a text. */
export const firstLabel =
  (...paths: string[]) =>
  (data: unknown): string | undefined =>
    paths.flatMap((path) => label({ value: path.split(".").reduce(inner, data) }, "value") ?? [])[0];

type Essentials = Pick<Fact, "lifecycle" | "id" | "state" | "occurred_at">;

export type FactFields = Essentials & { [K in keyof Fact]?: Fact[K] | null | undefined };

export function fact(fields: FactFields): Fact {
  return {
    lifecycle: fields.lifecycle,
    kind: fields.lifecycle.kind,
    id: fields.id,
    state: fields.state,
    occurred_at: fields.occurred_at,
    is_correction: fields.is_correction ?? false,
    parent_id: fields.parent_id ?? null,
    amount: fields.amount ?? null,
    currency: fields.currency ?? null,
    fee: fields.fee ?? 0n,
    account_id: fields.account_id ?? null,
    purpose: fields.purpose ?? null,
    external_id: fields.external_id ?? null,
    reference: fields.reference ?? null,
    counterparty_name: fields.counterparty_name ?? null,
    counterparty_document: fields.counterparty_document ?? null,
    description: fields.description ?? null,
    legs: fields.legs ?? undefined,
  };
}

/** A part of a payment, with the least that can be said of the payment, so that support finds it even if nothing else has come. */
export function partOf(payment_id: string, fields: FactFields): Facts {
  return [
    fact({ ...fields, parent_id: payment_id }),
    fact({ lifecycle: PAYMENT_KINDS.lifecycles.payment, id: payment_id, state: "created", occurred_at: EPOCH }),
  ];
}

export function invalid(error: z.ZodError, root: string): { outcome: "invalid"; reason: Message } {
  return { outcome: "invalid", reason: several(error.issues.map((issue) => describeIssue(issue, [root]))) };
}

/**
 * Makes a reader of an event's `data`, which builds its facts or names every field that cannot be read. It compiles
 * `shape` on first use, so make it once, and hand it whatever lies outside `data` as `given`.
 */
export function reading<T, Given = void>(
  shape: z.ZodType<T>,
  build: (data: T, raw: unknown, given: Given) => Facts | Translation,
): (data: unknown, given: Given) => Translation {
  let compiled: z.ZodType<T> | undefined;
  return (data, given) => {
    compiled ??= z.compile(shape);
    const parsed = compiled.safeParse(data);
    if (!parsed.success) return invalid(parsed.error, "data");
    const built = build(parsed.data, data, given);
    return Array.isArray(built) ? { outcome: "facts", facts: built } : built;
  };
}

export const movesNoMoney = ({ type }: Envelope): Translation => ({
  outcome: "ignored",
  reason: say.moves_no_money({ type }),
});

export function unknownType(type: string): Translation {
  return {
    outcome: "ignored",
    reason: say.type_unknown({ type: storable(type) }),
  };
}
