import type { Merchant, Source } from "../config/config.ts";
import type { Db } from "../platform/db/database.ts";
import { identify } from "./read.ts";
import { storeDeliveries } from "./store.ts";

/** Stores what the provider's API says as events, which then pass every rule that a webhook does. */
export async function storeHealing(
  db: Db,
  merchant: Merchant,
  source: Source,
  bodies: readonly Uint8Array[],
): Promise<void> {
  const deliveries = bodies.map((body) => ({
    merchant: merchant.id,
    source: source.name,
    body,
    is_from_reconciliation: true,
    ...identify(source, body),
  }));
  if (deliveries.length) await storeDeliveries(db, deliveries);
}
