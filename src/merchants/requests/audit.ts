import { and, desc, eq, inArray, lt } from "drizzle-orm";
import { z } from "zod";
import type { Db } from "../../platform/db/database.ts";
import { type Page, type PageInput, readCursor, toPage } from "../../platform/db/page.ts";
import type { Merchant } from "../merchant.ts";
import { auditEntries, isDecision } from "./schema.ts";

/** Who asks for a write. */
export interface Caller {
  merchant: Merchant;
  /** The token's name. */
  token: string;
  /** As in `Token`. By default, its name alone. */
  stands_for?: readonly string[];
  request_id?: string;
  /** The idempotency key, and what a repeat of it must agree with. */
  key?: string | undefined;
  content?: string | undefined;
}

export interface AuditAction {
  action: string;
  subject?: string | undefined;
  /** Never a payee's details: any token with the scope `read` sees it. */
  detail?: string | undefined;
}

export const auditView = z
  .object({
    id: z.string(),
    at: z.string(),
    token: z.string().describe("Its name."),
    action: z.string(),
    subject: z.string().nullable().describe("The id of what it made or changed."),
    detail: z.string().nullable(),
    request_id: z.string().nullable(),
  })
  .meta({ id: "AuditEntry" });
export type AuditView = z.infer<typeof auditView>;

const toView = ({ merchant: _merchant, id, ...entry }: typeof auditEntries.$inferSelect): AuditView => ({
  id: String(id),
  ...entry,
});

/** What people decided of the commands and exceptions with these ids. */
export async function decisionsOn(db: Db, merchant: Merchant, ids: string[]): Promise<AuditView[]> {
  const where = and(eq(auditEntries.merchant, merchant.id), inArray(auditEntries.subject, ids), isDecision);
  return (await db.select().from(auditEntries).where(where)).map(toView);
}

/** Newest first. */
export async function listAudit(db: Db, merchant: Merchant, input: PageInput): Promise<Page<AuditView>> {
  const before = readCursor(input.cursor, z.int());
  const rows = await db
    .select()
    .from(auditEntries)
    .where(and(eq(auditEntries.merchant, merchant.id), before === undefined ? undefined : lt(auditEntries.id, before)))
    .orderBy(desc(auditEntries.id))
    .limit(input.limit + 1);
  return toPage(rows.map(toView), input.limit, ({ id }) => Number(id));
}
