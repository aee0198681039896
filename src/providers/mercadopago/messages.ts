import { defineMessages } from "../../platform/values/message.ts";
export const say = defineMessages({
  body_names_other_id: {
    en: "The body's data.id is not the one that the URL names and the signature covers.",
    es: "El data.id del contenido no es el que nombra la URL y cubre la firma.",
  },
  major_units_expected: {
    en: "must be an amount above zero, with no more decimals than its currency has",
    es: "debe ser un valor mayor que cero, sin más decimales que los de su moneda",
  },
  paid_to_another: { en: "the payment {id} was collected by another account", es: "el pago {id} lo cobró otra cuenta" },
  no_sale: {
    en: "the payment {id} is a {operation}, which is no sale. It went to {account}",
    es: "El pago {id} es un {operation}, que no es una venta. Quedó en {account}",
  },
  charged_back: {
    en: "the payment {id} has a chargeback; the settlement report will say whether money was taken",
    es: "El pago {id} tiene un contracargo; el reporte de liquidación dirá si se descontó dinero",
  },
});
