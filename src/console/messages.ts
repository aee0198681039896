import { defineMessages } from "../platform/values/message.ts";

export const say = defineMessages({
  page_not_found: { en: "There is no such page.", es: "Esta página no existe." },
  amount_mistyped: {
    en: 'Line {line}: "{text}" is not an amount such as 1,234.50',
    es: "Línea {line}: «{text}» no es un valor como 1.234,50",
  },
  form_unreadable: { en: "The form cannot be read.", es: "No se puede leer el formulario." },
});
