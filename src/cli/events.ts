import type { Command } from "commander";
import type { Page } from "../db/page.ts";
import type { EventView } from "../inbox/events.ts";
import { SetupError } from "../values/refusal.ts";
import { Client } from "./client.ts";
import { type JsonFlag, jsonOption, print, shortTime, table } from "./output.ts";

type Flags = JsonFlag &
  Partial<Record<"source" | "status" | "type" | "resourceId" | "eventId" | "from" | "to", string>>;

function withFilters(command: Command): Command {
  return command
    .option("--source <name>")
    .option("--status <status>", "pending, applied, stale, waiting, ignored, invalid, conflict or dead")
    .option("--type <type>")
    .option("--resource-id <id>")
    .option("--event-id <id>")
    .option("--from <date or time>", "received at or after")
    .option("--to <date or time>", "received before")
    .addOption(jsonOption());
}

const filterOf = ({ source, status, type, resourceId, eventId, from, to }: Flags) => ({
  source,
  status,
  type,
  resource_id: resourceId,
  event_id: eventId,
  from,
  to,
});

export const moreRows = ({ next_cursor }: Page<unknown>): string =>
  next_cursor ? `\nThere are more: add --cursor ${next_cursor}` : "";

export function withPaging(command: Command): Command {
  return command
    .option("--limit <number>", "rows to show, up to 1000", "50")
    .option("--cursor <cursor>", "continue a list");
}

export interface PagingFlags {
  limit: string;
  cursor?: string;
}

export function eventCommands(program: Command): void {
  withPaging(withFilters(program.command("events").description("list events, newest first"))).action(
    async (flags: Flags & PagingFlags) => {
      const page = await new Client().get<Page<EventView>>("/v1/events", {
        ...filterOf(flags),
        limit: flags.limit,
        cursor: flags.cursor,
      });
      print(
        flags,
        page,
        ({ data }) =>
          table(
            data,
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
          ) + moreRows(page),
      );
    },
  );

  withFilters(program.command("replay").description("run stored events through today's code again"))
    .option("--all", "every event")
    .option("--dry-run", "only count them")
    .action(async (flags: Flags & { all?: boolean; dryRun?: boolean }) => {
      const filter = filterOf(flags);
      const isFiltered = Object.values(filter).some((value) => value !== undefined);
      if (!isFiltered && !flags.all && !flags.dryRun)
        throw new SetupError("Give a filter, or --all to replay every event.");
      const result = await new Client().post<{ matched: number }>("/v1/replays", { ...filter, dry_run: flags.dryRun });
      print(
        flags,
        result,
        ({ matched }) => `Events ${flags.dryRun ? "that would be replayed" : "queued for replay"}: ${matched}`,
      );
      if (flags.eventId && !result.matched) process.exitCode = 1;
    });
}
