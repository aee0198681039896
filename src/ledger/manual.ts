import { randomUUID } from "node:crypto";
import { z } from "zod";
import type { Books } from "../platform/books/write.ts";
import type { Db } from "../platform/db/database.ts";
import { violates } from "../platform/db/errors.ts";
import type { Caller } from "../platform/requests/audit.ts";
import { writeOnce } from "../platform/requests/write-once.ts";
import { dayOf, dayOrInstantInput, startOf } from "../platform/values/calendar.ts";
import { moneyOf } from "../platform/values/message.ts";
import { amountInput, currencyInput } from "../platform/values/money.ts";
import { nitInput } from "../platform/values/nit.ts";
import { Refusal } from "../platform/values/refusal.ts";
import { idInput, noteInput } from "../platform/values/text.ts";
import { accountInput } from "./chart.ts";
import { refuseIfClosed } from "./closing.ts";
import { getJournal, type JournalView } from "./journals.ts";
import { say } from "./messages.ts";
import type { Posting } from "./movements.ts";
import { postJournals } from "./post.ts";

const MAX_POSTINGS = 1000;

export const manualJournalInput = z.strictObject({
  description: noteInput,
  effective_at: dayOrInstantInput.describe("A date is the start of that day in the merchant's zone."),
  reference: idInput.optional(),
  counterparty_name: idInput.optional(),
  counterparty_document: idInput.optional(),
  counterparty_nit: nitInput
    .optional()
    .describe("In place of counterparty_document: a NIT, whose check digit is checked."),
  cost_center: idInput.optional(),
  postings: z
    .array(
      z.strictObject({
        account: accountInput,
        direction: z.enum(["debit", "credit"]),
        amount: amountInput,
        currency: currencyInput,
      }),
    )
    .max(MAX_POSTINGS),
});

export const reversalInput = z.strictObject({
  description: noteInput.optional(),
  effective_at: dayOrInstantInput.optional().describe("By default the original's date, or the first open day."),
});

/** The database would refuse it too, but could not say by how much. */
function refuseUnbalanced(postings: readonly Posting[]): void {
  if (postings.length < 2) throw Refusal.field(422, "unbalanced", "postings", say.journal_one_sided());
  const nets = new Map<string, bigint>();
  for (const { currency, direction, amount } of postings)
    nets.set(currency, (nets.get(currency) ?? 0n) + (direction === "debit" ? amount : -amount));
  for (const [currency, net] of nets) {
    if (!net) continue;
    const excess =
      net > 0n
        ? say.debits_exceed({ excess: moneyOf(net, currency) })
        : say.credits_exceed({ excess: moneyOf(-net, currency) });
    throw Refusal.field(422, "unbalanced", "postings", excess);
  }
}

export function postManualJournal(
  db: Db,
  caller: Caller,
  input: z.infer<typeof manualJournalInput>,
): Promise<JournalView> {
  return writeOnce(db, caller, { action: "journal.post", detail: input.description }, async (books) => {
    refuseUnbalanced(input.postings);
    if (input.counterparty_nit && input.counterparty_document)
      throw Refusal.field(400, "invalid_field", "counterparty_nit", say.two_documents());
    const counterparty_document = input.counterparty_nit ?? input.counterparty_document;
    const effective_at = startOf(input.effective_at, books.merchant.time_zone);
    await refuseIfClosed(books, effective_at);
    const number = await postJournals(books, [
      { ...input, counterparty_document, effective_at, key: `manual/${randomUUID()}` },
    ]);
    return getJournal(books.tx, books.merchant, number);
  });
}

async function reversalDate(books: Books, original: JournalView, given: string): Promise<string> {
  const { time_zone } = books.merchant;
  const moment = given === dayOf(original.effective_at, time_zone) ? original.effective_at : startOf(given, time_zone);
  if (moment < original.effective_at) {
    throw Refusal.field(
      422,
      "invalid_field",
      "effective_at",
      say.reversal_too_early({ effective_at: original.effective_at }),
    );
  }
  await refuseIfClosed(books, moment);
  return moment;
}

export function reverseJournal(
  db: Db,
  caller: Caller,
  number: number,
  input: z.infer<typeof reversalInput>,
  onReversed: (books: Books, original: JournalView) => Promise<void>,
): Promise<JournalView> {
  return writeOnce(
    db,
    caller,
    { action: "journal.reverse", subject: String(number), detail: input.description },
    async (books) => {
      const original = await getJournal(books.tx, books.merchant, number);
      if (original.event_id !== null) {
        throw new Refusal(409, "posted_by_event", say.posted_by_event({ number }));
      }
      if (original.reverses) throw new Refusal(409, "is_reversal", say.journal_is_reversal({ number }));
      const { source_key, reference, counterparty_name, counterparty_document, cost_center } = original;
      const draft = {
        key: `${source_key}/reversal`,
        reverses: source_key,
        effective_at: input.effective_at ? await reversalDate(books, original, input.effective_at) : null,
        description: input.description ?? `Reversal of journal ${number}`,
        reference,
        counterparty_name,
        counterparty_document,
        cost_center,
      };
      const reversal = await postJournals(books, [draft]).catch((error: unknown) => {
        if (!violates(error, "journals_once_per_key", "journals_reversed_once")) throw error;
        throw new Refusal(409, "already_reversed", say.journal_reversed_already({ number }));
      });
      await onReversed(books, original);
      return getJournal(books.tx, books.merchant, reversal);
    },
  );
}
