import { defineMessages } from "../platform/values/message.ts";

export const say = defineMessages({
  alerts_not_configured: {
    en: "Nobody is alerted until you set ASIENTO_ALERT_URL.",
    es: "No se alerta a nadie hasta que defina ASIENTO_ALERT_URL.",
  },
  alert_not_delivered: { en: "The alert was not delivered: {error}.", es: "La alerta no se entregó: {error}." },
});
