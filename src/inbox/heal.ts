import type { Merchant, Source } from "../merchants/merchant.ts";
import type { Db } from "../platform/db/database.ts";
import { identify } from "./read.ts";
import { type Delivery, storeDeliveries, storeFirsts } from "./store.ts";

const toDelivery = (
  merchant: Merchant,
  source: Source,
  body: Uint8Array,
  is_from_reconciliation: boolean,
): Delivery => ({
  merchant: merchant.id,
  source: source.name,
  body,
  is_from_reconciliation,
  ...identify(source, body),
});

/** Stores what the provider's API says as events, which then pass every rule that a webhook does. */
export async function storeHealing(
  db: Db,
  merchant: Merchant,
  source: Source,
  bodies: readonly Uint8Array[],
): Promise<void> {
  if (bodies.length)
    await storeDeliveries(
      db,
      bodies.map((body) => toDelivery(merchant, source, body, true)),
    );
}

/** Stores events of Asiento's own making, and counts those that are new. A known one leaves no trace, since nobody delivered it. */
export async function storeOwnEvents(
  db: Db,
  merchant: Merchant,
  events: readonly { source: Source; body: Uint8Array }[],
  { is_from_reconciliation = false } = {},
): Promise<number> {
  if (!events.length) return 0;
  const deliveries = events.map(({ source, body }) => toDelivery(merchant, source, body, is_from_reconciliation));
  return (await storeFirsts(db, deliveries)).length;
}
