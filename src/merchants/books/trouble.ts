import { sql } from "drizzle-orm";
import type { Db } from "../../platform/db/database.ts";
import { arrayOf } from "../../platform/db/rows.ts";
import type { Merchant } from "../merchant.ts";

/** The first seven are single events; the others are conditions that last. */
export type TroubleKind =
  | "command_failed"
  | "command_rejected"
  | "command_unknown"
  | "batch_waiting"
  | "party_waiting"
  | "exception_opened"
  | "reconciliation_failed"
  | "commands_overdue"
  | "reconciliation_overdue"
  | "notifications_failing";

export interface Trouble {
  kind: TroubleKind;
  /** A reference, an id or a count for the alert, and never a person's details. Without one it is only counted. */
  label: string | null;
}

export type TroubleTotals = Partial<Record<TroubleKind, number>>;

export async function readTroubleTotals(db: Db, merchant: Merchant): Promise<TroubleTotals> {
  const rows = await db.execute<{ kind: TroubleKind; total: number }>(
    sql`select kind, total::float8 from trouble_totals where merchant = ${merchant.id}`,
  );
  return Object.fromEntries(rows.map(({ kind, total }) => [kind, total]));
}

/** Counts trouble for the metrics, and queues it for the merchant's alerts. */
export async function recordTrouble(tx: Db, merchant: Merchant, trouble: readonly Trouble[]): Promise<void> {
  if (!trouble.length) return;
  const kinds = arrayOf(
    trouble.map(({ kind }) => kind),
    "text",
  );
  const labels = arrayOf(
    trouble.map(({ label }) => (merchant.alert_url ? label : null)),
    "text",
  );
  await tx.execute(sql`
    with queued as (
      insert into unsent_alerts (merchant, kind, label)
      select ${merchant.id}, kind, label from unnest(${kinds}, ${labels}) as t (kind, label) where label is not null
    )
    insert into trouble_totals (merchant, kind, total, last_at)
    select ${merchant.id}, kind, count(*), now() from unnest(${kinds}) as kind group by kind order by kind
    on conflict (merchant, kind) do update set total = trouble_totals.total + excluded.total, last_at = excluded.last_at`);
}
