import type { Command } from "commander";
import type { CommandDetail } from "../commands/view.ts";
import { formatMoney } from "../platform/values/currency.ts";
import { sumOf } from "../platform/values/money.ts";
import { typedAmount } from "./amounts.ts";
import { Client } from "./client.ts";
import { describeCommand, printCommand } from "./commands.ts";
import { canAsk, confirm } from "./confirm.ts";
import { RETURNED_SPLITS, toSplit, withSplits, withTerms } from "./expected.ts";
import type { Flags } from "./lists.ts";
import { fieldsOf, withKey } from "./lists.ts";
import { plain } from "./output.ts";

type Own = Flags & { source: string };

/** Sends a command and waits for its provider. Fails unless that takes it. */
async function send(
  flags: Flags,
  body: object,
  describe: (command: CommandDetail) => string = describeCommand,
): Promise<void> {
  const command = await new Client().post("/v1/commands", { body, key: flags.key?.toString(), wait_s: 25 });
  printCommand(flags, command, describe);
}

const moneyOfFlags = ({ amount, currency }: Flags) =>
  amount === undefined ? undefined : { amount: typedAmount("--amount", amount, currency), currency };

const atSource = (command: Command): Command =>
  withKey(command).requiredOption("--source <name>", "the gateway").option("--currency <code>", "", "COP");

export function checkoutCommands(program: Command): void {
  withTerms(atSource(program.command("checkout <order>").description("make a payment link for an order, and print it")))
    .option("--amount <amount>", "by default what is left to pay of the order")
    .option("--description <text>")
    .option("--return-url <url>")
    .option("--expires-at <time>", "by default in an hour")
    .option("--account-id <id>", "at Mono, the account for a PSE link")
    .option("--tenant-account-id <id>", "at Mono, the account for a Bre-B key")
    .action(async (reference: string, { split, ...flags }: Own & { split: string[] }) => {
      const { source, amount: _amount, currency, chargebacks, ...params } = fieldsOf(flags);
      const left = async () => {
        const order = await new Client().get("/v1/expected-payments/{reference}", { path: { reference } });
        const amount = BigInt(order.amount) - BigInt(order.paid) + BigInt(order.refunded);
        // The server says why nothing is left.
        return { amount: amount > 0n ? `${amount}` : order.amount, currency: order.currency };
      };
      const splits = split.length ? split.map((each) => toSplit(each, currency)) : undefined;
      const body = {
        source,
        kind: "checkout",
        reference,
        splits,
        chargebacks,
        params: { ...params, amount: moneyOfFlags(flags) ?? (await left()) },
      };
      await send(flags, body, (command) =>
        command.answer?.url ? plain(String(command.answer.url)) : describeCommand(command),
      );
    });

  withSplits(
    atSource(program.command("refund <payment-id>").description("refund a gateway's payment")),
    RETURNED_SPLITS,
  )
    .requiredOption("--reference <text>", "your own name for this refund, so that it is made once")
    .option("--amount <amount>", "by default all that is left")
    .option("--yes", "do not ask")
    .action(async (refund_of: string, { split, ...flags }: Own & { split: string[] }) => {
      const { source, reference, currency } = flags;
      const splits = split.length ? split.map((each) => toSplit(each, currency)) : undefined;
      const amount = moneyOfFlags(flags) ?? (splits && { amount: `${sumOf(splits)}`, currency });
      if (!flags.yes && canAsk()) {
        const left = await new Client().get("/v1/refundable", { query: { source, payment_id: refund_of } });
        await confirm(
          `Refund ${formatMoney(amount?.amount ?? left.amount, left.currency)} of ${refund_of}? It cannot be taken back.`,
        );
      }
      await send(flags, { source, kind: "refund", reference, refund_of, splits, params: { amount } });
    });

  const authorization = program.command("authorization").description("capture or cancel a gateway's authorisation");
  for (const kind of ["capture", "cancel"]) {
    const command = atSource(authorization.command(`${kind} <payment-id>`));
    if (kind === "capture") command.option("--amount <amount>", "by default all of it");
    command.action((payment_id: string, flags: Own) =>
      send(flags, {
        source: flags.source,
        kind,
        reference: payment_id,
        params: { payment_id, amount: moneyOfFlags(flags) },
      }),
    );
  }
}
