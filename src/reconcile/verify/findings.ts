import { z } from "zod";
import { type Message, wordingOutput } from "../../platform/values/message.ts";

const MAX_LISTED = 1000;

const problemView = z.object({
  kind: z.enum(["event", "state", "cash", "refund", "journal", "balance", "allocation", "seal"]),
  subject: z.string().describe("The event, resource, journal or account."),
  message: wordingOutput,
});
type Problem = z.infer<typeof problemView>;

export const findingsView = z.object({
  problems: z.array(problemView).describe(`The first ${MAX_LISTED}.`),
  problem_count: z.int(),
  replay_needed: z
    .array(z.object({ source: z.string(), event_id: z.string() }))
    .describe(`Events that only today's code understands; the first ${MAX_LISTED}.`),
  replay_needed_count: z.int(),
  checked: z.object({ events: z.int(), resources: z.int(), journals: z.int() }),
});

/** How a finding names the sums of all that is below an account. */
export const belowOf = (account: string): string => `${account}:*`;

export class Findings implements z.infer<typeof findingsView> {
  problems: Problem[] = [];
  problem_count = 0;
  replay_needed: { source: string; event_id: string }[] = [];
  replay_needed_count = 0;
  checked = { events: 0, resources: 0, journals: 0 };

  add(kind: Problem["kind"], subject: string, message: Message): void {
    if (++this.problem_count <= MAX_LISTED) this.problems.push({ kind, subject, message });
  }

  /** Adds the problems of a check that ran beside this one's, and its count of journals. */
  include({ problems, problem_count, checked }: Findings): void {
    this.problems = [...this.problems, ...problems].slice(0, MAX_LISTED);
    this.problem_count += problem_count;
    this.checked.journals += checked.journals;
  }

  needsReplay(source: string, event_id: string): void {
    if (++this.replay_needed_count <= MAX_LISTED) this.replay_needed.push({ source, event_id });
  }
}

/** Waits for all of the checks even when one fails, so that none outlives its run. */
export async function allOf(checks: readonly Promise<void>[]): Promise<void> {
  await Promise.allSettled(checks);
  await Promise.all(checks);
}
