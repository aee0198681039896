import { z } from "zod";
import { type Page, readCursor, shortPageInput, toPage } from "../platform/db/page.ts";
import type { Clock } from "../platform/values/clock.ts";
import { idInput } from "../platform/values/text.ts";
import type { Bank } from "../providers/api.ts";
import type { ConnectionOf } from "./connections.ts";
import type { Merchant } from "./merchant.ts";

const FRESH_FOR_MS = 6 * 3_600_000;
const RETRY_AFTER_MS = 60_000;

export const banksInput = shortPageInput.extend({
  source: idInput.default("mono"),
  kind: z.enum(["transfers", "pse"]).default("transfers"),
});
export const bankView = z.object({
  code: z.string(),
  name: z.string(),
  account_types: z.array(z.string()).describe("Empty where Mono does not say."),
});

export type ListBanks = (merchant: Merchant, input: z.infer<typeof banksInput>) => Promise<Page<Bank>>;

/** Caches the provider's list of banks. Concurrent callers share one request, and if it fails they get the last list. */
export function cacheBanks(connectionOf: ConnectionOf, clock: Clock): ListBanks {
  const cache = new Map<string, { until_ms: number; banks: Promise<Bank[]> }>();
  async function whole(merchant: Merchant, source: string, kind: string): Promise<Bank[]> {
    const { listBanks = async () => [] } = connectionOf(merchant, source, "banking");
    const key = `${source} ${kind}`;
    const old = cache.get(key);
    if (old && old.until_ms > clock()) return old.banks;
    const banks = listBanks(kind).catch((error: unknown) => {
      if (old) cache.set(key, { ...old, until_ms: clock() + RETRY_AFTER_MS });
      else cache.delete(key);
      return old?.banks ?? Promise.reject(error);
    });
    cache.set(key, { until_ms: clock() + FRESH_FOR_MS, banks });
    return banks;
  }
  return async (merchant, { source, kind, limit, cursor }) => {
    const first = readCursor(cursor, z.int().min(0)) ?? 0;
    return toPage((await whole(merchant, source, kind)).slice(first), limit, () => first + limit);
  };
}
