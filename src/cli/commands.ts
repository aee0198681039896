import { Argument, type Command } from "commander";
import type { CommandDetail, CommandView } from "../commands/view.ts";
import { Client } from "./client.ts";
import { readInput } from "./files.ts";
import { type Flags, fieldsOf, listing, resolving, showing, submit, withKey, withPaging } from "./lists.ts";
import { type Columns, jsonOption, moneyOrBlank, plain, print, shortTime, table } from "./output.ts";

const COLUMNS: Columns<CommandView> = {
  Command: (row) => row.id,
  Kind: (row) => row.kind,
  Reference: (row) => row.reference,
  ">Amount": (row) => moneyOrBlank(row.amount, row.currency),
  State: (row) => row.state,
  "Provider's id": (row) => row.provider_id,
  Reason: (row) => row.reason,
};

export function describeCommand(command: CommandDetail): string {
  const attempts = table(
    command.attempts,
    {
      ">Attempt": (row) => row.number,
      Started: (row) => shortTime(row.started_at),
      Key: (row) => row.idempotency_key,
      Result: (row) => row.error ?? row.http_status ?? "no answer yet",
      "Request id": (row) => row.request_id,
    },
    "",
  );
  const journals = command.journals.map(({ id }) => `#${id}`).join(", ");
  const answer = command.answer && `The answer: ${plain(JSON.stringify(command.answer))}`;
  return [table([command], COLUMNS), attempts, answer, journals && `Journals: ${journals}`]
    .filter(Boolean)
    .join("\n\n");
}

/** Prints a command that was sent. Where it was waited for, fails unless its provider has taken it. */
export function printCommand(flags: Flags, command: CommandDetail, describe = describeCommand, isAwaited = true): void {
  print(flags, command, describe);
  if (command.state === "awaiting_approval")
    console.error(`A second person must approve it: asiento batches show ${command.batch}`);
  if (isAwaited && command.state !== "accepted" && command.state !== "settled") process.exitCode = 1;
}

export function commandCommands(program: Command): void {
  const commands = program.command("commands").description("send commands to a provider, and follow them");
  listing(
    commands
      .command("list", { isDefault: true })
      .option("--state <state>")
      .option("--reference <text>")
      .option("--batch <id>")
      .option("--party <id>")
      .option("--account <name>")
      .option("--overdue", "only those held for too long")
      .option("--unposted", "only payouts that were marked as paid, and have no journal"),
    "/v1/commands",
    COLUMNS,
    "No command matches.",
  );

  withKey(commands.command("send <file>").description("send the command in a JSON file, or - for standard input"))
    .option("--wait", "wait for the provider's answer; exit 1 unless it accepts")
    .action(async (file: string, flags: Flags) => {
      const command = await new Client().post("/v1/commands", {
        body: await readInput(file),
        key: flags.key?.toString(),
        wait_s: flags.wait ? 25 : 0,
      });
      printCommand(flags, command, describeCommand, Boolean(flags.wait));
    });

  commands
    .command("show <id>")
    .addOption(jsonOption())
    .action(async (id: string, flags: Flags) =>
      print(flags, await new Client().get("/v1/commands/{id}", { path: { id } }), describeCommand),
    );

  withKey(commands.command("cancel <id>")).action((id: string, flags: Flags) =>
    submit(flags, "/v1/commands/{id}/cancellation", { path: { id } }, describeCommand),
  );

  withKey(commands.command("resolve").description("say what became of an unknown command"))
    .argument("<id>", "a command's id, or several joined by commas")
    .addArgument(new Argument("<action>").choices(["paid", "not_paid", "resend"]))
    .requiredOption("--note <text>")
    .option("--journal-id <number>", "with paid: the journal that has its money, where no event will post it")
    .action((id: string, action: string, flags: Flags) => {
      const body = { action, ...fieldsOf(flags) };
      if (id.includes(","))
        return resolving(flags, "/v1/commands/resolutions", { ...body, ids: id.split(",").filter(Boolean) });
      return submit(flags, "/v1/commands/{id}/resolution", { path: { id }, body }, describeCommand);
    });

  showing(
    program
      .command("banks")
      .description("list Mono's banks")
      .option("--source <name>")
      .option("--kind <kind>", "transfers (the default) or pse"),
    "/v1/banks",
    ({ data }) =>
      table(data, {
        Code: (bank) => bank.code,
        Name: (bank) => bank.name,
        "Account types": (bank) => bank.account_types.join(", "),
      }),
  );
}

export function feedCommands(program: Command): void {
  showing(
    withPaging(program.command("changes").description("read the feed of changes")),
    "/v1/changes",
    ({ data, next_cursor }) =>
      `${table(data, { Change: (row) => row.id, At: (row) => shortTime(row.timestamp), Type: (row) => row.type, About: (row) => String(row.data.id) }, "Nothing has changed.")}\nTo go on, add --cursor ${next_cursor}`,
  );

  const notifications = program.command("notifications").description("list or resend pushes that are not delivered");
  listing(
    notifications.command("list", { isDefault: true }).option("--state <state>", "pending or dead"),
    "/v1/notifications",
    {
      Notification: (row) => row.id,
      Type: (row) => row.type,
      State: (row) => row.state,
      ">Tries": (row) => row.tries,
      Error: (row) => row.last_error,
    },
    "No notification is waiting.",
  );
  withKey(notifications.command("resend"))
    .argument("<id>", "a dead notification's id, or all")
    .action((id: string, flags: Flags) =>
      submit(
        flags,
        "/v1/notifications/resends",
        { body: id === "all" ? {} : { id } },
        ({ resent }) => `Resent: ${resent}.`,
      ),
    );
}
