import { z } from "zod";
import { scopeOf } from "../../lifecycle/resource.ts";
import type { Caller } from "../../merchants/requests/audit.ts";
import type { Db } from "../../platform/db/database.ts";
import { writeTogether } from "../../platform/db/rows.ts";
import { accountInput } from "../../platform/values/account.ts";
import { coded, wordingOutput } from "../../platform/values/message.ts";
import { Refusal } from "../../platform/values/refusal.ts";
import { idInput } from "../../platform/values/text.ts";
import { isSourceAccount } from "../chart.ts";
import { correct, correctionInput, correctionView } from "../effects.ts";
import { say } from "../messages.ts";
import { recordDecision } from "../resources/decisions.ts";
import { loadWhole } from "../resources/load.ts";
import { loadBooked } from "./booked.ts";
import { findManualTwins } from "./manual-twins.ts";
import { allocationsOf, isReportRow } from "./members.ts";
import { loadOrders } from "./orders.ts";
import { reallocate, savingAllocations } from "./plan.ts";
import { BEFORE_VERSIONS } from "./rule-sets.ts";
import { isSharedOut } from "./shares.ts";

export const moveInput = correctionInput
  .extend({
    source: idInput,
    resource_id: idInput.describe("The provider's id of a payment, a deposit or a transfer."),
    account: accountInput.optional().describe("Its new account opposite cash."),
    undo: z.boolean().default(false).describe("In place of `account`: puts it back where its rules have it."),
  })
  .refine(({ account, undo }) => Boolean(account) !== undo, { error: coded(say.account_or_undo()), path: ["account"] });

export const moveView = correctionView.extend({ warnings: z.array(wordingOutput) });
export type MoveView = z.infer<typeof moveView>;

/** Puts one movement, or a payment's captures, in another account. No later reclassification moves it again. */
export function moveResource(db: Db, caller: Caller, input: z.infer<typeof moveInput>): Promise<MoveView> {
  const { source, resource_id: id, account, note, undo } = input;
  const action = undo ? "unmove" : "move";
  const audited = {
    action: `resource.${action}`,
    subject: `${source}/${id}`,
    detail: account ? `${account}: ${note}` : note,
  };
  return correct(db, caller, audited, input, async (books) => {
    const { tx, merchant } = books;
    if (account && isSourceAccount(merchant, account))
      throw Refusal.field(422, "invalid_field", "account", say.move_to_cash({ account }));
    const movements = (await loadWhole(tx, merchant, source, id)).filter(
      (each) =>
        each.is_posted &&
        !isReportRow(each) &&
        each.kind !== "conversion" &&
        (each.kind === "capture" || !scopeOf(each)),
    );
    if (!movements.length) throw Refusal.field(422, "not_movable", "resource_id", say.nothing_to_move({ source, id }));
    const numbers = movements.map(({ number }) => number);
    const known = [...(await allocationsOf(tx, numbers)).values()];
    const shared = (
      await loadOrders(
        tx,
        merchant,
        [],
        known.flatMap(({ expected_payment }) => expected_payment ?? []),
      )
    ).find(isSharedOut);
    if (shared)
      throw Refusal.field(
        409,
        "order_has_splits",
        "resource_id",
        say.move_is_of_order({ id, reference: shared.reference }),
      );

    const booked = await loadBooked(tx, merchant, new Map(movements.map((each) => [each.number, each])));
    const rows = movements.map(({ number, rules_version }) => {
      // No rules are known for what an earlier release posted, so it goes back to the account of its first journal.
      const first = rules_version === BEFORE_VERSIONS ? booked.get(number)?.lines[0]?.account : undefined;
      return { resource: number, moved_to: account ?? first ?? null };
    });
    await writeTogether(tx, savingAllocations(books, rows));
    await reallocate(books, numbers);
    await recordDecision(books, numbers, { action, by: caller.token, note });
    const moves = movements.flatMap(({ number, currency }) => {
      const from = booked.get(number)?.account;
      return from && account && currency ? { from, to: account, currency } : [];
    });
    return { warnings: await findManualTwins(tx, merchant, moves) };
  });
}
