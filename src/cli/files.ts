import { readFile } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { SetupError } from "../platform/values/refusal.ts";

/** A file's bytes, or standard input's for `-`. */
export function readInput(path: string): Promise<Buffer> {
  if (path === "-") return buffer(process.stdin);
  return readFile(path).catch((error: NodeJS.ErrnoException) => {
    throw new SetupError(`${path} cannot be read (${error.code}).`);
  });
}
