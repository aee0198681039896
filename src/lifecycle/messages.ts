import { defineMessages } from "../platform/values/message.ts";

export const say = defineMessages({
  state_fixed: {
    en: "{kind:word} {id} is a {held:word}, and {teller} calls it a {state:word}",
    es: "{id} ({kind:word}) es «{held:word}», y {teller} lo llama «{state:word}»",
  },
  terms_differ: {
    en: "{kind:word} {id} settled as {held}, and {teller} says {terms}",
    es: "{id} ({kind:word}) se liquidó como {held}, y {teller} dice {terms}",
  },
  booked_otherwise: {
    en: "{kind:word} {id} is posted, and {teller} gives the same totals another type or other deductions",
    es: "{id} ({kind:word}) ya se contabilizó, y {teller} da a los mismos totales otro tipo u otros descuentos",
  },
  undone_for_other_amount: {
    en: "{kind:word} {id} settled as {settled}, and is {state:word} for {amount}; all of it was reversed",
    es: "{id} ({kind:word}) se liquidó por {settled}, y pasó a «{state:word}» por {amount}; se reversó completo",
  },
  this_event: { en: "this event", es: "este evento" },
  terms_alone: { en: "{amount}", es: "{amount}" },
  terms_with_fee: { en: "{terms}, fee {fee}", es: "{terms}, comisión {fee}" },
  terms_with_account: { en: "{terms}, account {account_id}", es: "{terms}, cuenta {account_id}" },
  terms_with_parent: { en: "{terms}, part of {parent_id}", es: "{terms}, parte de {parent_id}" },
  state_repeated: {
    en: "{kind:word} {id} is already {held:word}; {state} again changes nothing",
    es: "{id} ({kind:word}) ya está en «{held:word}»; repetirlo no cambia nada",
  },
  state_regressed: {
    en: "{kind:word} {id} is already {held:word}, and does not go back to {state:word}",
    es: "{id} ({kind:word}) ya está en «{held:word}» y no retrocede a «{state:word}»",
  },
  refund_not_covered: {
    en: "refund {id} is for {amount}, and payment {payment_id} has {left} left to refund",
    es: "El reembolso {id} es por {amount}, y al pago {payment_id} le quedan {left} por reembolsar",
  },
  refund_may_be_release: {
    en: "refund {id} is for just what payment {payment_id} left uncaptured, and may be only the release of that",
    es: "El reembolso {id} es justo por lo que el pago {payment_id} dejó sin capturar, y puede ser solo su liberación",
  },
  may_be_same_money: {
    en: "{kind:word} {id}, which is {state:word}, may be the same money as {other}, so only that one is posted",
    es: "{id} ({kind:word}), en «{state:word}», puede ser el mismo dinero que {other}, así que solo este último se contabilizó",
  },
  states_contradict: {
    en: "{kind:word} {id} was reported both {one:word} and {other:word}",
    es: "{id} ({kind:word}) se informó como «{one:word}» y como «{other:word}»",
  },
  opening_changed: {
    en: "{kind:word} {id} settled before the books' start, and has since become {state:word}",
    es: "{id} ({kind:word}) se liquidó antes del inicio de los libros, y después pasó a «{state:word}»",
  },
});
