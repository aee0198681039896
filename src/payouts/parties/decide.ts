import { and, eq } from "drizzle-orm";
import { z } from "zod";
import { findParty } from "../../commands/parties/pay.ts";
import type { Party } from "../../commands/parties/schema.ts";
import { parties } from "../../commands/parties/schema.ts";
import type { Books } from "../../merchants/books/write.ts";
import type { AuditAction, Caller } from "../../merchants/requests/audit.ts";
import { writeOnce } from "../../merchants/requests/write-once.ts";
import type { Services } from "../../merchants/services.ts";
import type { Db } from "../../platform/db/database.ts";
import { violates } from "../../platform/db/errors.ts";
import { instantAt } from "../../platform/values/clock.ts";
import { Refusal } from "../../platform/values/refusal.ts";
import { idInput, noteInput } from "../../platform/values/text.ts";
import { say } from "../messages.ts";
import type { PartyView } from "./view.ts";
import { changeOf, toPartyView } from "./view.ts";

const isParty = ({ merchant }: Books, id: string) => and(eq(parties.merchant, merchant.id), eq(parties.id, id));

export const partyApprovalInput = z.strictObject({
  change: idInput.describe("The `pending.change` that you were shown."),
  reject: z.boolean().default(false),
});

export const pauseInput = z.strictObject({
  undo: z.boolean().default(false).describe("Lets it be paid again."),
  note: noteInput.optional(),
});

function deciding(
  db: Db,
  caller: Caller,
  audited: AuditAction & { subject: string },
  decide: (party: Party) => Partial<Party>,
): Promise<PartyView> {
  return writeOnce(db, caller, audited, async (books) => {
    const party = await findParty(books.tx, books.merchant, audited.subject);
    const changes = decide(party);
    await books.tx
      .update(parties)
      .set(changes)
      .where(isParty(books, party.id))
      .catch((error: unknown) => {
        if (!violates(error, "parties_one_per_liability")) throw error;
        throw new Refusal(409, "account_in_use", say.account_taken_meanwhile({ account: changes.account }));
      });
    return toPartyView({ ...party, ...changes });
  });
}

/** A second person lets a party's change take effect, or anyone who may approve drops it. */
export function approveParty(
  { db, clock }: Services,
  caller: Caller,
  id: string,
  { change, reject }: z.infer<typeof partyApprovalInput>,
): Promise<PartyView> {
  return deciding(db, caller, { action: reject ? "party.reject" : "party.approve", subject: id }, (party) => {
    const { expected_payee: payee, expected_account: account, expected_by: makers } = party;
    if (!payee || !account || changeOf(party) !== change)
      throw Refusal.field(409, "change_differs", "change", say.party_change_differs({ id }));
    const cleared = { expected_payee: null, expected_account: null, expected_by: null };
    if (reject) return cleared;
    if ((caller.stands_for ?? [caller.token]).some((name) => makers?.includes(name)))
      throw new Refusal(403, "second_approver_needed", say.party_needs_second_person({ token: caller.token }));
    return { ...cleared, payee, account, changed_at: instantAt(clock()) };
  });
}

export const pauseParty = (
  db: Db,
  caller: Caller,
  id: string,
  { undo, note }: z.infer<typeof pauseInput>,
): Promise<PartyView> =>
  deciding(db, caller, { action: undo ? "party.resume" : "party.pause", subject: id, detail: note }, () => ({
    is_paused: !undo,
  }));
