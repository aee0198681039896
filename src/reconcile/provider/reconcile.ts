import { z } from "zod";
import { resourceKey } from "../../ledger/resources/load.ts";
import { type Merchant, type SourceApi, sourceOf } from "../../merchants/merchant.ts";
import type { Caller } from "../../merchants/requests/audit.ts";
import type { Finish, Job } from "../../merchants/runs/runner.ts";
import { getRun, listRuns, type Run, requestRun, runView, toRunView } from "../../merchants/runs/runs.ts";
import type { Services } from "../../merchants/services.ts";
import type { Db } from "../../platform/db/database.ts";
import type { Page, PageInput } from "../../platform/db/page.ts";
import { dayOrInstantInput, startOf } from "../../platform/values/calendar.ts";
import { instantAt } from "../../platform/values/clock.ts";
import { fromStored, several } from "../../platform/values/message.ts";
import { Refusal } from "../../platform/values/refusal.ts";
import { idInput } from "../../platform/values/text.ts";
import { untilProcessed } from "../../posting/queue.ts";
import { PROVIDERS } from "../../providers/all.ts";
import type { Held } from "../../providers/api.ts";
import { balanceCheckView, compareBalances } from "./balances.ts";
import { type Comparison, describe, FRESH_MS } from "./compare.ts";
import { Differences, differenceView } from "./differences.ts";
import { heldIn } from "./held.ts";
import { readListing } from "./listings.ts";
import { findLookalikes } from "./lookalikes.ts";
import { say } from "./messages.ts";

export const reconciliationInput = z.strictObject({
  source: idInput.default("mono"),
  from: dayOrInstantInput.optional().describe("By default, the source's reconcile_days before `to`."),
  to: dayOrInstantInput.optional().describe("Exclusive. By default, now."),
});

const scope = z.object({ source: z.string(), from: z.string(), to: z.string() });
type Scope = z.infer<typeof scope>;

const summary = z.object({
  compared: z.int(),
  counts: z
    .object({ healed: z.int(), open: z.int(), dismissed: z.int() })
    .describe("Of differences, as the run left them."),
  balances: z.array(balanceCheckView),
});

export const reconciliationSummaryView = runView.extend({ ...scope.shape, ...summary.shape });
export const reconciliationView = reconciliationSummaryView
  .extend({
    differences: z
      .array(differenceView)
      .describe("The first 1,000 that are not healed, then the first 1,000 that are."),
  })
  .meta({ id: "Reconciliation" });
export type ReconciliationView = z.infer<typeof reconciliationView>;

export function scopeFor(
  { connectionOf, clock }: Services,
  merchant: Merchant,
  input: z.infer<typeof reconciliationInput>,
): Scope {
  // Refuses a source that has no API.
  connectionOf(merchant, input.source);
  const { reconcile_days } = sourceOf(merchant, input.source).api as SourceApi;
  const to = input.to ? startOf(input.to, merchant.time_zone) : instantAt(clock());
  const from = input.from
    ? startOf(input.from, merchant.time_zone)
    : instantAt(Math.max(0, Date.parse(to) - reconcile_days * 86_400_000));
  if (to <= from) throw Refusal.field(400, "invalid_field", "to", say.range_empty());
  return { source: input.source, from, to };
}

export function requestReconciliation(
  services: Services,
  caller: Caller,
  input: z.infer<typeof reconciliationInput>,
): Promise<{ id: string }> {
  return requestRun(services.db, caller, "reconciliation", scopeFor(services, caller.merchant, input));
}

async function reportMissing(
  { differences, source, provider, began_ms }: Comparison,
  unseen: readonly Held[],
  to: string,
): Promise<void> {
  const before = [to, instantAt(began_ms - FRESH_MS)].sort()[0] ?? to;

  const missing = unseen
    .filter((held) => held.occurred_at < before)
    .map((ours) => ({
      kind: "missing_at_provider" as const,
      subject: resourceKey(source.name, ours),
      source: source.name,
      message: say.missing_at_provider({ kind: ours.kind, id: ours.id, ours: describe(ours), provider }),
      ours,
    }));
  for (let first = 0; first < missing.length; first += 500) await differences.add(missing.slice(first, first + 500));
}

/** One run against a provider's API. A part that cannot be read fails the run, and the other parts are still healed. */
export async function reconcile({ db, connectionOf, clock }: Services, job: Job): Promise<Finish> {
  const { merchant } = job;
  const range = scope.parse(JSON.parse(job.run.input));
  const connection = connectionOf(merchant, range.source);
  const source = sourceOf(merchant, range.source);
  const differences = new Differences(db, merchant);
  const comparison: Comparison = {
    ...job,
    db,
    source,
    provider: PROVIDERS[source.provider].title,
    connection,
    began_ms: clock(),
    differences,
    failures: [],
  };
  const attempt = <T>(part: Promise<T>) =>
    part.catch((error: unknown) => {
      if (!(error instanceof Refusal)) throw error;
      comparison.failures.push(error.reason);
    });

  await untilProcessed(db, merchant, job.signal);
  const { listings } = connection;
  const unseen = await heldIn(
    comparison,
    listings.map(({ kind }) => kind),
    range.from,
    range.to,
  );
  let compared = 0;
  for (const listing of listings) compared += (await attempt(readListing(comparison, listing, range, unseen))) ?? 0;
  const balances = (await attempt(compareBalances(comparison))) ?? [];
  if (!comparison.failures.length)
    await reportMissing(
      comparison,
      [...unseen.values()].flatMap((held) => [...held.values()]),
      range.to,
    );
  for await (const lookalikes of findLookalikes(db, merchant, range.source, range)) {
    job.report("looking for the same money twice");
    await differences.add(lookalikes);
  }
  const { counts, listed } = differences;
  return {
    result: { compared, counts, balances, differences: [...listed.unhealed, ...listed.healed] },
    error: comparison.failures.length ? several(comparison.failures) : undefined,
  };
}

function toView(run: Run): ReconciliationView {
  const nothing = { compared: 0, counts: { healed: 0, open: 0, dismissed: 0 }, balances: [], differences: [] };
  const result = run.result ? fromStored<z.infer<typeof summary>>(run.result) : nothing;
  return { ...toRunView(run), ...JSON.parse(run.input), ...result };
}

export async function getReconciliation(db: Db, merchant: Merchant, id: number): Promise<ReconciliationView> {
  return toView(await getRun(db, merchant, "reconciliation", id));
}

/** Newest first. */
export async function listReconciliations(
  db: Db,
  merchant: Merchant,
  input: PageInput,
): Promise<Page<z.infer<typeof reconciliationSummaryView>>> {
  const page = await listRuns(db, merchant, "reconciliation", { ...input, limit: Math.min(input.limit, 50) });
  return { ...page, data: page.data.map((run) => reconciliationSummaryView.parse(toView(run))) };
}
