import { z } from "zod";
import type { Connection, Listing } from "../api.ts";
import type { ApiClient, ReadRequest } from "../client.ts";
import { answerOf, listingById, unreadableAnswer } from "../gateway.ts";
import { say } from "../messages.ts";
import { answerEvent } from "../own-events.ts";
import { idIn } from "./signature.ts";

const SEARCH = "/v1/payments/search";

const page = z.object({ results: z.array(z.unknown()), paging: z.object({ total: z.int() }) });

export function connectToMercadoPago(client: ApiClient): Omit<Connection, "channels" | "paceFor"> {
  /** The token's own account, by which a payment that it made is told from one that it collected. */
  let user_id: string | null | undefined;

  async function read(request: ReadRequest, signal: AbortSignal): Promise<unknown> {
    if (user_id === undefined)
      user_id = idIn(await client.read({ ...request, path: "/users/me", query: {}, mayLack: true }, signal), "id");
    return client.read(request, signal);
  }

  const toEvent = (payment: unknown) => answerEvent("payment", { user_id, payment });
  const readOne = (id: string, signal: AbortSignal, schedule?: number[]) =>
    read({ path: `/v1/payments/${encodeURIComponent(id)}`, mayLack: true, ...(schedule && { schedule }) }, signal);

  const payments: Listing = {
    ...listingById("capture", toEvent, readOne),
    async readRange({ range, take, signal }) {
      const dates = { begin_date: new Date(range.from).toISOString(), end_date: new Date(range.to).toISOString() };
      for (let count = 0; ; ) {
        const query = {
          range: "date_last_updated",
          ...dates,
          sort: "date_created",
          criteria: "asc",
          limit: "100",
          offset: String(count),
        };
        const { results, paging } = answerOf(page, await read({ path: SEARCH, query }, signal), SEARCH);
        await take(results);
        count += results.length;
        if (count >= paging.total) return false;
        if (!results.length) throw unreadableAnswer(SEARCH, say.list_ends_early({ count, total: paging.total }));
      }
    },
  };
  return {
    listings: [payments, listingById("payment", toEvent, readOne)],
    fetch: (id, signal) => readOne(id, signal, []).then((row) => (row === undefined ? undefined : [toEvent(row)])),
  };
}
