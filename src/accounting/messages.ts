import { defineMessages } from "../platform/values/message.ts";

export const say = defineMessages({
  option_only_for_siigo: { en: "is only for Siigo", es: "solo sirve para Siigo" },
  accounts_without_code: {
    en: "These accounts have a code that is not all digits: {accounts}. Correct each in the chart of accounts.",
    es: "Estas cuentas tienen un código que no es numérico: {accounts}. Corríjalas en el plan de cuentas.",
  },
  sellers_without_party: {
    en: "These sellers' accounts have no party, so their money would have no third party: {accounts}. Register each seller.",
    es: "Estas cuentas de vendedores no tienen tercero, así que su dinero quedaría sin dueño: {accounts}. Registre a cada vendedor.",
  },
  voucher_other_currency: {
    en: "Journal {number} is in {currency}, and vouchers are in pesos. Give the currency COP to leave such journals out.",
    es: "El asiento {number} está en {currency}, y los comprobantes van en pesos. Omita las otras monedas para dejar por fuera esos asientos.",
  },
  voucher_too_long: {
    en: "Journal {number} has over {limit} lines, and a voucher cannot be split.",
    es: "El asiento {number} tiene más de {limit} líneas, y un comprobante no se puede partir.",
  },
  siigo_nothing: {
    en: "No journal is in this period, or all of them were sent through Siigo's API.",
    es: "No hay asientos en este periodo, o todos se enviaron por la API de Siigo.",
  },
  too_many_third_parties: {
    en: "gives over {limit} rows. Choose a shorter period, or one account",
    es: "da más de {limit} filas. Elija un periodo más corto, o una cuenta",
  },
  program_not_configured: {
    en: "nothing can be sent there until you set {variables}",
    es: "no se puede enviar nada allí hasta que se definan {variables}",
  },
  program_login_failed: {
    en: "{program} did not accept the credentials: {cause}",
    es: "{program} no aceptó las credenciales: {cause}",
  },
  program_answered: {
    en: "{program} answered {status}: {codes}",
    es: "{program} respondió {status}: {codes}",
  },
  program_said: {
    en: "{program} answered {status}: {quote}",
    es: "{program} respondió {status}: {quote}",
  },
  program_list_unreadable: {
    en: "The accounting program answered with a list that cannot be read.",
    es: "El programa contable respondió con una lista que no se puede leer.",
  },
  program_lacks_accounts: {
    en: "{program} has no account that takes postings with these codes: {names}. Create them there, or change the codes in the chart of accounts.",
    es: "{program} no tiene cuentas de movimiento con estos códigos: {names}. Créelas allí, o cambie los códigos en el plan de cuentas.",
  },
  program_lacks_third_parties: {
    en: "{program} lacks these third parties: {names}. Create them there, or leave payers' documents out.",
    es: "A {program} le faltan estos terceros: {names}. Créelos allí, u omita los documentos de los pagadores.",
  },
  program_lacks_cost_centers: {
    en: "{program} lacks these cost centres: {names}.",
    es: "A {program} le faltan estos centros de costos: {names}.",
  },
  siigo_lacks_type: {
    en: "Siigo has no active type of voucher with the code {code}. It has: {codes}.",
    es: "Siigo no tiene un tipo de comprobante activo con el código {code}. Tiene: {codes}.",
  },
  siigo_number_taken: {
    en: "Siigo has another voucher with the number {number}. Use a type of voucher that is Asiento's alone.",
    es: "Siigo tiene otro comprobante con el número {number}. Use un tipo de comprobante exclusivo para Asiento.",
  },
  voucher_twice: {
    en: "{program} has this voucher more than once: {names}. Annul all but one there, and send again.",
    es: "{program} tiene este comprobante más de una vez: {names}. Anule allí todos menos uno, y envíe de nuevo.",
  },
  voucher_taken: {
    en: "Another server is sending this voucher.",
    es: "Otro servidor está enviando este comprobante.",
  },
  voucher_not_sent: {
    en: "The run stopped at {voucher}, which was not sent: {cause}",
    es: "El envío se detuvo en {voucher}, que no se envió: {cause}",
  },
  journals_were_exported: {
    en: "journal {number}, of {day:day}, and perhaps others, may be in Siigo already, from a file. Say skip if that file was imported, or send if it was not",
    es: "el asiento {number}, del {day:day}, y quizá otros, pueden estar ya en Siigo, por un archivo. Indique si ese archivo se importó",
  },
});
