import { z } from "zod";
import { referenceInput } from "../commands/draft.ts";
import { accountInput } from "../platform/values/account.ts";
import { parseJson } from "../platform/values/json.ts";
import type { Language } from "../platform/values/message.ts";
import { currencyInput } from "../platform/values/money.ts";
import { idInput } from "../platform/values/text.ts";
import { accountIdInput } from "../providers/fields.ts";
import { columnInput, textOptions } from "../sheets/read/options.ts";
import type { Sheet } from "../sheets/write/sheet.ts";
import { repetitionInput } from "./items.ts";

/** Each column of a batch's file: its heading in the template, and the folded headings that mean it. */
export const COLUMNS = {
  reference: { en: "Reference", es: "Referencia", pattern: /^(reference|referencia( (de|del) pago)?|ref)$/ },
  name: {
    en: "Name",
    es: "Nombre",
    pattern:
      /^((full |payee )?name|payee|first name|primer nombre|nombres?( completo| y apellidos?| (del? )?(beneficiario|empleado|titular|proveedor))?|beneficiario|empleado|titular|proveedor|razon social)$/,
  },
  document_type: {
    en: "Document type",
    es: "Tipo de documento",
    pattern: /^((document|id) type|tipo (de )?(documento|doc|identificacion|id))$/,
  },
  document: {
    en: "Document",
    es: "Documento",
    pattern:
      /^(document( number)?|((numero|num|nro|no|n|nº) (de )?)?(documento|identificacion|cedula)|nit|cc nit|nit cc|cedula (o )?nit)$/,
  },
  bank: {
    en: "Bank",
    es: "Banco",
    pattern: /^(bank( code| name)?|((codigo|nombre) (del? )?)?banco( destino)?|entidad( bancaria| financiera)?)$/,
  },
  account_type: {
    en: "Account type",
    es: "Tipo de cuenta",
    pattern: /^(account type|tipo (de )?(cuenta|cta|producto))$/,
  },
  account_number: {
    en: "Account number",
    es: "Número de cuenta",
    pattern: /^(account number|((numero|num|nro|no|n|nº) (de )?)?(cuenta|cta|producto)( bancaria| destino)?)$/,
  },
  key: { en: "Bre-B key", es: "Llave Bre-B", pattern: /^((bre ?b )?key|llave( bre ?b)?)$/ },
  amount: {
    en: "Amount",
    es: "Valor",
    pattern:
      /^(amount|net( pay)?|(valor|monto|importe|total|neto)( neto)?( a (pagar|transferir|consignar)| pagado| del pago)?)$/,
  },
  description: { en: "Description", es: "Descripción", pattern: /^(description|descripcion|concepto|detalle)$/ },
  ledger_account: { en: "Ledger account", es: "Cuenta contable", pattern: /^(ledger account|cuenta contable)$/ },
  party: {
    en: "Party",
    es: "Id del tercero",
    pattern: /^(party( id)?|(id|codigo) (del? )?(tercero|vendedor|proveedor|empleado))$/,
  },
  currency: { en: "Currency", es: "Moneda", pattern: /^(currency|moneda)$/ },
};
export type BatchRole = keyof typeof COLUMNS;
export const BATCH_ROLES = Object.keys(COLUMNS) as BatchRole[];
export const TEMPLATE_ROLES = BATCH_ROLES.filter((role) => role !== "currency" && role !== "party");

export const templateHeadings = (language: Language): string[] => TEMPLATE_ROLES.map((role) => COLUMNS[role][language]);

/** The template has no example row, since one that was left in would be paid. */
export const template = (language: Language): Sheet => ({
  name: language === "es" ? "Plantilla de pagos" : "Batch template",
  headings: templateHeadings(language),
  rows: [],
  text_columns: TEMPLATE_ROLES.flatMap((role, index) => (role === "amount" ? [] : index)),
});

const named = Object.fromEntries(BATCH_ROLES.map((role) => [`${role}_column`, columnInput])) as Record<
  `${BatchRole}_column`,
  typeof columnInput
>;

export const batchFileInput = z.object({
  source: idInput.default("mono"),
  reference: referenceInput
    .max(240)
    .describe("Your own name for the batch. A row without a reference gets this, a slash and its number."),
  account_id: accountIdInput.describe("Mono's id for the account that pays."),
  tenant_account_id: accountIdInput.optional().describe("The same for Bre-B, where it is another."),
  account: accountInput.optional().describe("The ledger account to debit, where a row names none."),
  routing: idInput.optional().describe("Mono's rail for bank transfers, such as turbo or ach."),
  currency: currencyInput.default("COP"),
  hidden_rows: z.enum(["skip", "pay"]).optional().describe("What to do with a workbook's hidden or filtered rows."),
  ...repetitionInput.shape,
  ...named,
  ...textOptions.omit({ date_order: true }).shape,
  corrections: z
    .string()
    .transform((text) => parseJson(Buffer.from(text)))
    .pipe(z.record(z.string(), z.string()))
    .optional()
    .describe('JSON with texts to read in place of cells, as in `{"3:amount": "2500000", "4:skip": "true"}`.'),
});
export type BatchFileInput = z.infer<typeof batchFileInput>;
