import { z } from "zod";
import { jsonOf } from "../../platform/calls/call.ts";
import { addDays } from "../../platform/values/calendar.ts";
import type { Ending, Listing, Sendable } from "../api.ts";
import type { ApiClient } from "../client.ts";
import { jsonWrite } from "../client.ts";
import { inner, label } from "../fields.ts";
import type { GatewayConnection } from "../gateway.ts";
import { answerOf, listingById, unreadableAnswer } from "../gateway.ts";
import type { Calls } from "../gateway-commands.ts";
import { answeredId, onlyAccepted, rowsIn, senderOf } from "../gateway-commands.ts";
import { answerEvent } from "../own-events.ts";
import { everyPage, idIn } from "../pages.ts";
import type { Mode } from "../provider.ts";
import { readRefund } from "./commands.ts";

const PAGE_SIZE = 200;
const PATH = "/v1/transactions";

const REFUNDS = "/v1/refunds";

const one = z.object({ data: z.looseObject({ id: z.string(), status: z.string() }) });
const page = z.object({
  data: z.array(z.looseObject({ id: z.string() })),
  meta: z.object({ total_results: z.int().optional() }).nullish(),
});

export const isSandboxKey = (key: string): boolean => key.startsWith("prv_test_");

/** No webhook tells of a refund, so its event is made from the command and the status that Wompi last gave. */
function refundCalls(client: ApiClient, mode: Mode): Calls {
  return {
    send: ({ body }, signal) => client.send({ path: REFUNDS, write: jsonWrite(body) }, signal),
    async lookUp(command, signal) {
      const asked = JSON.parse(command.body) as { transaction_id: string };
      const known = answeredId(command);
      const request = known
        ? { path: `${REFUNDS}/${encodeURIComponent(known)}` }
        : { path: REFUNDS, query: { transaction_id: asked.transaction_id } };
      const answer = await client.send(request, signal);
      // Neither call is documented. Where one gives nothing, the first answer still stands.
      const given = known
        ? [inner(jsonOf(answer), "data"), JSON.parse(command.answer ?? "{}")]
        : rowsIn(answer, "data");
      const row = given.find((each) => (known ? idIn(each, "id") === known : label(each, "reference") === command.id));
      if (!row) return { answer, found: [], events: [] };
      const refund = { ...asked, id: idIn(row, "id"), status: label(row, "status"), created_at: command.created_at };
      const events = refund.status === "ERROR" ? [] : [answerEvent("refund", { refund }, mode)];
      return { answer, found: onlyAccepted([readRefund(row)]), events };
    },
  };
}

export function connectToWompi(client: ApiClient, key: string): GatewayConnection {
  const mode = isSandboxKey(key) ? "test" : "live";
  const toEvent = (transaction: unknown) => answerEvent("transaction", { transaction }, mode);

  /** The address cannot be withdrawn. But Wompi sends no event for a payment that is under way, so that is asked for. */
  async function end(checkout: Sendable, signal: AbortSignal): Promise<Ending> {
    const reference = answeredId(checkout);
    const answer = await client.send({ path: PATH, query: { reference } }, signal);
    const rows = rowsIn(answer, "data").filter((row) => label(row, "reference") === reference);
    return { answer, events: rows.map(toEvent) };
  }

  async function readOne(id: string, signal: AbortSignal, schedule?: number[]): Promise<unknown> {
    const path = `${PATH}/${encodeURIComponent(id)}`;
    const json = await client.read({ path, mayLack: true, ...(schedule && { schedule }) }, signal);
    if (json !== undefined) answerOf(one, json, path);
    return inner(json, "data");
  }

  const transactions: Listing = {
    ...listingById("capture", toEvent, readOne),
    async readRange({ range, take, signal }) {
      // The filter takes days in a zone that Wompi does not name, so a day more is asked for at each end.
      const days = { from_date: addDays(range.from.slice(0, 10), -1), until_date: addDays(range.to.slice(0, 10), 1) };
      const isInRange = (row: unknown) =>
        ["created_at", "finalized_at"]
          .map((name) => Date.parse(label(row, name) ?? ""))
          .some((time) => time >= Date.parse(range.from) && time < Date.parse(range.to)) || !label(row, "created_at");
      const pages = everyPage(
        (cause) => unreadableAnswer(PATH, cause),
        async ({ number }) => {
          const query = { ...days, page: String(number), page_size: String(PAGE_SIZE) };
          const { data, meta } = answerOf(page, await client.read({ path: PATH, query }, signal), PATH);
          const total = meta?.total_results;
          return { rows: data, total, has_more: total === undefined ? data.length >= PAGE_SIZE : undefined };
        },
      );
      for await (const rows of pages) await take(rows.filter(isInRange));
      return false;
    },
  };
  return {
    listings: [transactions, listingById("payment", toEvent, readOne)],
    sender: senderOf({ checkout: { end }, refund: refundCalls(client, mode) }),
    fetch: (id, signal) => readOne(id, signal, []).then((row) => (row === undefined ? undefined : [toEvent(row)])),
  };
}
