import { sql } from "drizzle-orm";
import type { Books } from "../books/write.ts";
import { arrayOf, insertRows } from "../db/rows.ts";
import type { Fact } from "../lifecycle/resource.ts";
import type { ExceptionKind } from "./kinds.ts";
import { exceptions } from "./schema.ts";

export interface Matter {
  kind: ExceptionKind;
  subject: string;
}

export interface NewException extends Matter {
  message: string;
  source?: string | undefined;
  event_seq?: number | undefined;
  /** The resource and the money at stake. */
  about?: Partial<Pick<Fact, "kind" | "id" | "parent_id" | "amount" | "currency">> | undefined;
}

/** Opens each matter once. One that cleared by itself opens again; one that a person resolved stays resolved. */
export async function openExceptions(books: Books, matters: readonly NewException[]): Promise<void> {
  if (!matters.length) return;
  const distinct = new Map(matters.map((matter) => [`${matter.kind} ${matter.subject}`, matter]));
  const rows = [...distinct.values()].map(({ kind, subject, message, source, event_seq, about }) => ({
    kind,
    subject,
    message,
    source,
    event_seq,
    resource_kind: about?.kind,
    resource_id: about?.id,
    parent_id: about?.parent_id,
    amount: about?.amount,
    currency: about?.currency,
  }));
  const opened = await books.tx.execute<{ id: string }>(sql`
    ${insertRows(exceptions, books.merchant.id, rows)}
    on conflict (merchant, subject, kind) do update
    set message = excluded.message, opened_at = now(), resolved_at = null, action = null
    where exceptions.action = 'cleared'
    returning id`);
  for (const { id } of opened) books.changes.push(["exception", Number(id)]);
}

/** Closes the matters that have gone away by themselves. */
export async function clearExceptions({ tx, merchant }: Books, matters: readonly Matter[]): Promise<void> {
  if (!matters.length) return;
  const [subjects, kinds] = [matters.map(({ subject }) => subject), matters.map(({ kind }) => kind)];
  await tx.execute(sql`
    update exceptions set resolved_at = now(), action = 'cleared'
    where merchant = ${merchant.id} and resolved_at is null and id = any(array(
      select (select id from exceptions e where e.merchant = ${merchant.id} and e.subject = m.subject and e.kind = m.kind)
      from unnest(${arrayOf(subjects, "text")}, ${arrayOf(kinds, "text")}) as m (subject, kind)))`);
}
