import { planAllocation } from "../../ledger/allocation/plan.ts";
import { isKnown } from "../../ledger/allocation/progress.ts";
import { netOf, stateOfOrder } from "../../ledger/allocation/shares.ts";
import { unreleasedOf } from "../../ledger/allocation/unreleased.ts";
import { postingOf } from "../../ledger/movements.ts";
import { resourceKey } from "../../ledger/resources/load.ts";
import type { Merchant } from "../../merchants/merchant.ts";
import type { Db } from "../../platform/db/database.ts";
import { canonicalJson } from "../../platform/values/json.ts";
import { moneyOf } from "../../platform/values/message.ts";
import type { Findings } from "./findings.ts";
import { say } from "./messages.ts";

/** An order with more movements is read whole only for the first page that has one of them. */
const LARGE_FROM = 20;

/** Each movement is in the accounts that its rules, its order and people's decisions give it, and each order's sums are its movements'. */
export async function verifyAllocation(
  tx: Db,
  merchant: Merchant,
  numbers: readonly number[],
  findings: Findings,
  large_orders: Set<number>,
): Promise<void> {
  const { movements, orders } = await planAllocation(tx, merchant, numbers, {
    needsAll: ({ id }) => !large_orders.has(id),
    countsReopened: true,
  });
  for (const { order } of orders) if (order.movements > LARGE_FROM) large_orders.add(order.id);
  const asked = new Set(numbers);
  for (const { source, resource, order, allocation, differences } of movements.filter((each) =>
    asked.has(each.resource.number),
  )) {
    const lacking = differences.flatMap(({ shares }) =>
      shares.map((share) => postingOf(share, resource.currency ?? "")),
    );
    const postings = lacking.map(({ direction: side, account, amount, currency }) =>
      say.posting_found({ side, account, amount: moneyOf(amount, currency) }),
    );
    if (postings.length) findings.add("allocation", resourceKey(source, resource), say.accounts_differ({ postings }));
    if ((order?.id ?? null) !== (allocation?.expected_payment ?? null))
      findings.add("allocation", resourceKey(source, resource), say.order_differs());
  }
  for (const progress of orders) {
    const { order, paid, refunded } = progress;
    const isHeldRightly =
      canonicalJson(order.unreleased) === canonicalJson(unreleasedOf(order, netOf(order, progress)));
    if (isKnown(progress) && order.state === stateOfOrder(order, progress) && isHeldRightly) continue;
    findings.add(
      "allocation",
      order.reference,
      say.progress_differs({ paid: moneyOf(paid, order.currency), refunded: moneyOf(refunded, order.currency) }),
    );
  }
}
