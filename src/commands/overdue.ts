import { sql } from "drizzle-orm";

const UNSENT_FOR = "30 minutes";
/** Longer than a weekend with a holiday. */
const UNPAID_FOR = "4 days";

/**
 * A command that has waited too long to be sent, or that a Retry-After will make wait too long; or a payout that the provider
 * accepted and has said no more of.
 */
export const isOverdue = sql`(
  (commands.state = 'queued' and coalesce(commands.resent_at, commands.created_at) + ${UNSENT_FOR}::interval < greatest(
    now(), commands.due_at, (select held_until from credential_paces where fingerprint = commands.credential)))
  or (commands.state = 'accepted' and commands.holds_reference and commands.changed_at < now() - ${UNPAID_FOR}::interval))`;

/** A payout that a person marked as paid, and that neither an event nor a person's journal has put in the books. */
export const isUnposted = sql`(commands.decision = 'paid' and commands.journal_number is null
  and commands.state = 'settled' and commands.holds_reference and commands.reason is not null)`;
