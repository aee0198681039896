import { z } from "zod";
import { listBalances } from "../../ledger/balances.ts";
import { cashAccount } from "../../ledger/chart.ts";
import { amountOutput, currencyInput } from "../../platform/values/money.ts";
import { Refusal } from "../../platform/values/refusal.ts";
import { label } from "../../providers/fields.ts";
import type { MonoClient } from "../../providers/mono/client.ts";
import type { Comparison } from "./compare.ts";

export const balanceCheckView = z.object({
  account: z.string(),
  currency: z.string(),
  at_mono: amountOutput,
  in_books: amountOutput,
  gap: amountOutput.describe(
    "Mono's balance less the books'. Fees, GMF and missed deposits show here, since Mono lists none of them.",
  ),
  pending_in: amountOutput,
  pending_out: amountOutput,
});
type BalanceCheck = z.infer<typeof balanceCheckView>;

const live = z.object({ available: z.object({ amount: z.int(), currency: currencyInput }) });

export async function compareBalances(
  { db, merchant, source, signal, report }: Comparison,
  client: MonoClient,
): Promise<BalanceCheck[]> {
  const ids = new Set<string>();
  for await (const page of client.pages({ product: "banking", path: "/v1/accounts" }, "accounts", signal)) {
    for (const id of page.flatMap((row) => label(row, "id") ?? [])) ids.add(id);
  }
  const checks: BalanceCheck[] = [];
  for (const id of ids) {
    report(`balances: ${checks.length} of ${ids.size}`);
    const path = `/v1/accounts/${encodeURIComponent(id)}/balances`;
    const available = live.safeParse(await client.read({ product: "banking", path, query: { live: "true" } }, signal))
      .data?.available;
    if (!available) throw new Refusal(502, "mono_unreadable", `GET ${path}: the answer has no available amount`);
    const [account, { amount, currency }] = [cashAccount(source.name, id), available];
    const ours = (await listBalances(db, merchant, { account, limit: 1000 })).data.find(
      (row) => row.account === account && row.currency === currency,
    );
    const { balance: in_books = "0", pending_in = "0", pending_out = "0" } = ours ?? {};
    checks.push({
      account,
      currency,
      at_mono: String(amount),
      in_books,
      gap: String(BigInt(amount) - BigInt(in_books)),
      pending_in,
      pending_out,
    });
  }
  return checks;
}
