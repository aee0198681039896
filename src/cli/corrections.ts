import type { Command } from "commander";
import { describeEffect, type Effects } from "../ledger/effects.ts";
import { Client, type Posted, type PostRoute, type Typed } from "./client.ts";
import { canAsk, confirm } from "./confirm.ts";
import { type Flags, fieldsOf, submit, withKey, withRange } from "./lists.ts";
import { plain } from "./output.ts";

type CorrectionRoute = { [Route in PostRoute]: Posted<Route> extends { effects: Effects } ? Route : never }[PostRoute];

export function asCorrection(command: Command, { mayOverdraw = false } = {}): Command {
  if (mayOverdraw) command.option("--allow-overdraft", "do it even if it takes money that was already withdrawn");
  return withKey(command)
    .requiredOption("--note <text>", "why, for the audit")
    .option("--dry-run", "only show what would change")
    .option("--yes", "do not ask");
}

/** Sends a correction with the command's flags. A person at a terminal first sees what it would change. */
export async function correct<Route extends CorrectionRoute>(
  { yes, ...flags }: Flags,
  route: Route,
  { path, body: given }: Pick<Typed, "path"> & { body?: object },
  describe: (answer: Posted<Route>) => string,
): Promise<void> {
  const body = { ...fieldsOf(flags), ...given };
  const linesOf = (answer: Posted<Route>) =>
    [describe(answer), ...answer.effects.map((effect) => plain(describeEffect(effect)))].filter(Boolean).join("\n");
  if (!yes && !flags.dryRun && canAsk())
    await confirm(`${linesOf(await new Client().post(route, { path, body: { ...body, dry_run: true } }))}\nGo ahead?`);
  await submit(
    flags,
    route,
    { path, body },
    (answer) => `${linesOf(answer)}${answer.dry_run ? "\nNothing was done." : ""}`,
  );
}

export function correctionCommands(program: Command): void {
  const voiding = program.command("void <source>").description("make the books as if some events had never come");
  asCorrection(withRange(voiding, "received"))
    .option("--resource-id <id>", "a payment, with all of its events")
    .option("--event-ids <ids>", "separated by commas")
    .option("--rows-from <date>", "the rows of settlement reports that are dated at or after")
    .option("--rows-to <date>", "and before")
    .option("--undo", "take that voiding back")
    .action((source: string, flags: Flags) =>
      correct(
        flags,
        "/v1/voidings",
        { body: { source, event_ids: flags.eventIds?.toString().split(",") } },
        (answer) => {
          const { matched, previewed, dry_run } = answer;
          const counted = `Events to ${flags.undo ? "bring back" : "void"}: ${matched}.`;
          if (!dry_run) return `${counted} "asiento status" counts them as pending until that is done.`;
          if (previewed < matched) return `${counted} The first ${previewed} would do this:`;
          return answer.effects.length ? counted : `${counted} No balance would change.`;
        },
      ),
    );

  const moving = program.command("move <source> <id>").description("move one payment to another account");
  asCorrection(moving, { mayOverdraw: true })
    .option("--account <name>")
    .option("--undo", "put it back where its rules have it")
    .action((source: string, resource_id: string, flags: Flags) =>
      correct(flags, "/v1/moves", { body: { source, resource_id } }, ({ warnings, effects }) =>
        [...warnings.map(plain), ...(effects.length ? [] : ["It is there already."])].join("\n"),
      ),
    );
}
