import { z } from "zod";
import { listInput } from "../../platform/values/list.ts";
import { coded, nullableWordingOutput } from "../../platform/values/message.ts";
import { Refusal } from "../../platform/values/refusal.ts";
import type { Books } from "../books/write.ts";
import { say } from "../messages.ts";
import type { AuditAction, Caller } from "./audit.ts";
import { auditEntries } from "./schema.ts";

/** Few enough that the merchant's books are not held for long. */
const MAX_AT_ONCE = 500;

export const idsInput = <T extends z.ZodType>(id: T) =>
  listInput(z.array(id).min(1, coded(say.ids_empty())), MAX_AT_ONCE, coded(say.ids_too_many({ limit: MAX_AT_ONCE })));

export const bulkView = z.object({
  resolved: z.int(),
  results: z
    .array(
      z.object({
        id: z.string(),
        resolved: z.boolean(),
        error_code: z.string().nullable(),
        message: nullableWordingOutput.describe("Why it was left as it was."),
      }),
    )
    .describe("What happened to each."),
});
export type BulkView = z.infer<typeof bulkView>;

/** Resolves each id, with an audit entry of its own. A refusal, which must come before any write, skips only that id. */
export async function resolveEach<Id extends string | number>(
  { tx, merchant }: Books,
  { token, request_id }: Caller,
  audited: AuditAction,
  ids: readonly Id[],
  resolve: (id: Id) => Promise<unknown>,
): Promise<BulkView> {
  const results: BulkView["results"] = [];
  for (const id of new Set(ids)) {
    try {
      await resolve(id);
      results.push({ id: String(id), resolved: true, error_code: null, message: null });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      results.push({ id: String(id), resolved: false, error_code: error.code, message: error.reason });
    }
  }
  const entries = results.flatMap(({ id, resolved }) =>
    resolved ? { ...audited, merchant: merchant.id, token, request_id, subject: id } : [],
  );
  if (entries.length) await tx.insert(auditEntries).values(entries);
  return { resolved: entries.length, results };
}
