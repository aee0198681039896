import type { Command } from "commander";
import { formatMoney } from "../../platform/values/currency.ts";
import type { RuleBookings, RuleView } from "../../reconcile/statements/rules.ts";
import { type Flags, fieldsOf, showing, submit, withKey } from "../lists.ts";
import { table } from "../output.ts";

const FORCE = "book even what looks like a journal that was posted by hand";

function describeBookings({ dry_run, currency, booked, has_more, accounts, lines }: RuleBookings): string {
  const each = table(
    lines.filter(({ reason }) => dry_run || reason),
    {
      ">Row": (line) => line.row,
      Date: (line) => line.date,
      ">Amount": (line) => formatMoney(line.amount, currency),
      Description: (line) => line.description,
      Account: (line) => line.account,
      "Left because": (line) => line.reason,
    },
    "",
  );
  const totals = table(
    accounts,
    {
      Account: (row) => row.account,
      ">Lines": (row) => row.lines,
      ">Total": (row) => formatMoney(row.total, currency),
    },
    "",
  );
  const counts = `${dry_run ? "Would book" : "Booked"}: ${booked}. Left: ${lines.length - booked}.${has_more ? " There are more: run it again." : ""}`;
  return [each, totals, counts].filter(Boolean).join("\n\n");
}

export function bookingCommands(reconcile: Command): void {
  withKey(reconcile.command("book <statement> <row>").description("post a line that is only in a statement"))
    .requiredOption("--account <name>", "the other account, such as expenses:taxes:gmf")
    .option("--description <text>")
    .option("--force", FORCE)
    .action((id: string, row: string, flags: Flags) =>
      submit(
        flags,
        "/v1/statements/{id}/bookings",
        { path: { id }, body: { ...fieldsOf(flags), row: Number(row) } },
        (journal) => `Booked as journal ${journal.id}.`,
      ),
    );

  withKey(reconcile.command("book-all <statement>").description("post every line that a rule covers"))
    .option("--dry-run", "only show what would be booked")
    .option("--force", FORCE)
    .action((id: string, flags: Flags) =>
      submit(flags, "/v1/statements/{id}/rule-bookings", { path: { id }, body: fieldsOf(flags) }, describeBookings),
    );

  const rules = reconcile
    .command("rules")
    .description("list, add or remove the rules that book lines by their description");
  const describeRules = (data: RuleView[]) =>
    table(
      data,
      {
        ">Rule": (rule) => rule.id,
        Contains: (rule) => rule.contains,
        Money: (rule) => rule.direction,
        Account: (rule) => rule.account,
      },
      "There is no rule.",
    );
  showing(rules.command("list", { isDefault: true }), "/v1/booking-rules", ({ data }) => describeRules(data));
  withKey(rules.command("add <words>"))
    .requiredOption("--account <name>", "the other account")
    .option("--direction <way>", "in, out or both (the default)")
    .action((contains: string, flags: Flags) =>
      submit(flags, "/v1/booking-rules", { body: { ...fieldsOf(flags), contains } }, (rule) => describeRules([rule])),
    );
  withKey(rules.command("remove <rule>")).action((id: string, flags: Flags) =>
    submit(flags, "/v1/booking-rules/{id}/removal", { path: { id } }, () => `Rule ${id} is removed.`),
  );
}
