import { z } from "zod";
import type { Listing } from "../api.ts";
import type { ApiClient, ReadRequest } from "../client.ts";
import type { GatewayConnection } from "../gateway.ts";
import { answerOf, listingById, unreadableAnswer } from "../gateway.ts";
import { answerEvent } from "../own-events.ts";
import { everyPage, idIn } from "../pages.ts";
import { mercadoPagoSender } from "./sender.ts";

const SEARCH = "/v1/payments/search";
const one = z.object({ status: z.string() });

const page = z.object({ results: z.array(z.unknown()), paging: z.object({ total: z.int() }) });

export function connectToMercadoPago(client: ApiClient): GatewayConnection {
  /** The token's own account, by which a payment that it made is told from one that it collected. */
  let user_id: string | null | undefined;

  async function read(request: ReadRequest, signal: AbortSignal): Promise<unknown> {
    if (user_id === undefined)
      user_id = idIn(await client.read({ ...request, path: "/users/me", query: {}, mayLack: true }, signal), "id");
    return client.read(request, signal);
  }

  const toEvent = (payment: unknown) => answerEvent("payment", { user_id, payment });
  async function readOne(id: string, signal: AbortSignal, schedule?: number[]): Promise<unknown> {
    const path = `/v1/payments/${encodeURIComponent(id)}`;
    const json = await read({ path, mayLack: true, ...(schedule && { schedule }) }, signal);
    if (json !== undefined) answerOf(one, json, path);
    return json;
  }

  const payments: Listing = {
    ...listingById("capture", toEvent, readOne),
    async readRange({ range, take, signal }) {
      const dates = { begin_date: new Date(range.from).toISOString(), end_date: new Date(range.to).toISOString() };
      const pages = everyPage(
        (cause) => unreadableAnswer(SEARCH, cause),
        async ({ offset }) => {
          const query = {
            range: "date_last_updated",
            ...dates,
            sort: "date_created",
            criteria: "asc",
            limit: "100",
            offset: String(offset),
          };
          const { results, paging } = answerOf(page, await read({ path: SEARCH, query }, signal), SEARCH);
          return { rows: results, total: paging.total };
        },
      );
      for await (const rows of pages) await take(rows);
      return false;
    },
  };
  return {
    listings: [payments, listingById("payment", toEvent, readOne)],
    sender: mercadoPagoSender(client, toEvent),
    fetch: (id, signal) => readOne(id, signal, []).then((row) => (row === undefined ? undefined : [toEvent(row)])),
  };
}
