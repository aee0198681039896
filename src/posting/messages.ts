import { defineMessages } from "../platform/values/message.ts";

export const say = defineMessages({
  fee_posted_twice: {
    en: "the fee of the payment {id} came both with its capture and in a settlement report, and both are posted",
    es: "La comisión del pago {id} llegó con su captura y también en un reporte de liquidación, y ambas se contabilizaron",
  },
  settled_for_other_amount: {
    en: "the payment {id} was captured for {captured}, and its row in a settlement report is for {gross}",
    es: "El pago {id} se capturó por {captured}, y su fila en un reporte de liquidación es por {gross}",
  },
  delivery_conflict: {
    en: "event {event_id} arrived again with other content, which was kept and not applied",
    es: "El evento {event_id} llegó de nuevo con otro contenido, que se guardó sin aplicar",
  },
  processing_failed: {
    en: "processing failed {times} times: {error}",
    es: "el procesamiento falló {times} veces: {error}",
  },
  about_event: { en: "event {event_id}: {reason}", es: "Evento {event_id}: {reason}" },
  refund_rejected: { en: "refund {id} was rejected by a person", es: "una persona rechazó el reembolso {id}" },
  refund_overtaken: {
    en: "refund {id} is already {state:word}, and does not go back to succeeded",
    es: "el reembolso {id} ya está en «{state:word}» y no retrocede a «exitoso»",
  },
  hidden_by_future_time: {
    en: "{kind:word} {id} is {held:word} as of {ahead}, so its {state:word} was not applied",
    es: "{id} ({kind:word}) está en «{held:word}» desde el {ahead}, así que su «{state:word}» no se aplicó",
  },
  event_unreadable: {
    en: "event {event_id} cannot be read: {reason}",
    es: "No se puede leer el evento {event_id}: {reason}",
  },
  exception_resolved_already: {
    en: "Exception {id} was resolved at {resolved_at} ({action:word}).",
    es: "La excepción {id} ya se resolvió el {resolved_at} ({action:word}).",
  },
  action_not_for_kind: {
    en: "must be {actions:word} for {kind:word}",
    es: "para «{kind:word}» debe ser {actions:word}",
  },
  only_for_assign: { en: "is only for the action assign", es: "solo sirve para asignar la cuenta de un pago" },
  live_events_ignored: {
    en: "the source {source} is in test mode, and is ignoring live events",
    es: "La fuente {source} está en modo de pruebas, y está ignorando eventos reales",
  },
  exception_not_found: { en: "There is no exception {id}.", es: "La excepción {id} no existe." },
  resolve_the_command: {
    en: "Say what became of the command, at /v1/commands/{id}/resolution. That closes this.",
    es: "Esta se cierra al resolver su instrucción, {id}.",
  },
  inbox_behind: {
    en: "Posting is too far behind for this. Try again when it has caught up.",
    es: "La contabilización está demasiado atrasada para esto. Intente cuando se ponga al día.",
  },
  time_ahead: {
    en: "{time}, which is over a day ahead of the delivery at {delivered}",
    es: "{time}, más de un día después de su entrega, el {delivered}",
  },
  dated_ahead: { en: "it dates {kind:word} {id} {ahead}", es: "fecha {id} ({kind:word}) el {ahead}" },
  id_is_dots: {
    en: 'the id of its {kind:word} is "{id}", which no URL can name',
    es: 'el id de su {kind:word} es "{id}", que ninguna URL puede nombrar',
  },
  one_selector: {
    en: "give exactly one of: event_ids; resource_id; from and to; rows_from and rows_to",
    es: "indique solo uno de: event_ids; resource_id; from y to; rows_from y rows_to",
  },
  nothing_to_void: {
    en: "The source {source} has no event or payment {id}.",
    es: "La fuente {source} no tiene ningún evento ni pago {id}.",
  },
  no_such_source: {
    en: "There is no source {source}.",
    es: "No existe la fuente {source}.",
  },
  voiding_stopped: {
    en: "Voiding {id} stopped on an error, and only a part of it may be done. Ask for it again, and it does what is left.",
    es: "La anulación {id} se detuvo por un error y puede haber quedado a medias. Pídala de nuevo y hará lo que falta.",
  },
  voiding_running: {
    en: "A voiding is still under way. Upload the report once it has ended.",
    es: "Aún hay una anulación en curso. Suba el reporte cuando termine.",
  },
  refunded_payment_voided: {
    en: "The payment that it refunds was voided.",
    es: "Se anuló el pago que reembolsa.",
  },
  sale_untold: {
    en: "the report settles the sale {id}, of {amount}, and no webhook has told of it",
    es: "el reporte liquida la venta {id}, de {amount}, y ningún webhook la ha informado",
  },
  void_without_sale: {
    en: "the payment {id} was voided, and no sale of it has come. This closes by itself if one does",
    es: "el pago {id} se anuló, y su venta no ha llegado. Se cierra sola si llega",
  },
  sale_row_gone: {
    en: "The report's row for {id} was voided.",
    es: "La fila del reporte para {id} se anuló.",
  },
});
