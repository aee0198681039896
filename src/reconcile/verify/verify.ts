import { z } from "zod";
import type { Merchant } from "../../merchants/merchant.ts";
import type { Finish, Job } from "../../merchants/runs/runner.ts";
import { getRun, runView, toRunView } from "../../merchants/runs/runs.ts";
import type { Db } from "../../platform/db/database.ts";
import { coded, fromStored } from "../../platform/values/message.ts";
import { verifyEvents } from "./events.ts";
import { Findings, findingsView } from "./findings.ts";
import { verifyLedger } from "./ledger.ts";
import { say } from "./messages.ts";
import { verifyPending } from "./pending.ts";
import { verifyResources } from "./resources.ts";
import { verifySeals } from "./seals.ts";

export const verificationInput = z.strictObject({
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
  .extend({ ok: z.boolean().nullable().describe("Null while it runs."), ...findingsView.shape })
  .meta({ id: "Verification" });
export type VerificationView = z.infer<typeof verificationView>;

/** Derives the books again from the raw events, and compares. It writes nothing. */
export async function verify(db: Db, job: Job): Promise<Finish> {
  const findings = new Findings();
  for (const check of [verifyEvents, verifyResources, verifyLedger, verifyPending, verifySeals])
    await check(db, job, findings);
  return { result: findings };
}

export async function getVerification(db: Db, merchant: Merchant, id: number): Promise<VerificationView> {
  const run = await getRun(db, merchant, "verification", id);
  const findings: Findings = run.result ? fromStored(run.result) : new Findings();
  return {
    ...toRunView(run),
    ok: run.state === "running" ? null : run.state === "done" && !findings.problem_count,
    ...findings,
  };
}
