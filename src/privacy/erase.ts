import { z } from "zod";
import { type Books, writeBooks } from "../merchants/books/write.ts";
import type { Caller } from "../merchants/requests/audit.ts";
import { writeOnce } from "../merchants/requests/write-once.ts";
import type { Db } from "../platform/db/database.ts";
import { wordingOutput } from "../platform/values/message.ts";
import { inSlices } from "../platform/values/slices.ts";
import { countOf, type Found, findPerson, holdsData } from "./find.ts";
import { say } from "./messages.ts";
import { documentInput } from "./person.ts";
import type { RecordKind } from "./places.ts";
import { allowErasing, rewrite } from "./rows.ts";

export const erasureInput = z.strictObject({
  document: documentInput,
  dry_run: z.boolean().default(false).describe("Only count."),
  keep_identity: z.boolean().default(false).describe("Keep the name and the document, which support the entries."),
});

export const erasureView = z
  .object({
    dry_run: z.boolean(),
    events: z.int(),
    journals: z.int(),
    commands: z.int(),
    other_records: z.int().describe("Resources, statements, exceptions, stored answers and the like."),
    kept_commands: z.array(z.string()).describe("The ids of commands that may still be sent, and so are not erased."),
    warnings: z.array(wordingOutput).describe("What stays, and why."),
  })
  .meta({ id: "Erasure" });
export type ErasureView = z.infer<typeof erasureView>;

const COUNTED: RecordKind[] = ["event", "journal", "command"];

function summarise(found: readonly Found[], dry_run: boolean): ErasureView {
  const kept = found.filter((each) => each.is_held && holdsData(each));
  const kept_commands = kept.map(({ id }) => id);
  const erased = found.filter((each) => holdsData(each) && !kept_commands.includes(each.id));
  const count = (kind: RecordKind) => countOf(erased.filter(({ place }) => place.record === kind));
  const inKeys = countOf(found.filter(({ is_in_key }) => is_in_key));
  return {
    dry_run,
    events: count("event"),
    journals: count("journal"),
    commands: count("command"),
    other_records: countOf(erased.filter(({ place }) => !COUNTED.includes(place.record))),
    kept_commands,
    warnings: [
      ...kept.map(({ id, reference }) => say.command_not_erased({ id, reference })),
      ...(inKeys ? [say.person_in_keys({ count: inKeys })] : []),
    ],
  };
}

/** Few enough that posting hardly waits for the books' lock. */
const ROWS_IN_A_COMMIT = 100;

/** Erases a person, a few rows in each commit. Asking again is safe, and takes what was kept or not reached before. */
export async function erase(db: Db, caller: Caller, input: z.infer<typeof erasureInput>): Promise<ErasureView> {
  const { found, scrubbed } = await findPerson(db, caller.merchant, input.document, input.keep_identity);
  if (input.dry_run) return summarise(found, true);
  async function rewriteAll(books: Books, rows: readonly Found[]): Promise<void> {
    await allowErasing(books);
    for (const each of rows) {
      await rewrite(books, each, (current) => {
        const { row, removed } = scrubbed(current);
        Object.assign(each, { removed, is_held: current.is_held });
        return holdsData(each) && !current.is_held ? row : undefined;
      });
    }
  }
  // The rows with the document go last, since a second try finds the others only through them.
  const rows = found.filter(holdsData).sort((a, b) => Number(a.has_document) - Number(b.has_document));
  const last = rows.splice(-ROWS_IN_A_COMMIT);
  for await (const slice of inSlices(rows, ROWS_IN_A_COMMIT))
    await writeBooks(db, caller.merchant, (books) => rewriteAll(books, slice));

  const audited = { action: input.keep_identity ? "erasure.keep_identity" : "erasure.whole", detail: "" };
  // Without a key, whose stored fingerprint would be a hash of the document.
  return writeOnce(db, { ...caller, key: undefined }, audited, async (books) => {
    await rewriteAll(books, last);
    const summary = summarise(found, false);
    audited.detail = `events: ${summary.events}, journals: ${summary.journals}, commands: ${summary.commands}`;
    return summary;
  });
}
