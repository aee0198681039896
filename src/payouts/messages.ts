import { defineMessages } from "../platform/values/message.ts";

export const say = defineMessages({
  batch_has_problems: {
    en: "Nothing was kept. Problems: {count}. {first}",
    es: "No se guardó nada. Problemas: {count}. {first}",
  },
  batch_too_long: { en: "must have from 1 to {limit} items", es: "debe tener de 1 a {limit} pagos" },
  batch_mostly_repeated: {
    en: "Nothing was kept: {count} of these {total} payments are in the batch {batches} already. To pay only the new rows and the differences, say that this batch corrects that one. To pay everyone again, say that it repeats it.",
    es: "No se guardó nada: {count} de estos {total} pagos ya están en el lote {batches}. Para pagar solo las filas nuevas y las diferencias, indique que corrige ese lote. Para pagar a todos de nuevo, indique que lo repite.",
  },
  payee_was_paid: {
    en: "{quote} was already paid {paid} in the batch {batch}, on {day:day}",
    es: "a {quote} ya se le pagó {paid} en el lote {batch}, el {day:day}",
  },
  payee_is_being_paid: {
    en: "{quote} is already being paid {paid} in the batch {batch}, of {day:day}",
    es: "a {quote} ya se le está pagando {paid} en el lote {batch}, del {day:day}",
  },
  row_changed: { en: "CHANGED to {amount}; {had}", es: "CAMBIÓ a {amount}; {had}" },
  row_new: { en: "NEW: {amount} to {quote}", es: "NUEVO: {amount} a {quote}" },
  row_overpaid: {
    en: "The payee of {item} was paid {excess} more than this version says. Nothing here takes that back.",
    es: "Al beneficiario de {item} se le pagó {excess} más de lo que dice esta versión. Este lote no lo recupera.",
  },
  only_differences: {
    en: "This pays only what the batch {batches} did not. Rows left out as paid: {count}.",
    es: "Esto paga solo lo que el lote {batches} no pagó. Filas omitidas por estar pagadas: {count}.",
  },
  nothing_to_correct: {
    en: "Every row is paid already, or is being paid.",
    es: "Todas las filas ya se pagaron, o se están pagando.",
  },
  reference_in_batch: {
    en: "has a payment of {amount} already, in the batch {batch} of {day:day}, which is {state:word}. Leave the row out",
    es: "ya tiene un pago de {amount} en el lote {batch}, del {day:day}, que está en «{state:word}». Omita la fila",
  },
  batch_repeats_other: {
    en: "names no batch with these same payments",
    es: "no nombra un lote con estos mismos pagos",
  },
  source_takes_no_batch: {
    en: "this merchant has no source {source} that sends such payouts",
    es: "este comercio no tiene una fuente {source} que envíe esos pagos",
  },
  item_missing: { en: "is missing", es: "falta" },
  item_unknown_value: { en: "must be one of {values:word}", es: "debe ser uno de {values:word}" },
  item_two_destinations: {
    en: "has both an account and a Bre-B key; leave one",
    es: "tiene una cuenta y también una llave Bre-B; deje una",
  },
  item_other_currency: { en: "must be in {currency}, as the batch is", es: "debe estar en {currency}, como el lote" },
  item_over_cap: {
    en: "is over the {cap} that one such transfer may send",
    es: "pasa de los {cap} que admite una transferencia de este tipo",
  },
  item_reference_repeated: { en: "is that of {other} too", es: "es también la de {other}" },
  row_number: { en: "row {number}", es: "la fila {number}" },
  item_number: { en: "the item at items.{number}", es: "el pago de items.{number}" },
  number_shortened: {
    en: "was shortened by a spreadsheet, and has lost digits. Format the column as text, and type it again",
    es: "fue abreviado por la hoja de cálculo y perdió dígitos. Dé a la columna formato de texto y escríbalo de nuevo",
  },
  account_number_invalid: { en: "must be from 4 to 20 digits", es: "debe tener de 4 a 20 dígitos" },
  key_invalid: {
    en: "is no Bre-B key, which is an alias with @, an e-mail address, a phone, a merchant's code or a document",
    es: "no es una llave Bre-B, que es un alias con @, un correo, un celular, un código de comercio o un documento",
  },
  keys_without_document: {
    en: "Bre-B rows without a document: {count}, the first in row {row}. Each pays whoever owns its key, so check them.",
    es: "Filas Bre-B sin documento: {count}, la primera en la fila {row}. Cada una paga al dueño de la llave, así que revíselas.",
  },
  payroll_hidden: {
    en: "Rows that are hidden or filtered out: {count}, the first in row {row}. Give the option hidden_rows: skip or pay.",
    es: "Filas ocultas o filtradas: {count}, la primera en la fila {row}. Indique si las filas ocultas se omiten o se pagan.",
  },
  payroll_status_unknown: {
    en: "does not say whether the row is still to be paid. Write Pendiente or Pagado, or name the column in the option ignore_columns",
    es: "no dice si la fila aún se debe pagar. Escriba Pendiente o Pagado, o ponga la columna entre las ignoradas",
  },
  payroll_left_out: {
    en: "Left out as hidden or already paid: {count}, the first in row {row}.",
    es: "Se omiten por estar ocultas o ya pagadas: {count}, la primera en la fila {row}.",
  },
  payroll_amount_cut: {
    en: "may go on in the next cell. In a file with commas, an amount with commas needs quotes",
    es: "puede seguir en la celda siguiente. En un archivo con comas, un valor con comas necesita comillas",
  },
  document_invalid: { en: "must be a document's number", es: "debe ser el número de un documento" },
  bank_unknown: {
    en: "is not the name or the code of one bank that Mono lists",
    es: "no es el nombre ni el código de un único banco de la lista de Mono",
  },
  bank_needs_code: {
    en: "must be the bank's code, since Mono's list of banks cannot be read now",
    es: "debe ser el código del banco, pues ahora no se puede leer la lista de bancos de Mono",
  },
  account_type_lacking: { en: "{bank} has only {types:word}", es: "{bank} solo tiene {types:word}" },
  banks_unchecked: {
    en: "Mono's list of banks could not be read, so banks and account types were not checked.",
    es: "No se pudo leer la lista de bancos de Mono, así que no se revisaron los bancos ni los tipos de cuenta.",
  },
  payee_twice: {
    en: "{first} and {second} pay the same amount to the same payee.",
    es: "{first} y {second} pagan el mismo valor al mismo beneficiario.",
  },
  more_payees_twice: { en: "So do {count} more.", es: "Ocurre lo mismo en otras {count}." },
  cash_short: {
    en: "The books show {balance} in {account}, and the batch takes {total} from it.",
    es: "Los libros muestran {balance} en {account}, y el lote le saca {total}.",
  },
  numbers_as_numbers: {
    en: "{count} account numbers, first in row {row}, are typed as numbers, so a zero in front would be lost. Check them.",
    es: "{count} números de cuenta, desde la fila {row}, están escritos como números, así que un cero inicial se habría perdido. Revíselos.",
  },
  payroll_header_missing: {
    en: "No row among the first {rows} names the columns of a batch. Row {row} lacks {lacking:word}; use the template, or name that column with {lacking:word}_column.",
    es: "Ninguna de las primeras {rows} filas nombra las columnas de un lote. A la fila {row} le falta «{lacking:word}»; use la plantilla, o indique esa columna.",
  },
  payroll_too_long: {
    en: "The file has more than {limit} payments. Split it.",
    es: "El archivo tiene más de {limit} pagos. Divídalo.",
  },
  payroll_empty: {
    en: "There are no payments below the header in row {row}.",
    es: "No hay pagos bajo los títulos de la fila {row}.",
  },
  payroll_total_differs: {
    en: "is a total, and the rows above it come to {sum}",
    es: "es un total, y las filas anteriores suman {sum}",
  },
  payroll_total_outdated: {
    en: "Row {row} has a total of {total}, and with the corrections the rows above it come to {sum}.",
    es: "La fila {row} tiene un total de {total}, y con las correcciones las filas anteriores suman {sum}.",
  },
  batch_canceled_already: { en: "The batch was canceled.", es: "El lote fue cancelado." },
  batch_total_differs: { en: "the batch's total is {total}", es: "el total del lote es {total}" },
  needs_second_person: {
    en: "A second person must approve this. The token {token} made it, or has in common with its maker a token that made them and can pay or approve.",
    es: "Debe aprobarlo una segunda persona. El token {token} lo preparó, o comparte con quien lo preparó un token creador que puede pagar o aprobar.",
  },
  reference_revived: {
    en: "An earlier command for {reference}, {id}, did not fail after all. Cancel the batch, and send it without that item.",
    es: "Una instrucción anterior de {reference}, {id}, al final no falló. Cancele el lote y envíelo sin ese pago.",
  },
  batch_uncovered: {
    en: "{account} is now {lacking} short of the payouts that it holds. Cancel the batch, and send it with what is owed today.",
    es: "A {account} le faltan ahora {lacking} para los pagos que retiene. Cancele el lote y envíelo con lo que se debe hoy.",
  },
  nothing_to_retry: {
    en: "The batch has no failed item that can be sent again. A refund is sent again as a new command.",
    es: "El lote no tiene pagos fallidos que se puedan enviar de nuevo. Un reembolso se envía de nuevo como otra instrucción.",
  },
  account_left_out: {
    en: "{account}: {reason}",
    es: "{account}: {reason}",
  },
  all_left_out: {
    en: "Nobody is to be paid. Left out: {count}. {first}",
    es: "No hay a quién pagar. Omitidos: {count}. {first}",
  },
  nobody_has_a_balance: {
    en: "Nobody is to be paid: no account under that prefix has a balance in that currency.",
    es: "No hay a quién pagar: ninguna cuenta bajo ese prefijo tiene saldo en esa moneda.",
  },
  prefix_not_liability: {
    en: "must be under liabilities",
    es: "debe ser una cuenta del pasivo",
  },
  skipped_in_debt: {
    en: "it owes {amount}",
    es: "debe {amount}",
  },
  skipped_unreleased: {
    en: "its {amount} are not released yet",
    es: "sus {amount} aún no se han liberado",
  },
  skipped_held: {
    en: "{amount} are held for payouts or refunds on their way",
    es: "tiene {amount} retenidos para pagos o reembolsos en curso",
  },
  skipped_without_party: {
    en: "no party is registered for its {amount}",
    es: "no hay un tercero registrado para sus {amount}",
  },
  skipped_below_minimum: {
    en: "its {amount} are below the minimum",
    es: "sus {amount} no llegan al mínimo",
  },
  skipped_without_floor: {
    en: "the settings let it go below zero, so nothing would stop a second payment",
    es: "la configuración le permite quedar bajo cero, así que nada impediría un segundo pago",
  },
  skipped_without_rail: {
    en: "the source has no credentials for a {kind:word}",
    es: "la fuente no tiene credenciales para «{kind:word}»",
  },
  destination_expected: {
    en: "must be a bank, a type of account and a number; or else a Bre-B key, and not both",
    es: "debe ser un banco, un tipo de cuenta y un número; o una llave Bre-B, pero no ambos",
  },
  party_id_invalid: {
    en: "must be up to 100 letters, digits, dots, hyphens or underscores",
    es: "debe tener hasta 100 letras, dígitos, puntos, guiones o guiones bajos",
  },
  account_of_other_party: {
    en: "{account} belongs to the party {id}",
    es: "{account} es del tercero {id}",
  },
  account_not_for_party: {
    en: "{account} cannot be one party's; give it an account of its own under liabilities",
    es: "{account} no puede ser de un solo tercero; asígnele una cuenta propia del pasivo",
  },
  account_taken_meanwhile: {
    en: "Another party has taken {account} meanwhile.",
    es: "Entre tanto otro tercero tomó {account}.",
  },
  party_change_differs: {
    en: "the party {id} has no such change waiting; read it again",
    es: "el tercero {id} no tiene ese cambio pendiente; vuelva a consultarlo",
  },
  party_needs_second_person: {
    en: "{token} made this change, or stands for whoever did. A second person must approve it.",
    es: "{token} hizo este cambio, o representa a quien lo hizo. Debe aprobarlo una segunda persona.",
  },
  party_repeated: {
    en: "row {row} has this id too",
    es: "la fila {row} también tiene este id",
  },
  party_has_no_balance: {
    en: "The party {id} is paid out of {account}, and so has no balance of its own.",
    es: "Al tercero {id} se le paga de {account}, así que no tiene saldo propio.",
  },
  party_statement_too_long: {
    en: "the period has over {limit} lines; choose a shorter one",
    es: "el periodo tiene más de {limit} líneas; elija uno más corto",
  },
});
