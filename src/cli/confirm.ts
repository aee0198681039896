import { createInterface } from "node:readline/promises";
import { SetupError } from "../platform/values/refusal.ts";

/** A person is at a terminal. A script is never asked anything. */
export const canAsk = (): boolean => Boolean(process.stdin.isTTY && process.stderr.isTTY);

/** Returns only if the person says yes. */
export async function confirm(question: string): Promise<void> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const closed = new Promise<string>((resolve) => terminal.on("close", () => resolve("")));
  const answer = await Promise.race([terminal.question(`${question} [y/N] `).catch(() => ""), closed]);
  terminal.close();
  if (!/^(y|yes|s|s[ií])$/i.test(answer.trim())) throw new SetupError("Nothing was done.");
}
