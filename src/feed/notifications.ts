import { and, asc, eq, gt, isNotNull, isNull } from "drizzle-orm";
import { z } from "zod";
import type { Merchant } from "../merchants/merchant.ts";
import type { Caller } from "../merchants/requests/audit.ts";
import { writeOnce } from "../merchants/requests/write-once.ts";
import type { Db } from "../platform/db/database.ts";
import { type Page, pageInput, readCursor, toPage } from "../platform/db/page.ts";
import { EPOCH } from "../platform/values/instant.ts";
import { nullableWordingOutput } from "../platform/values/message.ts";
import { Refusal } from "../platform/values/refusal.ts";
import { idInput } from "../platform/values/text.ts";
import { changesAt, positionIn } from "./changes.ts";
import { say } from "./messages.ts";
import { notifications } from "./schema.ts";

export const notificationView = z
  .object({
    id: z.string().describe("The change's id, which is its webhook-id."),
    type: z.string().nullable(),
    state: z.enum(["pending", "dead"]),
    tries: z.int(),
    next_attempt_at: z.string().nullable(),
    last_error: nullableWordingOutput,
  })
  .meta({ id: "Notification" });
export type NotificationView = z.infer<typeof notificationView>;

export const notificationsInput = pageInput.extend({ state: z.enum(["pending", "dead"]).optional() });
export const resendInput = z.strictObject({ id: idInput.optional().describe("By default, every dead one.") });

/** Those not yet delivered, oldest first. */
export async function listNotifications(
  db: Db,
  merchant: Merchant,
  input: z.infer<typeof notificationsInput>,
): Promise<Page<NotificationView>> {
  const inState = input.state && (input.state === "dead" ? isNull : isNotNull)(notifications.due_at);
  const where = and(
    eq(notifications.merchant, merchant.id),
    inState,
    gt(notifications.position, readCursor(input.cursor, z.int()) ?? 0),
  );
  const rows = await db
    .select()
    .from(notifications)
    .where(where)
    .orderBy(asc(notifications.position))
    .limit(input.limit + 1);
  const page = toPage(rows, input.limit, ({ position }) => position);
  const changes = await changesAt(
    db,
    merchant,
    page.data.map(({ position }) => position),
  );
  const data = page.data.map(({ position, tries, due_at, last_error }) => ({
    id: changes.get(position)?.id ?? "",
    type: changes.get(position)?.type ?? null,
    state: due_at ? ("pending" as const) : ("dead" as const),
    tries,
    next_attempt_at: due_at,
    last_error,
  }));
  return { ...page, data };
}

/** Starts the retries of dead notifications again, under the same ids. */
export function resendNotifications(
  db: Db,
  caller: Caller,
  { id }: z.infer<typeof resendInput>,
): Promise<{ resent: number }> {
  return writeOnce(db, caller, { action: "notifications.resend", subject: id }, async ({ tx, merchant }) => {
    const position = positionIn(id ?? "");
    const change = position ? (await changesAt(tx, merchant, [position])).get(position) : undefined;
    const isNamed = id === undefined ? undefined : eq(notifications.position, change?.id === id ? position : 0);
    const { count } = await tx
      .update(notifications)
      .set({ tries: 0, due_at: EPOCH, failing_since: null })
      .where(and(eq(notifications.merchant, merchant.id), isNull(notifications.due_at), isNamed));
    if (id && !count) throw new Refusal(404, "not_found", say.notification_not_dead({ id }));
    return { resent: count };
  });
}
