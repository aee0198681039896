import type { Command } from "commander";
import type { Checklist } from "../status/checklist.ts";
import { Client } from "./client.ts";
import { canAsk, confirm } from "./confirm.ts";
import { type Flags, fieldsOf, showing, submit, withKey } from "./lists.ts";
import { jsonOption, plain, print, shortTime, table } from "./output.ts";

const fetchChecklist = (through: string) => new Client().get("/v1/closings/checklist", { query: { through } });

function describeChecklist({ from, through, ready, checks, warnings }: Checklist): string {
  const lines = checks.flatMap(({ check, ok, problems }) => [
    `${ok ? "ok  " : "TODO"}  ${check.replaceAll("_", " ")}`,
    ...problems.map((problem) => `      ${plain(problem)}`),
  ]);
  return [...lines, ...warnings.map(plain), `${from} to ${through} is ${ready ? "ready to close" : "not ready"}.`].join(
    "\n",
  );
}

export function closingCommands(program: Command): void {
  program
    .command("checklist <day>")
    .description("show what is left before closing through a day; exit 1 if anything is")
    .addOption(jsonOption())
    .action(async (through: string, flags: Flags) => {
      const checklist = await fetchChecklist(through);
      print(flags, checklist, describeChecklist);
      if (!checklist.ready) process.exitCode = 1;
    });

  withKey(program.command("close <day>").description("close the books through a day"))
    .option("--force", "close though the checklist has not passed; needs --note")
    .option("--note <text>")
    .option("--yes", "do not ask")
    .action(async (through: string, flags: Flags) => {
      if (!flags.yes && canAsk()) {
        const checklist = await fetchChecklist(through);
        console.error(describeChecklist(checklist));
        // Otherwise the server refuses, and says what to do.
        if (checklist.ready || flags.force) await confirm(`Close the books from ${checklist.from} through ${through}?`);
      }
      await submit(
        flags,
        "/v1/closings",
        { body: { through, force: flags.force, note: flags.note } },
        (closing) => `The books are closed through ${closing.through}.\nKeep its seal: ${closing.seal}`,
      );
    });

  withKey(program.command("reopen").description("reopen the period of the latest closing; needs the scope admin"))
    .requiredOption("--note <text>", "why, for the history")
    .option("--through <day>", "do it only if the latest closing ends on this day")
    .action((flags: Flags) =>
      submit(
        flags,
        "/v1/reopenings",
        { body: fieldsOf(flags) },
        ({ through, seal }) => `The closing through ${through} is reopened.\nIts seal was ${seal}`,
      ),
    );

  showing(program.command("closings").description("list closings, latest first"), "/v1/closings", ({ data }) =>
    table(
      data,
      {
        Through: (row) => row.through,
        Closed: (row) => shortTime(row.closed_at),
        By: (row) => row.closed_by,
        Forced: (row) => (row.forced ? "yes" : ""),
        Note: (row) => row.note,
        Seal: (row) => row.seal,
        "In place of": (row) => row.replaced_seal?.slice(0, 12),
        Reopened: ({ reopening }) =>
          reopening && `${shortTime(reopening.at)} by ${reopening.by}: ${reopening.note ?? ""}`,
      },
      "No period is closed.",
    ),
  );
}
