import { defineMessages } from "../platform/values/message.ts";

export const say = defineMessages({
  event_not_found: {
    en: "The source {source} has no event {event_id}.",
    es: "La fuente {source} no tiene el evento {event_id}.",
  },
  delivery_without_body: {
    en: "Delivery {delivery} has no body of its own: only the first and conflicting ones are kept.",
    es: "La entrega {delivery} no tiene contenido propio: solo se guardan la primera y las que están en conflicto.",
  },
  delivery_not_stored: {
    en: "{cause} The delivery may not be stored; send it again.",
    es: "{cause} Puede que la entrega no se haya guardado; envíela de nuevo.",
  },
  too_many_deliveries: {
    en: "Too many deliveries are waiting to be stored. Send this one again.",
    es: "Hay demasiadas entregas esperando ser guardadas. Envíe esta de nuevo.",
  },
  type_ignored: {
    en: "the source {source} is set to ignore {type}",
    es: "la fuente {source} está configurada para ignorar {type}",
  },
  will_be_retried: { en: "will be tried again after: {error}", es: "se intentará de nuevo tras: {error}" },
  event_too_deep: { en: "the event nests deeper than {levels} levels", es: "el evento tiene más de {levels} niveles" },
});
