import { and, asc, eq } from "drizzle-orm";
import { z } from "zod";
import { isUnder } from "../../ledger/chart.ts";
import { type Books, writeBooks } from "../../merchants/books/write.ts";
import type { Merchant } from "../../merchants/merchant.ts";
import type { Caller } from "../../merchants/requests/audit.ts";
import { writeOnce } from "../../merchants/requests/write-once.ts";
import type { Db } from "../../platform/db/database.ts";
import { accountInput } from "../../platform/values/account.ts";
import { coded, nullableWordingOutput } from "../../platform/values/message.ts";
import { amountOutput } from "../../platform/values/money.ts";
import { Refusal } from "../../platform/values/refusal.ts";
import { folded, idInput } from "../../platform/values/text.ts";
import { type Booking, checkBookings, forceInput, isBookable, postBookings } from "./book.ts";
import { gatewayDepositFinder } from "./gateway-deposits.ts";
import { readItems } from "./items.ts";
import { say } from "./messages.ts";
import { bookingRules, type Item, type Statement } from "./schema.ts";
import { readStatementRow } from "./view.ts";

const MAX_RULES = 500;
const MAX_AT_ONCE = 5000;

export const ruleInput = z.strictObject({
  contains: idInput
    .refine((text) => folded(text), coded(say.rule_needs_words()))
    .describe("Whole words of the description, in any case."),
  direction: z.enum(["in", "out", "both"]).default("both").describe("Which way the money went."),
  account: accountInput.describe("The other account."),
});

export const ruleView = z
  .object({
    id: z.string(),
    contains: z.string().nullable().describe("Null for a token that sees no personal data."),
    direction: z.enum(["in", "out", "both"]),
    account: z.string(),
  })
  .meta({ id: "BookingRule" });
export type RuleView = z.infer<typeof ruleView>;

export async function listRules(db: Db, merchant: Merchant): Promise<{ data: RuleView[] }> {
  const rows = await db
    .select()
    .from(bookingRules)
    .where(eq(bookingRules.merchant, merchant.id))
    .orderBy(asc(bookingRules.id));
  return {
    data: rows.map(({ id, contains, direction, account }) => ({ id: String(id), contains, direction, account })),
  };
}

const wordsOf = (text: string | null): string => ` ${folded(text?.toLowerCase() ?? "")} `;

/** Adds a rule, in place of any for the same words and direction. */
export function addRule(db: Db, caller: Caller, rule: z.infer<typeof ruleInput>): Promise<RuleView> {
  return writeOnce(
    db,
    caller,
    { action: "booking_rule.add", detail: `${rule.contains} to ${rule.account}` },
    async ({ tx, merchant }) => {
      const { data } = await listRules(tx, merchant);
      const same = data.find(
        ({ contains, direction }) => wordsOf(contains) === wordsOf(rule.contains) && direction === rule.direction,
      );
      if (same) await tx.delete(bookingRules).where(isRule(merchant, Number(same.id)));
      else if (data.length >= MAX_RULES)
        throw new Refusal(409, "too_many_rules", say.too_many_rules({ limit: MAX_RULES }));
      const [added] = await tx
        .insert(bookingRules)
        .values({ merchant: merchant.id, ...rule })
        .returning();
      return { id: String(added?.id), ...rule };
    },
  );
}

const isRule = (merchant: Merchant, id: number) => and(eq(bookingRules.merchant, merchant.id), eq(bookingRules.id, id));

export function removeRule(db: Db, caller: Caller, id: number): Promise<{ id: string }> {
  return writeOnce(db, caller, { action: "booking_rule.remove", subject: String(id) }, async ({ tx, merchant }) => {
    if (!(await tx.delete(bookingRules).where(isRule(merchant, id))).count)
      throw new Refusal(404, "not_found", say.rule_not_found({ id }));
    return { id: String(id) };
  });
}

