import { randomUUID } from "node:crypto";
import type { z } from "zod";
import type { Taxes, withholdInput } from "../ledger/allocation/taxes.ts";
import { withheldTaxes } from "../ledger/allocation/taxes.ts";
import type { Merchant } from "../merchants/merchant.ts";
import { sourceOf } from "../merchants/merchant.ts";
import { say as sayOfMerchants } from "../merchants/messages.ts";
import type { Caller } from "../merchants/requests/audit.ts";
import type { Services } from "../merchants/services.ts";
import { instantAt } from "../platform/values/clock.ts";
import { toJson } from "../platform/values/json.ts";
import type { Message } from "../platform/values/message.ts";
import { coded } from "../platform/values/message.ts";
import { sumOf } from "../platform/values/money.ts";
import { Refusal } from "../platform/values/refusal.ts";
import { idInput } from "../platform/values/text.ts";
import type { Params } from "../providers/api.ts";
import type { Priority } from "../providers/client.ts";
import { newCommandId } from "../providers/command-ids.ts";
import type { ProviderName } from "../providers/registry.ts";
import { commandsOf, type KindAt, kindOf } from "../providers/registry.ts";
import { say } from "./messages.ts";

export const referenceInput = idInput.refine((text) => text === text.trim(), coded(say.spaces_around()));

export function providerAt({ sources }: Merchant, source: string): ProviderName {
  const provider = sources.get(source)?.provider;
  if (!provider) throw Refusal.field(422, "source_unknown", "source", sayOfMerchants.source_without_api({ source }));
  return provider;
}

/** A kind of command at a source's provider. Refuses one that the provider does not take. */
export function kindAt(merchant: Merchant, source: string, kind: string, params: Params = {}): KindAt {
  const provider = providerAt(merchant, source);
  const kinds = commandsOf(provider).flatMap(([name, { shownAs }]) => (shownAs ? [] : name));
  if (kinds.includes(kind)) return { provider, kind: kindOf({ provider, kind }).variantFor?.(params) ?? kind };
  const about = { source, kind, kinds: kinds.join(", ") };
  throw Refusal.field(
    422,
    "unsupported_command",
    "kind",
    kinds.length ? say.kind_unsupported(about) : say.no_commands(about),
  );
}

export interface Asked extends KindAt {
  source: string;
  reference: string;
  /** As the kind's schema has read them. */
  params: Params;
  priority: Priority;
  account?: string | undefined;
  refund_of?: string | undefined;
  party?: string | undefined;
  taxes?: Taxes | undefined;
}

/** A command with the exact bytes and key that the provider will get. It is not stored, and holds nothing yet. */
export function draftOf({ clock, connectionOf }: Services, { merchant, token }: Caller, asked: Asked) {
  const { source, provider, kind, reference, params, priority, refund_of = null } = asked;
  const { channel, sendsMoney, amountOf, body } = kindOf(asked);
  const id = newCommandId();
  const money = amountOf(params);
  const now = instantAt(clock());
  return {
    id,
    source,
    provider,
    sends_money: sendsMoney,
    kind,
    reference,
    priority,
    refund_of,
    amount: money?.amount ?? null,
    currency: money?.currency ?? null,
    account: asked.account ?? null,
    party: asked.party ?? null,
    taxes: asked.taxes ?? null,
    body: toJson(body(params, { id, reference, refund_of, settings: sourceOf(merchant, source).settings })),
    credential: connectionOf(merchant, source, channel).paceFor(channel, priority).fingerprint,
    holds_reference: sendsMoney,
    idempotency_key: randomUUID() as string,
    created_by: token,
    created_at: now,
    changed_at: now,
  };
}

export type CommandDraft = ReturnType<typeof draftOf>;

export const UNAPPROVED = { state: "awaiting_approval", stop: "unapproved" } as const;

/** What a payout sends of its gross, and the taxes that it keeps; or why it cannot withhold. */
export function withholding(
  payout: KindAt &
    Pick<Asked, "params" | "account" | "refund_of"> & { withhold?: z.infer<typeof withholdInput> | undefined },
): { params: Params; taxes: Taxes } | Message {
  const { amountOf, batching } = kindOf(payout);
  const taxes = withheldTaxes(payout.withhold ?? {});
  const gross = amountOf(payout.params);
  if (!payout.account || !gross || payout.refund_of || !batching) return say.withholding_needs_payout();
  if (sumOf(taxes) >= gross.amount) return say.withholding_too_large();
  return { taxes, params: { ...payout.params, amount: { ...gross, amount: Number(gross.amount - sumOf(taxes)) } } };
}
