// The checkout, the refund, the capture and the cancellation, as far as they are alike at every gateway.

import { z } from "zod";
import type { Fact, Resource } from "../lifecycle/resource.ts";
import { isOpen, isSettled } from "../lifecycle/resource.ts";
import { isFailure, PAYMENT_KINDS } from "../lifecycle/tables.ts";
import type { Answer } from "../platform/calls/call.ts";
import { jsonOf } from "../platform/calls/call.ts";
import { say as sayOfValues } from "../platform/messages.ts";
import { formatAmount } from "../platform/values/currency.ts";
import type { Instant } from "../platform/values/instant.ts";
import { instantInput } from "../platform/values/instant.ts";
import { coded } from "../platform/values/message.ts";
import { moneyInput } from "../platform/values/money.ts";
import { urlInput } from "../platform/values/settings.ts";
import { idInput, noteInput, storable } from "../platform/values/text.ts";
import type {
  Accepted,
  CommandKind,
  Drafting,
  Ending,
  ItemAnswer,
  Lookup,
  Outcome,
  Params,
  Sendable,
  Sender,
} from "./api.ts";
import { inner, label } from "./fields.ts";
import { say } from "./messages.ts";

const MAX_DESCRIPTION = 100;

/** Most gateways take a JSON number, which is exact up to this. */
const MAX_AMOUNT = 10n ** 14n;

export const gatewayMoneyInput = z
  .strictObject(moneyInput.shape, {
    error: (issue) => (issue.code === "invalid_type" ? coded(sayOfValues.money_invalid()) : undefined),
  })
  .refine(({ amount }) => amount <= MAX_AMOUNT, { error: coded(say.amount_too_large_for_gateway()), path: ["amount"] });

export type Money = z.output<typeof moneyInput>;

export const pesosInput = gatewayMoneyInput.refine(({ currency }) => currency === "COP", {
  error: coded(say.pesos_expected()),
  path: ["currency"],
});

export const wholePesosInput = pesosInput.refine(({ amount }) => amount % 100n === 0n, {
  error: coded(say.whole_pesos_expected()),
  path: ["amount"],
});

/** An amount as a JSON number in major units. */
export const inMajorUnits = ({ amount, currency }: Money): number => Number(formatAmount(amount, currency));

export const checkoutInput = z.strictObject({
  amount: gatewayMoneyInput,
  description: noteInput.transform((text) => storable(text, MAX_DESCRIPTION)).optional(),
  return_url: urlInput.max(2000).optional(),
  expires_at: instantInput.optional(),
});

/** The params of a checkout, once it has been given its expiry. */
export type CheckoutParams = z.output<typeof checkoutInput> & { expires_at: Instant };

export const captureInput = z.strictObject({ payment_id: idInput, amount: gatewayMoneyInput.optional() });

const OPEN: Outcome = { fate: "open", reason: null };
const PAID: Outcome = { fate: "paid", reason: null };

const endedAs = ({ kind, state }: Resource): Outcome => ({
  fate: "ended",
  reason: say.gateway_reports({ kind, state }),
});

/** The outcome of a refund, or of one payment through a link: paid once any money has moved, and ended once none can. */
function outcomeOfMovement(resources: readonly Resource[]): Outcome {
  if (resources.some(isSettled)) return PAID;
  const ended = resources.find((each) => isFailure(each.lifecycle, each.state));
  return ended ? endedAs(ended) : OPEN;
}

const ofPayment: CommandKind["linkOf"] = ({ kind }) =>
  kind === "payment" ? "id" : kind === "capture" ? "parent_id" : undefined;

/** The answer of a provider that has taken a command, with what is kept of it. */
export function accepted(provider_id: string | null, item: Record<string, unknown>): ItemAnswer {
  if (!provider_id) return { outcome: "unclear", reason: say.answer_lacks_id() };
  return { outcome: "accepted", provider_id, batch_id: null, batch_state: null, item: { id: provider_id, ...item } };
}

/** The answer to a checkout, which is of no use without its address. */
export const acceptedLink = (provider_id: string | null, url: string | null): ItemAnswer =>
  accepted(url && provider_id, { url });