/** The rule with the longest words wins, so that "IVA comisión" is not taken for "comisión". */
export function ruleFinder(
  rules: readonly RuleView[],
): (line: Pick<Item, "description" | "amount">) => RuleView | undefined {
  const ordered = rules
    .map((rule) => ({ rule, words: wordsOf(rule.contains) }))
    .sort(
      (a, b) =>
        b.words.length - a.words.length || Number(a.rule.direction === "both") - Number(b.rule.direction === "both"),
    );
  return ({ description, amount }) => {
    const text = wordsOf(description);
    const unwanted = (amount ?? 0n) > 0n ? "out" : "in";
    return ordered.find(({ rule, words }) => rule.direction !== unwanted && text.includes(words))?.rule;
  };
}

export const ruleBookingsInput = z.strictObject({
  dry_run: z.boolean().default(false).describe("Only show what would be booked."),
  force: forceInput,
});

export const ruleBookingsView = z
  .object({
    dry_run: z.boolean(),
    currency: z.string(),
    booked: z.int(),
    has_more: z.boolean().describe(`One step takes ${MAX_AT_ONCE} lines. Ask again for the rest.`),
    accounts: z.array(z.object({ account: z.string(), lines: z.int(), total: amountOutput })),
    lines: z.array(
      z.object({
        row: z.int().nullable(),
        date: z.string(),
        amount: amountOutput,
        description: z.string().nullable(),
        account: z.string(),
        journal_id: z.string().nullable(),
        reason: nullableWordingOutput.describe("Why it is not booked."),
      }),
    ),
  })
  .meta({ id: "RuleBookings" });
export type RuleBookings = z.infer<typeof ruleBookingsView>;

async function linesUnderRules(books: Books, statement: Statement): Promise<Booking[]> {
  const { tx, merchant } = books;
  const ruleOf = ruleFinder((await listRules(tx, merchant)).data);
  const gatewayAccountOf = await gatewayDepositFinder(books, statement);
  function accountOf(line: Item): string | undefined {
    const own = ruleOf(line)?.account;
    return own && isUnder(own, "assets") ? own : (gatewayAccountOf(line) ?? own);
  }
  const bookings: Booking[] = [];
  for (let after: number | undefined = 0; after !== undefined && bookings.length <= MAX_AT_ONCE; ) {
    const lines: Item[] = await readItems(tx, statement, isBookable, after);
    for (const line of lines) {
      const account = accountOf(line);
      if (account) bookings.push({ line, account });
    }
    after = lines.at(-1)?.position;
  }
  return bookings;
}

/** Books every line that is only in the statement and fits a rule or is a gateway's deposit, in one transaction. One that may be posted already is left. */
export function bookByRules(
  db: Db,
  caller: Caller,
  id: number,
  { dry_run, force }: z.infer<typeof ruleBookingsInput>,
): Promise<RuleBookings> {
  async function work(books: Books): Promise<RuleBookings> {
    const statement = await readStatementRow(books.tx, books.merchant, id);
    const wanted = await linesUnderRules(books, statement);
    const checked = await checkBookings(books, statement, wanted.slice(0, MAX_AT_ONCE), force);
    const sound = checked.filter((booking) => booking.refusal === undefined);
    let number = dry_run ? 0 : await postBookings(books, statement, sound);
    const accounts = [...new Set(sound.map(({ account }) => account))].map((account) => {
      const own = sound.filter((booking) => booking.account === account);
      return {
        account,
        lines: own.length,
        total: String(own.reduce((sum, { line }) => sum + (line.amount ?? 0n), 0n)),
      };
    });
    const lines = checked.map(({ line: { row, day, amount, description }, account, refusal }) => ({
      row,
      date: day,
      amount: String(amount),
      description,
      account,
      journal_id: dry_run || refusal ? null : String(number++),
      reason: refusal?.reason ?? null,
    }));
    return {
      dry_run,
      currency: statement.currency,
      booked: sound.length,
      has_more: wanted.length > MAX_AT_ONCE,
      accounts,
      lines,
    };
  }
  return dry_run
    ? writeBooks(db, caller.merchant, work)
    : writeOnce(db, caller, { action: "statement.book_by_rules", subject: String(id) }, work);
}
