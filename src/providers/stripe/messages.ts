import { defineMessages } from "../../platform/values/message.ts";
export const say = defineMessages({
  of_connected_account: {
    en: "it is about the connected account {account}, whose money is not the platform's",
    es: "es de la cuenta conectada {account}, cuyo dinero no es de la plataforma",
  },
  thin_event: {
    en: "it is a thin event, which holds no money; subscribe to snapshot events",
    es: "es un evento reducido, sin valores; suscríbase a los eventos completos (snapshot)",
  },
  told_by_others: {
    en: "{type} posts nothing: a charge, a refund, a dispute or a payout tells of the money",
    es: "{type} no contabiliza nada: el dinero lo informa un cargo, un reembolso, una disputa o un desembolso",
  },
  not_whole_units: { en: "must be whole {currency}", es: "debe ser un valor entero de {currency}" },
  net_differs: {
    en: "the net of {id} is not its amount less its fee; those two were posted",
    es: "El neto de {id} no es su valor menos su comisión; se contabilizaron esos dos",
  },
  intent_unknown: {
    en: "the charge's payment intent could not be read: {cause}",
    es: "no se pudo leer el payment intent del cargo: {cause}",
  },
});
