import { type CommandView, listCommands } from "../commands/view.ts";
import { findResources, type ResourceView } from "../ledger/resources/find.ts";
import { isPartOfPayment } from "../lifecycle/tables.ts";
import type { Merchant } from "../merchants/merchant.ts";
import type { Db } from "../platform/db/database.ts";
import { lifecycleOf } from "../providers/registry.ts";
import { commandMatch, type Match, resourceMatch, withoutRepeats } from "./match.ts";

const MAX_RELATED = 20;

/** What belongs to a payment, and has a story of its own. */
export interface Related {
  /** The transfers that send its money back. */
  refunds: Match[];
  /** The payment that it sends back. */
  refunded: Match[];
  /** The newest others on its link, or with its reference. */
  attempts: Match[];
}

export async function findRelated(
  db: Db,
  merchant: Merchant,
  resource: ResourceView | undefined,
  command: CommandView | undefined,
): Promise<Related> {
  const resourcesBy = async (search: string | null | undefined) =>
    search ? (await findResources(db, merchant, { search, limit: MAX_RELATED })).data : [];
  const commandsBy = async (search: string | undefined) =>
    search ? (await listCommands(db, merchant, { search, limit: MAX_RELATED })).data : [];
  const isAttempt = ({ kind }: ResourceView) =>
    kind === "payment" || (lifecycleOf(kind).isSale && !isPartOfPayment(kind));

  // Mono's `reference` may be one for a whole shop, so it tells of the same order only on a gateway's payment.
  const keys =
    resource && isAttempt(resource)
      ? [resource.parent_id, resource.external_id ?? (resource.kind === "payment" ? resource.reference : null)]
      : [];
  const others = (await Promise.all(keys.map(resourcesBy)))
    .flat()
    .filter((each) => isAttempt(each) && each.id !== resource?.id);
  const retries = (await commandsBy(command?.reference)).filter(
    ({ id, reference }) => reference === command?.reference && id !== command.id,
  );
  return {
    refunds: (await commandsBy(resource?.id)).filter(({ refund_of }) => refund_of === resource?.id).map(commandMatch),
    refunded: (await resourcesBy(command?.refund_of)).filter(({ id }) => id === command?.refund_of).map(resourceMatch),
    attempts: withoutRepeats(others, retries),
  };
}
