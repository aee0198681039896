// A new default applies to what is posted from then on. For what was posted before, a person is told what it would move.

import { and, eq, type SQL, sql } from "drizzle-orm";
import { openExceptions } from "../../exceptions/record.ts";
import { markDisputes } from "../../ledger/allocation/disputes.ts";
import { isReportRow } from "../../ledger/allocation/members.ts";
import { pairDeposits } from "../../ledger/allocation/payouts-in-transit.ts";
import { reallocate } from "../../ledger/allocation/plan.ts";
import { previewReclassification } from "../../ledger/allocation/reclassify.ts";
import { pairReportRows } from "../../ledger/allocation/report-rows.ts";
import { loadNumbered, type Saved, toLocated } from "../../ledger/resources/load.ts";
import { resources } from "../../ledger/resources/schema.ts";
import { type Books, writeBooks } from "../../merchants/books/write.ts";
import type { Merchant } from "../../merchants/merchant.ts";
import type { Finish, Job } from "../../merchants/runs/runner.ts";
import { runs } from "../../merchants/runs/schema.ts";
import type { Db } from "../../platform/db/database.ts";
import { moneyOf } from "../../platform/values/message.ts";
import { inSlices } from "../../platform/values/slices.ts";
import { checkSettledSales } from "../../posting/settled-sales.ts";
import { say } from "../../reconcile/messages.ts";

const PAGE = 500;
const MAX_MOVES_NAMED = 10;

/** The merchant's resources that pass a test, a page at a time. */
async function* resourcesWhere(db: Db, merchant: Merchant, test: SQL): AsyncGenerator<Saved[]> {
  const [end] = await db.execute<{ last: number | null }>(sql`select max(number)::float8 as last from resources`);
  for (let after = 0; after < (end?.last ?? 0); after += 20 * PAGE) {
    const rows = await db
      .select()
      .from(resources)
      .where(sql`number > ${after} and number <= ${after + 20 * PAGE} and merchant || '' = ${merchant.id} and ${test}`);
    yield* inSlices(
      rows.map((row) => toLocated(row).resource),
      PAGE,
    );
  }
}

/** Pairs what earlier releases posted as today's would have, which moves nothing, and gives each page's numbers. */
async function* paired(db: Db, { merchant, report }: Job): AsyncGenerator<number[]> {
  const isDepositOrRow = sql`is_posted and (kind = 'deposit' or kind = 'settlement' and state = 'debited')`;
  for await (const page of resourcesWhere(db, merchant, isDepositOrRow)) {
    report("looking at deposits and reports");
    const deposits = page.filter((resource) => !isReportRow(resource));
    const times = deposits.map(({ occurred_at }) => occurred_at).sort();
    const [from, to] = [times[0], times.at(-1)];
    await writeBooks(db, merchant, async (books) => {
      const rows = await pairReportRows(
        books,
        page.flatMap((resource) => (isReportRow(resource) && resource.parent_id) || []),
      );
      const changed =
        from && to
          ? await pairDeposits(
              books,
              deposits.map(({ amount }) => amount ?? 0n),
              { from, to },
            )
          : [];
      // Only what was posted since the upgrade can move here.
      await reallocate(books, [...rows, ...changed]);
    });
    yield page.map(({ number }) => number);
  }
}

/** Earlier releases took a row's withholdings for its fee. */
async function checkSalesAgain(books: Books): Promise<void> {
  const open = await books.tx.execute<{ id: string }>(sql`
    select resource_id as id from exceptions
    where merchant = ${books.merchant.id} and resolved_at is null and subject like '%/settled_sale/%'`);
  await checkSettledSales(
    books,
    open.map(({ id }) => id),
  );
}

/** The run that a migration asks for. It opens one exception that says what a reclassification would move. */
export async function reviewUpgrade(db: Db, job: Job): Promise<Finish> {
  const { merchant } = job;
  // Version 0.2 could leave a failed refund out of its order. Such a refund comes to nothing, so no balance changes.
  for await (const page of resourcesWhere(db, merchant, sql`kind = 'refund' and times_posted > 0 and not is_posted`))
    await writeBooks(db, merchant, (books) =>
      reallocate(
        books,
        page.map(({ number }) => number),
      ),
    );
  // Earlier orders did not count their chargebacks. Those are the merchant's, so no balance changes.
  for await (const page of resourcesWhere(db, merchant, sql`kind in ('dispute', 'settlement') and times_posted > 0`))
    await writeBooks(db, merchant, async (books) =>
      reallocate(
        books,
        await markDisputes(
          books,
          await loadNumbered(
            books.tx,
            page.map(({ number }) => number),
          ),
        ),
      ),
    );
  const { moved: count, moves } = await previewReclassification(db, merchant, paired(db, job));
  const named = moves
    .slice(0, MAX_MOVES_NAMED)
    .map(({ from, to, amount, currency }) => say.would_move({ from, to, amount: moneyOf(amount, currency) }));
  await writeBooks(db, merchant, async (books) => {
    await checkSalesAgain(books);
    if (count)
      await openExceptions(books, [
        {
          kind: "defaults_changed",
          subject: `run/${job.run.id}`,
          message: say.defaults_would_move({ count, moves: named }),
        },
      ]);
  });
  return { result: { moved: count } };
}

/** The merchants whose upgrade is still to be reviewed. */
export async function merchantsUpgrading(db: Db, merchants: readonly Merchant[]): Promise<Merchant[]> {
  const rows = await db
    .select({ merchant: runs.merchant })
    .from(runs)
    .where(and(eq(runs.kind, "upgrade"), eq(runs.state, "running")));
  return merchants.filter(({ id }) => rows.some(({ merchant }) => merchant === id));
}
