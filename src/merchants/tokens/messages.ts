import { defineMessages } from "../../platform/values/message.ts";

export const say = defineMessages({
  token_name_invalid: {
    en: "must have up to 64 lower-case letters, digits, ., @, - or _",
    es: "debe tener hasta 64 minúsculas sin tilde, dígitos, ., @, - o _",
  },
  token_name_taken: {
    en: "a token is or was named {name}; choose another name",
    es: "ya hay o hubo un token llamado {name}; elija otro nombre",
  },
  token_needs_scope: { en: "must name at least one", es: "marque al menos uno" },
  token_expires_early: { en: "must lie in the future", es: "debe estar en el futuro" },
  token_not_found: { en: "There is no token {name}.", es: "El token {name} no existe." },
  token_configured: {
    en: "The token {name} is in the configuration. Take it out there, and restart.",
    es: "El token {name} está en la configuración. Quítelo de allí y reinicie.",
  },
  token_sees_more: {
    en: "a token that sees no personal data cannot make one that does",
    es: "un token que no ve datos personales no puede crear uno que sí",
  },
});
