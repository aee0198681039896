import { defineMessages } from "../../platform/values/message.ts";

export const say = defineMessages({
  not_an_amount: {
    en: "is not an amount of {currency} with a decimal {mark}; see the option decimal",
    es: "no es un valor en {currency} con {mark:word} decimal; revise la celda o el separador decimal en Opciones",
  },
  amount_too_precise: {
    en: "has more digits than {currency} holds, and is never rounded; see the option decimal",
    es: "tiene más decimales de los que admite {currency}, y nunca se redondea; revise el separador decimal en Opciones",
  },
  statement_outdated: {
    en: "Journal {number} has the same amount, and is newer than this match. Upload the statement again.",
    es: "El asiento {number} tiene el mismo valor, y es posterior a esta conciliación. Suba el extracto de nuevo.",
  },
  row_not_bookable: {
    en: "row {row} is booked already, or is not a line that is only in the statement",
    es: "la fila {row} ya está contabilizada, o no es una línea que solo esté en el extracto",
  },
  account_is_statements: {
    en: "must be another account than the statement's own",
    es: "debe ser una cuenta distinta de la del extracto",
  },
  row_booked_before: {
    en: "row {row} was booked before; correct it with a manual journal",
    es: "la fila {row} ya se contabilizó; corríjala con un asiento manual",
  },
  statement_too_large: {
    en: "The statement {what}. Split it by period.",
    es: "El extracto {what}. Divídalo por periodos.",
  },
  too_many_rows: { en: "has more than {rows} rows", es: "tiene más de {rows} filas" },
  csv_invalid: {
    en: "Row {row} is not valid CSV: a quote is not closed, or the row is too long.",
    es: "La fila {row} no es CSV válido: hay comillas sin cerrar, o es demasiado larga.",
  },
  unpacks_too_large: {
    en: "unpacks to more than {mebibytes} MiB",
    es: "ocupa más de {mebibytes} MiB al descomprimirse",
  },
  too_many_cells: {
    en: "has more than {rows} rows or {cells} cells",
    es: "tiene más de {rows} filas o {cells} celdas",
  },
  xlsx_broken: {
    en: "The file is not a whole XLSX workbook. Save it again as XLSX or CSV.",
    es: "El archivo no es un libro XLSX completo. Guárdelo de nuevo como XLSX o CSV.",
  },
  xls_or_password: {
    en: "The file is an old XLS workbook, or has a password. Save it as XLSX or CSV.",
    es: "El archivo es un XLS antiguo, o tiene contraseña. Guárdelo como XLSX o CSV.",
  },
  other_encoding: {
    en: "The file is not text in {encoding}. Give the option encoding: windows-1252 for Excel's plain CSV, utf-16le for its Unicode text.",
    es: "El archivo no es texto en {encoding}. Elija en Opciones la codificación: windows-1252 para el CSV de Excel, utf-16le para su texto Unicode.",
  },
  heading_not_found: {
    en: '{role}_column: row {row} has no heading "{heading}".',
    es: '{role}_column: la fila {row} no tiene el encabezado "{heading}".',
  },
  columns_ambiguous: {
    en: "Row {row}: the columns {names} could each be the {role}. Name one with the option {role}_column.",
    es: "Fila {row}: las columnas {names} podrían ser la misma ({role:word}). Indique una en Opciones.",
  },
  sheet_not_found: {
    en: 'sheet: the workbook has no sheet named "{sheet}".',
    es: 'El libro no tiene una hoja "{sheet}".',
  },
  sheets_ambiguous: {
    en: 'The sheets "{first}" and "{second}" both hold movements. Name one with the option sheet.',
    es: 'Las hojas "{first}" y "{second}" tienen movimientos. Indique una en Opciones.',
  },
  header_not_found: {
    en: "The first {rows} rows hold no header with a date and an amount. Name them with the options date_column and amount_column, or check encoding.",
    es: "Las primeras {rows} filas no tienen un encabezado con fecha y valor. Indique las columnas en Opciones, o revise la codificación.",
  },
  lacks_date_column: {
    en: "date column. Name it with the option date_column",
    es: "columna de fecha. Indíquela en Opciones",
  },
  lacks_amount_column: {
    en: "amount column. Name it with the option amount_column, or debit_column and credit_column",
    es: "columna de valor. Indíquela en Opciones",
  },
  header_incomplete: {
    en: "Row {row} looks like the header, and has no {lack}.",
    es: "La fila {row} parece el encabezado, y no tiene {lack}.",
  },
  in_cell: {
    en: 'Row {row}, column "{heading}": "{text}" {problem}.',
    es: 'Fila {row}, columna "{heading}": "{text}" {problem}.',
  },
  decimal_ambiguous: {
    en: "may hold thousands or decimals. Give the option decimal: comma for 1.234,50 or point for 1,234.50",
    es: "puede llevar miles o decimales. Elija el separador decimal en Opciones",
  },
  date_order_ambiguous: {
    en: "may have the day or the month first. Give the option date_order: dmy or mdy",
    es: "puede empezar por el día o por el mes. Elija el orden de la fecha en Opciones",
  },
  debit_sign_ambiguous: {
    en: "may be money out or its reversal. Give the option debit_sign: positive or negative",
    es: "puede ser una salida o su reversión. Elija en Opciones el signo de los débitos",
  },
  sign_given_twice: {
    en: 'has a sign, though the column "{heading}" gives the others theirs. Write all in one way',
    es: 'tiene signo, aunque la columna "{heading}" se lo da a las demás. Escríbalas todas de una misma forma',
  },
  direction_unknown: {
    en: "does not say whether the money came in or went out",
    es: "no dice si el dinero entró o salió",
  },
  quote_not_closed: {
    en: "Row {row} has a quote that is not closed, and runs on into the rows below.",
    es: "La fila {row} tiene comillas sin cerrar, que abarcan las filas siguientes.",
  },
  row_too_wide: {
    en: "Row {row} has more cells than the header's {width}. An amount or a text that holds the delimiter needs quotes.",
    es: "La fila {row} tiene más celdas que las {width} del encabezado. Un valor o un texto que contenga el separador necesita comillas.",
  },
  not_a_date: {
    en: "is not a date with its year, in the order {order}; see the option date_order",
    es: "no es una fecha con año en el orden {order}; revise la celda o el orden de la fecha en Opciones",
  },
  amount_empty: { en: "is empty, so the row has no amount", es: "está vacía, así que la fila no tiene valor" },
  other_currency: {
    en: "is not {currency}; see the option currency",
    es: "no es {currency}; revise la moneda en Opciones",
  },
  no_movements: {
    en: "There are no movements below the header in row {row}.",
    es: "No hay movimientos debajo del encabezado de la fila {row}.",
  },
  encoding_invalid: {
    en: "must be an encoding such as utf-8, windows-1252 or utf-16le",
    es: "debe ser una codificación como utf-8, windows-1252 o utf-16le",
  },
  account_not_a_banks: {
    en: "must be the account that mirrors the bank's, such as assets:mono:acc_1",
    es: "debe ser la cuenta que refleja la del banco, como assets:mono:acc_1",
  },
  all_before_start: {
    en: "Every line is from before the books' start, {start}.",
    es: "Todas las líneas son anteriores al inicio de los libros, el {start}.",
  },
  booking_repeats_journal: {
    en: "journal {booking}, booked from a statement, looks like the same {amount} as journal {journal}",
    es: "El asiento {booking}, registrado desde un extracto, parece el mismo dinero, {amount}, que el asiento {journal}",
  },
  statement_not_found: { en: "There is no statement {number}.", es: "El extracto {number} no existe." },
});
