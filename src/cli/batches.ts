import type { Command } from "commander";
import { BATCH_ROLES } from "../payouts/columns.ts";
import type { Skipped } from "../payouts/create.ts";
import type { BatchItemView } from "../payouts/results.ts";
import type { BatchView } from "../payouts/view.ts";
import { formatMoney } from "../platform/values/currency.ts";
import { typedAmount } from "./amounts.ts";
import { Client } from "./client.ts";
import { readInput, saveSheet, withSheetOptions, withTextOptions } from "./files.ts";
import { type Flags, fieldsOf, listing, submit, withKey } from "./lists.ts";
import { type Columns, jsonOption, plain, print, shortTime, table } from "./output.ts";

const COLUMNS: Columns<BatchView> = {
  Batch: (row) => row.id,
  Reference: (row) => row.reference,
  State: (row) => row.state,
  ">Items": (row) => row.count,
  ">Total": (row) => formatMoney(row.total, row.currency),
  From: (row) => row.source_accounts.join(", "),
  Debits: ({ debits: [first, ...others] }) =>
    `${first?.account ?? "by the rules"}${others.length ? " and others" : ""}`,
  "Made by": (row) => row.created_by,
  At: (row) => shortTime(row.created_at),
};

export function describeBatch(batch: BatchView): string {
  const progress = table(batch.progress, {
    State: (row) => row.state,
    ">Items": (row) => row.count,
    ">Amount": (row) => formatMoney(row.amount, batch.currency),
    Reason: (row) => row.reason,
  });
  return [table([batch], COLUMNS), progress, batch.warnings.map(plain).join("\n")].filter(Boolean).join("\n\n");
}

const itemsTable = (items: readonly BatchItemView[]): string =>
  table(items, {
    ">Row": (row) => row.row,
    Reference: (row) => row.reference,
    Payee: (row) => row.counterparty_name,
    Document: (row) => row.counterparty_document,
    To: ({ destination: to }) => to && (to.key ?? [to.bank, to.account_type, to.account_number].join(" ")),
    ">Amount": (row) => formatMoney(row.amount, row.currency),
    State: (row) => row.state,
    Reason: (row) => row.reason,
  });

const CORRECTS = "a batch of which this is a new version: pay only new rows and differences";
const REPEATS = "a batch whose payments this one makes again on purpose";

export const skippedTable = (skipped: readonly Skipped[]): string =>
  table(skipped, { "Left out": (row) => row.account, Why: (row) => row.reason }, "");

export function batchCommands(program: Command): void {
  withKey(program.command("payout-run <reference>").description("make a batch of what each seller has available"))
    .requiredOption("--account-id <id>", "Mono's id for the account that pays")
    .option("--tenant-account-id <id>", "the same for Bre-B, where it is another")
    .option("--minimum <amount>", "less than this waits for a later run")
    .option("--prefix <account>", "by default liabilities:sellers")
    .option("--currency <code>", "", "COP")
    .option("--source <name>")
    .action((reference: string, flags: Flags) => {
      const minimum = flags.minimum && typedAmount("--minimum", flags.minimum, flags.currency);
      return submit(flags, "/v1/payout-runs", { body: { ...fieldsOf(flags), reference, minimum } }, (run) =>
        [describeBatch(run), skippedTable(run.skipped), `Nothing is sent until you approve: ${run.batches.join(", ")}`]
          .filter(Boolean)
          .join("\n\n"),
      );
    });
  const batches = program.command("batches").description("pay many people at once, with an approval");
  listing(
    batches.command("list", { isDefault: true }).option("--state <state>", "awaiting_approval"),
    "/v1/batches",
    COLUMNS,
    "No batch matches.",
  );
  withSheetOptions(batches.command("template").description("write an empty spreadsheet to fill")).action(
    (flags: Flags) => saveSheet("/v1/batches/template", flags),
  );

  const upload = withKey(batches.command("upload <file>").description("make a batch of a CSV or XLSX file"))
    .requiredOption("--reference <text>", "your own name for the batch")
    .requiredOption("--account-id <id>", "Mono's id for the account that pays")
    .option("--tenant-account-id <id>", "the same for Bre-B, where it is another")
    .option("--account <name>", "the ledger account to debit, where a row names none")
    .option("--routing <rail>", "such as turbo or ach")
    .option("--source <name>")
    .option("--currency <code>")
    .option("--repeats <id>", REPEATS)
    .option("--corrects <id>", CORRECTS)
    .option("--hidden-rows <what>", "skip or pay: a workbook's hidden or filtered rows")
    .option("--ignore-columns <headings>");
  for (const role of BATCH_ROLES) upload.option(`--${role.replace("_", "-")}-column <heading or number>`);
  withTextOptions(upload).action(async (file: string, flags: Flags) => {
    await submit(flags, "/v1/batches/files", { body: await readInput(file), query: fieldsOf(flags) }, describeBatch);
  });
  withKey(batches.command("send <file>").description("make a batch of a JSON file")).action(
    async (file: string, flags: Flags) => submit(flags, "/v1/batches", { body: await readInput(file) }, describeBatch),
  );

  batches
    .command("show <id>")
    .description("show a batch with every payee")
    .addOption(jsonOption())
    .action(async (id: string, flags: Flags) => {
      const client = new Client();
      const batch = {
        ...(await client.get("/v1/batches/{id}", { path: { id } })),
        items: await client.all("/v1/batches/{id}/items", { path: { id } }),
        skipped: (await client.get("/v1/batches/{id}/skipped", { path: { id } })).data,
      };
      print(flags, batch, () =>
        [itemsTable(batch.items), skippedTable(batch.skipped), describeBatch(batch)].filter(Boolean).join("\n\n"),
      );
    });
  withKey(batches.command("approve <id>").description("approve a batch's total, and so send it"))
    .requiredOption("--total <amount>", "the total that you were shown, such as 1234.50")
    .action(async (id: string, flags: Flags) => {
      const { currency } = await new Client().get("/v1/batches/{id}", { path: { id } });
      await submit(
        flags,
        "/v1/batches/{id}/approval",
        { path: { id }, body: { total: typedAmount("--total", flags.total, currency) } },
        describeBatch,
      );
    });
  withKey(batches.command("cancel <id>").description("cancel all of it that has not reached Mono")).action(
    (id: string, flags: Flags) => submit(flags, "/v1/batches/{id}/cancellation", { path: { id } }, describeBatch),
  );
  withSheetOptions(batches.command("results <id>").description("write what became of each row"))
    .option("--only <which>", "unpaid")
    .action((id: string, flags: Flags) => saveSheet("/v1/batches/{id}/results", flags, id));
  withKey(batches.command("retry <id>").description("make a new batch of the unpaid items"))
    .option("--reference <text>")
    .option("--repeats <id>", REPEATS)
    .option("--corrects <id>", CORRECTS)
    .action((id: string, flags: Flags) =>
      submit(flags, "/v1/batches/{id}/retries", { path: { id }, body: fieldsOf(flags) }, describeBatch),
    );
}
