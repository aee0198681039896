import { defineMessages } from "../../platform/values/message.ts";

export const say = defineMessages({
  banks_unreadable: {
    en: "Mono's answer holds no list of banks.",
    es: "La respuesta de Mono no trae una lista de bancos.",
  },
  money_returned: { en: "Mono returned the money", es: "Mono devolvió el dinero" },
  hold_released: {
    en: "Mono released its hold, and no debit has arrived",
    es: "Mono liberó la retención, y no ha llegado un débito",
  },
  mono_reports: { en: "Mono reports it {state:word}", es: "Mono la informa en «{state:word}»" },
  batch_canceled: { en: "its batch was canceled at Mono", es: "su lote se canceló en Mono" },
  underpaid: { en: "less was paid than was asked", es: "se pagó menos de lo pedido" },
  amount_too_large_for_mono: { en: "is more than Mono can send", es: "es más de lo que Mono puede enviar" },
  set_by_asiento: {
    en: "is set by Asiento; give your own name for it as the command's reference",
    es: "lo asigna Asiento; indique su propio nombre como la referencia de la instrucción",
  },
  one_item_only: {
    en: "a command holds one item; give that item's fields in params",
    es: "una instrucción lleva un solo ítem; indique sus campos en params",
  },
  needs_one_of: { en: "needs either {first} or {second}", es: "necesita {first} o {second}, y solo uno" },
  called_a_duplicate: {
    en: "Mono calls it a duplicate of an earlier request",
    es: "Mono la considera un duplicado de una solicitud anterior",
  },
  item_rejected: { en: "Mono rejected the item", es: "Mono rechazó el ítem" },
  answer_without_id: { en: "Mono's answer names no id", es: "La respuesta de Mono no trae un id" },
  needed_with_query: { en: "is needed with a query", es: "es necesario con query" },
  collection_for_attempt: {
    en: "names a collection, where an attempt (bbcolat_…) was expected",
    es: "nombra un recaudo, donde se esperaba un intento (bbcolat_…)",
  },
  no_token: { en: "Bre-B gave no token: {cause}", es: "Bre-B no entregó un token: {cause}" },
  page_unreadable: { en: "GET {path}, page {page}: {cause}", es: "GET {path}, página {page}: {cause}" },
  list_missing: { en: "the answer has no list named {name}", es: "la respuesta no trae la lista {name}" },
  page_count_missing: {
    en: "the answer does not say how many pages there are",
    es: "la respuesta no dice cuántas páginas hay",
  },
  list_cut_short: {
    en: "the list ended after {count} of its {total} rows",
    es: "la lista terminó tras {count} de sus {total} filas",
  },
  balance_missing: {
    en: "GET {path}: the answer has no available amount",
    es: "GET {path}: la respuesta no trae el saldo disponible",
  },
  collection_without_key: {
    en: "the collection has no key yet",
    es: "el recaudo aún no tiene llave",
  },
});
