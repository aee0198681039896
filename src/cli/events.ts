import type { Command } from "commander";
import { STATUSES } from "../inbox/schema.ts";
import { SetupError } from "../platform/values/refusal.ts";
import { Client } from "./client.ts";
import { type Flags, fieldsOf, listing, withRange } from "./lists.ts";
import { jsonOption, print, shortTime } from "./output.ts";

function withFilters(command: Command): Command {
  return withRange(command, "received")
    .option("--source <name>")
    .option("--status <status>", STATUSES.join(", "))
    .option("--type <type>")
    .option("--resource-id <id>")
    .option("--event-id <id>");
}

export function eventCommands(program: Command): void {
  listing(
    withFilters(program.command("events").description("list events, newest first")),
    "/v1/events",
    {
      Received: (event) => shortTime(event.received_at),
      Source: (event) => event.source,
      Type: (event) => event.type,
      Resource: (event) => event.resource_id,
      Status: (event) => event.status,
      ">Deliveries": (event) => event.delivery_count,
      Event: (event) => event.event_id,
      Reason: (event) => event.reason,
    },
    "No event matches.",
  );

  withFilters(program.command("replay").description("run stored events through today's code again"))
    .option("--all", "every event")
    .option("--dry-run", "only count them")
    .addOption(jsonOption())
    .action(async ({ all, ...flags }: Flags) => {
      const body = fieldsOf(flags);
      if (!all && !Object.keys(body).length) throw new SetupError("Give a filter, or --all to replay every event.");
      const result = await new Client().post("/v1/replays", { body });
      print(
        flags,
        result,
        ({ matched }) => `Events ${flags.dryRun ? "that would be replayed" : "queued for replay"}: ${matched}`,
      );
      if (flags.eventId && !result.matched) process.exitCode = 1;
    });
}
