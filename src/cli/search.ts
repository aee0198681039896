import type { Command } from "commander";
import { formatMoney } from "../platform/values/currency.ts";
import type { SearchView } from "../timeline/search.ts";
import { Client } from "./client.ts";
import { type Flags, fieldsOf, moreRows } from "./lists.ts";
import { jsonOption, print, shortTime, table } from "./output.ts";

function matchesTable(page: SearchView): string {
  const rows = table(
    page.data,
    {
      When: (match) => shortTime(match.at),
      Kind: (match) => match.kind,
      Id: (match) => match.id,
      Reference: (match) => match.reference,
      Person: (match) => match.counterparty_name,
      State: (match) => match.state,
      ">Amount": ({ amount, currency }) => amount && currency && formatMoney(amount, currency),
    },
    "Nothing matches.",
  );
  return rows + moreRows(page);
}

export function searchCommand(program: Command): void {
  program
    .command("search <text...>")
    .description("find a payment by an id, part of a reference, an amount, a name, a document or a journal's number")
    .option("--cursor <cursor>", "search older records")
    .addOption(jsonOption())
    .action(async (words: string[], flags: Flags) =>
      print(
        flags,
        await new Client().get("/v1/search", { query: { ...fieldsOf(flags), q: words.join(" ") } }),
        matchesTable,
      ),
    );
}
