import { z } from "zod";
import { coded } from "../../platform/values/message.ts";
import { currencyInput } from "../../platform/values/money.ts";
import { folded, idInput, searchInput } from "../../platform/values/text.ts";
import { rowTypeOf } from "../../providers/settlement.ts";
import { listed } from "../../sheets/read/columns.ts";
import { offsetIn } from "../../sheets/read/dates.ts";
import { columnInput, textOptions } from "../../sheets/read/options.ts";
import { say } from "./messages.ts";
/** The headings that give each column its role, folded. */
export const HEADINGS = {
  id: /^(balance transaction id|source id|(id|numero|codigo) (de )?(la )?(transaccion|operacion|pago)|(transaction|payment) id|ref(erencia)? e?payco|id)$/,
  reference: /^(reference|referencia( (de )?(la |del )?(venta|pedido))?|pedido|order( id)?)$/,
  type: /^(reporting category|(transaction )?type|tipo( de (transaccion|operacion|movimiento))?)$/,
  date: /^((created|effective at)( utc)?|(transaction )?date|fecha( y hora)?( de (la )?(transaccion|operacion|origen|pago))?)$/,
  currency: /^((transaction )?currency|moneda)$/,
  status: /^(status|estado( de (la )?transaccion)?)$/,
  gross:
    /^(gross( amount)?|(transaction )?amount|(valor|monto)( bruto| total| (de (la )?)?(venta|compra|transaccion))?|bruto)$/,
  net: /^((settlement )?net( amount)?|((valor|monto|total) )?(neto|desembolsado|a desembolsar|abonado|a recibir))$/,
  fee: /^((mp )?fees?( amount)?|(valor )?(comision(es)?|tarifa)( wompi)?)$/,
  fee_iva: /^iva (de |sobre )?(la )?comision$/,
  gmf: /^(gmf|4 ?x ?1000)$/,
  retefuente: /^(rete ?fuente|retencion (en la |de )?(fuente|renta)|rete ?renta)$/,
  reteiva: /^(rete ?iva|retencion (de |del )?iva)$/,
  reteica: /^(rete ?ica|retencion (de |del )?ica)$/,
  withheld: /^(taxes amount|withheld|retenciones)$/,
};
export type ReportRole = keyof typeof HEADINGS;
export const REPORT_ROLES = Object.keys(HEADINGS) as ReportRole[];

/** What a person may say that a type is. */
export const MEANINGS = ["sale", "refund", "void", "chargeback", "withdrawal", "fee", "other"];

const columns = Object.fromEntries(REPORT_ROLES.map((role) => [`${role}_column`, columnInput])) as Record<
  `${ReportRole}_column`,
  typeof columnInput
>;

const typesInput = searchInput.transform((text, context) => {
  const pairs = listed(text).map((pair) => pair.split("=").map((side) => side.trim()));
  if (pairs.every(([name, meaning = "", more]) => name && rowTypeOf(meaning) && more === undefined))
    return Object.fromEntries(pairs.map(([name = "", meaning = ""]) => [folded(name), meaning]));
  context.addIssue({ code: "custom", message: coded(say.types_mistyped({ meanings: MEANINGS.join(", ") })) });
  return z.NEVER;
});

export const settlementInput = z.object({
  source: idInput.describe("The gateway's source."),
  currency: currencyInput.default("COP").describe("Where the file has no column for it."),
  dry_run: z.enum(["true", "false"]).optional().describe("Read the file, and store nothing."),
  types: typesInput.optional().describe("What the file's own types are, as in `Venta QR=sale, Ajuste=other`."),
  zone: searchInput
    .refine((text) => offsetIn(text) !== undefined, coded(say.zone_mistyped()))
    .optional()
    .describe("Of the times that name none, such as `UTC` or `UTC-5`."),
  ...columns,
  ...textOptions.shape,
});
export type SettlementInput = z.infer<typeof settlementInput>;
