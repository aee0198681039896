import { z } from "zod";
import { journalsByNumber, journalView } from "../ledger/journals.ts";
import type { Caller } from "../merchants/requests/audit.ts";
import { writeOnce } from "../merchants/requests/write-once.ts";
import type { Db } from "../platform/db/database.ts";
import { findPerson, holdsData } from "./find.ts";
import { documentInput } from "./person.ts";
import { RECORD_KINDS } from "./places.ts";

export const personReportInput = z.strictObject({ document: documentInput });

export const personReportView = z
  .object({
    records: z.array(
      z.object({
        kind: z.enum(RECORD_KINDS),
        id: z.string(),
        at: z.string(),
        reference: z.string().nullable(),
        data: z.record(z.string(), z.string()).describe("What it holds of the person, by each field's path."),
      }),
    ),
    journals: z.array(journalView).describe("The person's entries in the books."),
  })
  .meta({ id: "PersonReport" });
export type PersonReport = z.infer<typeof personReportView>;

/** All that is held on one document, which is what an erasure would take. The audit notes that it was read. */
export async function reportPerson(
  db: Db,
  caller: Caller,
  { document }: z.infer<typeof personReportInput>,
): Promise<PersonReport> {
  const { found } = await findPerson(db, caller.merchant, document, false);
  const records = found
    .filter((each) => holdsData(each) || each.is_in_key)
    .map(({ place, id, at, reference, removed }) => ({ kind: place.record, id, at, reference, data: removed }));
  const numbers = records.flatMap(({ kind, id }) => (kind === "journal" ? Number(id) : []));
  const audited = { action: "personal_data.report", detail: `records: ${records.length}` };
  await writeOnce(db, { ...caller, key: undefined }, audited, async () => ({}));
  return { records, journals: await journalsByNumber(db, caller.merchant, numbers) };
}
