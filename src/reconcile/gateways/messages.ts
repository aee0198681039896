import { defineMessages } from "../../platform/values/message.ts";
export const say = defineMessages({
  report_header_missing: {
    en: "No row among the first {rows} names the columns of a settlement report. Row {row} lacks {lacking:word}; name that column with {lacking:word}_column.",
    es: "Ninguna de las primeras {rows} filas nombra las columnas de un reporte de liquidación. A la fila {row} le falta «{lacking:word}»; indique esa columna.",
  },
  report_net_differs: {
    en: "Row {row} does not add up: {gross} less {kept} is not its net of {net}. Name every column that is taken off, as with fee_column or withheld_column.",
    es: "La fila {row} no cuadra: {gross} menos {kept} no es su neto de {net}. Indique cada columna que se descuenta.",
  },
  report_zone_unknown: {
    en: "falls on another day in UTC than in your zone, and the report does not say which it is in. Give the option zone, such as UTC or UTC-5",
    es: "cae en un día en UTC y en otro en su zona, y el reporte no dice en cuál está. Indique la zona, como UTC o UTC-5",
  },
  zone_mistyped: { en: "must be UTC, or an offset such as UTC-5", es: "debe ser UTC, o un desfase como UTC-5" },
  report_row_lacks_id: { en: "is no id", es: "no es un id" },
  report_way_unknown: {
    en: "may be money in or out, and no amount in the file has a sign",
    es: "puede ser una entrada o una salida, y ningún valor del archivo tiene signo",
  },
  report_row_repeats: { en: "is in row {row} too", es: "también está en la fila {row}" },
  report_type_unknown: {
    en: 'is not a known type. Say what it is with the option types, as in "{type}=other"; it may be {meanings:word}',
    es: "no es un tipo conocido. Indique qué es en la opción de tipos, como «{type}=other»; puede ser {meanings:word}",
  },
  types_mistyped: {
    en: 'must be pairs such as "Venta QR=sale", separated by commas; a type may be {meanings:word}',
    es: "debe tener pares como «Venta QR=sale», separados por comas; un tipo puede ser {meanings:word}",
  },
  report_sign_differs: {
    en: "goes the other way than its type, in a file whose amounts have signs. Give every row its sign, and a type to each that is no sale",
    es: "va en sentido contrario a su tipo, en un archivo con signos. Ponga su signo a cada fila, y un tipo a las que no son ventas",
  },
  report_lacks_own_ids: {
    en: "The report has no balance_transaction_id, so its rows could not be told from those that the API gives. Download it with that column.",
    es: "El reporte no trae balance_transaction_id, así que sus filas no se distinguirían de las que da la API. Descárguelo con esa columna.",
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
    en: "{amount} of {source} has been in {account} for over {days} days, the oldest since {since:day}",
    es: "{amount} de {source} lleva más de {days} días en {account}; lo más antiguo, desde el {since:day}",
  },
});
