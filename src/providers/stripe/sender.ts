import type { Answer } from "../../platform/calls/call.ts";
import { isSuccess, jsonOf } from "../../platform/calls/call.ts";
import type { Ending, Sendable, Sender } from "../api.ts";
import type { ApiClient } from "../client.ts";
import { isRetried } from "../client.ts";
import { label } from "../fields.ts";
import type { Calls } from "../gateway-commands.ts";
import { answeredId, onlyAccepted, rowsIn, senderOf } from "../gateway-commands.ts";
import { commandIn, describeStripeFailure, readRefund, readSession } from "./commands.ts";
import { say } from "./messages.ts";

const SESSIONS = "/v1/checkout/sessions";

/** Stripe's form: `{a: [{b: 1}]}` is `a[0][b]=1`. */
function fieldsOf(value: unknown, name = ""): [string, string][] {
  if (typeof value !== "object" || value === null) return [[name, String(value)]];
  return Object.entries(value).flatMap(([key, each]) => fieldsOf(each, name ? `${name}[${key}]` : key));
}

export function stripeSender(client: ApiClient, toEvent: (row: unknown) => Buffer): Sender {
  const get = (path: string, signal: AbortSignal, query?: Record<string, string>) =>
    client.send({ path, query }, signal);

  function post(path: string, form: unknown, key: string | undefined, signal: AbortSignal): Promise<Answer> {
    const headers = { "content-type": "application/x-www-form-urlencoded", ...(key && { "idempotency-key": key }) };
    return client.send(
      { path, write: { method: "POST", body: String(new URLSearchParams(fieldsOf(form))), headers } },
      signal,
    );
  }

  const creating = (path: string) => (command: Sendable, signal: AbortSignal) =>
    post(path, JSON.parse(command.body), command.key, signal);

  /** The rows of a list that name the command. */
  async function search(path: string, query: Record<string, string>, { id }: Sendable, signal: AbortSignal) {
    const answer = await get(path, signal, { ...query, limit: "100" });
    return { answer, rows: rowsIn(answer, "data").filter((row) => commandIn(row) === id) };
  }

  async function end(checkout: Sendable, signal: AbortSignal): Promise<Ending> {
    const path = `${SESSIONS}/${encodeURIComponent(answeredId(checkout))}`;
    const expiry = await post(`${path}/expire`, {}, undefined, signal);
    // Only an open session can be expired. Any other has expired already, or is paid.
    if (expiry.status !== 400) return { answer: expiry, events: [] };
    const answer = await get(path, signal);
    if (label(jsonOf(answer), "status") === "open") return { answer: expiry, events: [] };
    if (label(jsonOf(answer), "status") !== "complete") return { answer, events: [] };
    const payment_intent = label(jsonOf(answer), "payment_intent") ?? "";
    const { rows } = await search("/v1/charges", { payment_intent }, checkout, signal);
    return { answer, events: rows.map(toEvent), is_used: true };
  }

  async function chargeOf({ body }: Sendable, signal: AbortSignal) {
    const { payment_id, form } = JSON.parse(body) as { payment_id: string; form: object };
    const charge = await get(`/v1/charges/${encodeURIComponent(payment_id)}`, signal);
    const intent = label(jsonOf(charge), "payment_intent");
    return { payment_id, form, charge, path: intent && `/v1/payment_intents/${encodeURIComponent(intent)}` };
  }

  /** Stripe captures and cancels the intent, and only the charge says which that is. */
  const ofIntent = (action: string): Calls => ({
    async send(command, signal) {
      const { payment_id, form, charge, path } = await chargeOf(command, signal);
      if (!path)
        return {
          status: null,
          error: say.intent_unknown({ cause: describeStripeFailure(charge) }),
          is_unsent: true,
          is_final: !isRetried(charge),
        };
      const answer = await post(`${path}/${action}`, form, command.key, signal);
      return isSuccess(answer) && answer.status !== null
        ? { ...answer, json: { status: label(answer.json, "status"), payment_id } }
        : answer;
    },
    async lookUp(command, signal) {
      const { charge, path } = await chargeOf(command, signal);
      const answer = path ? await get(path, signal) : charge;
      const rows = [jsonOf(charge), label(jsonOf(answer), "status") === "canceled" && jsonOf(answer)];
      return { answer, found: [], events: rows.filter(Boolean).map(toEvent) };
    },
  });

  return senderOf({
    checkout: {
      send: creating(SESSIONS),
      async lookUp(checkout, signal) {
        const since = String(Math.floor(Date.parse(checkout.created_at) / 1000) - 60);
        const { answer, rows } = await search(SESSIONS, { "created[gte]": since }, checkout, signal);
        return { answer, found: onlyAccepted(rows.map(readSession)), events: [] };
      },
      end,
    },
    refund: {
      send: creating("/v1/refunds"),
      async lookUp(refund, signal) {
        const charge = label(JSON.parse(refund.body), "charge") ?? "";
        const { answer, rows } = await search("/v1/refunds", { charge }, refund, signal);
        return { answer, found: onlyAccepted(rows.map(readRefund)), events: rows.map(toEvent) };
      },
    },
    capture: ofIntent("capture"),
    cancel: ofIntent("cancel"),
  });
}
