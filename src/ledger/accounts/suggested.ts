// Names for the accounts that Asiento posts to, with codes from the PUC. A code's last two digits stand for the company's own.

import type { Merchant, Source } from "../../merchants/merchant.ts";
import { PROVIDERS } from "../../providers/all.ts";
import type { AccountLabel } from "./schema.ts";

export const CUSTOMERS = "assets:customers";
export const IVA = "liabilities:iva";
export const WITHHELD = "liabilities:taxes:withheld";

type Row = [code: string, es: string, en: string];

const BANK: Row = ["11100501", "Bancos", "Banks"];
const CASH: Row = ["11050501", "Caja", "Cash"];
const OF_SELLERS: Row = ["28150501", "Valores recibidos para vendedores", "Owed to sellers"];

const ROWS: Record<string, Row> = {
  assets: ["13809599", "Activo", "Assets"],
  "assets:bank": BANK,
  "assets:banks": BANK,
  "assets:banco": BANK,
  "assets:bancos": BANK,
  "assets:cash": CASH,
  "assets:caja": CASH,
  [CUSTOMERS]: ["13050501", "Clientes", "Customers"],
  "assets:in_transit": ["11150501", "Remesas en tránsito", "In transit to the bank"],
  "assets:taxes": ["13559501", "Anticipo de impuestos", "Taxes paid in advance"],
  "assets:taxes:withheld": ["13559501", "Retenciones a favor", "Withheld from us"],
  "assets:taxes:withheld:retefuente": ["13551501", "Retención en la fuente a favor", "Retefuente withheld from us"],
  "assets:taxes:withheld:reteiva": ["13551701", "Impuesto a las ventas retenido a favor", "ReteIVA withheld from us"],
  "assets:taxes:withheld:reteica": ["13551801", "Industria y comercio retenido a favor", "ReteICA withheld from us"],
  "assets:taxes:withheld:other": ["13559501", "Otras retenciones a favor", "Other amounts withheld from us"],
  liabilities: ["23809501", "Pasivo", "Liabilities"],
  "liabilities:sellers": OF_SELLERS,
  "liabilities:vendedores": OF_SELLERS,
  "liabilities:suppliers": ["23359501", "Costos y gastos por pagar", "Owed to suppliers"],
  "liabilities:employees": ["25050501", "Salarios por pagar", "Owed to employees"],
  "liabilities:payroll": ["25050501", "Nómina por pagar", "Payroll payable"],
  "liabilities:tips": ["28150502", "Propinas por entregar", "Tips owed to staff"],
  "liabilities:unapplied": ["28050502", "Dinero sin aplicar", "Unapplied money"],
  [IVA]: ["24080501", "IVA generado", "IVA collected"],
  "liabilities:taxes": ["24950501", "Impuestos por pagar", "Taxes payable"],
  [WITHHELD]: ["23657001", "Retenciones por pagar", "Withheld by us"],
  [`${WITHHELD}:retefuente`]: ["23657001", "Retención en la fuente por pagar", "Retefuente withheld by us"],
  [`${WITHHELD}:reteiva`]: ["23670101", "Impuesto a las ventas retenido por pagar", "ReteIVA withheld by us"],
  [`${WITHHELD}:reteica`]: ["23680101", "Industria y comercio retenido por pagar", "ReteICA withheld by us"],
  equity: ["37050501", "Patrimonio", "Equity"],
  "equity:opening": ["37050501", "Saldos iniciales", "Opening balances"],
  "equity:conversion": ["37050502", "Conversión de monedas", "Currency conversion"],
  income: ["42959501", "Ingresos", "Income"],
  "income:sales": ["41359501", "Ventas", "Sales"],
  "income:refunds": ["41750501", "Devoluciones en ventas", "Refunds"],
  "income:commission": ["41559501", "Comisiones por ventas de terceros", "Commission"],
  "income:interest": ["42100501", "Intereses", "Interest"],
  "income:other": ["42959501", "Otros ingresos", "Other income"],
  expenses: ["51959501", "Gastos", "Expenses"],
  "expenses:fees": ["53051501", "Comisiones", "Fees"],
  "expenses:fees:iva": ["51157001", "IVA de las comisiones", "IVA on fees"],
  "expenses:bank": ["53050501", "Gastos bancarios", "Bank charges"],
  "expenses:taxes": ["51159502", "Impuestos", "Taxes"],
  "expenses:taxes:gmf": ["51159501", "Gravamen a los movimientos financieros", "GMF"],
  "expenses:disputes": ["53059501", "Contracargos", "Chargebacks"],
  "expenses:cards": ["51959502", "Compras con tarjeta", "Card spending"],
  "expenses:purchases": ["51959503", "Compras en pasarelas", "Purchases at gateways"],
  "expenses:payouts": ["51959504", "Pagos sin clasificar", "Unclassified payouts"],
  "expenses:payroll": ["51050601", "Sueldos", "Payroll"],
  "expenses:shipping": ["52355001", "Transporte y fletes", "Shipping"],
};

function rowsOfSource({ name, provider }: Source): [string, Row][] {
  const { title, gateway } = PROVIDERS[provider];
  const own = name === provider ? title : name;
  const root = `assets:${name}`;
  if (!gateway && provider !== "standard") return [[root, ["11200501", `Cuentas en ${own}`, `Accounts at ${own}`]]];
  const code = "13809501";
  return [
    [root, [code, `Pasarela ${own}`, `Gateway ${own}`]],
    [`${root}:main`, [code, `Por cobrar a ${own}`, `Owed by ${own}`]],
    [`${root}:clearing`, [code, `Ventas por liquidar en ${own}`, `Unsettled sales at ${own}`]],
    [`${root}:balance`, [code, `Saldo en ${own}`, `Balance at ${own}`]],
  ];
}

export const suggestedLabels = ({ sources }: Merchant): AccountLabel[] =>
  [...Object.entries(ROWS), ...[...sources.values()].flatMap(rowsOfSource)].map(
    ([account, [code, name_es, name_en]]) => ({ account, code, name_es, name_en }),
  );
