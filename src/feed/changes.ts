import { sql } from "drizzle-orm";
import { z } from "zod";
import { exceptionsById, exceptionView } from "../exceptions/list.ts";
import { loadOrders } from "../ledger/allocation/orders.ts";
import { EXPECTED_STATES } from "../ledger/allocation/shares.ts";
import { journalsByNumber, journalView } from "../ledger/journals.ts";
import { familyKey, type Located, loadResources, resourceKey } from "../ledger/resources/load.ts";
import { referenceOf } from "../lifecycle/resource.ts";
import type { Change } from "../merchants/books/write.ts";
import type { Merchant } from "../merchants/merchant.ts";
import type { Db } from "../platform/db/database.ts";
import { type PageInput, readCursor, writeCursor } from "../platform/db/page.ts";
import { arrayOf } from "../platform/db/rows.ts";
import { type Instant, instantInput, toInstant } from "../platform/values/instant.ts";
import { nullableWordingOutput, readMessage } from "../platform/values/message.ts";
import { amountOutput } from "../platform/values/money.ts";
import { Refusal } from "../platform/values/refusal.ts";
import { say } from "./messages.ts";

const text = z.string().nullable();
const transition = { id: z.string(), state: z.string(), previous_state: text };
const resourceChange = z
  .object({ ...transition, source: z.string(), kind: z.string(), payment_id: text, reference: text })
  .meta({ id: "ResourceChange" });
const commandChange = z
  .object({ ...transition, reference: z.string(), reason: nullableWordingOutput })
  .meta({ id: "CommandChange" });
const orderChange = z
  .object({
    ...transition,
    state: z.enum(EXPECTED_STATES),
    reference: z.string(),
    amount: amountOutput,
    currency: z.string(),
    paid: amountOutput,
    refunded: amountOutput,
  })
  .meta({ id: "ExpectedPaymentChange" });

const failedAttempt = z
  .object({
    id: z.string().describe("The payment's id, or else the checkout's."),
    reference: z.string().describe("The order's."),
    source: z.string(),
    state: z.enum(["failed", "expired"]),
    payment_id: text,
  })
  .meta({ id: "FailedAttempt" });

const changeView = z
  .object({
    id: z.string(),
    type: z.enum([
      "journal.posted",
      "resource.changed",
      "exception.opened",
      "command.changed",
      "expected_payment.changed",
      "attempt.failed",
    ]),
    timestamp: z.string(),
    data: z
      .union([journalView, exceptionView, resourceChange, commandChange, orderChange, failedAttempt])
      .describe(
        "The journal, the exception, the attempt, or the old and new state of the resource, the command or the expected payment.",
      ),
  })
  .meta({ id: "Change" });
export type ChangeView = z.infer<typeof changeView>;

export const changesView = z.object({ data: z.array(changeView), next_cursor: z.string() });

/**
 * Apps keep these to tell repeats, so the spelling must never change. A restored database gives positions out again, and the
 * stamp, which is the time of the commit, keeps the ids apart.
 */
function changeId(merchant: Merchant, { position, timestamp, is_stamped }: Stored): string {
  const micros = BigInt(Date.parse(timestamp)) * 1000n + BigInt(timestamp.slice(23, 26));
  return `chg_${merchant.id}_${position}${is_stamped ? `-${micros.toString(36)}` : ""}`;
}

export const positionIn = (id: string): number => Number(/_(\d{1,15})(-[0-9a-z]+)?$/.exec(id)?.[1] ?? 0);

interface Stored {
  position: number;
  timestamp: Instant;
  is_stamped: boolean;
  change: Change;
}

export const headOf = (merchant: Merchant) =>
  sql`(select coalesce(max(last_position), 0) from change_sets where merchant = ${merchant.id})`;

const locate = ([, source, kind, id, scope]: Extract<Change, ["resource", ...unknown[]]>): Located => ({
  source,
  resource: { kind, id, parent_id: scope || null },
});

async function readStored(db: Db, merchant: Merchant, positions: readonly number[]): Promise<Stored[]> {
  const sets = await db.execute<{ last: number; recorded_at: string; is_stamped: boolean; changes: string }>(sql`
    select last_position::float8 as last, recorded_at, is_stamped, changes from change_sets
    where merchant = ${merchant.id} and last_position = any(array(
      select (select min(last_position) from change_sets where merchant = ${merchant.id} and last_position >= wanted)
      from unnest(${arrayOf(positions, "bigint")}) as wanted))
    order by last_position`);
  const wanted = new Set(positions);
  return sets.flatMap(({ last, recorded_at, is_stamped, changes }) =>
    (JSON.parse(changes) as Change[]).flatMap((change, index, all) => {
      const position = last - all.length + index + 1;
      return wanted.has(position) ? [{ position, timestamp: toInstant(recorded_at), is_stamped, change }] : [];
    }),
  );
}

async function referencesOf(db: Db, merchant: Merchant, commandIds: string[]): Promise<Map<string, string>> {
  if (!commandIds.length) return new Map();
  const rows = await db.execute<{ id: string; reference: string }>(
    sql`select id, reference from commands where merchant = ${merchant.id} and id = any(${arrayOf(commandIds, "text")})`,
  );
  return new Map(rows.map(({ id, reference }) => [id, reference]));
}

