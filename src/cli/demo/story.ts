import { ACCOUNT, type DemoEvent, monoEvent, paymentEvent, pesos } from "./events.ts";

/** A bad afternoon for a receiver: each step is what the sender does, in the order of arrival. */
export function story(): [string, DemoEvent][] {
  const start = Date.now() - 3_600_000;
  const at = (minutes: number) => new Date(start + minutes * 60_000).toISOString();
  const intent = (type: string, state: string, minutes: number) =>
    monoEvent(`collection_intent_${type}`, {
      id: "cint_1042",
      state,
      account_id: ACCOUNT,
      external_id: "order-1042",
      amount: pesos(250_000),
      updated_at: at(minutes),
    });
  const transfer = (id: string, type: string, state: string, amount: number, minutes: number) =>
    monoEvent(`bank_transfer_${type}`, {
      id,
      state,
      batch: { account_id: ACCOUNT },
      entity_id: `invoice-${id.slice(4)}`,
      declination_reason: state === "declined" ? "account_closed" : null,
      amount: pesos(amount),
      updated_at: at(minutes),
    });
  const card = { payment_id: "pay_1043", reference: "order-1043" };

  return [
    ["A PSE payment is credited", intent("credited", "account_credited", 2)],
    ["Mono sends it again", intent("credited", "account_credited", 2)],
    ["Its earlier confirmation comes late", intent("confirmed", "approved_in_provider", 1)],
    [
      "A refund comes before its capture",
      paymentEvent("evt_2", "payment.refunded", at(20), { ...card, refund_id: "ref_1", amount: pesos(30_000) }),
    ],
    [
      "The capture follows, with a fee",
      paymentEvent("evt_1", "payment.captured", at(10), { ...card, amount: pesos(100_000), fee: pesos(2900) }),
    ],
    ["A payout is approved", transfer("trn_77", "approved", "approved", 80_000, 30)],
    ["The bank declines it after all", transfer("trn_77", "change_final_state", "declined", 80_000, 40)],
    ["Another payout is on its way", transfer("trn_78", "fallback_routing", "in_progress", 10_000, 45)],
  ];
}
