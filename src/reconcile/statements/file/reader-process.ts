// The program that `isolated.ts` starts for each file.
import { once } from "node:events";
import { readPayroll } from "../../../commands/batches/read-file.ts";
import { toStored } from "../../../platform/values/message.ts";
import { Refusal } from "../../../platform/values/refusal.ts";
import { readReport } from "../../gateways/read-report.ts";
import type { Answer, Files, Task } from "./isolated.ts";
import { readStatement } from "./read.ts";

/** Few enough that the server hardly pauses to take them. */
const LINES_AT_A_TIME = 2000;

const send = (answer: Answer) => new Promise((resolve) => process.send?.(answer, resolve));

const [task] = (await once(process, "message")) as [{ [Kind in keyof Files]: Task<Kind> }[keyof Files]];

function read() {
  switch (task.kind) {
    case "statement":
      return readStatement(task.bytes, task.options, (sample) => void send({ sample }));
    case "settlement":
      return readReport(task.bytes, task.options);
    case "payroll":
      return readPayroll(task.bytes, task.options);
  }
}
try {
  const { lines, warnings, ...rest } = await read();
  for (let first = 0; first < lines.length; first += LINES_AT_A_TIME)
    await send({ lines: lines.slice(first, first + LINES_AT_A_TIME) });
  await send({ end: { ...rest, warnings: toStored(warnings) } });
} catch (error) {
  if (!(error instanceof Refusal)) throw error;
  await send({ refusal: { status: error.status, code: error.code, reason: toStored(error.reason) } });
}
process.disconnect();
