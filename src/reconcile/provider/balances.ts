import { z } from "zod";
import { listBalances } from "../../ledger/balances.ts";
import { cashAccount } from "../../ledger/chart.ts";
import { amountOutput } from "../../platform/values/money.ts";
import type { Comparison } from "./compare.ts";

export const balanceCheckView = z.object({
  account: z.string(),
  currency: z.string(),
  at_provider: amountOutput,

  in_books: amountOutput,
  gap: amountOutput.describe(
    "The provider's balance less the books'. Mono's fees, GMF and missed deposits show here, since it lists none of them.",
  ),
  pending_in: amountOutput,
  pending_out: amountOutput,
});
type BalanceCheck = z.infer<typeof balanceCheckView>;

export async function compareBalances({
  db,
  merchant,
  source,
  connection,
  signal,
  report,
}: Comparison): Promise<BalanceCheck[]> {
  const checks: BalanceCheck[] = [];
  for await (const { account_id, amount, currency } of connection.readBalances?.(signal) ?? []) {
    report(`balances: ${checks.length}`);
    const account = cashAccount(source.name, account_id);
    const ours = (await listBalances(db, merchant, { account, limit: 1000 })).data.find(
      (row) => row.account === account && row.currency === currency,
    );
    const { balance: in_books = "0", pending_in = "0", pending_out = "0" } = ours ?? {};
    checks.push({
      account,
      currency,
      at_provider: String(amount),

      in_books,
      gap: String(amount - BigInt(in_books)),
      pending_in,
      pending_out,
    });
  }
  return checks;
}
