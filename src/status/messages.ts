import { defineMessages } from "../platform/values/message.ts";

export const say = defineMessages({
  events_pending: { en: "Events not yet processed: {count}.", es: "Eventos sin procesar: {count}." },
  events_stuck: { en: "Events that are waiting or dead: {count}.", es: "Eventos en espera o agotados: {count}." },
  exceptions_open: { en: "Open exceptions: {count}.", es: "Excepciones abiertas: {count}." },
  commands_unknown: {
    en: "Commands that may or may not have been paid: {count}.",
    es: "Instrucciones que pudieron pagarse o no: {count}.",
  },
  commands_unposted: {
    en: "Payouts that were marked as paid and have no journal: {count}.",
    es: "Pagos marcados como hechos que no tienen asiento: {count}.",
  },
  balance_unexplained: {
    en: "{account} differs from the bank's balance of {through:day} by {amount} that no item explains. Is its opening balance posted?",
    es: "{account} difiere del saldo del banco al {through:day} en {amount} que ninguna partida explica. ¿Se registró su saldo inicial?",
  },
  money_unapplied: {
    en: "{account} holds {amount}. Move it with a journal once you know whose it is.",
    es: "{account} tiene {amount}. Trasládelo con un asiento cuando sepa de quién es.",
  },
  account_without_statement: {
    en: "{account} ({currency}) has movements and no statement.",
    es: "{account} ({currency}) tiene movimientos y no tiene extracto.",
  },
  account_has_differences: {
    en: "{account} ({currency}): lines without a journal, {lines}; journals without a line, {journals}.",
    es: "{account} ({currency}): líneas sin asiento, {lines}; asientos sin línea, {journals}.",
  },
  more_accounts: { en: "There may be more accounts.", es: "Puede haber más cuentas." },
  never_verified: { en: "The books have never been verified.", es: "Los libros nunca se han verificado." },
  verification_failed: { en: "Verification {id} could not finish.", es: "La verificación {id} no pudo terminar." },
  verification_differs: {
    en: "Verification {id} found differences: {count}.",
    es: "La verificación {id} halló diferencias: {count}.",
  },
  verification_outdated: {
    en: "Journal {number} was posted after verification {id}. Verify again.",
    es: "El asiento {number} se registró después de la verificación {id}. Verifique de nuevo.",
  },
  closes_several_months: {
    en: "This closes several months at once, from {from:day} through {through:day}. A reopening would open all of them again.",
    es: "Esto cierra varios meses a la vez, del {from:day} al {through:day}. Una reapertura los abriría todos de nuevo.",
  },
  no_such_closing: {
    en: "no closing that holds ends on that day",
    es: "ningún cierre vigente termina ese día",
  },
  source_name_taken: {
    en: "is taken. Choose another",
    es: "ya está en uso. Elija otro",
  },
  step_source_gone: {
    en: "It has left the configuration, and takes no deliveries.",
    es: "Ya no está en la configuración, y no recibe entregas.",
  },
  step_mend_secret: {
    en: "Its latest deliveries were refused. Copy the secret again from {provider}.",
    es: "Sus últimas entregas se rechazaron. Copie de nuevo el secreto desde {provider}.",
  },
  step_point_webhook: {
    en: "Give {provider} this URL as its webhook, and make a payment.",
    es: "Registre esta URL como webhook en {provider}, y haga un pago.",
  },
  step_set_keys: {
    en: "Set {variables}, so that Asiento can ask for what webhooks miss.",
    es: "Defina {variables}, para que Asiento pueda consultar lo que falte en los webhooks.",
  },
  step_upload_report: {
    en: "Book its settlement report, under Gateways.",
    es: "Contabilice su reporte de liquidación, en Pasarelas.",
  },
});
