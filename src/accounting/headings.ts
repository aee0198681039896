// Exports keep the API's names as headings, for programs. In Spanish they have an accountant's.
import type { Language } from "../platform/values/message.ts";
import type { Sheet } from "../sheets/write/sheet.ts";

const SPANISH: Partial<Record<string, string>> = {
  Journals: "Libro diario",
  Statement: "Libro auxiliar",
  "Trial balance": "Balance de prueba",
  "Opening balance": "Saldo inicial",
  "Closing balance": "Saldo final",
  "Income statement": "Estado de resultados",
  "Balance sheet": "Estado de situación financiera",
  "Third parties": "Movimiento por tercero",
  Decisions: "Decisiones",
  "Total income": "Total ingresos",
  "Total expenses": "Total gastos",
  Result: "Resultado del periodo",
  "Total assets": "Total activo",
  "Total liabilities": "Total pasivo",
  "Total equity": "Total patrimonio",
  journal: "Asiento",
  date: "Fecha",
  account: "Cuenta",
  account_code: "Código",
  account_name: "Nombre de la cuenta",
  debit: "Débito",
  credit: "Crédito",
  debits: "Débitos",
  credits: "Créditos",
  balance: "Saldo",
  currency: "Moneda",
  description: "Descripción",
  reference: "Referencia",
  counterparty_name: "Tercero",
  counterparty_document: "Documento",
  source: "Fuente",
  resource_kind: "Tipo de movimiento",
  resource_id: "Id del proveedor",
  event_id: "Id del evento",
  reverses: "Reversa el asiento",
  effective_at: "Fecha y hora",
  original_date: "Fecha original",
  instant: "Instante (UTC)",
  opening_balance: "Saldo inicial",
  opening_side: "Naturaleza del saldo inicial",
  debit_balance: "Saldo débito",
  credit_balance: "Saldo crédito",
  difference: "Variación",
  net: "Débitos menos créditos",
  by: "Quién",
  action: "Acción",
  subject: "Sobre",
  note: "Nota",
};

export const wordIn = (language: Language | undefined, name: string): string =>
  (language === "es" && SPANISH[name]) || name;

/** A sheet's name and headings in a language. */
export const worded = (language: Language | undefined, sheet: Sheet): Sheet => ({
  ...sheet,
  name: wordIn(language, sheet.name),
  headings: sheet.headings.map((heading) => wordIn(language, heading)),
});
