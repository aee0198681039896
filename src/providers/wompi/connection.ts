import { z } from "zod";
import { addDays } from "../../platform/values/calendar.ts";
import type { Connection, Listing } from "../api.ts";
import type { ApiClient } from "../client.ts";
import { inner, label } from "../fields.ts";
import { answerOf, listingById, unreadableAnswer } from "../gateway.ts";
import { answerEvent } from "../own-events.ts";
import { everyPage } from "../pages.ts";

const PAGE_SIZE = 200;
const PATH = "/v1/transactions";

const one = z.object({ data: z.looseObject({ id: z.string(), status: z.string() }) });
const page = z.object({
  data: z.array(z.looseObject({ id: z.string() })),
  meta: z.object({ total_results: z.int().optional() }).nullish(),
});

export const isSandboxKey = (key: string): boolean => key.startsWith("prv_test_");

export function connectToWompi(client: ApiClient, key: string): Omit<Connection, "channels" | "paceFor"> {
  const toEvent = (transaction: unknown) =>
    answerEvent("transaction", { transaction }, isSandboxKey(key) ? "test" : "live");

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
    fetch: (id, signal) => readOne(id, signal, []).then((row) => (row === undefined ? undefined : [toEvent(row)])),
  };
}
