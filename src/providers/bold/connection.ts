import { z } from "zod";
import { jsonOf } from "../../platform/calls/call.ts";
import { toJson } from "../../platform/values/json.ts";
import { storable } from "../../platform/values/text.ts";
import type { Ending, Sendable } from "../api.ts";
import type { ApiClient } from "../client.ts";
import { jsonWrite } from "../client.ts";
import { taggedReference } from "../command-ids.ts";
import { firstLabel, inner, label, urlIn } from "../fields.ts";
import type { GatewayConnection } from "../gateway.ts";
import { answerOf, describingFailures, readingById } from "../gateway.ts";
import type { Calls } from "../gateway-commands.ts";
import {
  acceptedLink,
  answeredHere,
  answeredId,
  checkoutInput,
  gatewayCommands,
  inMajorUnits,
  rowsIn,
  senderOf,
  wholePesosInput,
} from "../gateway-commands.ts";

const NOTICES = "/payments/webhook/notifications";
const LINKS = "/online/link/v1";

export const describeBoldFailure = describingFailures(
  "Bold",
  (json) => firstLabel("message", "error.message")(json) ?? label([inner(json, "errors")].flat()[0], "message"),
);

const { checkout } = gatewayCommands({ describeFailure: (answer) => describeBoldFailure(answer) });

/** Its refunds and voids belong to a beta product with a key of its own, and are left out. */
export const BOLD_COMMANDS = {
  checkout: checkout({
    link: { isSingleUse: true, cannotBeFound: true },
    // Nobody saw a link whose answer was lost.
    repeating: { by: "always" },
    params: checkoutInput.extend({ amount: wholePesosInput }),
    body: ({ amount, description, return_url, expires_at }, drafting) => ({
      amount_type: "CLOSE",
      amount: { currency: amount.currency, total_amount: inMajorUnits(amount), tip_amount: 0 },
      reference: taggedReference(drafting),
      description: storable(description ?? drafting.reference, 100).padEnd(2, "."),
      expiration_date: { $digits: `${Date.parse(expires_at)}000000` },
      callback_url: return_url,
    }),
    read: (json) => acceptedLink(label(inner(json, "payload"), "payment_link"), urlIn(inner(json, "payload"), "url")),
  }),
};

const noticesInput = z.object({ notifications: z.array(z.unknown()) });

/** It gives the notices themselves, so one that also came as a webhook is a duplicate. */
const toEvent = (notice: unknown): Buffer => Buffer.from(toJson(notice));

export function connectToBold(client: ApiClient): GatewayConnection {
  async function readNotices(id: string, signal: AbortSignal, schedule?: number[]): Promise<unknown[] | undefined> {
    const path = `${NOTICES}/${encodeURIComponent(id)}`;
    const json = await client.read({ path, mayLack: true, ...(schedule && { schedule }) }, signal);
    const notices = json === undefined ? [] : answerOf(noticesInput, json, path).notifications;
    return notices.length ? notices : undefined;
  }

  /** A link cannot be withdrawn, but it says whether someone is paying it. */
  async function end(command: Sendable, signal: AbortSignal): Promise<Ending> {
    const answer = await client.send({ path: `${LINKS}/${encodeURIComponent(answeredId(command))}` }, signal);
    const link = inner(jsonOf(answer), "payload") ?? jsonOf(answer);
    const is_used = ["PAID", "PROCESSING"].includes(label(link, "status") ?? "");
    const id = is_used && label(link, "transaction_id");
    const notices = id
      ? rowsIn(await client.send({ path: `${NOTICES}/${encodeURIComponent(id)}` }, signal), "notifications")
      : [];
    return { answer, events: notices.map(toEvent), is_used };
  }

  const links: Calls = {
    send: ({ body }, signal) => client.send({ path: LINKS, write: jsonWrite(body) }, signal),
    lookUp: async () => ({ answer: answeredHere(null), found: [], events: [] }),
    end,
  };
  return { ...readingById(toEvent, readNotices), sender: senderOf({ checkout: links }) };
}
