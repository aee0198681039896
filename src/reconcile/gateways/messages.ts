import { defineMessages } from "../../platform/values/message.ts";
export const say = defineMessages({
  report_header_missing: {
    en: "No row among the first {rows} names the columns of a settlement report. Row {row} lacks {lacking}; name that column with {lacking}_column.",
    es: "Ninguna de las primeras {rows} filas nombra las columnas de un reporte de liquidación. A la fila {row} le falta «{lacking:word}»; indique esa columna.",
  },
  report_net_differs: {
    en: "Row {row} does not add up: {gross} less {kept} is not its net of {net}. Name every column that is taken off, as with fee_column or withheld_column.",
    es: "La fila {row} no cuadra: {gross} menos {kept} no es su neto de {net}. Indique cada columna que se descuenta.",
  },
  report_row_lacks_id: { en: "is no id", es: "no es un id" },
  report_way_unknown: {
    en: "may be money in or out, and no amount in the file has a sign",
    es: "puede ser una entrada o una salida, y ningún valor del archivo tiene signo",
  },
  report_row_repeats: { en: "is in row {row} too", es: "también está en la fila {row}" },
  report_types_unknown: {
    en: '{count} rows, first row {row}, are of a type that is not known, such as "{type}". They go to liabilities:unapplied, each with an exception.',
    es: "{count} filas, desde la {row}, son de un tipo desconocido, como «{type}». Van a liabilities:unapplied, cada una con una excepción.",
  },
  report_fee_known: {
    en: "Row {row} has a fee for {id}, whose capture was posted with its fee already. Send fees with the captures or in reports, not both.",
    es: "La fila {row} trae una comisión de {id}, cuya captura ya se contabilizó con su comisión. Envíe las comisiones con las capturas o en reportes, no en ambos.",
  },
  source_not_a_gateway: {
    en: "this merchant has no gateway named {source}",
    es: "este comercio no tiene una pasarela {source}",
  },
  money_lingers: {
    en: "{amount} of {source} has been in {account} for over {days} days, the oldest since {since}",
    es: "{amount} de {source} lleva más de {days} días en {account}; lo más antiguo, desde el {since}",
  },
});
