import { defineMessages } from "../../platform/values/message.ts";
export const say = defineMessages({
  bytes_changed: { en: "its bytes are not those that were received", es: "sus bytes no son los que se recibieron" },
  applied_but_unreadable: {
    en: "it was applied, and cannot be read now: {reason}",
    es: "se aplicó, y ahora no se puede leer: {reason}",
  },
  applied_despite: { en: "it was applied, though {reason}", es: "se aplicó, aunque {reason}" },
  event_without_resource: {
    en: "it is {status:word}, and its resource is gone",
    es: "está en «{status:word}», y su recurso ya no existe",
  },
  event_forgotten: {
    en: "it was never processed and is not queued; replay it",
    es: "nunca se procesó y no está en cola; reprocéselo",
  },
  journal_missing: { en: "it is missing from the numbering", es: "falta en la numeración" },
  postings_missing: {
    en: "it was written with {written} postings, and has {found}",
    es: "se escribió con {written} partidas, y tiene {found}",
  },
  journal_unbalanced: { en: "it does not sum to zero", es: "no suma cero" },
  postings_misdated: { en: "its postings have another date", es: "sus partidas tienen otra fecha" },
  journal_without_resource: { en: "its resource is gone", es: "su recurso ya no existe" },
  spans_differ: {
    en: "its stored sums by date differ from its postings",
    es: "sus sumas guardadas por fecha difieren de sus partidas",
  },
  balance_differs: {
    en: "its postings exceed its stored balance by {debits} in debits and {credits} in credits",
    es: "sus partidas superan su saldo guardado en {debits} de débitos y {credits} de créditos",
  },
  posting_found: { en: "{side:word} {account} {amount}", es: "{side:word} {account} {amount}" },
  nothing_found: { en: "nothing", es: "nada" },
  cash_differs: {
    en: "its events {side:word} {account} with {amount}, and its journals come to {found}",
    es: "sus eventos dan un {side:word} de {amount} en {account}, y sus asientos suman {found}",
  },
  accounts_differ: {
    en: "its rules and its order call for postings that it lacks: {postings}",
    es: "sus reglas y su pedido exigen partidas que no tiene: {postings}",
  },
  order_differs: {
    en: "it does not count towards the order that it belongs to",
    es: "no se abona al pedido al que pertenece",
  },
  progress_differs: {
    en: "its stored sums or state differ from its movements, which paid {paid} and refunded {refunded}",
    es: "sus sumas o su estado guardados difieren de sus movimientos, que pagaron {paid} y reembolsaron {refunded}",
  },
  hold_differs: {
    en: "its hold is against its state, {state:word}",
    es: "su retención contradice su estado, «{state:word}»",
  },
  pending_differs: {
    en: "its stored amounts fall short by {pending_in} pending in, {pending_out} pending out and {held} held",
    es: "a sus valores guardados les faltan {pending_in} por recibir, {pending_out} por pagar y {held} retenidos",
  },
  refund_held_back: {
    en: "its payment's captures cover it, and it is not posted",
    es: "las capturas de su pago lo cubren, y no está contabilizado",
  },
  refund_uncovered: {
    en: "it is posted beyond its payment's captures, and no person decided so",
    es: "está contabilizado por encima de las capturas de su pago, y nadie lo decidió",
  },
  totals_differ: {
    en: "its stored totals are {stored}, and its parts come to {parts}",
    es: "sus totales guardados son {stored}, y sus partes suman {parts}",
  },
  state_differs: {
    en: "it is stored as {stored}, and its events make it {derived}",
    es: "está guardado como {stored}, y sus eventos lo hacen {derived}",
  },
  resource_without_event: {
    en: "it is stored as {stored}, and has no event",
    es: "está guardado como {stored}, y no tiene ningún evento",
  },
  rejection_differs: {
    en: "its mark as rejected or not is against what people decided",
    es: "su marca de rechazado o no contradice lo que se decidió",
  },
  posted_mark_differs: {
    en: "its mark as posted or not is against its events",
    es: "su marca de contabilizado o no contradice sus eventos",
  },
  unreleased_differs: {
    en: "its orders have {amount} more on hold than its balance shows",
    es: "sus pedidos tienen {amount} más por liberar de lo que muestra su saldo",
  },
  seal_unknown: {
    en: "no closing has this seal",
    es: "ningún cierre tiene este sello",
  },
  seal_differs: {
    en: "the period's journals no longer give its seal",
    es: "los asientos del periodo ya no producen su sello",
  },
  seal_invalid: {
    en: "must be a seal: 64 characters from 0 to 9 and a to f",
    es: "debe ser un sello: 64 caracteres de 0 a 9 y de a a f",
  },
});
