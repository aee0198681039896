import { defineMessages } from "../../../platform/values/message.ts";

export const say = defineMessages({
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
  changes_amount: {
    en: "may change the amount. Name the column with the net in the option amount_column, this one in fee_columns to take it off, or in ignore_columns",
    es: "puede cambiar el valor. Indique en Opciones la columna del valor neto, o ponga esta entre las que se descuentan o las ignoradas",
  },
  column_not_counted: {
    en: 'The column "{heading}" is not counted, since the amount\'s column was named.',
    es: 'La columna "{heading}" no se cuenta, porque se indicó la columna del valor.',
  },
  net_taken: { en: 'The amounts are those of "{heading}".', es: 'Los valores son los de "{heading}".' },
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
  heading_not_found: {
    en: '{option}: row {row} has no heading or column "{heading}".',
    es: 'La fila {row} no tiene el encabezado o la columna "{heading}".',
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
