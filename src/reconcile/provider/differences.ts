import { and, eq, sql } from "drizzle-orm";
import { z } from "zod";
import { clearExceptions, openExceptions } from "../../exceptions/record.ts";
import { exceptions } from "../../exceptions/schema.ts";
import type { Fact } from "../../lifecycle/resource.ts";
import { writeBooks } from "../../merchants/books/write.ts";
import type { Merchant } from "../../merchants/merchant.ts";
import type { Db } from "../../platform/db/database.ts";
import { arrayOf } from "../../platform/db/rows.ts";
import { type Message, wordingOutput } from "../../platform/values/message.ts";

const MAX_LISTED = 1000;

/** Each kind of difference, and the exception that it opens unless it is healed. */
export const RAISES = {
  missing_in_books: "differs_at_provider",
  older_state: "differs_at_provider",
  amount_mismatch: "differs_at_provider",
  state_mismatch: "differs_at_provider",
  missing_at_provider: "missing_at_provider",
  stuck_open: "stuck_open",
  lookalike: "lookalike",
} as const;

const sideView = z
  .object({
    state: z.string(),
    amount: z.string().nullable(),
    currency: z.string().nullable(),
    account_id: z.string().nullable(),
  })
  .nullable();

export const differenceView = z
  .object({
    kind: z.enum(Object.keys(RAISES) as (keyof typeof RAISES)[]),
    resource_kind: z.string(),
    resource_id: z.string(),
    healed: z.boolean(),
    message: wordingOutput,
    ours: sideView,
    theirs: sideView,
    exception_id: z.string().nullable(),
  })
  .meta({ id: "Difference" });
export type DifferenceView = z.infer<typeof differenceView>;

type Side = Pick<Fact, "kind" | "id" | "state" | "amount" | "currency" | "account_id">;

export interface Difference {
  kind: keyof typeof RAISES;
  /** Names what it is about, so that it is one exception however many runs see it. */
  subject: string;
  source: string;
  message: Message;
  /** What it rests on, where its message may change while that does not. */
  facts?: string;
  ours?: Side | undefined;
  theirs?: Side | undefined;
  healed?: boolean;
}

const toSide = (side: Side | undefined) =>
  side
    ? {
        state: side.state,
        amount: side.amount?.toString() ?? null,
        currency: side.currency,
        account_id: side.account_id,
      }
    : null;

/** Collects a run's differences, and keeps their exceptions in step. */
export class Differences {
  readonly listed = { healed: [] as DifferenceView[], unhealed: [] as DifferenceView[] };
  readonly counts = { healed: 0, open: 0, dismissed: 0 };

  constructor(
    private readonly db: Db,
    private readonly merchant: Merchant,
  ) {}

  /** `agreed` are resources that were compared: any earlier exception about one that is not found again is closed. */
  async add(found: readonly Difference[], agreed: readonly string[] = []): Promise<void> {
    const unhealed = found.filter(({ healed }) => !healed);
    const standing = new Set(unhealed.map(({ kind, subject }) => `${RAISES[kind]} ${subject}`));
    const gone = agreed.flatMap((subject) =>
      [RAISES.state_mismatch, "missing_at_provider" as const, "stuck_open" as const].flatMap((kind) =>
        standing.has(`${kind} ${subject}`) ? [] : { kind, subject },
      ),
    );
    if (!found.length && !gone.length) return;
    const rows = await writeBooks(this.db, this.merchant, async (books) => {
      await openExceptions(
        books,
        unhealed.map((each) => ({
          kind: RAISES[each.kind],
          subject: each.subject,
          message: each.message,
          facts: each.facts,
          source: each.source,
          about: each.ours ?? each.theirs,
        })),
      );
      await clearExceptions(books, gone);
      const isAbout = sql`subject = any(${arrayOf(
        unhealed.map(({ subject }) => subject),
        "text",
      )})`;
      return books.tx
        .select()
        .from(exceptions)
        .where(and(eq(exceptions.merchant, this.merchant.id), isAbout));
    });
    const byKey = new Map(rows.map((row) => [`${row.kind} ${row.subject}`, row]));
    for (const { kind, subject, message, ours, theirs, healed = false } of found) {
      const exception = healed ? undefined : byKey.get(`${RAISES[kind]} ${subject}`);
      this.counts[healed ? "healed" : exception?.resolved_at ? "dismissed" : "open"]++;
      const list = this.listed[healed ? "healed" : "unhealed"];
      const { kind: resource_kind, id: resource_id } = (ours ?? theirs) as Side;
      if (list.length >= MAX_LISTED) continue;
      list.push({
        kind,
        resource_kind,
        resource_id,
        healed,
        message,
        ours: toSide(ours),
        theirs: toSide(theirs),
        exception_id: exception?.id.toString() ?? null,
      });
    }
  }
}
