import { Argument, type Command } from "commander";
import type { VerificationView } from "../reconcile/verify/verify.ts";
import { follow } from "./follow.ts";
import { type Flags, fieldsOf, listing, resolving, submit, withKey } from "./lists.ts";
import { jsonOption, moneyOrBlank, print, shortTime, table } from "./output.ts";

function describeVerification({
  error,
  problems,
  problem_count,
  replay_needed,
  replay_needed_count,
  checked,
  since,
}: VerificationView): string {
  if (error) return `The verification failed: ${error}`;
  const lines = [
    table(problems, { Kind: (row) => row.kind, Subject: (row) => row.subject, Difference: (row) => row.message }, ""),
    table(replay_needed, { "Replay needed": (row) => `${row.source} ${row.event_id}` }, ""),
    `Checked ${checked.events} events, ${checked.resources} resources and ${checked.journals} journals${since ? `, since the closing of ${since}` : ""}.`,
    `Differences: ${problem_count}. Events that need a replay: ${replay_needed_count}.`,
  ];
  return lines.filter(Boolean).join("\n");
}

export function reviewCommands(program: Command): void {
  const exceptions = program.command("exceptions").description("list or resolve what needs a person");
  listing(
    exceptions
      .command("list", { isDefault: true })
      .option("--state <state>", "open (the default), resolved or all")
      .option("--kind <kind>"),
    "/v1/exceptions",
    {
      ">Id": (row) => row.id,
      Kind: (row) => row.kind,
      ">At stake": (row) => moneyOrBlank(row.amount, row.currency),
      "What happened": (row) => row.message,
      "What to do": ({ resolution, advice }) =>
        resolution ? `Resolved (${resolution.action}): ${resolution.note ?? ""}` : advice,
    },
    "No exception matches.",
  );
  withKey(exceptions.command("resolve"))
    .argument("<id>", "an exception's id, or several joined by commas")
    .addArgument(
      new Argument(
        "<action>",
        "post and reject are for refund_waiting and same_money; assign is for command_lost",
      ).choices(["post", "reject", "dismiss", "assign"]),
    )
    .requiredOption("--note <text>")
    .option("--account <name>", "for assign: the ledger account that the transfer was paid from")
    .option("--refund-of <id>", "for assign, in place of an account: the payment that it refunded")
    .option("--reference <text>", "for assign: the reference that it was sent under")
    .action((id: string, action: string, flags: Flags) => {
      const body = { action, ...fieldsOf(flags) };
      if (id.includes(","))
        return resolving(flags, "/v1/exceptions/resolutions", { ...body, ids: id.split(",").filter(Boolean) });
      return submit(
        flags,
        "/v1/exceptions/{id}/resolution",
        { path: { id }, body },
        () => `Exception ${id} is resolved.`,
      );
    });

  listing(
    program.command("audit").description("list every write, newest first"),
    "/v1/audit",
    {
      At: (row) => shortTime(row.at),
      Token: (row) => row.token,
      Action: (row) => row.action,
      Subject: (row) => row.subject,
      Detail: (row) => row.detail,
    },
    "Nothing was written through the API.",
  );

  program
    .command("verify")
    .description("derive the books again from the raw events; exit 1 on any difference")
    .option("--since-seal", "cover only what has changed since the last closing")
    .option("--seal <hex>", "also check a seal that you kept")
    .addOption(jsonOption())
    .action(async (flags: Flags) => {
      const verification = await follow("/v1/verifications", fieldsOf(flags));
      print(flags, verification, describeVerification);
      if (!verification.ok) process.exitCode = 1;
    });
}
