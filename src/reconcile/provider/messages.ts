import { defineMessages } from "../../platform/values/message.ts";

export const say = defineMessages({
  state_for_amount: { en: "{state:word} for {amount}", es: "«{state:word}» por {amount}" },
  state_alone: { en: "{state:word}", es: "«{state:word}»" },
  row_unreadable: {
    en: "{provider}'s {kind:word} {id} cannot be read: {reason}",
    es: "No se puede leer {id} ({kind:word}) de {provider}: {reason}",
  },

  stuck_open: {
    en: "{kind:word} {id} has been {state:word} since {since}",
    es: "{id} ({kind:word}) sigue en {state:word} desde el {since}",
  },
  state_mismatch: {
    en: "{kind:word} {id} is {ours} in the books, and {theirs} at {provider}",
    es: "{id} ({kind:word}) está en {ours} en los libros, y en {theirs} en {provider}",
  },
  older_state: {
    en: "{kind:word} {id} is {theirs} at {provider}, and was {ours} in the books",
    es: "{id} ({kind:word}) está en {theirs} en {provider}, y estaba en {ours} en los libros",
  },
  missing_in_books: {
    en: "{kind:word} {id} is {theirs} at {provider}, and was not in the books",
    es: "{id} ({kind:word}) está en {theirs} en {provider}, y no estaba en los libros",
  },
  missing_at_provider: {
    en: "{kind:word} {id} is {ours} in the books, and {provider} does not have it",
    es: "{id} ({kind:word}) está en {ours} en los libros, y {provider} no lo tiene",
  },
  resource_named: { en: "{kind:word} {id}", es: "{id} ({kind:word})" },
  booking_named: {
    en: "journal {number}, booked from a statement,",
    es: "el asiento {number}, registrado desde un extracto,",
  },
  same_money: {
    en: "{one} looks like the same {amount} as {other}",
    es: "{one} parece el mismo dinero, {amount}, que {other}",
  },
  order_paid_twice: {
    en: "{reference} was paid twice: as {kind:word} {id} and as {other_kind:word} {other_id}",
    es: "{reference} se pagó dos veces: como {kind:word} {id} y como {other_kind:word} {other_id}",
  },
  range_empty: { en: "must be after from", es: "debe ser posterior a la fecha inicial" },
});
