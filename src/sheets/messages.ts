import { defineMessages } from "../platform/values/message.ts";

export const say = defineMessages({
  encoding_invalid: {
    en: "must be an encoding such as utf-8, windows-1252 or utf-16le",
    es: "debe ser una codificación como utf-8, windows-1252 o utf-16le",
  },
  other_format: {
    en: "The file is {format}, which Asiento does not read. Download the movements from the bank as CSV or Excel (XLSX).",
    es: "El archivo es {format}, y Asiento no lo lee. Descargue los movimientos del banco en CSV o Excel (XLSX).",
  },
  other_workbook: {
    en: "The file is {format}. Open it in a spreadsheet and save it as XLSX or CSV, or download it so from the bank.",
    es: "El archivo es {format}. Ábralo en una hoja de cálculo y guárdelo como XLSX o CSV, o descárguelo así del banco.",
  },
  old_xls: { en: "an old XLS workbook, or one with a password", es: "un XLS antiguo, o un libro con contraseña" },
  an_image: { en: "an image", es: "una imagen" },
  archive: {
    en: "The file is a compressed archive. Take the statement out of it, and upload that.",
    es: "El archivo está comprimido. Extraiga el extracto y suba ese.",
  },
  too_slow_to_read: { en: "takes more than {seconds} s to read", es: "tarda más de {seconds} s en leerse" },
  too_heavy_to_read: {
    en: "needs more than {megabytes} MB to read",
    es: "necesita más de {megabytes} MB para leerse",
  },
  readers_busy: {
    en: "Several files are being read. Try again in a minute.",
    es: "Se están leyendo varios archivos. Intente de nuevo en un minuto.",
  },
  year_unknown: {
    en: "has no year, and the file does not say which. Give the option year, that of its oldest line",
    es: "no tiene año, y el archivo no dice cuál. Indique en Opciones el año de la línea más antigua",
  },
  digits_lost: {
    en: "was shortened by a spreadsheet, and may have lost digits. Format the column as a number, and save again",
    es: "fue abreviado por una hoja de cálculo, y pudo perder dígitos. Dé formato de número a la columna y guarde de nuevo",
  },
  heading_in_other_unit: {
    en: 'The column "{heading}" is not in whole {currency}. Convert its amounts, or give the right currency.',
    es: "La columna «{heading}» no está en {currency} enteros. Convierta sus valores, o indique la moneda correcta.",
  },
  status_unknown: {
    en: "is no status that says whether the money moved. Take such rows out, or name the column in the option ignore_columns",
    es: "no es un estado que diga si el dinero se movió. Quite esas filas, o ponga la columna entre las ignoradas en Opciones",
  },
  rows_left_out: {
    en: 'Left out, since "{heading}" says that no money moved: {count}, the first in row {row}.',
    es: 'Se omiten, porque "{heading}" dice que el dinero no se movió: {count}, la primera en la fila {row}.',
  },
  date_far_ahead: {
    en: "reads as {day:day}, over a year from now",
    es: "se lee como {day:day}, dentro de más de un año",
  },
  year_may_be_first: {
    en: "may start with its year. Give the option date_order: ymd or dmy",
    es: "puede empezar por el año. Elija el orden de la fecha en Opciones",
  },
  not_an_amount: {
    en: "is not an amount of {currency} with a decimal {mark:word}; see the option decimal",
    es: "no es un valor en {currency} con {mark:word} decimal; revise la celda o el separador decimal en Opciones",
  },
  amount_too_precise: {
    en: "has more digits than {currency} holds, and is never rounded; see the option decimal",
    es: "tiene más decimales de los que admite {currency}, y nunca se redondea; revise el separador decimal en Opciones",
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
  other_encoding: {
    en: "The file is not text in {encoding}. Give the option encoding: windows-1252 for Excel's plain CSV, utf-16le for its Unicode text.",
    es: "El archivo no es texto en {encoding}. Elija en Opciones la codificación: windows-1252 para el CSV de Excel, utf-16le para su texto Unicode.",
  },
  columns_ambiguous: {
    en: "Row {row}: the columns {names} could each be the {role:word}. Name one with the option {role:word}_column.",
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
  quote_not_closed: {
    en: "Row {row} has a quote that is not closed, and runs on into the rows below.",
    es: "La fila {row} tiene comillas sin cerrar, que abarcan las filas siguientes.",
  },
  row_too_wide: {
    en: "Row {row} has more cells than the header's {width}. An amount or a text that holds the delimiter needs quotes.",
    es: "La fila {row} tiene más celdas que las {width} del encabezado. Un valor o un texto que contenga el separador necesita comillas.",
  },
  not_a_date: {
    en: "is not a date in the order {order}; see the option date_order",
    es: "no es una fecha en el orden {order}; revise la celda o el orden de la fecha en Opciones",
  },
  columns_unread: { en: "These columns were not read: {names}.", es: "No se leyeron estas columnas: {names}." },
  in_row: { en: "row {row}, {field:word}: {problem}", es: "Fila {row}, {field:word}: {problem}" },
  records_header_missing: {
    en: "None of the first {rows} rows has all the headings. Row {row} is nearest, and lacks a column for {lacking:word}.",
    es: "Ninguna de las primeras {rows} filas tiene todos los encabezados. La más parecida es la {row}, y le falta la columna de «{lacking:word}».",
  },
  records_none: {
    en: "There is no row under the headings in row {row}.",
    es: "No hay ninguna fila bajo los encabezados de la fila {row}.",
  },
  records_too_many: {
    en: "The file has over {limit} rows. Split it.",
    es: "El archivo tiene más de {limit} filas. Divídalo.",
  },
  rows_have_problems: {
    en: "Nothing was saved. Problems: {count}. {first}",
    es: "No se guardó nada. Problemas: {count}. {first}",
  },
});
