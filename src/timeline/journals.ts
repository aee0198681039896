import type { z } from "zod";
import { type JournalView, type journalsInput, listJournals } from "../ledger/journals.ts";
import { resourceNumbersOf } from "../ledger/resources/find.ts";
import type { Merchant } from "../merchants/merchant.ts";
import type { Db } from "../platform/db/database.ts";
import type { Page } from "../platform/db/page.ts";

export async function findJournals(
  db: Db,
  merchant: Merchant,
  input: z.infer<typeof journalsInput>,
): Promise<Page<JournalView>> {
  const resources = input.resource_id ? await resourceNumbersOf(db, merchant, input.resource_id) : undefined;
  return listJournals(db, merchant, { ...input, resources });
}
