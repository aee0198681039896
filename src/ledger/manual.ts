import { randomUUID } from "node:crypto";
import { z } from "zod";
import type { Books } from "../merchants/books/write.ts";
import type { Caller } from "../merchants/requests/audit.ts";
import { writeOnce } from "../merchants/requests/write-once.ts";
import { sharingCommits, type Written } from "../merchants/requests/write-together.ts";
import type { Scope } from "../merchants/tokens/token.ts";
import type { Db } from "../platform/db/database.ts";
import { violates } from "../platform/db/errors.ts";
import { accountInput } from "../platform/values/account.ts";
import { dayOf, dayOrInstantInput, startOf } from "../platform/values/calendar.ts";
import type { Instant } from "../platform/values/instant.ts";
import { listInput } from "../platform/values/list.ts";
import { moneyOf } from "../platform/values/message.ts";
import { amountInput, currencyInput } from "../platform/values/money.ts";
import { nitInput } from "../platform/values/nit.ts";
import { Refusal } from "../platform/values/refusal.ts";
import { idInput, noteInput } from "../platform/values/text.ts";
import { loadSpeller, respelt } from "./accounts/find.ts";
import { closingGuard } from "./closing.ts";
import { effectOf, Funds } from "./floors.ts";
import { getJournal, type JournalView } from "./journals.ts";
import { say } from "./messages.ts";
import { mirror, type Posting } from "./movements.ts";
import { numberJournals, postJournals } from "./post.ts";

const MAX_POSTINGS = 1000;

const overdraftInput = z
  .boolean()
  .optional()
  .describe("Posts it even past a floor, as when a chargeback is passed on. Needs the scope `operate`.");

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
  allow_overdraft: overdraftInput,
  postings: listInput(
    z.array(
      z.strictObject({
        account: accountInput,
        direction: z.enum(["debit", "credit"]),
        amount: amountInput,
        currency: currencyInput,
        counterparty_name: idInput.optional().describe("With the next: this posting's own third party."),
        counterparty_document: idInput.optional(),
      }),
    ),
    MAX_POSTINGS,
  ),
});

export const reversalInput = z.strictObject({
  description: noteInput.optional(),
  effective_at: dayOrInstantInput.optional().describe("By default the original's date, or the first open day."),
  allow_overdraft: overdraftInput,
});

/** The database would refuse it too, but could not say by how much. */
function imbalanceOf(postings: readonly Posting[]): Refusal | undefined {
  if (postings.length < 2) return Refusal.field(422, "unbalanced", "postings", say.journal_one_sided());
  const nets = new Map<string, bigint>();
  for (const { currency, direction, amount } of postings)
    nets.set(currency, (nets.get(currency) ?? 0n) + (direction === "debit" ? amount : -amount));
  const [currency, net] = [...nets].find(([, each]) => each) ?? [];
  if (!currency || !net) return undefined;
  const excess =
    net > 0n
      ? say.debits_exceed({ excess: moneyOf(net, currency) })
      : say.credits_exceed({ excess: moneyOf(-net, currency) });
  return Refusal.field(422, "unbalanced", "postings", excess);
}

export type ManualJournal = Omit<z.infer<typeof manualJournalInput>, "postings"> & {
  postings: Posting[];
  key?: string;
};

function takeFunds(
  funds: Funds,
  { postings, allow_overdraft }: ManualJournal,
  effective_at: Instant,
): Refusal | undefined {
  // What a journal with a later date adds cannot be spent yet.
  const counted =
    Date.parse(effective_at) > Date.now() ? postings.filter((posting) => effectOf(posting) < 0n) : postings;
  if (!allow_overdraft) return funds.take(counted, "postings");
  funds.count(counted);
  return undefined;
}

