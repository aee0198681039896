import type { Command } from "commander";
import { formatMoney } from "../platform/values/currency.ts";
import { PROVIDERS } from "../providers/all.ts";
import type { ReconciliationView } from "../reconcile/provider/reconcile.ts";
import { follow } from "./follow.ts";
import { type Flags, fieldsOf, listing, submit, withKey, withRange } from "./lists.ts";
import { jsonOption, moneyOrBlank, plain, print, shortTime, table } from "./output.ts";
import { bookingCommands } from "./statements/booking.ts";
import { matchingCommands } from "./statements/matching.ts";
import { statementCommands } from "./statements/upload.ts";

export function describeReconciliation({
  id,
  state,
  from,
  to,
  error,
  compared,
  counts,
  differences,
  balances,
}: ReconciliationView): string {
  const gaps = table(
    balances,
    {
      Account: (row) => row.account,
      ">At the provider": (row) => formatMoney(row.at_provider, row.currency),
      ">In the books": (row) => formatMoney(row.in_books, row.currency),
      ">Gap": (row) => moneyOrBlank(row.gap, row.currency),
      ">Pending in": (row) => moneyOrBlank(row.pending_in, row.currency),
      ">Pending out": (row) => moneyOrBlank(row.pending_out, row.currency),
    },
    "",
  );
  return [
    table(
      differences,
      { Difference: (row) => row.kind, Healed: (row) => (row.healed ? "yes" : "no"), Detail: (row) => row.message },
      "",
    ),
    gaps &&
      `${gaps}\nA gap is what the provider does not list, such as Mono's deposits, fees and GMF, or what came before the period.`,
    `From ${shortTime(from)} to ${shortTime(to)}.`,
    state === "canceled" && "It was canceled, and is incomplete.",
    `Reconciliation ${id} compared ${compared}. Differences healed: ${counts.healed}, open: ${counts.open}, dismissed: ${counts.dismissed}.`,
    error && `It FAILED, and is incomplete: ${plain(error)}`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

export function reconcileCommands(program: Command): void {
  const reconcile = program
    .command("reconcile")
    .description("compare the books with Mono, a gateway or a bank statement; exit 1 on an open difference");

  for (const { title, builtIn, api } of Object.values(PROVIDERS)) {
    if (!api || !builtIn) continue;
    withRange(
      reconcile.command(builtIn.source).description(`compare with ${title}'s API, and heal what webhooks missed`),
      "changed",
    )
      .option("--source <name>", "", builtIn.source)
      .addOption(jsonOption())
      .action(async (flags: Flags) => {
        const run = await follow("/v1/reconciliations", fieldsOf(flags));
        print(flags, run, describeReconciliation);
        if (run.state !== "done" || run.counts.open) process.exitCode = 1;
      });
  }
  withKey(reconcile.command("cancel <run>").description("stop a run against a provider's API")).action(
    (id: string, flags: Flags) =>
      submit(
        flags,
        "/v1/reconciliations/{id}/cancellation",
        { path: { id } },
        () => "The run is canceled. What it has healed stays.",
      ),
  );
  statementCommands(reconcile);
  matchingCommands(reconcile);
  bookingCommands(reconcile);

  listing(
    reconcile.command("runs").description("list the runs against a provider's API"),
    "/v1/reconciliations",
    {
      ">Run": (run) => run.id,
      Started: (run) => shortTime(run.created_at),
      Source: (run) => run.source,
      From: (run) => shortTime(run.from),
      To: (run) => shortTime(run.to),
      State: (run) => run.state,
      Progress: (run) => run.progress,
      ">Healed": (run) => run.counts.healed,
      ">Open": (run) => run.counts.open,
    },
    "There has been no run.",
  );
}
