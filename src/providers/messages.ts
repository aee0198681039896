import { defineMessages } from "../platform/values/message.ts";

export const say = defineMessages({
  field_not_text: { en: "{field}: must be text", es: "{field}: debe ser texto" },
  body_gzipped: { en: "the body is compressed with gzip", es: "el contenido está comprimido con gzip" },
  body_not_json: { en: "the body is not a JSON object", es: "el contenido no es un objeto JSON" },
  state_expected: { en: "must be one of {states:word}", es: "debe ser uno de {states:word}" },
  state_unknown: {
    en: '"{state}" is unknown; it must be one of {states:word}',
    es: '"{state}" es desconocido; debe ser uno de {states:word}',
  },
  type_unknown: {
    en: "{type} is not a type that this release knows; replay it after an upgrade",
    es: "esta versión no conoce el tipo {type}; reprocéselo tras actualizar",
  },
  unix_time_expected: {
    en: "must be a time in whole seconds since 1970",
    es: "debe ser una hora en segundos enteros desde 1970",
  },
  row_type_unknown: {
    en: 'the gateway\'s row {id} is of the unknown type "{type}", and was posted to liabilities:unapplied',
    es: "La fila {id} de la pasarela es de un tipo desconocido, «{type}», y se contabilizó en liabilities:unapplied",
  },
  list_repeats: { en: "the list does not go on to its next page", es: "la lista no avanza a su página siguiente" },
  list_ends_early: {
    en: "the list ended after {count} of its {total} rows",
    es: "la lista terminó tras {count} de sus {total} filas",
  },
  will_be_fetched: {
    en: "it only says that the payment {id} has changed, which is then fetched",
    es: "solo avisa que el pago {id} cambió, y este se consulta aparte",
  },
  waits_for_code: {
    en: "{provider} waits for an administrator's code for its batch",
    es: "{provider} espera el código de un administrador para su lote",
  },
  moves_no_money: { en: "{type} moves no money", es: "{type} no mueve dinero" },
  fee_in_other_currency: { en: "must be the amount's currency", es: "debe ser la moneda del valor" },
  fee_too_large: { en: "must not exceed the amount", es: "no debe superar el valor" },
  signature_missing: {
    en: "The delivery has no readable signature in {headers}.",
    es: "La entrega no trae una firma legible en {headers}.",
  },
  signature_mismatch: {
    en: "The signature matches none of this source's secrets. Check the secret, and that no proxy rewrites the body.",
    es: "La firma no coincide con ningún secreto de esta fuente. Revise el secreto, y que ningún proxy altere el contenido.",
  },
  signature_too_old: {
    en: "The signature's time is {seconds} s behind this server's, and {allowed} s are allowed. Check both clocks.",
    es: "La hora de la firma va {seconds} s por detrás de la del servidor, y se admiten {allowed} s. Revise ambos relojes.",
  },
  signature_too_new: {
    en: "The signature's time is {seconds} s ahead of this server's, and {allowed} s are allowed. Check both clocks.",
    es: "La hora de la firma va {seconds} s por delante de la del servidor, y se admiten {allowed} s. Revise ambos relojes.",
  },
  provider_answered: { en: "{provider} answered {status}", es: "{provider} respondió {status}" },
  with_quote: { en: "{summary}: {quote:word}", es: "{summary}: {quote:word}" },
  read_failed: { en: "GET {path}: {cause}", es: "GET {path}: {cause}" },
  with_request_id: { en: "{cause} {request_id}", es: "{cause} {request_id}" },
  asked_to_wait: {
    en: "{provider} asked not to be called until {until}",
    es: "{provider} pidió no ser llamado hasta el {until}",
  },
  amount_too_large_for_gateway: {
    en: "is more than a gateway takes",
    es: "es más de lo que admite una pasarela",
  },
  pesos_expected: {
    en: "must be COP",
    es: "debe ser COP",
  },
  whole_pesos_expected: {
    en: "must be whole pesos, with no centavos",
    es: "debe ser en pesos enteros, sin centavos",
  },
  gateway_reports: {
    en: "the gateway reports the {kind:word} as {state:word}",
    es: "la pasarela informa «{state:word}» ({kind:word})",
  },
  answer_lacks_id: {
    en: "the answer lacks the id or the address of what was made",
    es: "la respuesta no trae el id o la dirección de lo que se creó",
  },
  amount_unreadable: {
    en: "{field} must be an amount above zero in major units, such as 59900.50",
    es: "{field} debe ser un valor mayor que cero, como 59900.50",
  },
  nanoseconds_expected: {
    en: "must be a Unix time in nanoseconds",
    es: "debe ser una hora Unix en nanosegundos",
  },
  tip_invalid: {
    en: "the tip must be an amount below the total",
    es: "la propina debe ser un valor menor que el total",
  },
  body_not_form: {
    en: "the body is neither a form nor a JSON object",
    es: "el contenido no es un formulario ni un objeto JSON",
  },
  notice_is_fetched: {
    en: "its signature does not cover all that decides the money, so {id} is fetched",
    es: "su firma no cubre todo lo que decide el dinero, así que {id} se consulta aparte",
  },
  reference_paid_twice: {
    en: "the reference {id} was paid in several orders at PayU ({orders}), and only the first is posted",
    es: "la referencia {id} se pagó en varias compras en PayU ({orders}), y solo la primera se contabilizó",
  },
  iva_too_large: {
    en: "must be less than the amount",
    es: "debe ser menor que el valor",
  },
  nothing_to_refund_there: {
    en: "the gateway has no approved payment under {id}",
    es: "la pasarela no tiene un pago aprobado con {id}",
  },
  login_failed: {
    en: "{provider} did not accept the keys: {cause}",
    es: "{provider} no aceptó las llaves: {cause}",
  },
  movement_lacks_head: {
    en: "is empty, and no movement begins above it",
    es: "está vacía, y ningún movimiento empieza arriba",
  },
  movement_lacks_id: {
    en: "must be the movement's id",
    es: "debe ser el id del movimiento",
  },
  movement_does_not_add_up: {
    en: "begins a movement whose concepts do not add up to its totals. Upload the file as PayU wrote it, unsorted",
    es: "empieza un movimiento cuyos conceptos no suman sus totales. Suba el archivo como lo entregó PayU, sin ordenar",
  },
  concept_unknown: {
    en: "is not a concept that Asiento knows. Download the statement in English, or take this movement out and post it by hand",
    es: "no es un concepto que Asiento conozca. Descargue el extracto en inglés, o retire este movimiento y contabilícelo a mano",
  },
  statement_moves_nothing: {
    en: "No movement in this statement moves money.",
    es: "Ningún movimiento de este extracto mueve dinero.",
  },
});
