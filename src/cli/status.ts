import type { Command } from "commander";
import type { Wording } from "../platform/values/message.ts";
import type { StatusView } from "../status/status.ts";
import { type Flags, showing, submit } from "./lists.ts";
import { jsonOption, table } from "./output.ts";

function statusTable({
  events,
  fetches,
  exceptions,
  refunds,
  commands,
  batches,
  parties,
  notifications,
  reconciliations,
  alerts,
  signature_failures,
  stuck,
}: StatusView): string {
  const rows: [what: string, count: number, detail?: Wording | null][] = [
    ["Events to process", events.pending, `the oldest for ${Math.round(events.oldest_pending_seconds)} s`],
    ["Dead events", events.dead],
    ["Payments to ask a gateway about", fetches.pending, fetches.last_error],
    ["Open exceptions", exceptions.open],
    ["Refunds that were dismissed and still wait", refunds.dismissed_and_waiting, "post or reject each"],
    ["Batches that wait for approval", batches.awaiting_approval],
    ["Changes of parties that wait for approval", parties.awaiting_approval],
    ["Queued commands", commands.queued, `${commands.delayed} delayed`],
    ["Commands held for too long", commands.overdue],
    ["Unknown commands", commands.unknown],
    ["Payouts marked as paid, with no journal", commands.unposted, "asiento commands --unposted"],
    ["Failed commands", commands.failed, "in the last 7 days"],
    ["Rejected commands", commands.rejected, "in the last 7 days"],
    ["Failed reconciliations", reconciliations.failed.length, reconciliations.failed.join(", ")],
    ["Overdue reconciliations", reconciliations.overdue.length, reconciliations.overdue.join(", ")],
    ["Pushes that keep failing", notifications.failing, `${notifications.dead} dead`],
    ["Alerts to send", alerts.unsent, alerts.last_error],
    ...signature_failures.map(({ source, cause, count }): (typeof rows)[number] => [
      "Refused deliveries",
      count,
      `${source}: ${cause}`,
    ]),
  ];
  const verdict = stuck.length
    ? `Needs attention: ${stuck.map(({ what, count }) => `${what.replace("_", " ")} (${count})`).join(", ")}.`
    : "Nothing is stuck.";
  const figures = table(rows, {
    What: ([what]) => what,
    ">Count": ([, count]) => count,
    Detail: ([, count, detail]) => (count ? detail : ""),
  });
  return `${verdict}\n\n${figures}`;
}

export function statusCommands(program: Command): void {
  showing(program.command("status").description("show what is waiting, stuck or failing"), "/v1/status", statusTable);
  program
    .command("test-alert")
    .description("send a test message to where alerts go")
    .addOption(jsonOption())
    .action((flags: Flags) => submit(flags, "/v1/alerts/tests", {}, () => "The alert was delivered."));
}
