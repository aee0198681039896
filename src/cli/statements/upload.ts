import type { Command } from "commander";
import { formatMoney } from "../../platform/values/currency.ts";
import { readTypedBalance } from "../../platform/values/money.ts";
import { SetupError } from "../../platform/values/refusal.ts";
import { NAMED_ROLES } from "../../reconcile/statements/file/headings.ts";
import type { PreviewView } from "../../reconcile/statements/preview.ts";
import type { BankStatementView, StatementSummary } from "../../reconcile/statements/view.ts";
import { Client, type Query } from "../client.ts";
import { readInput, withTextOptions } from "../files.ts";
import { type Flags, fieldsOf, listing, showing, submit, withKey } from "../lists.ts";
import { jsonOption, moneyOrBlank, plain, print, table } from "../output.ts";

function describeProof(
  read: Pick<StatementSummary, "proved" | "opening_balance" | "closing_balance" | "currency" | "warnings" | "layout">,
): string {
  const [opening, closing] = [read.opening_balance, read.closing_balance].map((amount) =>
    formatMoney(amount ?? 0n, read.currency),
  );
  const proof = read.proved
    ? `Proved: the lines lead from the bank's balance of ${opening} to ${closing}.`
    : "Not proved by the bank's balances. Give --opening-balance and --closing-balance to prove it.";
  const layout = read.layout ? [plain(`Read with the layout ${read.layout}.`)] : [];
  return [...layout, proof, ...read.warnings.map(plain)].join("\n");
}

export const describeCounts = ({ id, lines, matched, difference_count }: StatementSummary): string =>
  `Statement ${id} has ${lines} lines: ${matched} matched. Differences: ${difference_count}.`;

function describeStatement(statement: BankStatementView): string {
  const { currency, differences } = statement;
  const rows = table(
    differences,
    {
      Difference: (row) => row.kind,
      ">Row": (row) => row.row,
      Date: (row) => row.date,
      ">Statement": (row) => moneyOrBlank(row.statement_amount, currency),
      ">Books": (row) => moneyOrBlank(row.books_amount, currency),
      Journals: (row) => row.journal_ids.join(", "),
      About: (row) => [row.reference, row.description].filter(Boolean).join(" "),
    },
    "",
  );
  return `${rows && `${rows}\n\n`}${describeProof(statement)}\n${describeCounts(statement)}`;
}

function describePreview(preview: PreviewView): string {
  const { columns, rows, problem, first_lines, currency } = preview;
  const found = table(
    columns,
    {
      ">Column": (column) => column.number,
      Heading: (column) => column.heading,
      "Read as": (column) => column.role,
      "First values": ({ number }) =>
        rows
          .slice(0, 3)
          .map(({ cells }) => cells[number - 1])
          .filter(Boolean)
          .join(" | "),
    },
    "",
  );
  if (problem) return [found, plain(problem)].filter(Boolean).join("\n\n");
  const lines = table(first_lines, {
    ">Row": (line) => line.row,
    Date: (line) => line.date,
    ">Amount": (line) => formatMoney(line.amount, currency),
    Reference: (line) => line.reference,
    Description: (line) => line.description,
  });
  const totals = `Lines: ${preview.lines}. In: ${formatMoney(preview.total_in, currency)}. Out: ${formatMoney(preview.total_out, currency)}.`;
  return `${found}\n\n${lines}\n\n${totals}\n${describeProof(preview)}\nNothing was stored.`;
}

function queryOf({ preview: _preview, ...flags }: Flags): Query {
  const fields = fieldsOf(flags);
  for (const name of ["opening_balance", "closing_balance"].filter((each) => fields[each] !== undefined)) {
    const amount = readTypedBalance(String(fields[name]), String(flags.currency).toUpperCase());
    if (amount === undefined)
      throw new SetupError(`--${name.replace("_", "-")} must be an amount without thousands marks, such as 1234.50.`);
    fields[name] = String(amount);
  }
  return fields;
}

