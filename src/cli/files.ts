import { createWriteStream } from "node:fs";
import { readFile, rename, rm } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import type { Command } from "commander";
import { SetupError } from "../platform/values/refusal.ts";
import type { GetRoute, Got } from "./client.ts";
import { Client } from "./client.ts";
import type { Flags } from "./lists.ts";
import { fieldsOf } from "./lists.ts";

/** A file's bytes, or standard input's for `-`. */
export function readInput(path: string): Promise<Buffer> {
  if (path === "-") return buffer(process.stdin);
  return readFile(path).catch((error: NodeJS.ErrnoException) => {
    throw new SetupError(`${path} cannot be read (${error.code}).`);
  });
}

/** Writes a download to a file, which gets its name only when all of it has arrived; or else to standard output. */
export async function saveDownload({ body }: Response, path: string | undefined): Promise<void> {
  const draft = `${path}.partial`;
  try {
    await pipeline(body ?? [], path ? createWriteStream(draft) : process.stdout);
    if (path) await rename(draft, path);
  } catch (error) {
    if (path) await rm(draft, { force: true });
    throw new SetupError(
      `The export did not finish (${(error as Error).message}), and ${path ? "no file was written" : "what was printed is incomplete"}.`,
    );
  }
}

/** How a CSV or XLSX file is written, where that cannot be told from it. */
export function withTextOptions(command: Command): Command {
  return withRecordOptions(command)
    .option("--decimal <mark>", "point or comma")
    .option("--date-order <order>", "dmy, mdy or ymd");
}

/** For a file that holds no amounts or dates. */
export const withRecordOptions = (command: Command): Command =>
  command
    .option("--encoding <name>", "utf-8 by default; windows-1252 for Excel's plain CSV")
    .option("--delimiter <name>", "comma, semicolon, tab or pipe")
    .option("--sheet <name>");

export const withSheetOptions = (command: Command): Command =>
  command
    .option("--output <file>", "a .csv or .xlsx file; by default CSV on standard output")
    .option("--decimal <mark>", "for CSV: point, or comma with semicolons between fields")
    .option("--language <code>", "es or en");

/** Saves a spreadsheet in the format that the name in `--output` asks for. */
export async function saveSheet(
  route: { [Route in GetRoute]: Got<Route> extends Response ? Route : never }[GetRoute],
  { output, ...flags }: Flags,
  id?: string,
): Promise<void> {
  const format = /\.xlsx$/i.test(String(output)) ? "xlsx" : "csv";
  await saveDownload(
    await new Client().get(route, { path: { id }, query: { ...fieldsOf(flags), format } }),
    output?.toString(),
  );
}
