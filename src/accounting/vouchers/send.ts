// Gets one voucher into an accounting program exactly once. It is stored, with its bytes, before it is first sent.

import { setTimeout as sleep } from "node:timers/promises";
import { and, eq, sql } from "drizzle-orm";
import type { Merchant } from "../../merchants/merchant.ts";
import type { Services } from "../../merchants/services.ts";
import type { VoucherTarget } from "../../merchants/voucher-settings.ts";
import { RETRIES_S } from "../../platform/calls/retry.ts";
import type { Db } from "../../platform/db/database.ts";
import { insertRows } from "../../platform/db/rows.ts";
import { instantAt } from "../../platform/values/clock.ts";
import { sha256 } from "../../platform/values/json.ts";
import { Refusal } from "../../platform/values/refusal.ts";
import { say } from "../messages.ts";
import type { Voucher } from "./lines.ts";
import { listOf } from "./lines.ts";
import type { Outcome, Program } from "./program.ts";
import { textAt } from "./program.ts";
import type { StoredVoucher } from "./schema.ts";
import { voucherJournals, vouchers } from "./schema.ts";

/** Siigo asks for this long. */
export const ANSWER_WITHIN_MS = 120_000;
/** How long after a lost answer a voucher may still appear. */
const SETTLE_MS = 30_000;
const LOOK_EVERY_MS = 2000;
/** Few, since Siigo blocks a user whose requests keep failing. */
const MAX_TRIES = 4;

export interface Sending extends Pick<Services, "db" | "clock"> {
  merchant: Merchant;
  target: VoucherTarget;
  program: Program;
  signal: AbortSignal;
}

type Unsettled = StoredVoucher & { body: string };

const isVoucher = ({ merchant, id }: StoredVoucher) => and(eq(vouchers.merchant, merchant), eq(vouchers.id, id));

/** Of fixed length, so that none contains another. It is kept in the program, so its derivation must never change. */
const referenceOf = (merchant: Merchant, { journals }: Voucher): string =>
  `AS${sha256(JSON.stringify([merchant.id, ...journals.map(({ source_key }) => source_key).sort()])).slice(0, 22)}`;

export function storeVoucher({ db, merchant, target, program }: Sending, voucher: Voucher): Promise<Unsettled> {
  const reference = referenceOf(merchant, voucher);
  const body = JSON.stringify(program.bodyOf(voucher, reference));
  return db.transaction(async (tx) => {
    const [stored] = await tx.insert(vouchers).values({ merchant: merchant.id, target, reference, body }).returning();
    const rows = voucher.journals.map(({ id }) => ({ journal_number: Number(id), voucher: stored?.id ?? 0, target }));
    await tx.execute(insertRows(voucherJournals, merchant.id, rows));
    return stored as Unsettled;
  });
}

export const unsettledVouchers = async (db: Db, merchant: Merchant, target: VoucherTarget): Promise<Unsettled[]> =>
  (await db
    .select()
    .from(vouchers)
    .where(and(eq(vouchers.merchant, merchant.id), eq(vouchers.target, target), sql`body is not null`))) as Unsettled[];

/** Its journals are free again, to be sent as they stand in a later run. */
const forget = (db: Db, voucher: StoredVoucher): Promise<unknown> =>
  db.transaction(async (tx) => {
    await tx
      .delete(voucherJournals)
      .where(
        and(
          eq(voucherJournals.merchant, voucher.merchant),
          eq(voucherJournals.target, voucher.target),
          eq(voucherJournals.voucher, voucher.id),
        ),
      );
    return tx.delete(vouchers).where(isVoucher(voucher));
  });

/** Looks until it is found, or until no earlier try can still arrive. */
async function lookUp({ program, clock, signal }: Sending, voucher: Unsettled): Promise<string | undefined> {
  for (; ; await sleep(LOOK_EVERY_MS, undefined, { signal })) {
    const isConclusive = program.isRepeatable(voucher.body) || (voucher.doubtful_until ?? "") <= instantAt(clock());
    const names = await program.find(voucher, signal);
    if (names.length > 1)
      throw new Refusal(409, "voucher_twice", say.voucher_twice({ program: program.title, names: listOf(names) }));
    if (names[0] || isConclusive) return names[0];
  }
}

/** Records the try before it is made. Fails if another server has made one meanwhile. */
async function tryOnce({ db, clock, program, signal }: Sending, voucher: Unsettled): Promise<Outcome> {
  async function record(tries: number, doubtful_ms: number): Promise<void> {
    const changes = { tries, doubtful_until: instantAt(clock() + doubtful_ms) };
    const { count } = await db.transaction((tx) =>
      tx
        .update(vouchers)
        .set(changes)
        .where(and(isVoucher(voucher), eq(vouchers.tries, voucher.tries))),
    );
    if (!count) throw new Refusal(409, "voucher_taken", say.voucher_taken());
    Object.assign(voucher, changes);
  }
  await program.client.waitForTurn({ path: "" }, signal);
  await record(voucher.tries + 1, ANSWER_WITHIN_MS + SETTLE_MS);
  const outcome = await program.send(voucher, signal);
  signal.throwIfAborted();
  if (outcome.result !== "made") await record(voucher.tries, outcome.result === "unknown" ? SETTLE_MS : 0);
  return outcome;
}

/** Resolves to whether the program had it already. `mayExist` looks before the first try, as after a restore from a backup. */
export async function settleVoucher(sending: Sending, voucher: Unsettled, mayExist: boolean): Promise<boolean> {
  const { db, program, signal } = sending;
  const settle = (name: string) =>
    db.transaction((tx) => tx.update(vouchers).set({ name, body: null }).where(isVoucher(voucher)));
  let wasDoubtful = voucher.tries > 0;
  let last: Outcome | undefined;
  for (let tries = 0; ; tries++) {
    // A refusal may be of a second copy.
    const found = (last ? last.result !== "not_done" : mayExist || wasDoubtful) && (await lookUp(sending, voucher));
    if (found) return settle(found).then(() => !last);
    if (last && last.result !== "made" && (last.result === "refused" || tries === MAX_TRIES)) {
      await forget(db, voucher);
      throw new Refusal(
        502,
        "voucher_refused",
        say.voucher_not_sent({ voucher: textAt(JSON.parse(voucher.body), "observations"), cause: last.why }),
      );
    }
    if (last) await sleep((RETRIES_S[tries - 1] ?? 0) * 1000, undefined, { signal });
    last = await tryOnce(sending, voucher);
    if (last.result === "unknown") wasDoubtful = true;
    if (last.result !== "made") continue;
    // A slow first try may have arrived after all.
    if (wasDoubtful && !program.isRepeatable(voucher.body)) await lookUp(sending, { ...voucher, doubtful_until: null });
    return settle(last.name).then(() => false);
  }
}
