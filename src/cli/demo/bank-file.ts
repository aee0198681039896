import type { AccountStatementView } from "../../ledger/reports/account-statement.ts";
import { type Day, dayOf } from "../../platform/values/calendar.ts";
import { formatAmount } from "../../platform/values/currency.ts";

const MONTHLY_FEE = 1_490_000n;

/** What a bank would give for these lines of the books: with GMF on each payout, a fee, and a running balance. */
export function bankFileOf({ opening_balance, data }: AccountStatementView, last_day: Day, zone: string): string {
  const movements = data.flatMap(({ effective_at, resource_id, debit, credit }) => {
    const day = dayOf(effective_at, zone);
    if (credit === "0") return [{ day, reference: resource_id, text: "RECAUDO PSE", amount: BigInt(debit) }];
    return [
      { day, reference: resource_id, text: "PAGO A PROVEEDOR", amount: -BigInt(credit) },
      { day, reference: null, text: "COBRO GMF 4X1000", amount: (-BigInt(credit) * 4n) / 1000n },
    ];
  });
  movements.push({ day: last_day, reference: null, text: "CUOTA DE MANEJO", amount: -MONTHLY_FEE });
  const pesos = (amount: bigint) => formatAmount(amount, "COP", { group: ".", decimal: "," });
  let balance = BigInt(opening_balance);
  const rows = movements.map(({ day, reference, text, amount }) => {
    balance += amount;
    return [day.split("-").reverse().join("/"), reference, text, pesos(amount), pesos(balance)].join(";");
  });
  return [`Saldo anterior;${pesos(BigInt(opening_balance))}`, "Fecha;Referencia;Descripción;Valor;Saldo", ...rows].join(
    "\r\n",
  );
}
