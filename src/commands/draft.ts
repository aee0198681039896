import { randomBytes, randomUUID } from "node:crypto";
import type { Caller } from "../platform/requests/audit.ts";
import { instantAt } from "../platform/values/clock.ts";
import { toJson } from "../platform/values/json.ts";
import { coded } from "../platform/values/message.ts";
import { idInput } from "../platform/values/text.ts";
import type { Params } from "../providers/api.ts";
import type { Priority } from "../providers/client.ts";
import { operationOf } from "../providers/registry.ts";
import { COMMAND_PREFIX } from "./link.ts";
import { say } from "./messages.ts";
import type { Outbox } from "./outbox.ts";

export const referenceInput = idInput.refine((text) => text === text.trim(), coded(say.spaces_around()));

export interface Asked {
  source: string;
  kind: string;
  reference: string;
  /** As the kind's schema has read them. */
  params: Params;
  priority: Priority;
  account?: string | undefined;
  refund_of?: string | undefined;
}

/** A command with the exact bytes and key that Mono will get. It is not stored, and holds nothing yet. */
export function draftOf({ clock, connectionOf }: Outbox, { merchant, token }: Caller, asked: Asked) {
  const { source, kind, reference, params, priority, refund_of = null } = asked;
  const { channel, sendsMoney, amountOf, body } = operationOf(asked);
  const id = COMMAND_PREFIX + randomBytes(12).toString("hex");
  const money = amountOf(params);
  const now = instantAt(clock());
  return {
    id,
    source,
    kind,
    reference,
    priority,
    refund_of,
    amount: money?.amount ?? null,
    currency: money?.currency ?? null,
    account: asked.account ?? null,
    body: toJson(body(params, id)),
    credential: connectionOf(merchant, source, channel).paceFor(channel, priority).fingerprint,
    holds_reference: sendsMoney,
    mono_key: randomUUID() as string,
    created_by: token,
    created_at: now,
    changed_at: now,
  };
}

export type CommandDraft = ReturnType<typeof draftOf>;

export const UNAPPROVED = { state: "awaiting_approval", stop: "unapproved" } as const;
