import { defineMessages, Message } from "../platform/values/message.ts";

/** Every kind of exception, with what a person should do about it. */
const TABLE = {
  refund_waiting: {
    en: "It posts by itself when its capture arrives. If the capture is from before Asiento was installed, resolve with post; if the refund never happened, reject it. Dismissing leaves it waiting.",
    es: "Se contabiliza solo cuando llegue su captura. Si la captura es anterior a Asiento, contabilícelo; si el reembolso nunca ocurrió, recházelo. Al descartar, sigue en espera.",
  },
  delivery_conflict: {
    en: "The first delivery stands. Compare the two bodies, and ask the sender which is true. If it is the second, void the event and have it sent under a new id. Otherwise dismiss.",
    es: "Vale la primera entrega. Compare las dos, y pregunte al remitente cuál es cierta. Si es la segunda, anule el evento y pida que lo envíen con otro id. Si no, descarte.",
  },
  movement_conflict: {
    en: "What was said first stands. Ask the provider which is true, and void the event that is wrong.",
    es: "Vale lo que llegó primero. Pregunte al proveedor cuál es cierto y anule el evento equivocado.",
  },
  contradiction: {
    en: "The books follow the later state. Confirm it with the provider, check that nobody paid or was paid again, then dismiss.",
    es: "Los libros siguen el último estado. Confírmelo con el proveedor, revise que nadie haya pagado o cobrado dos veces y descarte.",
  },
  event_invalid: {
    en: "Nothing was posted. Read its raw body; replay it once Asiento can read it, or post a manual journal and dismiss.",
    es: "No se contabilizó nada. Lea su contenido; reprocéselo cuando Asiento pueda leerlo, o registre un asiento manual y descarte.",
  },
  event_dead: {
    en: "Nothing was posted. Mend the cause, then replay the event.",
    es: "No se contabilizó nada. Corrija la causa y reprocese el evento.",
  },
  dated_ahead: {
    en: "An earlier event's time is wrong, and hides the later ones. Ask the provider what is true, and void the event with the wrong time.",
    es: "La fecha de un evento anterior es errónea y oculta los siguientes. Pregunte al proveedor qué es cierto y anule el evento con la fecha errónea.",
  },
  opening_undone: {
    en: "The opening balance still holds this money. Post a manual journal that takes it out, then dismiss.",
    es: "El saldo inicial aún incluye este dinero. Retírelo con un asiento manual y descarte.",
  },
  opening_redone: {
    en: "If a manual journal took this money out of the opening balance, reverse that journal. Then dismiss.",
    es: "Si un asiento manual retiró este dinero del saldo inicial, revérselo. Luego descarte.",
  },
  command_unknown: {
    en: "Do not pay it another way. Asiento keeps looking it up; or ask the provider, then resolve the command as paid, not paid or resend.",
    es: "No la pague por otra vía. Asiento la sigue consultando; o pregunte al proveedor y márquela como pagada o no pagada, o reenvíela.",
  },
  attempt_pending: {
    en: "Its order takes no other attempt meanwhile. Ask the provider, and capture or cancel an authorisation. It closes by itself once the payment is decided. Dismiss to allow another attempt now; if both are paid, refund one.",
    es: "Entre tanto su pedido no admite otro intento. Pregunte al proveedor, y capture o cancele si es una autorización. Se cierra sola cuando el pago se decida. Descarte para permitir otro intento ya; si se pagan los dos, reembolse uno.",
  },
  command_lost: {
    en: "The database has lost history, as after a restore, and no payout is sent meanwhile. Reconcile over the gap. Then assign each such transfer the account that it was paid from, and its reference if you know it.",
    es: "La base de datos perdió historia, como tras una restauración, y entre tanto no se envía ningún pago. Concilie ese periodo. Luego asigne a cada una de estas transferencias la cuenta de la que se pagó, y su referencia si la conoce.",
  },
  history_unchecked: {
    en: "Payouts go on by themselves once the provider answers; check its key and URL. If this database was not restored from a backup, dismiss to send them now.",
    es: "Los pagos siguen solos cuando el proveedor responda; revise su llave y su URL. Si esta base de datos no se restauró de una copia, descarte para enviarlos ya.",
  },
  long_wait: {
    en: "Nothing is sent to the provider or read from it until then. If the wait is a mistake, or has passed, dismiss: calls go on at once.",
    es: "Hasta entonces no se envía ni se consulta nada al proveedor. Si la espera es un error, o ya pasó, descarte: las llamadas siguen de inmediato.",
  },
  same_money: {
    en: "See whether the bank or the provider has one movement or two. If two, resolve with post; if one, reject it. You can change that later. If two sources get one account's events, remove one of them.",
    es: "Vea si el banco o el proveedor tiene un movimiento o dos. Si son dos, contabilícelo; si es uno, recházelo. Puede cambiarlo después. Si dos fuentes reciben los eventos de una misma cuenta, quite una.",
  },
  reference_near: {
    en: "If it pays that order, apply it there; for a card payment, register an order with the same splits under the payment's own reference. This then closes by itself. Otherwise dismiss.",
    es: "Si paga ese pedido, aplíqueselo; si es un pago con tarjeta, registre un pedido con los mismos repartos y la referencia del pago. Luego se cierra sola. Si no, descarte.",
  },
  live_event_ignored: {
    en: "Real sales are missing from these books. Remove ASIENTO_MODE=test, on a new database if this one holds test payments, and replay the ignored events or reconcile. Then dismiss.",
    es: "A estos libros les faltan ventas reales. Quite ASIENTO_MODE=test, en una base de datos nueva si esta tiene pagos de prueba, y reprocese los eventos ignorados o concilie. Luego descarte.",
  },
  money_unapplied: {
    en: "Find whose it is in the account's statement. Apply it to an order, refund it, or move it with a journal. It closes by itself.",
    es: "Vea de quién es en el extracto de la cuenta. Aplíquelo a un pedido, reembólselo o trasládelo con un asiento. Se cierra sola.",
  },
  defaults_changed: {
    en: "The upgrade moved nothing. Reverse any manual journal that made the same correction, try a reclassification as a dry run, run it, and then dismiss.",
    es: "La actualización no movió nada. Reverse los asientos manuales que hicieron la misma corrección, simule una reclasificación, ejecútela y descarte.",
  },
  command_revived: {
    en: "Your app was told that it had ended. See that its reference is not paid another way, wait for the provider's result, then dismiss.",
    es: "A su aplicación se le informó que había terminado. Evite que su referencia se pague por otra vía, espere el resultado del proveedor y descarte.",
  },
  paid_after_failure: {
    en: "The payment is posted. If a new attempt for its reference was paid too, recover one of them. Then dismiss.",
    es: "El pago está contabilizado. Si también se pagó un intento nuevo de su referencia, recupere uno de los dos. Luego descarte.",
  },
  paid_twice: {
    en: "Both payments are posted. Ask the provider to recover one, then dismiss.",
    es: "Los dos pagos están contabilizados. Pida al proveedor recuperar uno y descarte.",
  },
  amount_differs: {
    en: "What was paid is posted. Collect or refund the difference, or ask the provider about it, then dismiss.",
    es: "Lo pagado está contabilizado. Cobre o reembolse la diferencia, o pregunte al proveedor, y descarte.",
  },
  posted_before_answer: {
    en: "Move the payment to the command's account, from its own page, then dismiss.",
    es: "Mueva el pago a la cuenta de la instrucción, desde su propia página, y descarte.",
  },
  overpaid: {
    en: "What was paid too much is in liabilities:unapplied, if the order has splits or is canceled. Refund it, apply the payment to another order, or amend this one. This then closes by itself.",
    es: "Lo pagado de más está en liabilities:unapplied, si el pedido tiene repartos o está cancelado. Reembólselo, aplique el pago a otro pedido o modifique este. Luego se cierra sola.",
  },
  overdrawn: {
    en: "The money has moved, so it was posted. Collect it from the account's owner, or cover it with a journal. This then closes by itself.",
    es: "El dinero ya se movió, así que se contabilizó. Cóbrelo al dueño de la cuenta, o cúbralo con un asiento. Luego se cierra sola.",
  },
  differs_at_provider: {
    en: "The books stand as they are. Ask the provider which is true, post a manual journal for any difference, then dismiss.",
    es: "Los libros quedan como están. Pregunte al proveedor cuál es cierto, ajuste la diferencia con un asiento manual y descarte.",
  },
  missing_at_provider: {
    en: "Check that the API key and the webhook belong to one account. If the money never moved, void the payment. Otherwise dismiss.",
    es: "Revise que la llave de API y el webhook sean de la misma cuenta. Si el dinero no se movió, anule el pago. Si no, descarte.",
  },
  fetch_failing: {
    en: "Check the gateway's key, and that the webhook has every event that the manual lists. This closes by itself once the gateway answers.",
    es: "Revise la llave de la pasarela, y que el webhook tenga todos los eventos del manual. Se cierra sola cuando la pasarela responda.",
  },
  needs_review: {
    en: "See what the gateway shows for it, post a manual journal if the books need one, then dismiss.",
    es: "Vea qué muestra la pasarela, registre un asiento manual si hace falta y descarte.",
  },
  sale_untold: {
    en: "It closes by itself if its webhook or a reconciliation brings the sale. If the gateway shows it and nothing will, resolve with post. If it is in your opening balance, dismiss.",
    es: "Se cierra sola si su webhook o una conciliación trae la venta. Si la pasarela la muestra y nada la va a traer, contabilícela. Si está en su saldo inicial, descarte.",
  },
  money_not_settled: {
    en: "Reconcile the gateway or upload its settlement report, and upload the statement of the bank that it pays into. It closes by itself.",
    es: "Concilie la pasarela o suba su reporte de liquidación, y suba el extracto del banco al que desembolsa. Se cierra sola.",
  },
  stuck_open: {
    en: "Ask the provider about it, or approve its batch if one is waiting. It closes by itself once a reconciliation finds it ended.",
    es: "Pregunte al proveedor, o apruebe su lote si está pendiente. Se cierra sola cuando una conciliación lo encuentre terminado.",
  },
  lookalike: {
    en: "If both are the same money, void one, or reverse it if it is a journal; if an order was paid twice, refund one. Then dismiss.",
    es: "Si es el mismo dinero, anule uno, o revérselo si es un asiento; si un pedido se pagó dos veces, reembolse uno. Luego descarte.",
  },
} as const;

export type ExceptionKind = keyof typeof TABLE;

export const EXCEPTION_KINDS = Object.keys(TABLE) as [ExceptionKind, ...ExceptionKind[]];

defineMessages(Object.fromEntries(EXCEPTION_KINDS.map((kind) => [`advice_${kind}`, TABLE[kind]])));

export const adviceFor = (kind: ExceptionKind): Message => new Message(`advice_${kind}`);
