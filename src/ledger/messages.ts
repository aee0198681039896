import { defineMessages } from "../platform/values/message.ts";

export const say = defineMessages({
  account_new: { en: "The books have no account {account} yet.", es: "Los libros aún no tienen la cuenta {account}." },
  account_resembles: {
    en: "The books have no account {account} yet. Did you mean {similar}?",
    es: "Los libros aún no tienen la cuenta {account}. ¿Quiso decir {similar}?",
  },
  dated_after_today: {
    en: "The date {day:day} is in the future. Today's figures will leave this journal out.",
    es: "La fecha {day:day} está en el futuro. Las cifras de hoy no incluirán este asiento.",
  },
  two_documents: {
    en: "cannot be given with counterparty_document",
    es: "no se puede indicar junto con otro documento",
  },
  period_closed: {
    en: "the books are closed through {through:day}; date the journal after that, or reopen the period",
    es: "los libros están cerrados hasta el {through:day}; use una fecha posterior, o reabra el periodo",
  },
  period_not_over: {
    en: "{through:day} has not ended yet in {time_zone}",
    es: "el {through:day} aún no ha terminado en {time_zone}",
  },
  time_zone_changed: {
    en: "This server has the time_zone {own}, and a newer one has {newer}. Restart it with the current configuration.",
    es: "Este servidor tiene la zona {own}, y uno más nuevo tiene {newer}. Reinícielo con la configuración actual.",
  },
  period_closed_already: {
    en: "the books are already closed through {through:day}",
    es: "los libros ya están cerrados hasta el {through:day}",
  },
  checklist_open: {
    en: "The checklist has not passed, so nothing was closed. Finish it, or force the closing with a note. {left}",
    es: "Faltan revisiones, así que no se cerró nada. Termínelas, o fuerce el cierre con una nota. {left}",
  },
  force_needs_note: { en: "is needed to force a closing", es: "hace falta para forzar el cierre" },
  journal_not_found: { en: "There is no journal {number}.", es: "El asiento {number} no existe." },
  journal_one_sided: { en: "a journal needs a debit and a credit", es: "un asiento necesita un débito y un crédito" },
  debits_exceed: { en: "debits exceed credits by {excess}", es: "los débitos superan a los créditos en {excess}" },
  credits_exceed: { en: "credits exceed debits by {excess}", es: "los créditos superan a los débitos en {excess}" },
  reversal_too_early: {
    en: "must not be before the journal that it reverses, {effective_at}",
    es: "no debe ser anterior al asiento que reversa, {effective_at}",
  },
  posted_by_event: {
    en: "An event posted journal {number}, and a later one may reverse it. Void the event if it never happened, or move its payment if the account is wrong.",
    es: "Un evento contabilizó el asiento {number}, y otro podría reversarlo. Anule el evento si nunca ocurrió, o mueva su pago si la cuenta está mal.",
  },
  journal_is_reversal: {
    en: "Journal {number} is itself a reversal. Post a new manual journal.",
    es: "El asiento {number} ya es una reversión. Registre un nuevo asiento manual.",
  },
  journal_reversed_already: {
    en: "Journal {number} is already reversed.",
    es: "El asiento {number} ya está reversado.",
  },
  insufficient_funds: {
    en: "{account} has {available} available, and this takes {needed}",
    es: "{account} tiene {available} disponibles, y esto toma {needed}",
  },
  account_has_nothing: {
    en: "the books have nothing in {account}, and this takes {needed}. Check the account's name; if its debt is kept in other books, name it in may_overdraw",
    es: "los libros no tienen nada en {account}, y esto toma {needed}. Revise el nombre de la cuenta; si su deuda se lleva en otros libros, pida a quien administra Asiento que le permita quedar bajo cero",
  },
  overdrawn: { en: "{account} is below zero, at {balance}", es: "{account} está bajo cero, en {balance}" },
  splits_differ: {
    en: "they come to {sum}, and the amount is {amount}",
    es: "suman {sum}, y el valor es {amount}",
  },
  split_to_cash: {
    en: "is an account of the source {source}, which only its own events move",
    es: "es una cuenta de la fuente {source}, que solo mueven sus propios eventos",
  },
  expected_otherwise: {
    en: "{reference} is expected already, for {amount}, with other content",
    es: "{reference} ya se espera, por {amount}, con otro contenido",
  },
  expected_payment_not_found: {
    en: "No payment is expected under {reference}.",
    es: "No se espera ningún pago con la referencia {reference}.",
  },
  overpaid: {
    en: "{reference} was paid {net} in {count} movements, and {amount} was expected",
    es: "{reference} recibió {net} en {count} movimientos, y se esperaban {amount}",
  },
  paid_in_another_currency: {
    en: "{reference} is expected in {currency}, and {id} paid {amount}, which does not count towards it",
    es: "{reference} se espera en {currency}, y {id} pagó {amount}, que no se le abonan",
  },
  reference_near: {
    en: "{id} paid {amount} under the reference {reference}, and the order {order} expects that amount. It was not counted towards the order",
    es: "{id} pagó {amount} con la referencia {reference}, y el pedido {order} espera ese valor. No se le abonó al pedido",
  },
  row_returns_too_much: {
    en: "a settlement report returns {amount} of the payment {id}, which has less than that left; the row stays in {account}",
    es: "Un reporte de liquidación devuelve {amount} del pago {id}, al que le queda menos; la fila sigue en {account}",
  },
  nothing_to_apply: {
    en: "no payment or deposit in {currency} that is in the books has the id {id}",
    es: "ningún pago ni depósito en {currency} que esté en los libros tiene el id {id}",
  },
  reference_is_dots: {
    en: "must not be . or .., which no URL can name",
    es: "no debe ser . ni .., que ninguna URL puede nombrar",
  },
  not_applied: { en: "nobody applied {id} to {reference}", es: "nadie aplicó {id} a {reference}" },
  currency_needed: {
    en: "is needed, since {account} holds {currency} and {other}",
    es: "es necesaria, porque {account} tiene {currency} y {other}",
  },
  range_too_long: {
    en: "must be within {days} days of from",
    es: "debe estar a máximo {days} días de la fecha inicial",
  },
  ends_before_start: { en: "must not be before from", es: "no debe ser anterior a la fecha inicial" },
  reference_or_search: { en: "give either reference or search", es: "indique reference o search, y solo uno" },
  account_rises: {
    en: "{account} goes up by {amount}.",
    es: "{account} sube {amount}.",
  },
  account_falls: {
    en: "{account} goes down by {amount}.",
    es: "{account} baja {amount}.",
  },
  account_overdrawn_by: {
    en: "{account} goes down by {amount}, which it no longer has: it is left with {available}.",
    es: "{account} baja {amount}, que ya no tiene: queda con {available}.",
  },
  needs_overdraft: {
    en: "{effect} To do it all the same, give allow_overdraft.",
    es: "{effect} Para hacerlo de todos modos, permita que la cuenta quede bajo cero.",
  },
  paid_though_canceled: {
    en: "The order {reference} is canceled, and {net} is paid of it. That is owed back to the buyer.",
    es: "El pedido {reference} está cancelado y tiene {net} pagados. Se le deben al comprador.",
  },
  splits_needed: {
    en: "The order {reference} has splits. Give the new ones, or an empty list to take them off.",
    es: "El pedido {reference} tiene repartos. Indique los nuevos, o una lista vacía para quitarlos.",
  },
  id_at_two_sources: {
    en: "Both {first} and {second} have a payment {id}. Give the source.",
    es: "Tanto {first} como {second} tienen un pago {id}. Indique la fuente.",
  },
  pays_another_order: {
    en: "{id} already pays the order {reference}. To take it from that order, give move.",
    es: "{id} ya paga el pedido {reference}. Para quitárselo a ese pedido, indique que se traslada (move).",
  },
  account_or_undo: {
    en: "give either an account or undo",
    es: "indique una cuenta o undo, pero no ambos",
  },
  move_to_cash: {
    en: "{account} is a source's own account, and only its events move it.",
    es: "{account} es una cuenta de una fuente, y solo sus eventos la mueven.",
  },
  nothing_to_move: {
    en: "The source {source} has no posted payment, deposit or transfer {id}.",
    es: "La fuente {source} no tiene ningún pago, depósito ni transferencia {id} contabilizado.",
  },
  move_is_of_order: {
    en: "The order {reference} decides where {id} goes. Amend that order, or apply the payment to another.",
    es: "El pedido {reference} decide a dónde va {id}. Modifique ese pedido, o aplique el pago a otro.",
  },
  manual_twin: {
    en: "Journal {number} already moves {amount} between {first} and {second} by hand. If it is the same correction, reverse it.",
    es: "El asiento {number} ya mueve {amount} a mano entre {first} y {second}. Si es la misma corrección, revérselo.",
  },
  nothing_closed: {
    en: "No period is closed.",
    es: "Ningún periodo está cerrado.",
  },
  not_latest_closing: {
    en: "Only the latest closing can be reopened, and that is the one through {through:day}.",
    es: "Solo se puede reabrir el último cierre, que es el del {through:day}.",
  },
  hold_needs_liability: {
    en: "is only for an account under liabilities",
    es: "solo sirve para una cuenta del pasivo",
  },
  hold_until_without_hold: {
    en: "cannot go with hold: false",
    es: "no puede ir con hold: false",
  },
  chargebacks_need_splits: {
    en: "is only for an order with splits",
    es: "solo sirve para un pedido con repartos",
  },
  debt_is_old: {
    en: "{account} owes {amount}, and its sales of the last {days} days have not paid that",
    es: "{account} debe {amount}, y sus ventas de los últimos {days} días no lo han cubierto",
  },
  return_too_large: {
    en: "{account} has {left} left in the order {reference}",
    es: "a {account} le quedan {left} en el pedido {reference}",
  },
  return_of_canceled: {
    en: "the order {reference} is canceled, so all of it is owed back already",
    es: "el pedido {reference} está cancelado, así que ya se debe devolver todo",
  },
  no_such_hold: {
    en: "{account} has no split in the order {reference}, or none that can be held",
    es: "{account} no tiene un reparto en el pedido {reference}, o ninguno que se pueda retener",
  },
  account_spelt_otherwise: {
    en: "{account} differs from {known} only in case or accents. Use {known}, or an id that differs in more.",
    es: "{account} solo difiere de {known} en mayúsculas o tildes. Use {known}, o un nombre que difiera en algo más.",
  },
  account_not_in_chart: {
    en: 'no account has the name or the code "{text}". Add it to the chart of accounts first',
    es: 'ninguna cuenta tiene el nombre o el código "{text}". Agréguela primero al plan de cuentas',
  },
  account_ambiguous: {
    en: '"{text}" fits several accounts. Name one of them: {accounts}',
    es: '"{text}" corresponde a varias cuentas. Indique una: {accounts}',
  },
  account_code_invalid: {
    en: "must be a code of up to 20 digits, such as 51201001",
    es: "debe ser un código de hasta 20 dígitos, como 51201001",
  },
  chart_too_large: {
    en: "A chart has at most {limit} named accounts.",
    es: "Un plan de cuentas tiene como máximo {limit} cuentas con nombre.",
  },
  account_repeated: {
    en: "is also in row {row}",
    es: "también está en la fila {row}",
  },
  chart_rows_skipped: {
    en: "Rows that were left out, being groups of other accounts or memorandum accounts: {count}.",
    es: "Filas omitidas, por ser grupos de otras cuentas o cuentas de orden: {count}.",
  },
  line_on_both_sides: {
    en: "is beside a debit. A row has a debit or a credit",
    es: "está junto a un débito. Una fila lleva un débito o un crédito",
  },
  line_below_zero: {
    en: "is below zero. Write it without a sign, on the side that it belongs to",
    es: "es negativo. Escríbalo sin signo, en la columna que le corresponde",
  },
  line_in_other_currency: {
    en: "is not {currency}. Upload each currency in a file of its own, and name it",
    es: "no es {currency}. Suba cada moneda en un archivo aparte, e indíquela",
  },
  one_cost_center: {
    en: "differs from an earlier row's, and a journal has one",
    es: "difiere del de una fila anterior, y un asiento lleva uno solo",
  },
  in_rows: {
    en: "Rows {first} to {last}: {problem}",
    es: "Filas {first} a {last}: {problem}",
  },
});
