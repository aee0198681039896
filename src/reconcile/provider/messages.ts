import { defineMessages } from "../../platform/values/message.ts";

export const say = defineMessages({
  state_for_amount: { en: "{state} for {amount}", es: "«{state:word}» por {amount}" },
  state_alone: { en: "{state}", es: "«{state:word}»" },
  row_unreadable: {
    en: "{provider}'s {kind} {id} cannot be read: {reason}",
    es: "No se puede leer {id} ({kind:word}) de {provider}: {reason}",
  },

  stuck_open: {
    en: "{kind} {id} has been {state} since {since}",
    es: "{id} ({kind:word}) sigue en {state} desde el {since}",
  },
  state_mismatch: {
    en: "{kind} {id} is {ours} in the books, and {theirs} at {provider}",
    es: "{id} ({kind:word}) está en {ours} en los libros, y en {theirs} en {provider}",
  },
  older_state: {
    en: "{kind} {id} is {theirs} at {provider}, and was {ours} in the books",
    es: "{id} ({kind:word}) está en {theirs} en {provider}, y estaba en {ours} en los libros",
  },
  missing_in_books: {
    en: "{kind} {id} is {theirs} at {provider}, and was not in the books",
    es: "{id} ({kind:word}) está en {theirs} en {provider}, y no estaba en los libros",
  },
  missing_at_provider: {
    en: "{kind} {id} is {ours} in the books, and {provider} does not have it",
    es: "{id} ({kind:word}) está en {ours} en los libros, y {provider} no lo tiene",
  },
  resource_named: { en: "{kind} {id}", es: "{id} ({kind:word})" },
  booking_named: {
    en: "journal {number}, booked from a statement,",
    es: "el asiento {number}, registrado desde un extracto,",
  },
  same_money: {
    en: "{one} looks like the same {amount} as {other}",
    es: "{one} parece el mismo dinero, {amount}, que {other}",
  },
  order_paid_twice: {
    en: "{reference} was paid twice: as {kind} {id} and as {other_kind} {other_id}",
    es: "{reference} se pagó dos veces: como {kind:word} {id} y como {other_kind:word} {other_id}",
  },
  range_empty: { en: "must be after from", es: "debe ser posterior a la fecha inicial" },
});
