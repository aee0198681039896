import { and, asc, eq, gt, isNotNull, sql } from "drizzle-orm";
import { z } from "zod";
import type { Party } from "../../commands/parties/schema.ts";
import { PARTY_KINDS, parties, payeeOf } from "../../commands/parties/schema.ts";

import type { Token } from "../../merchants/tokens/token.ts";
import { hasScope } from "../../merchants/tokens/token.ts";
import type { Db } from "../../platform/db/database.ts";
import { type Page, pageInput, readCursor, toPage } from "../../platform/db/page.ts";
import { sha256 } from "../../platform/values/json.ts";
import { searchInput, storable } from "../../platform/values/text.ts";

const text = z.string().nullable();

const detailsView = z.object({
  name: text,
  document_type: text,
  document_number: text,
  account: z.string(),
  destination: z
    .object({ bank_code: text.optional(), type: text.optional(), number: text.optional(), key: text.optional() })
    .nullable(),
});

export const partyView = detailsView
  .extend({
    id: z.string(),
    kind: z.enum(PARTY_KINDS),
    is_paused: z.boolean(),
    pending: detailsView
      .extend({ change: z.string().describe("Names this very change, to approve it by.") })
      .nullable()
      .describe("A change that waits for a second person. Until then the party is paid as before."),
    created_at: z.string(),
  })
  .meta({ id: "Party" });
export type PartyView = z.infer<typeof partyView>;

/** Salted, so that a token which sees no personal data cannot guess a document from it. */
export const changeOf = ({ created_at, expected_payee, expected_account, expected_by, payee }: Party): string =>
  sha256(JSON.stringify([created_at, payee, expected_payee, expected_account, expected_by])).slice(0, 16);

export function toPartyView(party: Party): PartyView {
  const { id, kind, account, is_paused, expected_payee, expected_account, created_at } = party;
  const pending = expected_payee
    ? { ...payeeOf({ payee: expected_payee }), account: expected_account ?? account, change: changeOf(party) }
    : null;
  return { id, kind, ...payeeOf(party), account, is_paused, pending, created_at };
}

/** Where it is paid is for those who pay or approve, as in a batch. */
export const shownTo = (token: Token, view: PartyView): PartyView =>
  hasScope(token, ["pay", "approve"])
    ? view
    : { ...view, destination: null, pending: view.pending && { ...view.pending, destination: null } };

export const partiesInput = pageInput.extend({
  kind: z.enum(PARTY_KINDS).optional(),
  state: z.enum(["paused", "awaiting_approval"]).optional(),
  search: searchInput
    .optional()
    .describe("Part of an id or an account; for a token that sees personal data, of a name or a document too."),
});

/** By their ids. */
export async function listParties(db: Db, token: Token, input: z.infer<typeof partiesInput>): Promise<Page<PartyView>> {
  const { kind, state, search, limit } = input;
  const searched = token.personal_data
    ? sql`concat_ws(' ', id, account, payee::json ->> 'name', payee::json ->> 'document_number')`
    : sql`id || ' ' || account`;
  const where = and(
    eq(parties.merchant, token.merchant.id),
    gt(parties.id, storable(readCursor(input.cursor, z.string()) ?? "")),
    kind && eq(parties.kind, kind),
    state && (state === "paused" ? eq(parties.is_paused, true) : isNotNull(parties.expected_payee)),
    search ? sql`strpos(lower(${searched}), lower(${search})) > 0` : undefined,
  );
  const page = toPage(
    await db
      .select()
      .from(parties)
      .where(where)
      .orderBy(asc(parties.id))
      .limit(limit + 1),
    limit,
    ({ id }) => id,
  );
  return { ...page, data: page.data.map((party) => shownTo(token, toPartyView(party))) };
}
