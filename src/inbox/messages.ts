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
  test_event_ignored: {
    en: "it is a test, and the books of the source {source} are live; for test books set ASIENTO_MODE=test",
    es: "es una prueba, y los libros de la fuente {source} son reales; para libros de prueba defina ASIENTO_MODE=test",
  },
  live_event_ignored: {
    en: "it is live, and the source {source} is in test mode",
    es: "es real, y la fuente {source} está en modo de prueba",
  },
  fetch_lacks_api: {
    en: "{provider}'s events for {source} cannot be posted until you set {variables}",
    es: "Los eventos de {provider} para {source} no se contabilizan hasta que defina {variables}",
  },
  fetches_failing: {
    en: "{provider} cannot be asked about the payments of {source}: {cause}",
    es: "No se puede consultar a {provider} por los pagos de {source}: {cause}",
  },
  fetch_not_found: {
    en: "{provider} told of the payment {id}, and its API does not have it",
    es: "{provider} avisó del pago {id}, y su API no lo tiene",
  },
  refunds_missing: {
    en: "{provider} has refunded more of the payment {id} than the books know of",
    es: "{provider} ha reembolsado del pago {id} más de lo que conocen los libros",
  },
  will_be_retried: { en: "will be tried again after: {error}", es: "se intentará de nuevo tras: {error}" },
  event_too_deep: { en: "the event nests deeper than {levels} levels", es: "el evento tiene más de {levels} niveles" },
});
