import { defineMessages } from "../platform/values/message.ts";

export const say = defineMessages({
  about_command: {
    en: "{kind:word} {id} for {reference}: {what}",
    es: "Instrucción {id} ({kind:word}) de {reference}: {what}",
  },
  command_in_doubt: {
    en: "The provider may or may not have carried it out. {reason}",
    es: "No se sabe si el proveedor la ejecutó. {reason}",
  },
  paid_twice: {
    en: "The provider paid it as {first} and again as {others}",
    es: "El proveedor la pagó como {first} y otra vez como {others}",
  },
  paid_after_ending: {
    en: "it was {state:word}, and the provider has now paid it",
    es: "estaba en «{state:word}», y ahora el proveedor la pagó",
  },
  open_after_ending: {
    en: "it was {state:word}, and the provider has it in progress",
    es: "estaba en «{state:word}», y el proveedor la tiene en curso",
  },
  predecessor_revived: {
    en: "the earlier command {id} for its reference did not fail after all",
    es: "la instrucción anterior de su referencia, {id}, al final no falló",
  },
  other_payee_paid: {
    en: "{kind:word} {id} reached a key whose owner has another document than the one that was expected",
    es: "{kind:word} {id} llegó a una llave cuyo dueño tiene un documento distinto del esperado",
  },
  other_amount_paid: {
    en: "{asked} was asked, and {kind:word} {id} is for {paid}",
    es: "se pidió {asked}, y {id} ({kind:word}) es por {paid}",
  },
  resend_erased: {
    en: "Its payee was erased, so it cannot be sent again. Mark it as not paid, and submit a new command.",
    es: "Su beneficiario fue borrado, así que no se puede reenviar. Márquela como no pagada y envíe una instrucción nueva.",
  },
  resend_key_expired: {
    en: "The provider may have forgotten this command's key, and would pay again. Ask the provider, then say paid or not_paid.",
    es: "El proveedor pudo olvidar la llave de esta instrucción, y la pagaría de nuevo. Pregunte al proveedor y márquela como pagada o no pagada.",
  },
  resend_credential_changed: {
    en: "The provider may not know this command's key under the new host or credential, and would pay again. Ask the provider, then say paid or not_paid.",
    es: "Con el nuevo servidor o credencial, el proveedor podría no conocer la llave de esta instrucción y pagarla de nuevo. Pregunte al proveedor y márquela como pagada o no pagada.",
  },
  command_not_unknown: {
    en: "The command is {state:word}. Only an unknown one is resolved by hand.",
    es: "La instrucción ya está en «{state:word}». Solo una incierta se resuelve a mano.",
  },
  person_decided: { en: "{by} said {action:word}: {note}", es: "{by} decidió «{action:word}»: {note}" },
  command_not_queued: { en: "The command is already {state:word}.", es: "La instrucción ya está en «{state:word}»." },
  command_may_have_arrived: {
    en: "The command may have reached the provider, so it cannot be canceled.",
    es: "La instrucción pudo llegar al proveedor, así que no se puede cancelar.",
  },
  person_canceled: { en: "{by} canceled it", es: "{by} la canceló" },
  held_for_credential: {
    en: "it was made for another host or credential, so it is not sent",
    es: "se creó para otro servidor u otra credencial, así que no se envía",
  },
  held_for_call: {
    en: "another command of its call has ended or is held, and would be paid with it, so it is not sent",
    es: "otra instrucción de su envío terminó o está retenida, y se pagaría con ella, así que no se envía",
  },
  resend_call_changed: {
    en: "It went to the provider together with a command that has since ended or been erased, and would be sent with that one again. Ask the provider, then say paid or not_paid.",
    es: "Fue al proveedor junto con una instrucción que ya terminó o se borró, y se reenviaría con ella. Pregunte al proveedor y márquela como pagada o no pagada.",
  },
  command_in_batch: {
    en: "The command is one item of the batch {batch}. Cancel the batch.",
    es: "La instrucción es parte del lote {batch}. Cancele el lote.",
  },
  needed_for_approval: {
    en: "is needed, to tell whether a second person must approve it",
    es: "hace falta, para saber si debe aprobarla una segunda persona",
  },
  held_for_key: {
    en: "The provider may have forgotten its key, so it is not sent again",
    es: "El proveedor pudo olvidar su llave, así que no se envía de nuevo",
  },
  held_for_lost: {
    en: "its call has the amount and the payee of {id}, which was paid before the database was restored, so it is not sent",
    es: "su envío tiene el valor y el beneficiario de {id}, que se pagó antes de restaurar la base de datos, así que no se envía",
  },
  command_lost: {
    en: "{kind:word} {id} for {amount} was sent as the command {command}, which these books lack",
    es: "{id} ({kind:word}), por {amount}, se envió como la instrucción {command}, que estos libros no tienen",
  },
  history_unchecked: {
    en: "no payout is sent through {source}, since its transfers cannot be read to see whether any is missing from the books: {cause}",
    es: "No se envía ningún pago por {source}, pues no se pueden leer sus transferencias para ver si falta alguna en los libros: {cause}",
  },
  lost_not_processed: {
    en: "Its transfer is not in the books yet. Try again in a moment.",
    es: "Su transferencia aún no está en los libros. Intente en un momento.",
  },
  needed_for_lost: { en: "is needed, or else refund_of", es: "hace falta, o el pago que se reembolsó" },
  repeats_lost: { en: "its reference was paid already, as {id}", es: "su referencia ya se pagó, como {id}" },
  covered_by_lost: {
    en: "{account} no longer covers it, since {id} was paid from there",
    es: "{account} ya no la cubre, pues de ahí se pagó {id}",
  },
  only_when_paid: { en: "is only for the action paid", es: "solo sirve cuando la instrucción sí se pagó" },
  journal_not_of_payout: {
    en: "must be a journal that stands, takes {amount} out of an asset, and belongs to no other command",
    es: "debe ser un asiento vigente que saque {amount} de un activo y que no sea de otra instrucción",
  },
  posted_by_both: {
    en: "journal {number} was posted for it by hand, and its own event has now posted it too",
    es: "se le registró a mano el asiento {number}, y ahora su propio evento también la contabilizó",
  },
  held_for_age: { en: "it is over 23 hours old, so it is not sent", es: "tiene más de 23 horas, así que no se envía" },
  last_attempt_cut: { en: "its last attempt was cut short", es: "su último intento se interrumpió" },
  command_not_found: { en: "There is no command {id}.", es: "La instrucción {id} no existe." },
  posted_before_answer: {
    en: "its movement names no command and came before the provider's answer, so it was not posted to {account}",
    es: "su movimiento no nombra ninguna instrucción y llegó antes que la respuesta del proveedor, así que no se contabilizó en {account}",
  },
  reference_taken: {
    en: "The provider may still pay it, and another command has its reference",
    es: "El proveedor aún podría pagarla, y otra instrucción tiene su referencia",
  },
  kind_unsupported: {
    en: "{source} does not take {kind}; it takes {kinds}",
    es: "{source} no admite {kind}; admite {kinds}",
  },
  no_commands: {
    en: "{source} takes no commands, {kind} included",
    es: "{source} no admite instrucciones, tampoco {kind}",
  },
  held_for_doubt: {
    en: "an attempt may have reached the provider, which would carry out a repeat too, so it is not sent again",
    es: "un intento pudo llegar al proveedor, que también ejecutaría una repetición, así que no se envía de nuevo",
  },
  proved_absent: {
    en: "a lookup showed that the provider never got it",
    es: "una consulta mostró que el proveedor nunca la recibió",
  },
  resend_not_repeatable: {
    en: "The provider cannot tell a repeat from a new command, and could carry it out twice. Ask it, then say paid or not_paid.",
    es: "El proveedor no distingue una repetición de una instrucción nueva, y podría ejecutarla dos veces. Pregúntele y márquela como pagada o no pagada.",
  },
  refund_of_several: {
    en: "several sources have a payment {id}, and none is {source}",
    es: "varias fuentes tienen un pago {id}, y ninguna es {source}",
  },
  spaces_around: { en: "must not start or end with a space", es: "no debe empezar ni terminar con un espacio" },
  debits_no_account: {
    en: "a {kind:word} debits no account",
    es: "una instrucción de tipo «{kind:word}» no debita ninguna cuenta",
  },
  only_transfers_refund: {
    en: "is only for a refund or a transfer",
    es: "solo sirve para un reembolso o una transferencia",
  },
  needed_for_floor: {
    en: "is needed, since {account} may not be overdrawn",
    es: "hace falta, pues {account} no puede sobregirarse",
  },
  only_collections_split: {
    en: "only a checkout, a link, a collection or a refund has splits",
    es: "solo un enlace o un recaudo tiene repartos",
  },
  refund_is_of_shares: {
    en: "cannot be chosen, since a refund of the order {reference} comes out of its splits",
    es: "no se puede elegir, pues un reembolso del pedido {reference} sale de sus repartos",
  },
  needed_for_refund: { en: "is needed for a refund", es: "es necesario para un reembolso" },
  nothing_to_refund: {
    en: "no PSE intent, Bre-B attempt or deposit {id} is posted",
    es: "no hay un pago PSE, un pago Bre-B ni un depósito {id} contabilizado",
  },
  paid_in_other_currency: { en: "{id} was paid in {currency}", es: "{id} se pagó en {currency}" },
  refund_too_large: {
    en: "{left} of {id} is left to refund, counting refunds in flight",
    es: "de {id} quedan {left} por reembolsar, contando los reembolsos en curso",
  },
  reference_in_use: {
    en: "the command {id} for it is {state:word}; a new attempt is allowed only once that has failed",
    es: "su instrucción {id} está en «{state:word}»; solo se admite otro intento cuando esa haya fallado",
  },
  batch_not_found: { en: "There is no batch {id}.", es: "El lote {id} no existe." },
  batch_reference_taken: { en: "the batch {id} has this reference", es: "el lote {id} ya tiene esta referencia" },
  batch_repeated: {
    en: "The batch {reference} ({id}) makes these same payments. To pay them again, say that this batch repeats that one.",
    es: "El lote {reference} ({id}) hace estos mismos pagos. Para pagarlos de nuevo, indique que repite ese lote.",
  },
  batch_sent_already: {
    en: "All of the batch may have reached the provider, so it cannot be canceled.",
    es: "Todo el lote pudo llegar al proveedor, así que no se puede cancelar.",
  },
  payment_voided: {
    en: "The event that reported its payment was voided. Take that back if the money left, or resolve it as not paid if it never did.",
    es: "Se anuló el evento que informó su pago. Deshaga la anulación si el dinero salió, o resuélvala como no pagada si nunca salió.",
  },
  link_expired: {
    en: "its link expired",
    es: "su enlace venció",
  },
  link_ended: {
    en: "its link is no longer offered",
    es: "su enlace ya no se ofrece",
  },
  link_never_shown: {
    en: "no link was shown to anyone: {cause}",
    es: "no se mostró ningún enlace: {cause}",
  },
  link_not_live: {
    en: "Its link has ended already.",
    es: "Su enlace ya terminó.",
  },
  earlier_link_used: {
    en: "the buyer has used the earlier link, at {source}",
    es: "el comprador ya usó el enlace anterior, en {source}",
  },
  attempt_in_flight: {
    en: "The attempt {id} at {source} is {state:word}, so another could charge the buyer twice. Wait until it is decided.",
    es: "El intento {id} en {source} está en «{state:word}», así que otro podría cobrarle dos veces al comprador. Espere a que se decida.",
  },
  attempt_stays: {
    en: "The payment {id} at {source}, for the order {reference}, is still {state:word}",
    es: "El pago {id} en {source}, del pedido {reference}, sigue en «{state:word}»",
  },
  order_is_paid: {
    en: "the order {reference} is paid already",
    es: "el pedido {reference} ya está pagado",
  },
  order_is_canceled: {
    en: "the order {reference} is canceled; amend it to bring it back",
    es: "el pedido {reference} está cancelado; modifíquelo para recuperarlo",
  },
  order_lacks_other_amount: {
    en: "{left} is left to pay of the order {reference}; ask for that, or amend the order",
    es: "del pedido {reference} faltan {left} por pagar; cobre ese valor, o modifique el pedido",
  },
  expiry_out_of_range: {
    en: "must be more than {least} minutes and at most {hours} hours from now",
    es: "debe ser dentro de más de {least} minutos y máximo {hours} horas",
  },
  no_such_payment: {
    en: "{source} has no payment {id}",
    es: "{source} no tiene un pago {id}",
  },
  no_captured_payment: {
    en: "{source} has no captured payment {id}; give the id that Asiento shows for it",
    es: "{source} no tiene un pago capturado {id}; indique el id con el que aparece en Asiento",
  },
  payment_not_authorized: {
    en: "{id} is {state:word}, and no authorisation that waits",
    es: "{id} está en «{state:word}», y no es una autorización en espera",
  },
  authorized_for_other_amount: {
    en: "{id} is authorised for {amount}; a capture takes at most that, and a cancellation all of it",
    es: "{id} está autorizado por {amount}; una captura toma máximo eso, y una cancelación todo",
  },
  authorization_in_use: {
    en: "the command {id} for it is {state:word}",
    es: "su instrucción {id} está en «{state:word}»",
  },
  party_not_found: {
    en: "There is no party {id}.",
    es: "El tercero {id} no existe.",
  },
  source_pays_no_party: {
    en: "this source makes no transfers",
    es: "esta fuente no hace transferencias",
  },
  party_lacks_destination: {
    en: "the party {id} has no bank account or key",
    es: "el tercero {id} no tiene cuenta bancaria ni llave",
  },
  party_is_paused: {
    en: "the party {id} is paused",
    es: "el tercero {id} está en pausa",
  },
  destination_differs: {
    en: "{account} is owed to the party {id}, whose destination is another; name the party in place of bank details",
    es: "{account} se le debe al tercero {id}, cuyo destino es otro; indique el tercero en vez de los datos bancarios",
  },
  party_has_other_rail: {
    en: "the party {id} is paid by {kind:word}; leave the kind out",
    es: "al tercero {id} se le paga por {kind:word}; omita el tipo",
  },
  kind_or_party: {
    en: "is needed, unless a party is named",
    es: "hace falta, salvo que se indique un tercero",
  },
  refund_pays_no_party: {
    en: "a refund goes to the buyer, and not to a party",
    es: "un reembolso va al comprador, y no a un tercero",
  },
  destinations_changed: {
    en: "Parties whose name, document or destination has changed since their last approved payout ({count}): {ids}",
    es: "Terceros que cambiaron de nombre, documento o destino desde su último pago aprobado ({count}): {ids}",
  },
  destinations_pending: {
    en: "Parties with a change that nobody has approved, who are paid as before ({count}): {ids}",
    es: "Terceros con un cambio sin aprobar, a quienes se les paga como antes ({count}): {ids}",
  },
  return_needs_order: {
    en: "the payment {id} is of no order with splits",
    es: "el pago {id} no es de un pedido con repartos",
  },
  returned_already: {
    en: "these were taken off the order {reference} already, and their money is still owed; send the refund without splits",
    es: "ya se retiraron del pedido {reference}, y su dinero aún se debe; envíe el reembolso sin repartos",
  },
  withholding_needs_payout: {
    en: "is only for a transfer with an amount and a ledger account, and not for a refund",
    es: "solo sirve para una transferencia con valor y cuenta contable, y no para un reembolso",
  },
  withholding_too_large: {
    en: "must leave something of the amount to send",
    es: "debe dejar algo del valor para enviar",
  },
  lookup_found_nothing: {
    en: "The provider answered, and showed no record of it.",
    es: "El proveedor respondió, y no mostró ningún registro de ella.",
  },
});
