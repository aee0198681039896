import { defineMessages } from "../../platform/values/message.ts";

export const say = defineMessages({
  statement_outdated: {
    en: "Journal {number} has the same amount, and is newer than this match. Match the statement again.",
    es: "El asiento {number} tiene el mismo valor, y es posterior a esta conciliación. Concilie el extracto de nuevo.",
  },
  statement_changed: {
    en: "The statement keeps being matched again. Try once more.",
    es: "El extracto se está conciliando de nuevo. Intente otra vez.",
  },
  line_may_be_journal: {
    en: "Row {row} has the amount of journal {number}, which no line of this account matches. Match the two or reverse that journal; if it is other money, book with force.",
    es: "La fila {row} tiene el valor del asiento {number}, que no corresponde a ninguna línea de esta cuenta. Empárejelos o reverse ese asiento; si es otro dinero, contabilice de todos modos.",
  },
  line_may_be_in_journal: {
    en: "Row {row} may be part of journal {number}, which was posted to {account} by hand and matches no line. Match its lines with it or reverse it; if it is other money, book with force.",
    es: "La fila {row} puede estar incluida en el asiento {number}, registrado a mano en {account} y sin línea. Empareje sus líneas con él o revérselo; si es otro dinero, contabilice de todos modos.",
  },
  line_is_gateways: {
    en: "Row {row} looks like a gateway's deposit, whose sales are in the books already. Book it to {account}; if it is other money, book with force.",
    es: "La fila {row} parece el desembolso de una pasarela, cuyas ventas ya están en los libros. Contabilícela en {account}; si es otro dinero, contabilice de todos modos.",
  },
  day_is_shared: {
    en: "Statement {id} has {day:day} too, with a line just like row {row}, and no balance tells whether they are one movement or two. Give shared_day: same if the files overlap, or separate if one goes on where the other ends.",
    es: "El extracto {id} también tiene el {day:day}, con una línea igual a la fila {row}, y ningún saldo dice si son un movimiento o dos. Indique en «Día compartido» si los archivos se traslapan, o si uno sigue donde termina el otro.",
  },
  match_needs_both: {
    en: "needs at least one line and one journal",
    es: "marque al menos una línea y un asiento",
  },
  match_totals_differ: {
    en: "The lines come to {lines} and the journals to {journals}, {gap} apart. Post the difference as a journal, and match that too.",
    es: "Las líneas suman {lines} y los asientos {journals}: hay {gap} de diferencia. Contabilícela en un asiento, e inclúyalo también.",
  },
  row_not_a_line: {
    en: "Row {row} is no line of this statement.",
    es: "La fila {row} no es una línea de este extracto.",
  },
  row_is_booked: {
    en: "Row {row} was booked as journal {number}. Reverse that journal first.",
    es: "La fila {row} se contabilizó en el asiento {number}. Reverse primero ese asiento.",
  },
  row_not_matched: { en: "Row {row} has no match.", es: "La fila {row} no está emparejada." },
  row_matched_by_hand: {
    en: "Row {row} was matched by hand already. Undo that first.",
    es: "La fila {row} ya se emparejó a mano. Deshágalo primero.",
  },
  journal_matched_by_hand: {
    en: "Journal {number} was matched by hand with another line. Undo that first.",
    es: "El asiento {number} ya se emparejó a mano con otra línea. Deshágalo primero.",
  },
  journal_not_of_account: {
    en: "journal {number} moves no money in {account}",
    es: "el asiento {number} no mueve dinero en {account}",
  },
  rule_needs_words: { en: "must hold a word", es: "debe tener una palabra" },
  rule_not_found: { en: "There is no booking rule {id}.", es: "La regla {id} no existe." },
  too_many_rules: { en: "There are {limit} rules already. Remove one.", es: "Ya hay {limit} reglas. Quite una." },
  layout_unknown: { en: "must be one of {names}", es: "debe ser uno de {names}" },
  layout_name_taken: {
    en: "must be a name of your own, and not a bank's",
    es: "debe ser un nombre propio, no el de un banco",
  },
  layout_not_found: { en: "No layout is saved as {name}.", es: "No hay un formato guardado como {name}." },
  balance_not_whole: { en: "must be a whole number of minor units", es: "debe ser un valor" },
  row_not_bookable: {
    en: "row {row} is booked already, or is not a line that is only in the statement",
    es: "la fila {row} ya está contabilizada, o no es una línea que solo esté en el extracto",
  },
  account_is_statements: {
    en: "must be another account than the statement's own",
    es: "debe ser una cuenta distinta de la del extracto",
  },
  account_not_a_banks: {
    en: "must be the account that mirrors the bank's, such as assets:mono:acc_1",
    es: "debe ser la cuenta que refleja la del banco, como assets:mono:acc_1",
  },
  all_before_start: {
    en: "Every line is from before the books' start, {start:day}.",
    es: "Todas las líneas son anteriores al inicio de los libros, el {start:day}.",
  },
  booking_repeats_journal: {
    en: "journal {booking}, booked from a statement, looks like the same {amount} as journal {journal}",
    es: "El asiento {booking}, registrado desde un extracto, parece el mismo dinero, {amount}, que el asiento {journal}",
  },
  statement_not_found: { en: "There is no statement {number}.", es: "El extracto {number} no existe." },
});
