import { defineMessages } from "../platform/values/message.ts";

export const say = defineMessages({
  accounts_without_code: {
    en: "These accounts have no code, or one that is not all digits: {accounts}. Give each one in account_codes.",
    es: "Estas cuentas no tienen código, o tienen uno que no es numérico: {accounts}. Asígneles uno en account_codes.",
  },
  siigo_other_currency: {
    en: "Journal {number} is in {currency}, and Siigo's file is in pesos. Export with currency COP to leave such journals out.",
    es: "El asiento {number} está en {currency}, y el archivo de Siigo va en pesos. Exporte solo la moneda COP para omitir esos asientos.",
  },
  siigo_journal_too_long: {
    en: "Journal {number} has over {limit} lines, and a voucher cannot be split between files.",
    es: "El asiento {number} tiene más de {limit} líneas, y un comprobante no se puede partir entre archivos.",
  },
  siigo_nothing: { en: "No journal is in this period.", es: "No hay asientos en este periodo." },
  option_only_for_siigo: { en: "is only for the format siigo", es: "solo sirve para el formato siigo" },
});