export async function postManualJournals(books: Books, given: ManualJournal[]): Promise<Written<JournalView>> {
  const { tx, merchant } = books;
  const spell = await loadSpeller(
    tx,
    merchant,
    given.flatMap(({ postings }) => postings.map(({ account }) => account)),
  );
  const inputs = given.map((input) => {
    const postings = respelt(input.postings, spell, "postings");
    return postings instanceof Refusal ? postings : { ...input, postings };
  });
  const closingOf = await closingGuard(books);
  const funds = await Funds.load(
    books,
    inputs.flatMap((input) => (input instanceof Refusal ? [] : input.postings)),
  );
  const checks = inputs.map((input) => {
    if (input instanceof Refusal) return input;
    const effective_at = startOf(input.effective_at, merchant.time_zone);
    const twoDocuments =
      input.counterparty_nit && input.counterparty_document
        ? Refusal.field(400, "invalid_field", "counterparty_nit", say.two_documents())
        : undefined;
    const refusal =
      imbalanceOf(input.postings) ?? twoDocuments ?? closingOf(effective_at) ?? takeFunds(funds, input, effective_at);
    return (
      refusal ?? {
        ...input,
        counterparty_document: input.counterparty_nit ?? input.counterparty_document,
        effective_at,
        key: input.key ?? `manual/${randomUUID()}`,
      }
    );
  });
  const drafts = checks.flatMap((each) => (each instanceof Refusal ? [] : each));
  let { first: number, recorded_at, writes } = await numberJournals(books, drafts);
  // Built here, since reading them back costs more than posting them.
  const answers = checks.map((draft) =>
    draft instanceof Refusal
      ? draft
      : {
          id: String(number++),
          source_key: draft.key,
          effective_at: draft.effective_at,
          original_at: null,
          recorded_at,
          source: null,
          event_id: null,
          resource_kind: null,
          resource_id: null,
          reference: draft.reference ?? null,
          description: draft.description,
          counterparty_name: draft.counterparty_name ?? null,
          counterparty_document: draft.counterparty_document ?? null,
          cost_center: draft.cost_center ?? null,
          reverses: null,
          reversed_by: null,
          is_reclassification: false,
          postings: draft.postings.map((posting) => ({ ...posting, amount: String(posting.amount) })),
        },
  );
  return { answers, writes };
}

const post = sharingCommits({ weightOf: ({ postings }: ManualJournal) => postings.length, write: postManualJournals });

export const postManualJournal = (db: Db, caller: Caller, input: ManualJournal): Promise<JournalView> =>
  post(db, caller, { action: "journal.post", detail: input.description }, input);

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
  const refusal = (await closingGuard(books))(moment);
  if (refusal) throw refusal;
  return moment;
}

/** The draft that reverses a journal with a key of its own. The key is stored, so its derivation must never change. */
export const reversalOf = (key: string, number: number | string, description = `Reversal of journal ${number}`) => ({
  key: `${key}/reversal`,
  reverses: key,
  effective_at: null,
  description,
});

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
      if (original.source !== null) {
        throw new Refusal(409, "posted_by_event", say.posted_by_event({ number }));
      }
      if (original.reverses) throw new Refusal(409, "is_reversal", say.journal_is_reversal({ number }));
      const { source_key, reference, counterparty_name, counterparty_document, cost_center } = original;
      const draft = {
        ...reversalOf(source_key, number, input.description),
        effective_at: input.effective_at ? await reversalDate(books, original, input.effective_at) : null,

        reference,
        counterparty_name,
        counterparty_document,
        cost_center,
      };
      const postings = mirror(original.postings.map((posting) => ({ ...posting, amount: BigInt(posting.amount) })));
      const funds = await Funds.load(books, postings);
      const { first: reversal } = await postJournals(books, [draft]).catch((error: unknown) => {
        if (!violates(error, "journals_once_per_key", "journals_reversed_once")) throw error;
        throw new Refusal(409, "already_reversed", say.journal_reversed_already({ number }));
      });
      // Only now, so that a second reversal is refused as that.
      const refusal = !input.allow_overdraft && funds.take(postings, "postings");
      if (refusal) throw refusal;
      await onReversed(books, original);
      return getJournal(books.tx, books.merchant, reversal);
    },
  );
}

/** The scope that a manual journal or its reversal needs. */
export const scopeOfJournal = ({ allow_overdraft }: { allow_overdraft?: boolean | undefined }): Scope =>
  allow_overdraft ? "operate" : "post";
