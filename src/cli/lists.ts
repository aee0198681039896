import type { Command } from "commander";
import type { BulkView } from "../merchants/requests/bulk.ts";
import type { Page } from "../platform/db/page.ts";
import {
  Client,
  type GetRoute,
  type Got,
  type Posted,
  type PostRoute,
  type Query,
  type RowOf,
  type Typed,
} from "./client.ts";
import { type Columns, type JsonFlag, jsonOption, print, table } from "./output.ts";

export type Flags = JsonFlag & Query;

/** A command's flags under the API's names for them: `--as-of` is `as_of`. */
export function fieldsOf({ json: _json, key: _key, ...flags }: Flags): Query {
  return Object.fromEntries(
    Object.entries(flags).map(([name, value]) => [
      name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`),
      value,
    ]),
  );
}

export const moreRows = ({ next_cursor }: Page<unknown>): string =>
  next_cursor ? `\nThere are more: add --cursor ${next_cursor}` : "";

export function withPaging(command: Command): Command {
  return command
    .option("--limit <number>", "rows to show, up to 1000", "50")
    .option("--cursor <cursor>", "continue a list");
}

export function withRange(command: Command, what: string): Command {
  return command.option("--from <date or time>", `${what} at or after`).option("--to <date or time>", `${what} before`);
}

export function withKey(command: Command): Command {
  return command
    .option("--key <key>", "an idempotency key, so that running this again acts once")
    .addOption(jsonOption());
}

/** Makes the command print what a route answers to its flags. */
export function showing<Route extends GetRoute>(
  command: Command,
  route: Route,
  forPeople: (result: Got<Route>) => string,
): void {
  command
    .addOption(jsonOption())
    .action(async (flags: Flags) => print(flags, await new Client().get(route, { query: fieldsOf(flags) }), forPeople));
}

export function listing<Route extends GetRoute>(
  command: Command,
  route: Route,
  columns: Columns<RowOf<Route>>,
  whenEmpty: string,
): void {
  showing(withPaging(command), route, (answer) => {
    const page = answer as Page<RowOf<Route>>;
    return table(page.data, columns, whenEmpty) + moreRows(page);
  });
}

/** Sends a decision on several ids, and prints what happened to each. Fails if one is left. */
export async function resolving(
  flags: Flags,
  route: "/v1/commands/resolutions" | "/v1/exceptions/resolutions",
  body: object,
): Promise<void> {
  const outcome: BulkView & { remaining?: number } = await new Client().post(route, {
    body,
    key: flags.key?.toString(),
  });
  print(flags, outcome, ({ resolved, results, remaining }) => {
    const rows = table(results, { Id: (row) => row.id, Result: (row) => row.message ?? "resolved" }, "");
    return `${rows && `${rows}\n`}Resolved: ${resolved}.${remaining === undefined ? "" : ` Still unknown: ${remaining}.`}`;
  });
  if (outcome.resolved < outcome.results.length) process.exitCode = 1;
}

/** Sends a write under the command's `--key`, and prints the answer. */
export async function submit<Route extends PostRoute>(
  flags: Flags,
  route: Route,
  input: Typed,
  forPeople: (result: Posted<Route>) => string,
): Promise<void> {
  print(flags, await new Client().post(route, { ...input, key: flags.key?.toString() }), forPeople);
}
