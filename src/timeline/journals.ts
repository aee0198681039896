import type { z } from "zod";
import { type JournalView, type journalsInput, listJournals } from "../ledger/journals.ts";
import { resourceNumbersOf } from "../ledger/resources/find.ts";
import type { Merchant } from "../merchants/merchant.ts";
import type { Db } from "../platform/db/database.ts";
import type { Page } from "../platform/db/page.ts";
import { inIndexOrder } from "../platform/db/snapshot.ts";

export async function findJournals(
  db: Db,
  merchant: Merchant,
  input: z.infer<typeof journalsInput>,
): Promise<Page<JournalView>> {
  const resources = input.resource_id ? await resourceNumbersOf(db, merchant, input.resource_id) : undefined;
  const read = (tx: Db) => listJournals(tx, merchant, { ...input, resources });
  return resources || input.account ? read(db) : inIndexOrder(db, read);
}
