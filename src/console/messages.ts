import { defineMessages } from "../platform/values/message.ts";

export const say = defineMessages({
  file_too_large: {
    en: "The file is over {mebibytes} MiB. Split it by period.",
    es: "El archivo pesa más de {mebibytes} MiB. Divídalo por periodos.",
  },
  balance_mistyped: { en: 'The balance "{text}" is not an amount.', es: 'El saldo "{text}" no es un valor.' },
  numbers_mistyped: {
    en: '"{text}" is not a list of numbers such as 12, 20-35.',
    es: '"{text}" no es una lista de números como 12, 20-35.',
  },
  period_backwards: { en: "must not be before the first day", es: "no debe ser anterior al primer día" },
  payload_secret: {
    en: "Its payload may hold a one-time code, and is not shown.",
    es: "Su contenido puede llevar un código de un solo uso y no se muestra.",
  },
  not_confirmed: { en: "Tick the box to confirm.", es: "Marque la casilla para confirmar." },
  resolving_paid: {
    en: "Payouts to mark as paid: {count}, for {total}.",
    es: "Pagos que se marcan como hechos: {count}, por {total}.",
  },
  resolving_not_paid: {
    en: "Payouts to mark as not paid, so that they can be paid again: {count}, for {total}.",
    es: "Pagos que se marcan como no hechos, para poder pagarlos de nuevo: {count}, por {total}.",
  },
  resolving_resend: {
    en: "Payouts to send again: {count}, for {total}.",
    es: "Pagos que se envían de nuevo: {count}, por {total}.",
  },
  in_currency: { en: "{amount}", es: "{amount}" },
  page_not_found: { en: "There is no such page.", es: "Esta página no existe." },
  amount_mistyped: {
    en: '"{text}" is not an amount such as 1,234.50',
    es: "«{text}» no es un valor como 1.234,50",
  },
  form_unreadable: { en: "The form cannot be read.", es: "No se puede leer el formulario." },
  no_balance_changes: {
    en: "No balance changes.",
    es: "Ningún saldo cambia.",
  },
  more_accounts_change: {
    en: "Further accounts that change: {count}.",
    es: "Otras cuentas que cambian: {count}.",
  },
  events_to_void: {
    en: "Events to void: {count}. You can take this back.",
    es: "Eventos que se anulan: {count}. Esto se puede deshacer.",
  },
  events_to_bring_back: {
    en: "Events to bring back: {count}.",
    es: "Eventos que se recuperan: {count}.",
  },
  preview_is_partial: {
    en: "What follows covers only the first {count}.",
    es: "Lo que sigue cubre solo los primeros {count}.",
  },
  reopening_period: {
    en: "The closing through {through:day} will no longer hold. What was posted on the first open day in the meantime stays there.",
    es: "El cierre del {through:day} dejará de regir. Lo que se registró entretanto en el primer día abierto se queda allí.",
  },
  removing_statement: {
    en: "The statement is removed, and uploading its file brings it back. Its bookings: {reversed} reversed, {kept} kept.",
    es: "El extracto se elimina, y se recupera al subir de nuevo su archivo. Sus asientos: {reversed} se reversan, {kept} se conservan.",
  },
  refunding_person: {
    en: "{amount} goes back to {name}, from the payment {id} at {source}. A refund cannot be taken back.",
    es: "Se devuelven {amount} a {name}, del pago {id} en {source}. Un reembolso no se puede deshacer.",
  },
  refunding_payer: {
    en: "{amount} goes back to whoever paid {id} at {source}; no name is known. A refund cannot be taken back.",
    es: "Se devuelven {amount} a quien pagó {id} en {source}; no se conoce su nombre. Un reembolso no se puede deshacer.",
  },
  capturing: {
    en: "The buyer of {id} is charged {amount}, and any rest is released.",
    es: "Al comprador de {id} se le cobran {amount}, y el resto se libera.",
  },
  canceling_payment: {
    en: "The payment {id} is canceled, and nothing can be charged from it afterwards.",
    es: "El pago {id} se cancela, y después ya no se podrá cobrar.",
  },
  replacing_party: {
    en: "A party with the id {id} exists. Saving replaces its details.",
    es: "Ya existe un tercero con el código {id}. Al guardar se reemplazan sus datos.",
  },
  parties_uploaded: {
    en: "New: {created}. Changed: {changed}. Awaiting approval: {awaiting_approval}. Unchanged: {unchanged}.",
    es: "Nuevos: {created}. Cambiados: {changed}. Por aprobar: {awaiting_approval}. Sin cambios: {unchanged}.",
  },
  code_without_class: {
    en: "must start with its class in the PUC, from 1 to 7",
    es: "debe empezar por su clase en el PUC, del 1 al 7",
  },
  chart_uploaded: {
    en: "Accounts saved: {count}.",
    es: "Cuentas guardadas: {count}.",
  },
  journals_uploaded: {
    en: "Journals posted: {count}. Posted before, and left out: {already_posted}.",
    es: "Asientos contabilizados: {count}. Ya contabilizados antes, y omitidos: {already_posted}.",
  },
  month_invalid: {
    en: "must be a month such as 2026-03",
    es: "debe ser un mes como 2026-03",
  },
  revoking_token: {
    en: "Whatever uses the token {name} stops working at once. This cannot be taken back.",
    es: "Todo lo que use el token {name} deja de funcionar de inmediato. Esto no se puede deshacer.",
  },
});
