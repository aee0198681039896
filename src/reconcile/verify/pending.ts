import { sql } from "drizzle-orm";
import type { Command } from "../../commands/schema.ts";
import { STATES } from "../../commands/state.ts";
import { rowsOf } from "../../ledger/as-of.ts";
import { ancestorsOf, cashAccount } from "../../ledger/chart.ts";
import { NO_CHANGE, PENDING_SUMS } from "../../ledger/pending.ts";
import { flowOf } from "../../lifecycle/resource.ts";
import type { Job } from "../../merchants/runs/runner.ts";
import type { Db } from "../../platform/db/database.ts";
import { inSnapshot } from "../../platform/db/snapshot.ts";
import { moneyOf } from "../../platform/values/message.ts";
import { lifecycleOf } from "../../providers/registry.ts";
import { belowOf, type Findings } from "./findings.ts";
import { say } from "./messages.ts";

type Sum = (typeof PENDING_SUMS)[number];
type Stored = Record<"account" | "currency" | Sum, string>;

/** What is pending is what the open resources come to; what is held, the payouts on their way; and what is unreleased, the orders' shares on hold. */
export function verifyPending(db: Db, { merchant, report }: Job, findings: Findings): Promise<void> {
  report("pending and held amounts");
  return inSnapshot(db, async (tx) => {
    const gaps = new Map<string, typeof NO_CHANGE & { currency: string }>();
    function add(account: string, currency: string, name: Sum, amount: bigint): void {
      const gap = gaps.get(`${account} ${currency}`) ?? { currency, ...NO_CHANGE };
      gap[name] += amount;
      gaps.set(`${account} ${currency}`, gap);
    }
    function expect(account: string, ...rest: [currency: string, name: Sum, amount: bigint]): void {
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

    const onHold = await tx.execute<Record<"account" | "currency" | "amount", string>>(sql`
      select key as account, currency, sum(value::numeric) as amount from expected_payments, jsonb_each_text(unreleased)
      where merchant = ${merchant.id} and unreleased <> '{}' group by 1, 2`);
    for (const { account, currency, amount } of onHold) expect(account, currency, "unreleased", BigInt(amount));

    for (const [table, nameOf] of [
      ["balances", String],
      ["parent_balances", belowOf],
    ] as const) {
      for (const row of await tx.execute<Stored>(
        rowsOf(table, merchant, sql`(pending_in, pending_out, held, unreleased) <> (0, 0, 0, 0)`),
      ))
        for (const name of PENDING_SUMS) add(nameOf(row.account), row.currency, name, -BigInt(row[name]));
    }
    for (const [subject, { currency, pending_in, pending_out, held, unreleased }] of gaps) {
      if (unreleased)
        findings.add("balance", subject, say.unreleased_differs({ amount: moneyOf(unreleased, currency) }));
      const by = {
        pending_in: moneyOf(pending_in, currency),
        pending_out: moneyOf(pending_out, currency),
        held: moneyOf(held, currency),
      };
      if (pending_in || pending_out || held) findings.add("balance", subject, say.pending_differs(by));
    }
  });
}
