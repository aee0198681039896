import type { Command } from "commander";
import type { ErasureView } from "../privacy/erase.ts";
import type { PersonReport } from "../privacy/report.ts";
import { Client } from "./client.ts";
import { canAsk, confirm } from "./confirm.ts";
import { type Flags, submit } from "./lists.ts";
import { jsonOption, moneyOrBlank, plain, shortTime, table } from "./output.ts";

function describeErasure({ dry_run, events, journals, commands, other_records, warnings }: ErasureView): string {
  const counts = `events ${events}, journals ${journals}, commands ${commands}, other records ${other_records}.`;
  return [`${dry_run ? "Would erase from" : "Erased from"}: ${counts}`, ...warnings.map(plain)].join("\n");
}

function describeReport({ records, journals }: PersonReport): string {
  const fields = records.flatMap((record) => {
    const held = Object.entries(record.data);
    return (held.length ? held : [["reference", record.reference]]).map(([field, value]) => ({
      ...record,
      field,
      value,
    }));
  });
  const held = table(
    fields,
    {
      Record: (row) => `${row.kind} ${row.id}`,
      At: (row) => shortTime(row.at),
      Field: (row) => row.field,
      Value: (row) => row.value,
    },
    "Nothing is held on this document.",
  );
  const entries = table(
    journals,
    {
      ">Journal": (row) => row.id,
      Date: (row) => shortTime(row.effective_at),
      Reference: (row) => row.reference,
      ">Amount": ({ postings: [first] }) => moneyOrBlank(first?.amount ?? null, first?.currency ?? null),
    },
    "",
  );
  return [held, entries].filter(Boolean).join("\n\n");
}

export function privacyCommands(program: Command): void {
  program
    .command("personal-data")
    .description("show all that is held on one document")
    .argument("<document>")
    .addOption(jsonOption())
    .action((document: string, flags: Flags) =>
      submit(flags, "/v1/personal-data/reports", { body: { document } }, describeReport),
    );

  program
    .command("erase")
    .description("erase a person for good; amounts, keys and references stay")
    .argument("<document>")
    .option("--dry-run", "only count")
    .option("--keep-identity", "keep the name and the document, which support the entries")
    .option("--yes", "do not ask")
    .addOption(jsonOption())
    .action(async (document: string, flags: Flags) => {
      const body = { document, keep_identity: flags.keepIdentity, dry_run: flags.dryRun };
      if (!flags.dryRun && !flags.yes && canAsk()) {
        console.error(describeErasure(await new Client().post("/v1/erasures", { body: { ...body, dry_run: true } })));
        await confirm("This cannot be undone. Erase?");
      }
      await submit(flags, "/v1/erasures", { body }, describeErasure);
    });
}
