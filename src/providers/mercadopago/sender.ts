import { randomUUID } from "node:crypto";
import { isSuccess, jsonOf } from "../../platform/calls/call.ts";
import type { Lookup, Sendable, Sender } from "../api.ts";
import type { ApiClient } from "../client.ts";
import { jsonWrite } from "../client.ts";
import { label } from "../fields.ts";
import type { Calls } from "../gateway-commands.ts";
import { answeredId, onlyAccepted, rowsIn, senderOf } from "../gateway-commands.ts";
import { idIn } from "../pages.ts";
import { readPreference, withOffset } from "./commands.ts";

const PREFERENCES = "/checkout/preferences";

export function mercadoPagoSender(client: ApiClient, toEvent: (payment: unknown) => Buffer): Sender {
  const write = (path: string, body: string, key: string, signal: AbortSignal, method?: "PUT") =>
    client.send({ path, write: jsonWrite(body, { "x-idempotency-key": key }, method) }, signal);

  /** The rows of a search that have the checkout's reference. */
  async function search(path: string, list: string, { body }: Sendable, signal: AbortSignal) {
    const external_reference = label(JSON.parse(body), "external_reference") ?? "";
    const answer = await client.send({ path, query: { external_reference } }, signal);
    return {
      answer,
      rows: rowsIn(answer, list).filter((row) => label(row, "external_reference") === external_reference),
    };
  }

  /** The search leaves the address out, so the preference itself is read. */
  async function findPreference(checkout: Sendable, signal: AbortSignal): Promise<Lookup> {
    const { answer: list, rows } = await search(`${PREFERENCES}/search`, "elements", checkout, signal);
    const id = idIn(rows[0], "id");
    const answer = id ? await client.send({ path: `${PREFERENCES}/${encodeURIComponent(id)}` }, signal) : list;
    return { answer, found: onlyAccepted(id ? [readPreference(jsonOf(answer))] : []), events: [] };
  }

  function ofPayment(method: "PUT" | undefined, suffix = ""): Calls {
    const read = ({ body }: Sendable) => {
      const { payment_id, json } = JSON.parse(body) as { payment_id: string; json: object };
      return { path: `/v1/payments/${encodeURIComponent(payment_id)}`, body: JSON.stringify(json) };
    };
    return {
      send: (command, signal) => write(read(command).path + suffix, read(command).body, command.key, signal, method),
      // The payment shows its state and all of its refunds.
      async lookUp(command, signal) {
        const answer = await client.send({ path: read(command).path }, signal);
        return { answer, found: [], events: isSuccess(answer) ? [toEvent(jsonOf(answer))] : [] };
      },
    };
  }

  return senderOf({
    checkout: {
      // A preference may ignore the key. If the search is late and a second one is made, nobody ever sees the first.
      async send(checkout, signal) {
        const earlier = checkout.is_repeat ? await findPreference(checkout, signal) : undefined;
        return earlier?.found.length ? earlier.answer : write(PREFERENCES, checkout.body, checkout.key, signal);
      },
      lookUp: findPreference,
      async end(checkout, signal) {
        const path = `${PREFERENCES}/${encodeURIComponent(answeredId(checkout))}`;
        const past = JSON.stringify({ expires: true, expiration_date_to: withOffset(checkout.created_at) });
        const answer = await write(path, past, randomUUID(), signal, "PUT");
        const { rows } = await search("/v1/payments/search", "results", checkout, signal);
        return { answer, events: rows.map(toEvent) };
      },
    },
    refund: ofPayment(undefined, "/refunds"),
    capture: ofPayment("PUT"),
    cancel: ofPayment("PUT"),
  });
}
