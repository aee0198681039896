import { createHash } from "node:crypto";
import { and, eq } from "drizzle-orm";
import type { z } from "zod";
import type { Merchant } from "../../merchants/merchant.ts";
import type { Caller } from "../../merchants/requests/audit.ts";
import { writeOnce } from "../../merchants/requests/write-once.ts";
import type { Db } from "../../platform/db/database.ts";
import { addDays, dayOf } from "../../platform/values/calendar.ts";
import { toStored } from "../../platform/values/message.ts";
import { Refusal } from "../../platform/values/refusal.ts";
import { forEachInSlices } from "../../platform/values/slices.ts";
import { unreadable } from "../../sheets/read/refusals.ts";
import { withKeys } from "./booking-key.ts";
import type { Reading } from "./file/reading.ts";
import { rememberLayout, withLayout } from "./layouts.ts";
import { matchAndStore } from "./matching.ts";
import { say } from "./messages.ts";
import type { uploadOptions } from "./options.ts";
import { readStatementFile } from "./preview.ts";
import { statements } from "./schema.ts";
import { markSplit, splitDays } from "./split-days.ts";

/** The opening balance in the books holds what came before their start. */
function sinceStart(reading: Reading, { books_start, time_zone }: Merchant): Reading {
  if (!books_start) return reading;
  const start = dayOf(books_start, time_zone);
  const lines = reading.lines.filter(({ day }) => day >= start);
  if (!lines.length) throw unreadable(say.all_before_start({ start }));
  const { closing_balance } = reading;
  const opening_balance =
    closing_balance === null ? null : lines.reduce((balance, { amount }) => balance - amount, closing_balance);
  return { ...reading, lines, opening_balance };
}

/** Matches a bank's statement with the books, and gives its id. It posts nothing, and the same file again is the same statement. */
export async function uploadStatement(
  db: Db,
  caller: Caller,
  { save_layout, shared_day, ...given }: z.infer<typeof uploadOptions>,
  bytes: Uint8Array,
): Promise<number> {
  const { merchant } = caller;
  const { account, currency, days, from, to } = given;
  if (!/^(assets|liabilities)/.test(account))
    throw Refusal.field(400, "invalid_field", "account", say.account_not_a_banks());
  const options = await withLayout(db, merchant, given);
  const { sample, reading } = await readStatementFile(bytes, options);
  if (reading instanceof Refusal) throw reading;
  const { lines: read, warnings, closing_day, shape, ...proof } = sinceStart(reading, merchant);
  const lines = await withKeys(account, currency, read);
  const hash = createHash("sha256");
  await forEachInSlices(lines, ({ row, key }) => hash.update(`${row} ${key}\n`));
  const content_hash = hash.digest("hex");

  const known = [...new Set(lines.map(({ day }) => day)), from, to ? addDays(to, -1) : closing_day]
    .filter(Boolean)
    .sort();
  const span = { account, currency, days, first_day: known[0] ?? "", last_day: known.at(-1) ?? "" };
  const splits = await splitDays(
    db,
    merchant,
    { ...span, ...proof, content_hash, lines: lines.length },
    lines,
    shared_day,
  );
  const period = { ...span, split_days: [...new Set(splits.map(({ day }) => day))] };
  const audited = { action: "statement.upload", detail: `${account} ${period.first_day} to ${period.last_day}` };
  const isSame = and(
    eq(statements.merchant, merchant.id),
    eq(statements.account, account),
    eq(statements.currency, currency),
    eq(statements.content_hash, content_hash),
  );
  let id = 0;
  await matchAndStore(db, merchant, period, lines, async (matched, report) => {
    const stored = await writeOnce(db, caller, audited, async (books) => {
      const layout = await rememberLayout(books, options, { used: sample.layout, shape, typed: save_layout });
      await report(books);
      await markSplit(books, splits);
      const [before] = await books.tx.select({ version: statements.version }).from(statements).where(isSame);
      const found = { ...period, ...matched, ...proof, layout, warnings: toStored(warnings) };
      const [row] = await books.tx
        .insert(statements)
        .values({ merchant: merchant.id, content_hash, uploaded_by: caller.token, ...found })
        .onConflictDoUpdate({
          target: [statements.merchant, statements.account, statements.currency, statements.content_hash],
          set: found,
        })
        .returning({ id: statements.id });
      return { id: row?.id ?? 0, replaced: before?.version };
    });
    id = stored.id;
    return stored.replaced;
  });
  return id;
}
