import type { Command } from "commander";
import type { OrderWithAttempts } from "../commands/checkouts/attempts.ts";
import { EXPECTED_STATES } from "../ledger/allocation/shares.ts";
import type { ExpectedPaymentView } from "../ledger/expected/view.ts";
import { formatMoney } from "../platform/values/currency.ts";
import { SetupError } from "../platform/values/refusal.ts";
import { typedAmount } from "./amounts.ts";
import { Client } from "./client.ts";
import { asCorrection, correct } from "./corrections.ts";
import { type Flags, listing, submit, withKey, withRange } from "./lists.ts";
import { type Columns, jsonOption, moneyOrBlank, print, shortTime, table } from "./output.ts";

const COLUMNS: Columns<ExpectedPaymentView> = {
  Reference: (row) => row.reference,
  State: (row) => row.state,
  ">Expected": (row) => formatMoney(row.amount, row.currency),
  ">Paid": (row) => moneyOrBlank(row.paid, row.currency),
  ">Refunded": (row) => moneyOrBlank(row.refunded, row.currency),
  ">Disputed": (row) => moneyOrBlank(row.disputed, row.currency),
  Registered: (row) => shortTime(row.created_at),
};

export function describeExpected(order: ExpectedPaymentView & Partial<OrderWithAttempts>): string {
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
      ...(order.on_hold.length > 0 && {
        ">Unreleased": (account: string) =>
          order.on_hold.includes(account) ? amountIn(order.unreleased, account) || "on hold" : "",
      }),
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
  const versions = table(
    order.versions?.[1] ? order.versions : [],
    {
      ">Version": (row) => row.version,
      When: (row) => shortTime(row.at),
      ">Amount": (row) => (row.is_canceled ? "canceled" : formatMoney(row.amount, order.currency)),
      Splits: (row) =>
        row.splits.map(({ account, amount }) => `${account} ${formatMoney(amount, order.currency)}`).join("; "),
      By: (row) => row.by,
      Note: (row) => row.note,
    },
    "",
  );
  const attempts = table(
    order.attempts ?? [],
    {
      "Attempt at": (row) => row.source,
      State: (row) => row.state,
      Payment: (row) => row.payment_id,
      Link: (row) => row.url,
    },
    "",
  );
  const retry = attempts && `Another attempt is ${order.safe_to_retry ? "safe" : "refused"}.`;
  return [table([order], COLUMNS), shares, attempts, retry, movements, versions].filter(Boolean).join("\n\n");
}

export function toSplit(text: string, currency: unknown): { account: string | undefined; amount: string } {
  const [, account, amount, hold, hold_until] = /^([^=]*)=(.+?)(,hold(?:=(.+))?)?$/.exec(text) ?? [];
  if (!amount)
    throw new SetupError(`--split ${text} must be an account and an amount, such as income:commission=1500.`);
  return { account, amount: typedAmount("--split", amount, currency), ...(hold && { hold: true, hold_until }) };
}

export const withSplits = (
  command: Command,
  description = "whose money it is; once for each share. Add ,hold or ,hold=2026-04-01 to hold it",
): Command => command.option("--split <account=amount>", description, (each, all: string[]) => [...all, each], []);

export const withTerms = (command: Command): Command =>
  withSplits(command).option("--chargebacks <who>", "merchant or shares: who bears one");

export const RETURNED_SPLITS = "whose the returned item was; once for each share";

const describeState = (order: ExpectedPaymentView): string => table([order], COLUMNS);

export function expectedCommands(program: Command): void {
  const expected = program.command("expected").description("register orders, and see what was paid of them");
  listing(
    withRange(expected.command("list", { isDefault: true }), "registered")
      .option("--state <state>", EXPECTED_STATES.join(", "))
      .option("--older-than-days <days>")
      .option("--party <id>")
      .option("--account <name>", "one with a split in it")
      .option("--reference <text>")
      .option("--unreleased", "only those with money on hold"),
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
  withTerms(withKey(expected.command("add <reference> <amount>").description("register an order")))
    .option("--currency <code>", "", "COP")
    .action((reference: string, amount: string, { split, ...flags }: Flags & { split: string[] }) => {
      const { currency, chargebacks } = flags;
      const splits = split.map((each) => toSplit(each, currency));
      return submit(
        flags,
        "/v1/expected-payments",
        { body: { reference, amount: typedAmount("The amount", amount, currency), currency, splits, chargebacks } },
        describeExpected,
      );
    });
  const correction = (usage: string, description: string) =>
    asCorrection(expected.command(usage).description(description), { mayOverdraw: true });

  correction("apply <reference> <resource-id>", "count a payment or a deposit towards an order")
    .option("--source <name>", "if several sources have that id")
    .option("--move", "take it from the order that it pays now")
    .option("--undo", "take that back")
    .action((reference: string, resource_id: string, flags: Flags) =>
      correct(
        flags,
        "/v1/expected-payments/{reference}/applications",
        { path: { reference }, body: { resource_id } },
        describeExpected,
      ),
    );

  withTerms(correction("amend <reference> <amount>", "change an order, or bring back one that was canceled"))
    .option("--without-splits", "take its splits off")
    .action(
      async (reference: string, typed: string, { split, withoutSplits, ...flags }: Flags & { split: string[] }) => {
        const path = { reference };
        const { currency } = await new Client().get("/v1/expected-payments/{reference}", { path });
        const splits = split.length || withoutSplits ? split.map((each) => toSplit(each, currency)) : undefined;
        const body = { amount: typedAmount("The amount", typed, currency), splits };
        await correct(flags, "/v1/expected-payments/{reference}/amendments", { path, body }, describeState);
      },
    );

  withKey(
    expected.command("release <reference> [accounts...]").description("release an order's shares that are on hold"),
  )
    .option("--undo", "hold them again")
    .action((reference: string, accounts: string[], flags: Flags) =>
      submit(
        flags,
        "/v1/expected-payments/{reference}/releases",
        { path: { reference }, body: { accounts: accounts.length ? accounts : undefined, undo: flags.undo } },
        describeExpected,
      ),
    );
  withSplits(
    asCorrection(expected.command("return <reference>").description("take a returned item off an order")),
    RETURNED_SPLITS,
  ).action(async (reference: string, { split, ...flags }: Flags & { split: string[] }) => {
    const path = { reference };
    const { currency } = await new Client().get("/v1/expected-payments/{reference}", { path });
    const body = { splits: split.map((each) => toSplit(each, currency)) };
    await correct(flags, "/v1/expected-payments/{reference}/returns", { path, body }, describeState);
  });
  correction("cancel <reference>", "cancel an order, so that what is paid of it is owed back").action(
    (reference: string, flags: Flags) =>
      correct(flags, "/v1/expected-payments/{reference}/cancellation", { path: { reference } }, describeState),
  );
}
