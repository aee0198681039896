import { sql } from "drizzle-orm";
import type { Command } from "../../commands/schema.ts";
import { STATES } from "../../commands/state.ts";
import { rowsOf } from "../../ledger/as-of.ts";
import { ancestorsOf, cashAccount } from "../../ledger/chart.ts";
import { flowOf } from "../../lifecycle/resource.ts";
import type { Job } from "../../merchants/runs/runner.ts";
import type { Db } from "../../platform/db/database.ts";
import { inSnapshot } from "../../platform/db/snapshot.ts";
import { moneyOf } from "../../platform/values/message.ts";
import { lifecycleOf } from "../../providers/registry.ts";
import { belowOf, type Findings } from "./findings.ts";
import { say } from "./messages.ts";

type Stored = { account: string; currency: string; pending_in: string; pending_out: string; held: string };

/** What is pending is what the open resources come to, and what is held is what the payouts on their way hold. */
export function verifyPending(db: Db, { merchant, report }: Job, findings: Findings): Promise<void> {
  report("pending and held amounts");
  return inSnapshot(db, async (tx) => {
    const gaps = new Map<string, { currency: string; pending_in: bigint; pending_out: bigint; held: bigint }>();
    function add(account: string, currency: string, name: "pending_in" | "pending_out" | "held", amount: bigint): void {
      const gap = gaps.get(`${account} ${currency}`) ?? { currency, pending_in: 0n, pending_out: 0n, held: 0n };
      gap[name] += amount;
      gaps.set(`${account} ${currency}`, gap);
    }
    function expect(
      account: string,
      ...rest: [currency: string, name: "pending_in" | "pending_out" | "held", amount: bigint]
    ): void {
      for (const each of [account, ...ancestorsOf(account).map(belowOf)]) add(each, ...rest);
    }

    const open = await tx.execute<{
      source: string;
      kind: string;
      state: string;
      account_id: string | null;
      currency: string;
      amount: string;
    }>(sql`
      select source, kind, state, account_id, currency, sum(amount) as amount from resources
      where merchant = ${merchant.id} and is_pending and amount is not null and currency is not null group by 1, 2, 3, 4, 5`);
    for (const { source, kind, state, account_id, currency, amount } of open)
      expect(
        cashAccount(source, account_id),
        currency,
        `pending_${flowOf({ lifecycle: lifecycleOf(kind), state })}`,
        BigInt(amount),
      );

    const holding = await tx.execute<Pick<Command, "id" | "state" | "holds" | "is_holding">>(sql`
      select id, state, holds, is_holding from commands where merchant = ${merchant.id} and is_holding
      union all select id, state, holds, is_holding from commands
      where merchant = ${merchant.id} and state in ('awaiting_approval', 'queued', 'unknown', 'accepted') and not is_holding and holds <> '[]'`);
    for (const { id, state, holds, is_holding } of holding) {
      if (is_holding !== STATES[state].is_live) findings.add("balance", id, say.hold_differs({ state }));
      for (const { account, currency, amount } of is_holding ? holds : [])
        expect(account, currency, "held", BigInt(amount));
    }

    for (const [table, nameOf] of [
      ["balances", String],
      ["parent_balances", belowOf],
    ] as const) {
      for (const row of await tx.execute<Stored>(
        rowsOf(table, merchant, sql`(pending_in, pending_out, held) <> (0, 0, 0)`),
      ))
        for (const name of ["pending_in", "pending_out", "held"] as const)
          add(nameOf(row.account), row.currency, name, -BigInt(row[name]));
    }
    for (const [subject, { currency, pending_in, pending_out, held }] of gaps) {
      const by = {
        pending_in: moneyOf(pending_in, currency),
        pending_out: moneyOf(pending_out, currency),
        held: moneyOf(held, currency),
      };
      if (pending_in || pending_out || held) findings.add("balance", subject, say.pending_differs(by));
    }
  });
}
