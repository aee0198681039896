import type { Command } from "commander";
import { PARTY_KINDS } from "../commands/parties/schema.ts";
import type { PartyStatement } from "../payouts/parties/statement.ts";
import { partyStatementSheet } from "../payouts/parties/statement.ts";
import type { PartyView } from "../payouts/parties/view.ts";
import { formatMoney } from "../platform/values/currency.ts";
import type { Cell as SheetCell } from "../sheets/write/sheet.ts";
import { balancesTable, fetchBalances } from "./balances.ts";
import { Client } from "./client.ts";
import { readInput, saveSheet, withRecordOptions, withSheetOptions } from "./files.ts";
import type { Flags } from "./lists.ts";
import { fieldsOf, listing, submit, withKey, withRange } from "./lists.ts";
import type { Columns } from "./output.ts";
import { jsonOption, plain, print, table } from "./output.ts";

const destinationOf = ({ destination: to }: Pick<PartyView, "destination">) =>
  to && (to.key ?? [to.bank_code, to.type, to.number].join(" "));

const COLUMNS: Columns<PartyView> = {
  Party: (row) => row.id,
  Kind: (row) => row.kind,
  Name: (row) => row.name,
  Document: (row) => row.document_number,
  Account: (row) => row.account,
  To: destinationOf,
  State: (row) => [row.is_paused && "paused", row.pending && "a change awaits approval"].filter(Boolean).join(", "),
};

function describeParty(party: PartyView): string {
  const { id, pending } = party;
  if (!pending) return table([party], COLUMNS);
  const rows = table([party, { ...party, ...pending, id: "(to be)", pending: null }], COLUMNS);
  return `${rows}\nA second person approves it with: asiento parties approve ${plain(id)} --change ${pending.change}`;
}

export function describePartyStatement(statement: PartyStatement): string {
  const {
    headings,
    rows: [rows = []],
  } = partyStatementSheet(statement, {}, "en");
  const show = (cell: SheetCell | undefined) => {
    if (typeof cell !== "object" || !cell) return cell;
    return "amount" in cell ? formatMoney(cell.amount, cell.currency) : cell.wall_time;
  };
  return table(
    rows,
    Object.fromEntries(
      headings.map((heading, place) => [place > 2 ? `>${heading}` : heading, (row: SheetCell[]) => show(row[place])]),
    ),
  );
}

export function partyCommands(program: Command): void {
  const parties = program
    .command("parties")
    .description("register sellers, suppliers and employees, and see what they are owed");
  listing(
    parties
      .command("list", { isDefault: true })
      .option("--kind <kind>", PARTY_KINDS.join(", "))
      .option("--state <state>", "paused or awaiting_approval")
      .option("--search <text>"),
    "/v1/parties",
    COLUMNS,
    "No party matches.",
  );
  parties
    .command("show <id>")
    .addOption(jsonOption())
    .action(async (id: string, flags: Flags) => {
      const client = new Client();
      const party = await client.get("/v1/parties/{id}", { path: { id } });
      const balances = await fetchBalances(client, { account: party.account });
      print(
        flags,
        { ...party, balances: balances.data },
        () => `${describeParty(party)}\n\n${balancesTable(balances)}`,
      );
    });
  withKey(parties.command("save <id>").description("register a party, or replace its details"))
    .requiredOption("--name <name>")
    .requiredOption("--document-type <type>", "such as CC or NIT")
    .requiredOption("--document-number <number>")
    .option("--kind <kind>", PARTY_KINDS.join(", "))
    .option("--account <name>", "by default its id under liabilities:sellers, :suppliers or :employees")
    .option("--bank <name or code>")
    .option("--account-type <type>", "such as savings or checking")
    .option("--account-number <number>")
    .option("--breb-key <key>", "in place of a bank account")
    .action((id: string, flags: Flags) => {
      const {
        bank: bank_code,
        account_type: type,
        account_number: number,
        breb_key: key,
        ...details
      } = fieldsOf(flags);
      const destination = bank_code || type || number || key ? { bank_code, type, number, key } : undefined;
      return submit(flags, "/v1/parties", { body: { id, ...details, destination } }, describeParty);
    });
  withSheetOptions(parties.command("template").description("write an empty spreadsheet to fill")).action(
    (flags: Flags) => saveSheet("/v1/exports/parties-template", flags),
  );
  withRecordOptions(
    withKey(
      parties
        .command("upload <file>")
        .description("register or change the parties of a CSV or XLSX file")
        .option("--ignore-columns <headings>"),
    ),
  ).action(async (file: string, flags: Flags) =>
    submit(
      flags,
      "/v1/parties/files",
      { body: await readInput(file), query: fieldsOf(flags) },
      ({ created, changed, awaiting_approval, unchanged, warnings }) =>
        [
          `New: ${created}. Changed: ${changed}. Awaiting approval: ${awaiting_approval}. Unchanged: ${unchanged}.`,
          ...warnings.map(plain),
        ].join("\n"),
    ),
  );
  withKey(parties.command("approve <id>").description("let a party's change take effect"))
    .requiredOption("--change <code>", 'as "parties show" gave it')
    .option("--reject", "drop the change instead")
    .action((id: string, flags: Flags) =>
      submit(flags, "/v1/parties/{id}/approval", { path: { id }, body: fieldsOf(flags) }, describeParty),
    );
  withKey(parties.command("pause <id>").description("stop paying a party"))
    .option("--undo", "pay it again")
    .option("--note <text>")
    .action((id: string, flags: Flags) =>
      submit(flags, "/v1/parties/{id}/pause", { path: { id }, body: fieldsOf(flags) }, describeParty),
    );
  withRange(parties.command("statement <id>").description("show a seller's statement"), "effective")
    .option("--currency <code>")
    .option("--output <file>", "write it in Spanish to an .xlsx or .csv file")
    .addOption(jsonOption())
    .action(async (id: string, flags: Flags) => {
      if (flags.output) return saveSheet("/v1/exports/party-statement", { ...flags, party: id });
      print(
        flags,
        await new Client().get("/v1/parties/{id}/statement", { path: { id }, query: fieldsOf(flags) }),
        describePartyStatement,
      );
    });
}
