import { fork } from "node:child_process";
import { once } from "node:events";
import { fromStored, type Message } from "../../platform/values/message.ts";
import { Refusal } from "../../platform/values/refusal.ts";
import { say } from "../messages.ts";
import type { RecordLine, RecordsOptions, readRecords } from "./records.ts";
import { tooLarge } from "./refusals.ts";

export const MAX_FILE_BYTES = 16 * 2 ** 20;
const CAPS = { heap_mb: 512, time_s: 60 };
const MAX_WAITING = 16;

/** From the package's root, so that it is found from the source too. */
const PROGRAM = new URL("../../../dist/sheets/read/reader-process.js", import.meta.url);

/** Reads a file into lines. It may `show` the top of the file, whether or not it then refuses it. */
export type FileReader<Options = never> = (
  bytes: Uint8Array,
  options: Options,
  show: (sample: Sample) => void,
) => Promise<{ lines: unknown[]; warnings: Message[] }>;

export interface Task<Read extends FileReader> {
  /** The reader's module from the package's source, without its ending, and the name that it exports it under. */
  reader: [module: string, name: string];
  bytes: Uint8Array;
  options: Parameters<Read>[1];
}

/** Messages travel as their stored text. */
export interface Answer {
  sample?: Sample;
  lines?: unknown[];
  end?: { warnings: string };
  refusal?: Pick<Refusal, "status" | "code"> & { reason: string };
}

export interface Outcome<Read extends FileReader> {
  sample: Sample;
  reading: Awaited<ReturnType<Read>> | Refusal;
}

async function run<Read extends FileReader>(
  task: Task<Read>,
  { heap_mb, time_s }: typeof CAPS,
): Promise<Outcome<Read>> {
  const child = fork(PROGRAM, {
    execArgv: [`--max-old-space-size=${heap_mb}`],
    env: {},
    serialization: "advanced",
    stdio: ["ignore", "ignore", "ignore", "ipc"],
    timeout: time_s * 1000,
    killSignal: "SIGKILL",
  });
  const lines: unknown[] = [];
  const said: Answer = {};
  child.on("message", (answer: Answer) => (answer.lines ? lines.push(...answer.lines) : Object.assign(said, answer)));
  // Sending fails only if the process has ended, and its exit is reported separately.
  child.send(task, () => {});
  const [[code, signal]] = await Promise.all([once(child, "exit"), once(child, "disconnect")]);

  const { sample = { columns: [], rows: [] }, end, refusal } = said;
  if (end)
    return { sample, reading: { ...end, lines, warnings: fromStored(end.warnings) } as Awaited<ReturnType<Read>> };
  if (refusal) return { sample, reading: new Refusal(refusal.status, refusal.code, fromStored(refusal.reason)) };
  if (!signal) throw new Error(`the file's reader ended with the code ${code}`);
  return {
    sample,
    reading: tooLarge(
      child.killed ? say.too_slow_to_read({ seconds: time_s }) : say.too_heavy_to_read({ megabytes: heap_mb }),
    ),
  };
}

let line: Promise<unknown> = Promise.resolve();
let waiting = 0;

/** Reads a file in a process of its own, one file at a time, so that none can stall the server or use up its memory. */
export function readIsolated<Read extends FileReader>(task: Task<Read>, caps = CAPS): Promise<Outcome<Read>> {
  if (waiting >= MAX_WAITING) throw new Refusal(429, "too_many_files", say.readers_busy());
  waiting++;
  const outcome = line.then(() => run(task, caps)).finally(() => waiting--);
  line = outcome.catch(() => {});
  return outcome;
}

/** The top of a file as it stands, for a person who chooses its columns. */
export interface Sample {
  /** The name of the layout that it was read with. */
  layout?: string | undefined;
  columns: { number: number; heading: string; role: string | null }[];
  rows: { row: number; cells: string[] }[];
}

/** The rows of a file of plain records, by their columns' roles. */
export async function recordsIn<Role extends string>(
  bytes: Uint8Array,
  options: RecordsOptions & { headings: Record<Role, RegExp> },
): Promise<{ lines: RecordLine<Role>[]; warnings: Message[] }> {
  const { reading } = await readIsolated<typeof readRecords>({
    reader: ["sheets/read/records", "readRecords"],
    bytes,
    options,
  });
  if (reading instanceof Refusal) throw reading;
  return reading as { lines: RecordLine<Role>[]; warnings: Message[] };
}
