import { fork } from "node:child_process";
import { once } from "node:events";
import type { PayrollOptions, PayrollReading } from "../../../commands/batches/read-file.ts";
import { fromStored } from "../../../platform/values/message.ts";
import { Refusal } from "../../../platform/values/refusal.ts";
import type { ReportOptions, ReportReading } from "../../gateways/read-report.ts";
import { say } from "./messages.ts";
import type { Reading, ReadOptions, Sample } from "./reading.ts";
import { tooLarge } from "./refusals.ts";

export const MAX_FILE_BYTES = 16 * 2 ** 20;
const CAPS = { heap_mb: 512, time_s: 60 };
const MAX_WAITING = 16;

/** From the package's root, so that it is found from the source too. */
const PROGRAM = new URL("../../../../dist/reconcile/statements/file/reader-process.js", import.meta.url);

/** The kinds of file, with what each is read by and into. */
export interface Files {
  statement: { options: ReadOptions; reading: Reading };
  settlement: { options: ReportOptions; reading: ReportReading };
  payroll: { options: PayrollOptions; reading: PayrollReading };
}

export interface Task<Kind extends keyof Files> {
  kind: Kind;
  bytes: Uint8Array;
  options: Files[Kind]["options"];
}

/** Messages travel as their stored text. */
export interface Answer {
  sample?: Sample;
  lines?: unknown[];
  end?: { warnings: string };
  refusal?: Pick<Refusal, "status" | "code"> & { reason: string };
}

export interface Outcome<Kind extends keyof Files> {
  sample: Sample;
  reading: Files[Kind]["reading"] | Refusal;
}

async function run<Kind extends keyof Files>(
  task: Task<Kind>,
  { heap_mb, time_s }: typeof CAPS,
): Promise<Outcome<Kind>> {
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
  // If it cannot be sent, the process has ended, and that says why.
  child.send(task, () => {});
  const [[code, signal]] = await Promise.all([once(child, "exit"), once(child, "disconnect")]);

  const { sample = { columns: [], rows: [] }, end, refusal } = said;
  if (end) return { sample, reading: { ...end, lines, warnings: fromStored(end.warnings) } as Files[Kind]["reading"] };
  if (refusal) return { sample, reading: new Refusal(refusal.status, refusal.code, fromStored(refusal.reason)) };
  if (!signal) throw new Error(`the reader of statements ended with the code ${code}`);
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
export function readIsolated<Kind extends keyof Files>(task: Task<Kind>, caps = CAPS): Promise<Outcome<Kind>> {
  if (waiting >= MAX_WAITING) throw new Refusal(429, "too_many_files", say.readers_busy());
  waiting++;
  const outcome = line.then(() => run(task, caps)).finally(() => waiting--);
  line = outcome.catch(() => {});
  return outcome;
}
