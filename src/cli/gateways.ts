import type { Command } from "commander";
import { formatMoney } from "../platform/values/currency.ts";
import { REPORT_ROLES } from "../reconcile/gateways/options.ts";
import type { GatewaysView } from "../reconcile/gateways/report.ts";
import type { SettlementView } from "../reconcile/gateways/upload.ts";
import type { SourceView } from "../status/sources.ts";
import { readInput, withTextOptions } from "./files.ts";
import { type Flags, fieldsOf, showing, submit, withKey, withRange } from "./lists.ts";
import { jsonOption, moneyOrBlank, plain, shortTime, table } from "./output.ts";

export function gatewaysTable({ from, data }: GatewaysView): string {
  type Row = GatewaysView["data"][number];
  const stage = (name: "clearing" | "balance" | "in_transit") => (row: Row) =>
    moneyOrBlank(row[name].amount, row.currency);
  const figure = (name: "sales" | "fees" | "withheld" | "disputes") => (row: Row) =>
    moneyOrBlank(row[name], row.currency);
  const owed = table(
    data,
    {
      Gateway: (row) => row.source,
      ">Owes": (row) => formatMoney(row.owed, row.currency),
      ">In clearing": stage("clearing"),
      ">In its balance": stage("balance"),
      ">In transit": stage("in_transit"),
      Since: (row) =>
        shortTime([row.clearing.since, row.balance.since, row.in_transit.since].filter(Boolean).sort()[0] ?? null),
      ">Overdue": (row) =>
        moneyOrBlank(String(BigInt(row.clearing.overdue) + BigInt(row.in_transit.overdue)), row.currency),
    },
    "No gateway has had a movement.",
  );
  const kept = table(
    data,
    {
      Gateway: (row) => row.source,
      ">Sales": figure("sales"),
      ">Fees": figure("fees"),
      ">Withheld": figure("withheld"),
      ">Disputes": figure("disputes"),
    },
    "",
  );
  return kept ? `${owed}\n\nFrom ${shortTime(from)}:\n${kept}` : owed;
}

function describeSettlement({
  rows,
  new_rows,
  dry_run,
  first_day,
  last_day,
  totals,
  warnings,
}: SettlementView): string {
  const figure = (name: "gross" | "fees" | "withheld" | "net") => (total: (typeof totals)[number]) =>
    formatMoney(total[name], total.currency);
  const sums = table(totals, {
    ">Gross": figure("gross"),
    ">Fees": figure("fees"),
    ">Withheld": figure("withheld"),
    ">Net": figure("net"),
  });
  return [
    sums,
    ...warnings.map(plain),
    `Rows from ${first_day} through ${last_day}: ${rows}. ${dry_run ? "Nothing was stored." : `New: ${new_rows}.`}`,
  ].join("\n");
}

export function gatewayCommands(program: Command): void {
  const sources = program
    .command("sources")
    .description("list the sources, or add one that is known only by its report");
  const sourcesTable = (rows: SourceView[]) =>
    table(rows, {
      Source: (row) => row.name,
      Webhook: (row) => row.webhook_url,
      "Last delivery": (row) => shortTime(row.last_delivery_at),
      "Next step": (row) => row.next_step,
    });
  showing(sources.command("list", { isDefault: true }), "/v1/sources", ({ data }) => sourcesTable(data));
  withKey(sources.command("add <name>")).action((name: string, flags: Flags) =>
    submit(flags, "/v1/sources", { body: { name } }, (source) => sourcesTable([source])),
  );

  const gateways = program.command("gateways").description("see what the gateways owe, or book a settlement report");
  showing(
    withRange(gateways.command("report", { isDefault: true }), "what was kept"),
    "/v1/reports/gateways",
    gatewaysTable,
  );
  const upload = withTextOptions(
    gateways
      .command("upload <source> <file>")
      .description("book a gateway's settlement report, as CSV or XLSX")
      .option("--dry-run", "read it, and store nothing")
      .option("--currency <code>", "where the file has no column for it; COP by default")
      .option("--types <pairs>", 'what the file\'s own types are, as in "Venta QR=sale, Ajuste=other"')
      .option("--zone <zone>", "of the times that name none, such as UTC or UTC-5")
      .option("--ignore-columns <headings>", "columns that do not change the money"),
  );
  for (const role of REPORT_ROLES) upload.option(`--${role.replace("_", "-")}-column <heading or number>`);
  upload.addOption(jsonOption()).action(async (source: string, file: string, flags: Flags) => {
    await submit(
      flags,
      "/v1/settlements",
      { body: await readInput(file), query: { source, ...fieldsOf(flags) } },
      describeSettlement,
    );
  });
}
