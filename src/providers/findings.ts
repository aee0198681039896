import { Refusal } from "../platform/values/refusal.ts";
import type { Check, Finding } from "./api.ts";

export type Result = Omit<Finding, "assumption">;

export const untested = (detail: string): Result => ({ result: "untested", detail });

export const holds = (isTrue: boolean, otherwise: string): Result =>
  isTrue ? { result: "confirmed", detail: "" } : { result: "wrong", detail: otherwise };

export async function runChecks(checks: readonly Check[]): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const [assumption, run] of checks) {
    const result = await run().catch((error: unknown): Result => {
      if (!(error instanceof Refusal)) throw error;
      return { result: error.code.endsWith("_unreadable") ? "wrong" : "failed", detail: error.message };
    });
    findings.push({ assumption, ...result });
  }
  return findings;
}
