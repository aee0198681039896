import { defineMessages } from "../platform/values/message.ts";

export const say = defineMessages({
  source_without_api: {
    en: "this merchant has no source named {source} whose provider does that",
    es: "este comercio no tiene una fuente {source} cuyo proveedor haga eso",
  },
  api_not_configured: {
    en: "nothing is sent to {provider} for {source} until you set {variables}, or give the source its own in the config file",
    es: "no se envía nada a {provider} para {source} hasta que defina {variables}, o configure la fuente en el archivo",
  },
  too_many_writes: {
    en: "Too many writes to these books are waiting. Try again shortly.",
    es: "Hay demasiadas escrituras esperando en estos libros. Intente de nuevo en un momento.",
  },
  ids_empty: { en: "must name at least one", es: "marque al menos una" },
  ids_too_many: { en: "must name at most {limit}", es: "debe nombrar máximo {limit}" },
  idempotency_key_reused: {
    en: "This idempotency key was used for another request. Send that one unchanged, or use a new key.",
    es: "Esta llave de idempotencia se usó para otra solicitud. Envíe aquella sin cambios, o use una llave nueva.",
  },
  run_interrupted: {
    en: "It was interrupted {times} times. Start it again.",
    es: "Se interrumpió {times} veces. Iníciela de nuevo.",
  },
  too_many_runs: {
    en: "{limit} runs of this kind are unfinished. Wait for one to end.",
    es: "Hay {limit} ejecuciones de este tipo sin terminar. Espere a que termine una.",
  },
  run_finished: { en: "The run {id} is {state:word} already.", es: "La ejecución {id} ya terminó ({state:word})." },
  run_not_found: { en: "There is no {kind:word} {id}.", es: "No existe la {kind:word} {id}." },
  scope_missing: {
    en: "This needs the scope {scope}, which the token {token} does not have.",
    es: "Esto requiere el permiso {scope}, que el token {token} no tiene.",
  },
  third_party_invalid: {
    en: "must be a document's number, or a NIT with its right check digit",
    es: "debe ser un número de documento, o un NIT con su dígito de verificación correcto",
  },
  personal_data_hidden: {
    en: "The token {token} is set to see no personal data.",
    es: "El token {token} está configurado para no ver datos personales.",
  },
  source_name_invalid: {
    en: "a name has up to 64 lower-case letters, digits, - or _",
    es: "un nombre tiene hasta 64 letras minúsculas, dígitos, - o _",
  },
});
