import { sql } from "drizzle-orm";
import { z } from "zod";
import { writeBooks } from "../../merchants/books/write.ts";
import type { Merchant } from "../../merchants/merchant.ts";
import type { Caller } from "../../merchants/requests/audit.ts";
import type { Finish, Job } from "../../merchants/runs/runner.ts";
import { requestRun } from "../../merchants/runs/runs.ts";
import type { Db } from "../../platform/db/database.ts";
import { arrayOf } from "../../platform/db/rows.ts";
import { inIndexOrder, inSnapshot } from "../../platform/db/snapshot.ts";
import { dayOrInstantInput, isInOrder, startOf } from "../../platform/values/calendar.ts";
import { EPOCH, type Instant } from "../../platform/values/instant.ts";
import { wordingOutput } from "../../platform/values/message.ts";
import { amountOutput } from "../../platform/values/money.ts";
import { END_OF_TIME } from "../as-of.ts";
import { signedAmountOf } from "../movements.ts";
import { findManualTwins } from "./manual-twins.ts";
import { planAllocation, reallocate } from "./plan.ts";

const PAGE = 500;
const MAX_MOVES = 1000;

export const reclassificationInput = z
  .strictObject({
    from: dayOrInstantInput.optional().describe("Movements with a journal at or after."),
    to: dayOrInstantInput.optional().describe("And before."),
    dry_run: z.boolean().default(false),
  })
  .check(isInOrder);

export const reclassificationView = z.object({
  matched: z.int().describe("The movements in the period."),
  dry_run: z.boolean(),
  moved: z.int().describe("How many of them today's rules put elsewhere."),
  moves: z
    .array(z.object({ from: z.string(), to: z.string(), currency: z.string(), amount: amountOutput, count: z.int() }))
    .describe(
      `What goes where, for the first ${MAX_MOVES} pairs of accounts. An undone movement moves only for the days on which it stood.`,
    ),
  warnings: z.array(wordingOutput).describe("Manual journals that may have made the same correction already."),
});
export type ReclassificationView = z.infer<typeof reclassificationView>;

const job = z.object({ from: z.string(), to: z.string(), version: z.int().nullable(), matched: z.int() });

/** The movements that were first posted in a period, a page at a time. */
async function* movementsIn(
  db: Db,
  merchant: Merchant,
  { from, to }: { from: Instant; to: Instant },
): AsyncGenerator<number[]> {
  for (let after = sql`effective_at >= ${from}`; ; ) {
    const rows = await inIndexOrder(db, (tx) =>
      tx.execute<{ effective_at: string; number: string; resource: number | null }>(sql`
        select effective_at, number, case when ordinal = 1 then resource::float8 end as resource from journal_rows
        where merchant = ${merchant.id} and ${after} and effective_at < ${to} order by effective_at, number limit ${PAGE}`),
    );
    yield rows.flatMap(({ resource }) => resource ?? []);
    const last = rows[PAGE - 1];
    if (!last) return;
    after = sql`(effective_at, number) > (${last.effective_at}, ${last.number})`;
  }
}

/** What today's rules would do to these movements, which come a page at a time. */
export async function previewReclassification(
  db: Db,
  merchant: Merchant,
  pages: AsyncIterable<number[]>,
): Promise<Omit<ReclassificationView, "dry_run">> {
  const moves = new Map<string, ReclassificationView["moves"][number]>();
  let matched = 0;
  let moved = 0;
  for await (const numbers of pages) {
    matched += numbers.length;
    const { movements } = await inSnapshot(db, (tx) =>
      planAllocation(tx, merchant, numbers, { version: merchant.rules_version }),
    );
    for (const {
      resource,
      differences: [first],
    } of movements) {
      const isIn = signedAmountOf(resource) > 0n;
      const [from, to] = [!isIn, isIn].map(
        (isCredit) => first?.shares.find(({ amount }) => amount > 0n === isCredit)?.account,
      );
      if (!from || !to) continue;
      moved++;
      const currency = resource.currency ?? "";
      const move = moves.get(`${from} ${to} ${currency}`) ?? { from, to, currency, amount: "0", count: 0 };
      moves.set(`${from} ${to} ${currency}`, {
        ...move,
        amount: `${BigInt(move.amount) + (resource.amount ?? 0n)}`,
        count: move.count + 1,
      });
    }
  }
  const listed = [...moves.values()].slice(0, MAX_MOVES);
  return { matched, moved, moves: listed, warnings: await findManualTwins(db, merchant, listed) };
}

/** Says what today's rules would move in a period, and unless it is a dry run has that done. */
export async function requestReclassification(
  db: Db,
  caller: Caller,
  input: z.infer<typeof reclassificationInput>,
): Promise<ReclassificationView> {
  const { merchant } = caller;
  const period = {
    from: startOf(input.from ?? EPOCH, merchant.time_zone),
    to: startOf(input.to ?? END_OF_TIME, merchant.time_zone),
  };
  const found = await previewReclassification(db, merchant, movementsIn(db, merchant, period));
  if (!input.dry_run)
    await requestRun(db, caller, "reclassification", {
      ...period,
      version: merchant.rules_version,
      matched: found.matched,
    });
  return { ...found, dry_run: input.dry_run };
}

/** Each page is a commit of its own, so that posting goes on meanwhile. */
export async function reclassify(db: Db, { merchant, run, report }: Job): Promise<Finish> {
  const { version, matched, ...period } = job.parse(JSON.parse(run.input));
  let done = 0;
  for await (const numbers of movementsIn(db, merchant, period)) {
    report(`${done} of ${matched}`);
    await writeBooks(db, merchant, async (books) => {
      await reallocate(books, numbers, { version });
      await books.tx.execute(sql`
        update resources set rules_version = ${version} where number = any(${arrayOf(numbers, "bigint")}) and rules_version is distinct from ${version}`);
    });
    done += numbers.length;
  }
  return { result: { matched: done } };
}
