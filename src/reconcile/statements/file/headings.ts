import { type Row, textOf } from "../../../sheets/read/cells.ts";
import { columnsNamed, listed, plainHeading } from "../../../sheets/read/columns.ts";
import type { ReadOptions } from "./reading.ts";

/** For each role, the headings that mean it, best first. They are matched without case, accents, `de`, a zone or a currency. */
const HEADINGS = {
  date: [
    /^(fecha|date)$/,
    /^(fecha|f) ?(transaccion|movimiento|mov|operacion|hora|y hora)$|^(transaction|booking|posting) ?(date|at)$|^date ?(and )?time$/,
    /^(created|creado|fecha creacion|date created)( date| at| el)?$|^dia$/,
    /\b(fecha|date)\b/,
  ],
  amount: [
    /^(valor|monto|importe|amount)$/,
    /^(valor|monto|importe|vr|vlr) (total|neto|transaccion|movimiento|operacion)$|^(net|transaction|total) amount$|^value$/,
    /^(neto|net|vlr)$/,
  ],
  debit: [
    /^((valor|monto|vr|vlr|net) )?(debitos?|debe|cargos?|retiros?|egresos?|salidas?|debits?|withdrawals?|(money|paid) out)( amount)?$/,
  ],
  credit: [
    /^((valor|monto|vr|vlr|net) )?(creditos?|haber|consignaciones|abonos?|depositos?|ingresos?|entradas?|credits?|deposits?|(money|paid) in)( amount)?$/,
  ],
  direction: [
    /^(naturaleza|nat|signo|sign|sentido|direction|indicador|ind|d c|c d|dc|d h|i e|e s|c a|ingreso egreso|entrada salida|cargo abono|db cr|cr db|dr cr|cr dr|deb cred|cdt ?dbt ?ind|(debito|debit) (credito|credit)|(credito|credit) (debito|debit))\b|^(tipo|clase)( (movimiento|mov|transaccion|operacion|registro))?$|^((transaction|entry|trn) ?)?type$|^(transaccion|movimiento)$/,
  ],
  reference: [
    /^((no|n|nro|numero) )?(referencia|reference|ref)\b|^(documento|comprobante|identificador)$|(^| )id( |$)/,
  ],
  description: [
    /^(descripcion|description|concepto|detalle|details?|memo)\b/,
    /^(transaccion|movimiento|observaciones|notas?|narrative)$/,
  ],
  currency: [/^(moneda|divisa|currency)$/],
  balance: [
    /^(?!.*\b(anterior|inicial|canje|promedio|opening|previous|id|type)\b)((nuevo|running|available|closing) )?(saldo|balance)\b/,
  ],
  account: [/^((no|n|nro|num|numero) )?(cuenta|cta|producto|account)( (no|nro|number|numero))?$/],
  time: [/^(hora|time)$/],
  zone: [/^(time ?zone|zona horaria)$/],
  status: [
    /^(?!.*\b(cuenta|civil|address|billing|shipping)\b).*\b(estado|estatus|status|state)\b|^(resultado|respuesta|situacion)\b|^captured$/,
  ],
  net: [
    /^((valor|monto|importe|total|vr|vlr|settlement) )?((neto|net)( amount| abonado| recibido)?|(neto )?a (recibir|depositar|abonar|transferir))$|^deposito cuenta$/,
  ],
  fee: [
    /\b(comision(es)?|fees?|tarifa|costos?|deduccion(es)?|retencion(es)?|rete\w*|iva|ica|gmf|4x1000|impuestos?|tax(es)?|descuentos?)\b/,
  ],
  refund: [/\b(refund(s|ed)?|reembols\w+|devuelto|devolucion(es)?|contracargos?|reversado)\b(?! (date|at|id))/],
};

export type Role = keyof typeof HEADINGS;
export const ROLES = Object.keys(HEADINGS) as Role[];
export type Columns = Record<Role, number[]>;

/** The roles whose column an option can name. */
export const NAMED_ROLES = [
  "date",
  "amount",
  "debit",
  "credit",
  "direction",
  "reference",
  "description",
  "balance",
  "account",
] as const;

/** Only the last of the date's patterns fits it, as it would a due date. */
export const isVagueDate = (heading: string): boolean =>
  !HEADINGS.date.slice(0, -1).some((pattern) => pattern.test(heading));

/** Each role's columns, were this row the header. */
export function columnsOf(row: Row, options: ReadOptions): Columns {
  const namedIn = (names: string | undefined) => listed(names).flatMap((name) => columnsNamed(row, name));
  const ignored = namedIn(options.ignore_columns);
  const headings = row.cells.map((cell, index) =>
    ignored.includes(index) ? "" : plainHeading(textOf(cell), options.currency),
  );
  function find(role: Role): number[] {
    const named = options[`${role}_column` as "date_column"];
    if (named) return columnsNamed(row, named);
    const isTaken = role === "amount" ? options.debit_column || options.credit_column : options.amount_column;
    if (isTaken && (role === "amount" || role === "debit" || role === "credit")) return [];
    const fitting = HEADINGS[role].map((pattern) =>
      [...headings.keys()].filter((index) => pattern.test(headings[index] ?? "")),
    );
    return fitting.find((found) => found.length) ?? [];
  }
  return Object.fromEntries(ROLES.map((role) => [role, find(role)])) as Columns;
}

export const hasMoney = ({ amount, debit, credit }: Columns): boolean =>
  amount.length > 0 || (debit.length > 0 && credit.length > 0);
