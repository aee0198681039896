import { defineMessages } from "../platform/values/message.ts";

export const say = defineMessages({
  too_many_unknown_tokens: {
    en: "Too many unknown tokens are being tried.",
    es: "Se están probando demasiados tokens desconocidos.",
  },
  token_invalid: {
    en: "Send a known API token as Authorization: Bearer <token>.",
    es: "Envíe un token conocido como Authorization: Bearer <token>.",
  },
  route_unknown: {
    en: "There is no such route. /openapi.json lists them.",
    es: "Esta ruta no existe. /openapi.json las enumera.",
  },
  body_too_large: { en: "The body is larger than {mebibytes} MiB.", es: "El contenido pasa de {mebibytes} MiB." },
  body_compressed: {
    en: "The body has the Content-Encoding {encoding}. Send it uncompressed, and see that no proxy compresses it.",
    es: "El contenido viene comprimido con {encoding}. Envíelo sin comprimir, y revise que ningún proxy lo comprima.",
  },
  sender_too_slow: {
    en: "The body did not arrive in time. Send it again.",
    es: "El contenido no llegó a tiempo. Envíelo de nuevo.",
  },
  body_incomplete: {
    en: "The connection ended before the body did.",
    es: "La conexión terminó antes que el contenido.",
  },
  try_again_shortly: { en: "{cause} Try again shortly.", es: "{cause} Intente de nuevo en un momento." },
  refused_by_framework: {
    en: "{english}",
    es: "La solicitud no se puede atender. Recargue la página e intente de nuevo.",
  },
  internal_error: {
    en: "Asiento failed to answer. Its log has the cause under this request's id.",
    es: "Asiento no pudo responder. La causa está en su registro, bajo el id de esta solicitud.",
  },
  parameter_unknown: {
    en: "is not a parameter of this route; its parameters are {known}",
    es: "no es un parámetro de esta ruta; los suyos son {known}",
  },
  no_parameters: {
    en: "is not a parameter of this route; it has none",
    es: "no es un parámetro de esta ruta, que no tiene ninguno",
  },
  parameter_repeated: { en: "is given more than once", es: "aparece más de una vez" },
  cursor_of_other_filter: {
    en: "is from a list with another {filter}; start again without it",
    es: "es de una lista con otro {filter}; empiece de nuevo sin él",
  },
  body_reserved: {
    en: 'A body that starts with the field "$asiento" is kept for Asiento\'s own events.',
    es: 'Un contenido que empieza con el campo "$asiento" está reservado a los eventos propios de Asiento.',
  },
  source_unknown: {
    en: "No source has this name. Check the URL, and that the source's secret is set.",
    es: "Ninguna fuente tiene este nombre. Revise la URL, y que su secreto esté definido.",
  },
  json_expected: {
    en: "Send the body as JSON, with Content-Type: application/json.",
    es: "Envíe el contenido como JSON, con Content-Type: application/json.",
  },
  json_malformed: { en: "The body is not valid JSON.", es: "El contenido no es JSON válido." },
  json_too_many_values: {
    en: "The body holds more than {limit} values.",
    es: "El contenido tiene más de {limit} valores.",
  },
  json_too_deep: {
    en: "The body nests deeper than {levels} levels.",
    es: "El contenido tiene más de {levels} niveles.",
  },
  idempotency_key_missing: {
    en: "Send an X-Idempotency-Key header, so that a repeat of this request acts once.",
    es: "Envíe el encabezado X-Idempotency-Key, para que repetir esta solicitud actúe una sola vez.",
  },
});
