import { firstLabel } from "../fields.ts";
import { gatewayApi } from "../gateway.ts";
import type { Provider } from "../provider.ts";
import { describeMercadoPagoFailure, MERCADOPAGO_COMMANDS } from "./commands.ts";
import { connectToMercadoPago } from "./connection.ts";
import { MERCADOPAGO_KINDS, ROW_TYPES } from "./kinds.ts";
import { checkMercadoPagoSignature, signAsMercadoPago } from "./signature.ts";
import { openMercadoPago, translateMercadoPago } from "./translate.ts";
export const mercadopago: Provider = {
  title: "Mercado Pago",
  builtIn: { source: "mercadopago", secret_env: "MERCADOPAGO_WEBHOOK_SECRET" },
  webhooks: {
    checkSecret: () => undefined,
    checkSignature: checkMercadoPagoSignature,
    sign: signAsMercadoPago,
    recognizes: (json) => "live_mode" in json,
    open: openMercadoPago,
    translate: translateMercadoPago,
    declineReason: firstLabel("status_detail"),
  },
  kinds: MERCADOPAGO_KINDS,
  gateway: { payer_names: ["Mercado Pago", "Mercadopago"], rowTypes: ROW_TYPES },
  api: gatewayApi({
    title: "Mercado Pago",
    variables: { key: "MERCADOPAGO_ACCESS_TOKEN", url: "MERCADOPAGO_API_URL" },
    defaultUrl: () => "https://api.mercadopago.com",
    describeFailure: describeMercadoPagoFailure,
    connect: connectToMercadoPago,
  }),
  commands: MERCADOPAGO_COMMANDS,
};
