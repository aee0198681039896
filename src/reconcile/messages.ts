import { defineMessages } from "../platform/values/message.ts";

export const say = defineMessages({
  unapplied_lingers: {
    en: "{amount} has been in {account} for over {days} days",
    es: "{amount} lleva más de {days} días en {account}",
  },
  transit_overdrawn: {
    en: "deposits have brought {amount} more than the gateways' known payouts, so {account} is below zero",
    es: "Los depósitos trajeron {amount} más que los desembolsos conocidos de las pasarelas, así que {account} está bajo cero",
  },
  defaults_would_move: {
    en: "this release counts gateways' deposits and refunds in reports by itself. A reclassification would move {count} earlier movements: {moves}",
    es: "Esta versión reconoce sola los depósitos de las pasarelas y los reembolsos de sus reportes. Una reclasificación trasladaría {count} movimientos anteriores: {moves}",
  },
  would_move: { en: "{amount} from {from} to {to}", es: "{amount} de {from} a {to}" },
});