/** An answer holds only the first differences. */
async function withAllDifferences(statement: BankStatementView): Promise<BankStatementView> {
  if (statement.differences.length >= statement.difference_count) return statement;
  return {
    ...statement,
    differences: await new Client().all("/v1/statements/{id}/differences", { path: { id: statement.id } }),
  };
}

async function sendFile(file: string, flags: Flags): Promise<void> {
  const [query, body] = [queryOf(flags), await readInput(file)];
  if (flags.preview) {
    const preview = await new Client().post("/v1/statements/previews", {
      body,
      query: { ...query, save_layout: undefined },
    });
    print(flags, preview, describePreview);
    if (preview.problem) process.exitCode = 1;
    return;
  }
  const statement = await withAllDifferences(await new Client().post("/v1/statements", { body, query }));
  print(flags, statement, describeStatement);
  if (statement.differences.length) process.exitCode = 1;
}

export function statementCommands(reconcile: Command): void {
  const statement = reconcile
    .command("statement <file>")
    .description("match a bank's CSV, XLSX or HTML file")
    .requiredOption("--account <name>", "the ledger account that it is of")
    .option("--preview", "show how it is read, and store nothing")
    .option("--layout <name>", "a bank's or a saved one; by default the account's last saved that fits")
    .option("--save-layout <name>", "keep these options, and remember them for the account")
    .option("--currency <code>", "", "COP")
    .option("--from <date>", "the period's first day; by default the first line's")
    .option("--to <date>", "the day after the period's last")
    .option("--days <number>", "how far apart a line and its journal may be dated; 3 by default")
    .option("--year <year>", "the oldest line's, where dates have none")
    .option("--opening-balance <amount>", "the bank's, where the file has none")
    .option("--closing-balance <amount>")
    .option("--filtered", "accept a file whose balances do not add up")
    .option(
      "--shared-day <which>",
      "same or separate: whether lines that another file has on the day where they meet are the same movements",
    )
    .option("--debit-sign <sign>", "positive or negative: how money out is written in its own column")
    .option("--amount-sign <way>", "money_in or money_out: what a positive amount is")
    .option("--in-values <list>", "the directions that mean money in, separated by commas")
    .option("--out-values <list>", "and money out")
    .option("--bank-account <number>", "the account to read, in a file with several");
  withTextOptions(statement);
  for (const role of NAMED_ROLES) statement.option(`--${role}-column <heading or number>`);
  statement
    .option("--fee-columns <list>", "columns to take off each amount, separated by commas")
    .option("--ignore-columns <list>", "columns that do not change the money")
    .addOption(jsonOption())
    .action(sendFile);

  reconcile
    .command("differences <statement>")
    .description("show what is left of a statement")
    .addOption(jsonOption())
    .action(async (id: string, flags: Flags) =>
      print(
        flags,
        await withAllDifferences(await new Client().get("/v1/statements/{id}", { path: { id } })),
        describeStatement,
      ),
    );

  listing(
    reconcile.command("statements").description("list the statements that were matched"),
    "/v1/statements",
    {
      ">Statement": (row) => row.id,
      Account: (row) => row.account,
      From: (row) => row.first_day,
      Through: (row) => row.last_day,
      ">Lines": (row) => row.lines,
      ">Differences": (row) => row.difference_count,
      Proved: (row) => (row.proved ? "yes" : "no"),
    },
    "No statement was uploaded.",
  );

  const layouts = reconcile.command("layouts").description("list or forget layouts");
  showing(layouts.command("list", { isDefault: true }), "/v1/statement-layouts", ({ data }) =>
    table(data, {
      Layout: (row) => row.name,
      "Saved for": (row) => row.account,
      Options: (row) => JSON.stringify(row.options),
    }),
  );
  withKey(layouts.command("remove <name>")).action((name: string, flags: Flags) =>
    submit(flags, "/v1/statement-layouts/{name}/removal", { path: { name } }, () => "The layout is forgotten."),
  );
}
