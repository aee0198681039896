import { defineMessages } from "../../../platform/values/message.ts";

export const say = defineMessages({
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
  no_header: {
    en: "The file has no header. Row {row} has a date in column {dates}, and numbers in {numbers}. Give the option layout, or date_column and amount_column by their numbers.",
    es: "El archivo no tiene encabezado. La fila {row} tiene fecha en la columna {dates}, y números en {numbers}. Elija el formato del banco, o indique las columnas.",
  },
  no_row_fits: {
    en: "None of the first {rows} rows has a date in column {date} and an amount in column {amount}.",
    es: "Ninguna de las primeras {rows} filas tiene una fecha en la columna {date} y un valor en la columna {amount}.",
  },
  second_table: {
    en: "Row {row} starts a table with other columns than those of row {header}. Upload each table by itself.",
    es: "La fila {row} empieza una tabla con columnas distintas de las de la fila {header}. Suba cada tabla por separado.",
  },
  year_unknown: {
    en: "has no year, and the file does not say which. Give the option year, that of its oldest line",
    es: "no tiene año, y el archivo no dice cuál. Indique en Opciones el año de la línea más antigua",
  },
  digits_lost: {
    en: "was shortened by a spreadsheet, and may have lost digits. Format the column as a number, and save again",
    es: "fue abreviado por una hoja de cálculo, y pudo perder dígitos. Dé formato de número a la columna y guarde de nuevo",
  },
  sign_unknown: {
    en: "has no sign, nor has any other amount. Give the option amount_sign (money_in or money_out) or direction_column, which the account then remembers; or opening_balance, if the file has balances",
    es: "no tiene signo, ni lo tiene ningún otro valor. Indique en Opciones qué es un valor positivo o la columna de naturaleza, y la cuenta lo recordará; o el saldo inicial, si el archivo trae saldos",
  },
  several_accounts: {
    en: "The file has several accounts, such as {first} and, from row {row}, {second}. Choose one with the option bank_account. If the column is the other party's, name it in ignore_columns.",
    es: "El archivo trae varias cuentas, como {first} y, desde la fila {row}, {second}. Elija una en Opciones. Si la columna es de la contraparte, póngala entre las ignoradas.",
  },
  bank_account_absent: {
    en: "bank_account: no line of the file is of the account {bank_account}.",
    es: "Ninguna línea del archivo es de la cuenta {bank_account}.",
  },
  layout_does_not_fit: {
    en: "The layout {name} was saved for a file with other columns. Give another layout, or none.",
    es: "El formato {name} se guardó para un archivo con otras columnas. Elija otro formato, o ninguno.",
  },
  heading_in_other_unit: {
    en: 'The column "{heading}" is not in whole {currency}. Convert its amounts, or give the right currency.',
    es: "La columna «{heading}» no está en {currency} enteros. Convierta sus valores, o indique la moneda correcta.",
  },
  status_unknown: {
    en: "is no status that says whether the money moved. Take such rows out, or name the column in the option ignore_columns",
    es: "no es un estado que diga si el dinero se movió. Quite esas filas, o ponga la columna entre las ignoradas en Opciones",
  },
  changes_amount: {
    en: "may change the amount. Name the column with the net in the option amount_column, this one in fee_columns to take it off, or in ignore_columns",
    es: "puede cambiar el valor. Indique en Opciones la columna del valor neto, o ponga esta entre las que se descuentan o las ignoradas",
  },
  column_not_counted: {
    en: 'The column "{heading}" is not counted, since the amount\'s column was named.',
    es: 'La columna "{heading}" no se cuenta, porque se indicó la columna del valor.',
  },
  net_taken: { en: 'The amounts are those of "{heading}".', es: 'Los valores son los de "{heading}".' },
  rows_left_out: {
    en: 'Left out, since "{heading}" says that no money moved: {count}, the first in row {row}.',
    es: 'Se omiten, porque "{heading}" dice que el dinero no se movió: {count}, la primera en la fila {row}.',
  },
  balance_broken: {
    en: "Row {row} does not add up: its balance is {found}, and the lines before it give {expected}. If lines were left out on purpose, give the option filtered.",
    es: "La fila {row} no cuadra: su saldo es {found}, y las líneas anteriores dan {expected}. Si faltan líneas a propósito, marque en Opciones que el archivo está filtrado.",
  },
  closing_broken: {
    en: "The closing balance is {found}, and the lines give {expected}. If lines were left out on purpose, give the option filtered.",
    es: "El saldo final es {found}, y las líneas dan {expected}. Si faltan líneas a propósito, marque en Opciones que el archivo está filtrado.",
  },
  accepted_filtered: {
    en: "The balances do not add up, and the file was accepted as filtered.",
    es: "Los saldos no cuadran, y el archivo se aceptó como filtrado.",
  },
  taken_as_summaries: {
    en: "Left out as balances or totals, though they have a date and an amount: {count}, the first in row {row}.",
    es: "Se omiten como saldos o totales, aunque tienen fecha y valor: {count}, la primera en la fila {row}.",
  },
  direction_not_counted: {
    en: 'The column "{heading}" is not counted, since the option amount_sign was given.',
    es: 'La columna "{heading}" no se cuenta, porque se indicó qué es un valor positivo.',
  },
  section_in_other_currency: {
    en: "Row {row} starts a section in another currency. Upload each section by itself, with the option currency.",
    es: "La fila {row} empieza una sección en otra moneda. Suba cada sección por separado, con su moneda.",
  },
  charges_may_be_positive: {
    en: "The account is a debt, and the positive amounts raise its balance. Give the option amount_sign: money_out if they are charges.",
    es: "La cuenta es una deuda, y los valores positivos suben su saldo. Si son cargos, indique en Opciones que un valor positivo es una salida.",
  },
  date_far_ahead: { en: "reads as {day}, over a year from now", es: "se lee como {day}, dentro de más de un año" },
  year_may_be_first: {
    en: "may start with its year. Give the option date_order: ymd or dmy",
    es: "puede empezar por el año. Elija el orden de la fecha en Opciones",
  },
  not_an_amount: {
    en: "is not an amount of {currency} with a decimal {mark}; see the option decimal",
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
  heading_not_found: {
    en: '{option}: row {row} has no heading or column "{heading}".',
    es: 'La fila {row} no tiene el encabezado o la columna "{heading}".',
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
    en: "does not say whether the money came in or went out, and no amount has a sign. List the column's values in the options in_values and out_values, or give amount_sign or direction_column. The account then remembers that",
    es: "no dice si el dinero entró o salió, y ningún valor tiene signo. Indique en Opciones qué valores son entradas y cuáles salidas, o qué es un valor positivo. La cuenta lo recordará",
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
  amount_empty: { en: "is empty, so the row has no amount", es: "está vacía, así que la fila no tiene valor" },
  other_currency: {
    en: "is not {currency}; see the option currency",
    es: "no es {currency}; revise la moneda en Opciones",
  },
  no_movements: {
    en: "There are no movements below the header in row {row}.",
    es: "No hay movimientos debajo del encabezado de la fila {row}.",
  },
});