export const onlyAccepted = (answers: readonly ItemAnswer[]): Accepted[] =>
  answers.filter((each) => each.outcome === "accepted");

/** What differs between the gateways, for one kind of command. `P` is its params. */
type Own<P> = Partial<Omit<CommandKind, "body">> &
  Pick<CommandKind, "read"> & { body(params: P, drafting: Drafting): object };

/** Makes a gateway's kinds of command, which all describe failures and repeat as `shared` says. */
export function gatewayCommands(shared: Pick<CommandKind, "describeFailure"> & Partial<CommandKind>) {
  const common = {
    channel: "api",
    sendsMoney: false,
    canLookUp: true,
    replaysAnswers: false,
    renewsToken: false,
    amountOf: ({ amount }: Params) => amount as Money | undefined,
    askedBy: ({ amount }: { amount: bigint | null }) => ({ account_id: null, least: amount ?? 0n, most: amount }),
    requestIdOf: () => null,
    // Only the fields that `read` chose are kept.
    withoutPeople: (item: unknown) => item,
    outcomeOf: outcomeOfMovement,
    ...shared,
  };

  /** It has worked once its payment is in the state `goal`. */
  const ofAuthorization = (goal: string) => ({
    ...common,
    actsOn: ["authorized"],
    isFollowedUp: true,
    linkOf: ofPayment,
    outcomeOf(resources: readonly Resource[]): Outcome {
      const payment = resources.find(({ kind }) => kind === "payment");
      if (!payment || isOpen(payment)) return OPEN;
      return payment.state === goal || (goal === "captured" && payment.state === "voided") ? PAID : endedAs(payment);
    },
  });

  return {
    checkout: <P = CheckoutParams>(own: Own<P>) =>
      ({
        ...common,
        spanish: "enlace de pago",
        collects: true,
        link: {},
        params: checkoutInput,
        linkOf: ofPayment,
        ...own,
      }) as CommandKind,

    refund: (own: Own<{ amount: Money }>) =>
      ({
        ...common,
        spanish: "reembolso",
        sendsMoney: true,
        refunds: "own_payment",
        isFollowedUp: true,
        movementOf: () => ({ lifecycle: PAYMENT_KINDS.lifecycles.refund, state: "succeeded" }),
        params: z.strictObject({ amount: gatewayMoneyInput.optional() }),
        linkOf: ({ kind }: Fact) => (kind === "refund" ? "id" : undefined),
        ...own,
      }) as CommandKind,

    capture: (own: Own<z.output<typeof captureInput>>) =>
      ({ ...ofAuthorization("captured"), spanish: "captura", params: captureInput, ...own }) as CommandKind,

    cancel: (own: Own<z.output<typeof captureInput>>) =>
      ({ ...ofAuthorization("canceled"), spanish: "cancelación", params: captureInput, ...own }) as CommandKind,
  };
}

/** The calls for one kind of command. */
export interface Calls {
  /** A checkout that is only signed has none. */
  send?(command: Sendable, signal: AbortSignal): Promise<Answer>;
  lookUp?(command: Sendable, signal: AbortSignal): Promise<Lookup>;
  end?(checkout: Sendable, signal: AbortSignal): Promise<Ending>;
}

/** The answer to a command that needed no call. */
export const answeredHere = (json: unknown): Answer => ({ status: 200, json, retry_after: null });

export const senderOf = (calls: Partial<Record<string, Calls>>): Sender => ({
  send: (command, signal) => (calls[command.kind] as Required<Calls>).send(command, signal),
  lookUp: async (command, signal) =>
    (await calls[command.kind]?.lookUp?.(command, signal)) ?? { answer: answeredHere(null), found: [], events: [] },
  end: (checkout, signal) => calls[checkout.kind]?.end?.(checkout, signal),
});

/** The provider's id for what a command made. */
export const answeredId = ({ answer }: Sendable): string => label(JSON.parse(answer ?? "{}"), "id") ?? "";

/** A list in an answer that succeeded. */
export function rowsIn(answer: Answer, name: string): unknown[] {
  const rows = inner(jsonOf(answer), name);
  return Array.isArray(rows) ? rows : [];
}
