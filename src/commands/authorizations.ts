import type { z } from "zod";
import { loadHeads } from "../ledger/resources/load.ts";
import { shownState } from "../lifecycle/payment.ts";
import type { Books } from "../merchants/books/write.ts";
import { moneyOf } from "../platform/values/message.ts";
import { Refusal } from "../platform/values/refusal.ts";
import type { captureInput, Money } from "../providers/gateway-commands.ts";
import { say } from "./messages.ts";
import { lockCommands } from "./rows.ts";
import { STATES } from "./state.ts";

/** Refuses to capture or cancel what is no authorisation at that source, more than it is for, or what another command is deciding. */
export async function checkAuthorization(
  books: Books,
  { source, kind, states }: { source: string; kind: string; states: readonly string[] },
  { payment_id: id, amount: money }: z.output<typeof captureInput>,
): Promise<Money> {
  const found = await loadHeads(books.tx, books.merchant, [id]);
  const payment = found.find((each) => each.source === source && each.resource.kind === "payment")?.resource;
  if (!payment) throw Refusal.field(422, "not_authorized", "params.payment_id", say.no_such_payment({ source, id }));
  if (payment.is_voided || !states.includes(payment.state))
    throw Refusal.field(
      422,
      "not_authorized",
      "params.payment_id",
      say.payment_not_authorized({ id, state: shownState(payment) }),
    );
  const whole = { amount: payment.amount ?? 0n, currency: payment.currency ?? "" };
  const fits =
    !money ||
    (money.currency === whole.currency &&
      (kind === "capture" ? money.amount <= whole.amount : money.amount === whole.amount));
  if (!fits)
    throw Refusal.field(
      422,
      "invalid_field",
      "params.amount",
      say.authorized_for_other_amount({ id, amount: moneyOf(whole.amount, whole.currency) }),
    );
  const rival = (await lockCommands(books, "payment_id", [id])).find(
    (each) => each.source === source && !each.sends_money && STATES[each.state].is_live && each.state !== "settled",
  );
  if (rival) throw Refusal.field(409, "command_in_flight", "params.payment_id", say.authorization_in_use(rival));
  return money ?? whole;
}