/** The changes at these positions, as apps see them. */
export async function changesAt(
  db: Db,
  merchant: Merchant,
  positions: readonly number[],
): Promise<Map<number, ChangeView>> {
  const stored = positions.length ? await readStored(db, merchant, positions) : [];
  async function byId<T extends { id: string }>(
    type: "journal" | "exception",
    read: (db: Db, merchant: Merchant, ids: number[]) => Promise<T[]>,
  ) {
    const ids = stored.flatMap(({ change }) => (change[0] === type ? [change[1] as number] : []));
    return new Map((ids.length ? await read(db, merchant, ids) : []).map((row) => [Number(row.id), row]));
  }
  const journals = await byId("journal", journalsByNumber);
  const exceptions = await byId("exception", exceptionsById);
  const references = await referencesOf(
    db,
    merchant,
    stored.flatMap(({ change }) =>
      change[0] === "command" ? change[1] : (change[0] === "attempt" && change[3]) || [],
    ),
  );
  const resources = await loadResources(
    db,
    merchant,
    stored.flatMap(({ change }) => (change[0] === "resource" ? [locate(change)] : [])),
  );

  const orders = new Map(
    (
      await loadOrders(
        db,
        merchant,
        [],
        stored.flatMap(({ change }) =>
          change[0] === "expected_payment" ? change[1] : (change[0] === "attempt" && change[5]) || [],
        ),
      )
    ).map((order) => [order.id, order]),
  );

  function describe(change: Change): Pick<ChangeView, "type"> & { data: object } {
    if (change[0] === "expected_payment") {
      const [, order_id, state, previous_state, paid, refunded, amount_then] = change;
      const { reference, first_amount, amount: latest, currency } = orders.get(order_id) ?? {};
      const amount = amount_then ?? first_amount ?? latest;
      return {
        type: "expected_payment.changed",
        data: { id: reference, reference, state, previous_state, amount: `${amount}`, currency, paid, refunded },
      };
    }
    if (change[0] === "attempt") {
      const [, source, state, command_id, payment_id, order_id] = change;
      const reference = command_id ? references.get(command_id) : orders.get(order_id ?? 0)?.reference;
      return { type: "attempt.failed", data: { id: payment_id ?? command_id, reference, source, state, payment_id } };
    }
    if (change[0] === "journal")
      return { type: "journal.posted", data: { ...journals.get(change[1]), reversed_by: null } };
    if (change[0] === "exception")
      return { type: "exception.opened", data: { ...exceptions.get(change[1]), state: "open", resolution: null } };
    if (change[0] === "command") {
      const [, id, state, previous_state, stored] = change;
      const reason = stored && readMessage(stored);
      return { type: "command.changed", data: { id, reference: references.get(id), state, previous_state, reason } };
    }
    const [, source, kind, id, scope, state, previous_state] = change;
    const located = locate(change);
    const known = [resourceKey(source, located.resource), familyKey(located)].flatMap(
      (key) => resources.get(key) ?? [],
    );
    const reference = known.map(referenceOf).find(Boolean) ?? null;
    return {
      type: "resource.changed",
      data: { source, kind, id, payment_id: scope || null, state, previous_state, reference },
    };
  }
  return new Map(
    stored.map((each) => {
      const { position, timestamp, change } = each;
      const { type, data } = describe(change);
      return [position, { id: changeId(merchant, each), type, timestamp, data: data as ChangeView["data"] }];
    }),
  );
}

/** A position, with the time of the change there. Cursors from before version 0.3 have no time. */
const cursorInput = z.union([z.int().min(0), z.tuple([z.int().min(1), instantInput])]);

/** Where a reader goes on. If a restore has lost the change at its cursor, that is after the last one that it can have seen. */
async function positionAfter(db: Db, merchant: Merchant, cursor: z.infer<typeof cursorInput>): Promise<number> {
  if (typeof cursor === "number") return cursor;
  const [position, timestamp] = cursor;
  const [row] = await db.execute<{ position: number }>(sql`
    select case when (select recorded_at from change_sets where merchant = ${merchant.id} and last_position >= ${position} order by last_position limit 1) = ${timestamp}
      then ${position} else coalesce((
        select last_position from change_sets where merchant = ${merchant.id} and last_position < ${position} and recorded_at <= ${timestamp}
        order by last_position desc limit 1), 0) end::float8 as position`);
  return row?.position ?? 0;
}

/** Positions are given under the merchant's lock, in the order of commit, so a reader never passes a slow one. */
export async function listChanges(db: Db, merchant: Merchant, input: PageInput): Promise<z.infer<typeof changesView>> {
  const cursor = readCursor(input.cursor, cursorInput) ?? 0;
  const after = await positionAfter(db, merchant, cursor);
  const head = Number((await db.execute(sql`select ${headOf(merchant)} as head`))[0]?.head);
  if (after > head) throw Refusal.field(400, "invalid_field", "cursor", say.cursor_past_feed());
  const positions = Array.from({ length: Math.min(input.limit, head - after) }, (_, index) => after + index + 1);
  const data = [...(await changesAt(db, merchant, positions)).values()];
  const last = data.at(-1);
  return { data, next_cursor: writeCursor(last ? [after + positions.length, last.timestamp] : cursor) };
}
