// The program that `isolated.ts` starts for each file.

import { once } from "node:events";
import { toStored } from "../../platform/values/message.ts";
import { Refusal } from "../../platform/values/refusal.ts";
import type { Answer, FileReader, Task } from "./isolated.ts";

/** Few enough that the server hardly pauses to take them. */
const LINES_AT_A_TIME = 2000;

const send = (answer: Answer) => new Promise((resolve) => process.send?.(answer, resolve));

const [{ reader, bytes, options }] = (await once(process, "message")) as [Task<FileReader<unknown>>];
const read: FileReader<unknown> = (await import(`../../${reader[0]}.js`))[reader[1]];

try {
  const { lines, warnings, ...rest } = await read(bytes, options, (sample) => void send({ sample }));
  for (let first = 0; first < lines.length; first += LINES_AT_A_TIME)
    await send({ lines: lines.slice(first, first + LINES_AT_A_TIME) });
  await send({ end: { ...rest, warnings: toStored(warnings) } });
} catch (error) {
  if (!(error instanceof Refusal)) throw error;
  await send({ refusal: { status: error.status, code: error.code, reason: toStored(error.reason) } });
}
process.disconnect();
