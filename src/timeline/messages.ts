import { defineMessages } from "../platform/values/message.ts";

export const say = defineMessages({
  declined_by_code: { en: "The reason given: {code:word}.", es: "Motivo informado: {code:word}." },
  declined_in_words: { en: "The reason given: “{quote}”.", es: "Motivo informado: «{quote}»." },
  resource_not_found: {
    en: "The source {source} has no {kind:word} {id}.",
    es: "La fuente {source} no tiene {id} ({kind:word}).",
  },
  id_ambiguous: {
    en: "Several payments have a {kind:word} {id}. Add ?payment_id= to say which.",
    es: "Varios pagos tienen {id} ({kind:word}). Agregue ?payment_id= para decir cuál.",
  },
});
