import { z } from "zod";
import type { Books } from "../../merchants/books/write.ts";
import type { Caller } from "../../merchants/requests/audit.ts";
import type { Db } from "../../platform/db/database.ts";
import { writeTogether } from "../../platform/db/rows.ts";
import { Refusal } from "../../platform/values/refusal.ts";
import { idInput } from "../../platform/values/text.ts";
import { allocationsOf } from "../allocation/members.ts";
import { loadOrders } from "../allocation/orders.ts";
import { reallocate, savingAllocations } from "../allocation/plan.ts";
import { correct, correctionInput } from "../effects.ts";
import { say } from "../messages.ts";
import { recordDecision } from "../resources/decisions.ts";
import { completeTotals, type Located, loadHeads, loadWhole, type Saved } from "../resources/load.ts";
import type { CorrectedOrder } from "./view.ts";
import { findOrder, readExpectedPayment } from "./view.ts";

export const applicationInput = correctionInput.extend({
  resource_id: idInput.describe("The provider's id of a payment or a deposit."),
  source: idInput.optional().describe("Needed only if several sources have that id."),
  move: z.boolean().default(false).describe("Takes it from the order that it pays now."),
  undo: z.boolean().default(false).describe("Takes an earlier application back."),
});
type Application = z.infer<typeof applicationInput>;

async function findReceipt(
  { tx, merchant }: Books,
  { resource_id: id, source }: Application,
  currency: string,
): Promise<Located<Saved>> {
  const heads = (await loadHeads(tx, merchant, [id])).filter((each) => !source || each.source === source);
  await completeTotals(tx, merchant, heads);
  const [found, other] = heads.filter(({ resource }) =>
    resource.totals
      ? resource.totals.some((total) => total.currency === currency && BigInt(total.captured) > 0n)
      : resource.lifecycle.isRefundable && resource.is_posted && resource.currency === currency,
  );
  if (!found) throw Refusal.field(422, "not_applicable", "resource_id", say.nothing_to_apply({ id, currency }));
  if (other && other.source !== found.source)
    throw Refusal.field(
      409,
      "ambiguous_id",
      "source",
      say.id_at_two_sources({ id, first: found.source, second: other.source }),
    );
  return found;
}

/** A person says which order some money is for, whatever its own reference. */
export function applyToOrder(db: Db, caller: Caller, reference: string, input: Application): Promise<CorrectedOrder> {
  const { resource_id: id, note, undo, move } = input;
  const action = undo ? "unapply" : "apply";
  const audited = { action: `expected_payment.${action}`, subject: reference, detail: `${id}: ${note}` };
  // Only a move takes money from one seller for another.
  const asked = { ...input, allow_overdraft: input.allow_overdraft || !move };
  return correct(db, caller, audited, asked, async (books) => {
    const { tx, merchant } = books;
    const order = await findOrder(tx, merchant, reference);
    const { source, resource: receipt } = await findReceipt(books, input, order.currency);
    const isPayment = receipt.kind === "payment";
    const numbers = (isPayment ? await loadWhole(tx, merchant, source, id) : [receipt]).map(({ number }) => number);
    const known = await allocationsOf(tx, numbers);
    const own = known.get(receipt.number);
    if (undo && !(own?.is_applied && own.expected_payment === order.id))
      throw Refusal.field(409, "not_applied", "resource_id", say.not_applied({ id, reference }));
    const orders = [...new Set([...known.values()].flatMap(({ expected_payment }) => expected_payment ?? []))];
    const [paid] =
      undo || move
        ? []
        : await loadOrders(
            tx,
            merchant,
            [],
            orders.filter((each) => each !== order.id),
          );
    if (paid)
      throw Refusal.field(
        409,
        "pays_another_order",
        "resource_id",
        say.pays_another_order({ id, reference: paid.reference }),
      );

    const expected_payment = isPayment && undo ? null : order.id;
    await writeTogether(
      tx,
      savingAllocations(books, [{ resource: receipt.number, expected_payment, is_applied: !undo, counted: 0 }]),
    );
    await reallocate(books, numbers, { orders, asked_by: "resource_id" });
    await recordDecision(books, [receipt.number], { action, by: caller.token, note });
    return readExpectedPayment(tx, merchant, reference);
  });
}
