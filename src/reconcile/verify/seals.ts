import { and, eq } from "drizzle-orm";
import { closings } from "../../ledger/schema.ts";
import { holdingClosings, periodAfter, Sealer } from "../../ledger/seal.ts";
import type { Job } from "../../merchants/runs/runner.ts";
import type { Db } from "../../platform/db/database.ts";
import type { Findings } from "./findings.ts";
import { say } from "./messages.ts";
import type { Scope } from "./scope.ts";
import type { VerificationInput } from "./verify.ts";

/** Each closing's journals still give its seal. `seal` is one that was kept outside, which some closing must have. */
export async function verifySeals(
  db: Db,
  { merchant, report, run }: Job,
  findings: Findings,
  scope: Scope,
): Promise<void> {
  const { seal }: VerificationInput = JSON.parse(run.input);
  const holding = await holdingClosings(db, merchant);
  const named = seal
    ? await db
        .select()
        .from(closings)
        .where(and(eq(closings.merchant, merchant.id), eq(closings.seal, seal)))
    : [];
  if (seal && !named.length) findings.add("seal", seal, say.seal_unknown());
  const reopened = named.some(({ reopened_at }) => !reopened_at) ? [] : named.slice(0, 1);
  for (const [index, closing] of [...holding, ...reopened].entries()) {
    if (scope.closing && closing.through < scope.closing.through && closing.seal !== seal) continue;
    report(`the seal of ${closing.through}`);
    const period = closing.reopened_at ? closing : periodAfter(holding[index - 1], closing.open_from);
    if ((await new Sealer(merchant, period).catchUp(db)).seal !== closing.seal)
      findings.add("seal", closing.through, say.seal_differs());
  }
}
