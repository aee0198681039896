import type { Command } from "commander";
import { EXPECTED_STATES } from "../ledger/allocation/shares.ts";
import type { ExpectedPaymentDetail, ExpectedPaymentView } from "../ledger/expected/view.ts";
import { formatMoney } from "../platform/values/currency.ts";
import { SetupError } from "../platform/values/refusal.ts";
import { typedAmount } from "./amounts.ts";
import { Client } from "./client.ts";
import { type Flags, fieldsOf, listing, submit, withKey, withRange } from "./lists.ts";
import { type Columns, jsonOption, moneyOrBlank, print, shortTime, table } from "./output.ts";

const COLUMNS: Columns<ExpectedPaymentView> = {
  Reference: (row) => row.reference,
  State: (row) => row.state,
  ">Expected": (row) => formatMoney(row.amount, row.currency),
  ">Paid": (row) => moneyOrBlank(row.paid, row.currency),
  ">Refunded": (row) => moneyOrBlank(row.refunded, row.currency),
  Registered: (row) => shortTime(row.created_at),
};

export function describeExpected(order: ExpectedPaymentView & Partial<ExpectedPaymentDetail>): string {
  const amountIn = (shares: ExpectedPaymentView["shares"], account: string) =>
    moneyOrBlank(
      String(shares.reduce((sum, share) => sum + (share.account === account ? BigInt(share.amount) : 0n), 0n)),
      order.currency,
    );
  const accounts = [...new Set([...order.splits, ...order.shares].map(({ account }) => account))];
  const shares = table(
    accounts,
    {
      Account: (account) => account,
      ">Split": (account) => amountIn(order.splits, account),
      ">Has now": (account) => amountIn(order.shares, account),
    },
    "",
  );
  const movements = table(
    order.movements ?? [],
    {
      Source: (row) => row.source,
      Kind: (row) => row.kind,
      Id: (row) => row.id,
      State: (row) => row.state,
      ">Amount": (row) => moneyOrBlank(row.amount, row.currency),
    },
    "",
  );
  return [table([order], COLUMNS), shares, movements].filter(Boolean).join("\n\n");
}

function toSplit(text: string, currency: unknown): { account: string; amount: string } {
  const [account = "", amount] = text.split("=");
  if (!amount)
    throw new SetupError(`--split ${text} must be an account and an amount, such as income:commission=1500.`);
  return { account, amount: typedAmount("--split", amount, currency) };
}

export function expectedCommands(program: Command): void {
  const expected = program.command("expected").description("register orders, and see what was paid of them");
  listing(
    withRange(expected.command("list", { isDefault: true }), "registered")
      .option("--state <state>", EXPECTED_STATES.join(", "))
      .option("--older-than-days <days>"),
    "/v1/expected-payments",
    COLUMNS,
    "No expected payment matches.",
  );
  expected
    .command("show <reference>")
    .addOption(jsonOption())
    .action(async (reference: string, flags: Flags) =>
      print(
        flags,
        await new Client().get("/v1/expected-payments/{reference}", { path: { reference } }),
        describeExpected,
      ),
    );
  withKey(expected.command("add <reference> <amount>").description("register an order"))
    .option("--currency <code>", "", "COP")
    .option(
      "--split <account=amount>",
      "whose money it is; once for each share",
      (each, all: string[]) => [...all, each],
      [],
    )
    .action(
      (
        reference: string,
        amount: string,
        { split, ...flags }: { split: string[]; currency: string; key?: string; json?: boolean },
      ) => {
        const { currency } = flags;
        const splits = split.map((each) => toSplit(each, currency));
        return submit(
          flags,
          "/v1/expected-payments",
          { body: { reference, amount: typedAmount("The amount", amount, currency), currency, splits } },
          describeExpected,
        );
      },
    );
  withKey(expected.command("apply <reference> <resource-id>").description("count a deposit towards an order"))
    .requiredOption("--note <text>")
    .option("--undo", "take that back")
    .action((reference: string, resource_id: string, flags: Flags) =>
      submit(
        flags,
        "/v1/expected-payments/{reference}/applications",
        { path: { reference }, body: { resource_id, ...fieldsOf(flags) } },
        describeExpected,
      ),
    );
}
