import type { Command } from "commander";
import type { BalancesView, BalanceView } from "../ledger/balances.ts";
import { compareText } from "../lifecycle/order.ts";
import { formatMoney } from "../platform/values/currency.ts";
import type { OverviewView } from "../reconcile/overview.ts";
import { Client, type Query } from "./client.ts";
import { type Flags, fieldsOf, showing } from "./lists.ts";
import { jsonOption, moneyOrBlank, print, table } from "./output.ts";

export async function fetchBalances(client: Client, query: Query = {}): Promise<BalancesView> {
  const first = await client.get("/v1/balances", { query: { ...query, limit: 1000 } });
  return first.next_cursor ? { ...first, data: await client.all("/v1/balances", { query }), next_cursor: null } : first;
}

export function balancesTable({ data, totals }: BalancesView): string {
  const roots = totals.filter(({ account }) => !totals.some((other) => account.startsWith(`${other.account}:`)));
  const rows = [...data, ...roots.map((total) => ({ ...total, account: `${total.account} (total)` }))];
  const order = ({ account, currency }: BalanceView) => `${currency} ${account.replace(" (total)", "~")}`;
  return table(
    rows.sort((a, b) => compareText(order(a), order(b))),
    {
      Account: (row) => row.account,
      ">Balance": (row) => formatMoney(row.balance, row.currency),
      ...(rows.some(({ held, unreleased }) => held !== "0" || unreleased !== "0") && {
        ">Unreleased": (row: BalanceView) => moneyOrBlank(row.unreleased, row.currency),
        ">Held": (row: BalanceView) => moneyOrBlank(row.held, row.currency),
        ">Available": (row: BalanceView) => formatMoney(row.available, row.currency),
      }),
      ">Pending in": (row) => moneyOrBlank(row.pending_in, row.currency),
      ">Pending out": (row) => moneyOrBlank(row.pending_out, row.currency),
    },
    "No account has a balance.",
  );
}

export const overviewTable = ({ data }: OverviewView): string =>
  table(
    data,
    {
      ">Cash": (row) => formatMoney(row.cash, row.currency),
      ">Gateways owe": (row) => formatMoney(row.owed_by_gateways, row.currency),
      ">Owed to sellers": (row) => formatMoney(row.owed_to_sellers, row.currency),
      ">Other liabilities": (row) => formatMoney(row.other_liabilities, row.currency),
    },
    "Nothing is posted yet.",
  );

export function balanceCommands(program: Command): void {
  showing(
    program.command("overview").description("show cash, what gateways owe and what is owed to sellers"),
    "/v1/reports/overview",
    overviewTable,
  );
  program
    .command("balances")
    .description("show balances, and what is pending or held")
    .option("--account <name>", "this account and all below it")
    .option("--as-of <date or time>", "through this day, or before this moment")
    .addOption(jsonOption())
    .action(async (flags: Flags) => {
      print(flags, await fetchBalances(new Client(), fieldsOf(flags)), balancesTable);
    });
}
