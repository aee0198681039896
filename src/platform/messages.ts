import { defineMessages } from "./values/message.ts";

export const say = defineMessages({
  nit_invalid: {
    en: "must be a NIT with its check digit, such as 800197268-4",
    es: "debe ser un NIT con su dígito de verificación, como 800197268-4",
  },
  nit_check_digit: {
    en: "has a wrong digit: the check digit of {digits} is {digit}",
    es: "tiene un dígito errado: el de verificación de {digits} es {digit}",
  },
  proxy_refused: {
    en: "no connection (the proxy answered {status})",
    es: "sin conexión (el proxy respondió {status})",
  },
  no_connection: { en: "no connection ({cause})", es: "sin conexión ({cause})" },
  no_answer: { en: "no answer ({cause})", es: "sin respuesta (código {cause})" },
  answered: { en: "answered {status}", es: "respondió {status}" },
  database_read_only: { en: "The database is read-only.", es: "La base de datos es de solo lectura." },
  database_disk_full: { en: "The database's disk is full.", es: "El disco de la base de datos está lleno." },
  database_disk_failing: {
    en: "The database's disk cannot be written to.",
    es: "No se puede escribir en el disco de la base de datos.",
  },
  database_crowded: { en: "The database takes no more connections.", es: "La base de datos no acepta más conexiones." },
  database_silent: { en: "The database is not answering.", es: "La base de datos no responde." },
  limit_invalid: { en: "must be a number from 1 to 1000", es: "debe ser un número de 1 a 1000" },
  cursor_invalid: { en: "is not a next_cursor that this list gave", es: "no es un next_cursor de esta lista" },
  day_invalid: { en: "must be a date such as 2026-03-31", es: "debe ser una fecha como 2026-03-31" },
  year_out_of_range: { en: "must lie between the years 1970 and 2999", es: "debe estar entre los años 1970 y 2999" },
  day_or_time_invalid: {
    en: "must be a date such as 2026-03-31, or a time with its zone such as 2026-03-31T15:04:05Z",
    es: "debe ser una fecha como 2026-03-31, o una hora con su zona como 2026-03-31T15:04:05Z",
  },
  range_backwards: { en: "must not be before from", es: "no debe ser anterior a la fecha inicial" },
  time_invalid: {
    en: "must be an ISO 8601 time with its zone, such as 2026-03-02T15:04:05Z",
    es: "debe ser una hora ISO 8601 con su zona, como 2026-03-02T15:04:05Z",
  },
  currency_invalid: { en: "must be an ISO 4217 code such as COP", es: "debe ser un código ISO 4217 como COP" },
  amount_not_whole: {
    en: "must be a whole number of minor units, of at most 18 digits; from 16 digits on, write it as a string",
    es: "debe ser un número entero de centavos, de máximo 18 cifras",
  },
  amount_negative: { en: "must not be negative", es: "no debe ser negativo" },
  amount_zero: { en: "must be above zero", es: "debe ser mayor que cero" },
  money_invalid: { en: "must be an object with amount and currency", es: "debe ser un objeto con amount y currency" },
  text_expected: { en: "must be text", es: "debe ser texto" },
  text_empty: { en: "must not be empty", es: "no debe estar vacío" },
  text_too_long: { en: "must have at most {limit} characters", es: "debe tener máximo {limit} caracteres" },
  text_has_controls: { en: "must not hold control characters", es: "no debe tener caracteres de control" },
  number_expected: { en: "must be a number", es: "debe ser un número" },

  in_field: { en: "{field:word}: {problem}", es: "{field:word}: {problem}" },
  field_of_other_type: { en: "{english}", es: "falta, o no es del tipo esperado" },
  field_too_small: { en: "{english}", es: "queda por debajo del mínimo, {limit}" },
  field_too_big: { en: "{english}", es: "pasa del máximo, {limit}" },
  field_not_among: { en: "{english}", es: "debe ser uno de {values:word}" },
  fields_unknown: { en: "{english}", es: "no se reconoce {names}" },
  field_invalid: { en: "{english}", es: "no es válido" },
  account_name_invalid: {
    en: "must start with {roots}, and go on in parts of letters, digits, _, . or - joined by colons, such as expenses:taxes:gmf",
    es: "debe empezar por {roots}, y seguir en partes de letras, dígitos, _, . o - unidas por dos puntos, como expenses:taxes:gmf",
  },
});
