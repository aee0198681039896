import { z } from "zod";
import { isRecord } from "../../platform/values/json.ts";
import type { Message } from "../../platform/values/message.ts";
import { currencyInput } from "../../platform/values/money.ts";
import { folded } from "../../platform/values/text.ts";
import type { Listing } from "../api.ts";
import type { ApiClient, ReadRequest } from "../client.ts";
import { label } from "../fields.ts";
import type { GatewayConnection } from "../gateway.ts";
import { answerOf, listingById, unreadableAnswer } from "../gateway.ts";
import { answerEvent } from "../own-events.ts";
import { everyPage } from "../pages.ts";
import { BALANCE } from "../settlement.ts";
import { scaled, signedInput } from "./amounts.ts";
import { commandIn } from "./commands.ts";
import { KNOWS_CATEGORY, LATER_CATEGORIES } from "./kinds.ts";
import { stripeSender } from "./sender.ts";

const page = z.object({ data: z.array(z.looseObject({ id: z.string() })), has_more: z.boolean() });
const funds = z.array(z.object({ amount: signedInput, currency: currencyInput }).transform(scaled));
const balance = z.object({ available: funds, pending: funds });

function pages(client: ApiClient, request: ReadRequest, signal: AbortSignal): AsyncGenerator<unknown[]> {
  const fail = (cause: Message) => unreadableAnswer(request.path, cause);
  return everyPage(fail, async ({ last_id }) => {
    const query = { ...request.query, limit: "100", ...(last_id && { starting_after: last_id }) };
    const { data, has_more } = answerOf(page, await client.read({ ...request, query }, signal), request.path);
    return { rows: data, has_more };
  });
}

function marked(row: unknown): unknown {
  const isLater = Object.hasOwn(LATER_CATEGORIES, folded(label(row, "reporting_category") ?? ""));
  return isLater && isRecord(row) ? { ...row, [KNOWS_CATEGORY]: true } : row;
}

async function* readBalances(client: ApiClient, signal: AbortSignal) {
  const path = "/v1/balance";
  const { available, pending } = answerOf(balance, await client.read({ path }, signal), path);
  const sums = new Map<string, bigint>();
  for (const { amount, currency } of [...available, ...pending])
    sums.set(currency, (sums.get(currency) ?? 0n) + amount);
  for (const [currency, amount] of sums) yield { account_id: BALANCE, amount, currency };
}

const seconds = (time: string): string => String(Math.ceil(Date.parse(time) / 1000));

export function connectToStripe(client: ApiClient, key: string): GatewayConnection {
  // Refunds and balance transactions do not say whether they are tests.
  const mode = /^\w\w_test_/.test(key) ? "test" : "live";
  const toEvent = (row: unknown) => answerEvent(label(row, "object") ?? "", marked(row), mode);
  const byId = (kind: string, list: string, query?: Record<string, string>) =>
    listingById(kind, toEvent, (id, signal) =>
      client.read({ path: `/v1/${list}/${encodeURIComponent(id)}`, query, mayLack: true }, signal),
    );

  // Each transaction brings its charge, refund, dispute or payout along. A late change of an old one has a new transaction.
  const transactions: Listing = {
    ...byId("settlement", "balance_transactions", { "expand[]": "source" }),
    async readRange({ range, take, signal }) {
      const query = {
        "created[gte]": seconds(range.from),
        "created[lt]": seconds(range.to),
        "expand[]": "data.source",
      };
      for await (const rows of pages(client, { path: "/v1/balance_transactions", query }, signal)) await take(rows);
      return false;
    },
  };
  return {
    listings: [
      transactions,
      byId("capture", "charges"),
      byId("payment", "charges"),
      byId("refund", "refunds"),
      byId("payout", "payouts"),
    ],
    readBalances: (signal) => readBalances(client, signal),
    sender: {
      ...stripeSender(client, toEvent),
      async *listPayouts({ from }, signal) {
        const request = { path: "/v1/refunds", query: { "created[gte]": seconds(from) }, schedule: [1, 2] };
        for await (const rows of pages(client, request, signal)) yield rows.filter(commandIn).map(toEvent);
      },
    },
    async fetch(charge, signal) {
      const events: Buffer[] = [];
      for await (const rows of pages(client, { path: "/v1/refunds", query: { charge }, schedule: [] }, signal))
        events.push(...rows.map(toEvent));
      return events;
    },
  };
}
