import { z } from "zod";
import type { Merchant } from "../../merchants/merchant.ts";
import type { Finish, Job } from "../../merchants/runs/runner.ts";
import type { Run } from "../../merchants/runs/runs.ts";
import { getRun, runView, toRunView } from "../../merchants/runs/runs.ts";
import type { Db } from "../../platform/db/database.ts";
import { coded, fromStored } from "../../platform/values/message.ts";
import { verifyEvents } from "./events.ts";
import { allOf, Findings, findingsView } from "./findings.ts";
import { verifyLedger } from "./ledger.ts";
import { say } from "./messages.ts";
import { verifyPending } from "./pending.ts";
import { verifyResources } from "./resources.ts";
import type { Marks } from "./scope.ts";
import { readMarks, scopeSinceSeal, WHOLE } from "./scope.ts";
import { verifySeals } from "./seals.ts";

export const verificationInput = z.strictObject({
  since_seal: z
    .boolean()
    .optional()
    .describe(
      "Cover only what has changed since the last closing, if the books were verified without a fault before it.",
    ),
  seal: z
    .string()
    .trim()
    .toLowerCase()
    .regex(/^[0-9a-f]{64}$/, coded(say.seal_invalid()))
    .optional()
    .describe("A seal that was kept outside. A closing must have it, and its journals must still give it."),
});
export type VerificationInput = z.infer<typeof verificationInput>;

export const verificationView = runView
  .extend({
    ok: z.boolean().nullable().describe("Null while it runs."),
    since: z.string().nullable().describe("The last day of the closing that it went on from. Null if it covered all."),
    ...findingsView.shape,
  })
  .meta({ id: "Verification" });
export type VerificationView = z.infer<typeof verificationView>;

/** Derives the books again from the raw events, and compares. It writes nothing. */
export async function verify(db: Db, job: Job): Promise<Finish> {
  const { since_seal }: VerificationInput = JSON.parse(job.run.input);
  const marks = await readMarks(db, job.merchant);
  const scope = since_seal ? await scopeSinceSeal(db, job.merchant) : WHOLE;
  const [findings, ofLedger] = [new Findings(), new Findings()];
  const inTurn = async (checks: (typeof verifyEvents)[], into: Findings) => {
    for (const check of checks) await check(db, job, into, scope);
  };
  // The first are mostly this process's work, and the second the database's.
  await allOf([
    inTurn([verifyEvents, verifyResources], findings),
    inTurn([verifyLedger, verifyPending, verifySeals], ofLedger),
  ]);
  findings.include(ofLedger);
  return { result: { ...findings, marks, since: scope.closing?.through ?? null } };
}

type Stored = z.infer<typeof findingsView> & { marks?: Marks; since?: string | null };

/** The number of the last journal that a verification has covered. */
export const lastJournalIn = ({ result }: Run): number => {
  const { marks, checked } = fromStored<Stored>(result ?? "");
  return marks?.journal ?? checked.journals;
};

export async function getVerification(db: Db, merchant: Merchant, id: number): Promise<VerificationView> {
  const run = await getRun(db, merchant, "verification", id);
  const { marks: _marks, since = null, ...findings }: Stored = run.result ? fromStored(run.result) : new Findings();
  return {
    ...toRunView(run),
    ok: run.state === "running" ? null : run.state === "done" && !findings.problem_count,
    since,
    ...findings,
  };
}
