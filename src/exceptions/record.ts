import { and, eq, inArray, type SQL, sql } from "drizzle-orm";
import type { Fact } from "../lifecycle/resource.ts";
import type { Books } from "../merchants/books/write.ts";
import { arrayOf, insertRows, overwrite } from "../platform/db/rows.ts";
import { formatMoney } from "../platform/values/currency.ts";
import { Message } from "../platform/values/message.ts";
import { storable } from "../platform/values/text.ts";
import type { ExceptionKind } from "./kinds.ts";
import { exceptions } from "./schema.ts";

export interface ExceptionKey {
  kind: ExceptionKind;
  subject: string;
}

export interface NewException extends ExceptionKey {
  message: Message;
  /** What it rests on. By default, its message. */
  facts?: string | undefined;
  source?: string | undefined;
  event_seq?: number | undefined;
  /** The resource and the money at stake. */
  about?: Partial<Pick<Fact, "kind" | "id" | "parent_id" | "amount" | "currency">> | undefined;
}

const REPLACED = ["message", "facts", "event_seq", "amount", "currency"];

/** What a message's parameters say, down to those of the messages within it. */
const figuresOf = ({ params }: Message): string[] =>
  Object.values(params)
    .flat()
    .flatMap((value) => {
      if (value instanceof Message) return figuresOf(value);
      return typeof value === "object" && value
        ? formatMoney(value.amount, value.currency)
        : storable(String(value ?? ""), 10_000);
    });

/**
 * Version 0.1 stored a decision's facts as an English sentence. That decision holds while the sentence has every id, state
 * and amount of the new message, however the message is worded today.
 */
function wasDecidedAsSentence(opened: ReadonlyMap<string, NewException>): SQL {
  const figures = JSON.stringify(
    Object.fromEntries([...opened].map(([key, { message }]) => [key, figuresOf(message)])),
  );
  return sql`exists (
    select from unnest(exceptions.decided_facts) sentence where exceptions.facts is null and sentence not like '{"$code"%' and not exists (
      select from jsonb_array_elements_text(${figures}::text::jsonb -> (excluded.kind || ' ' || excluded.subject)) figure
      where strpos(sentence, figure) = 0))`;
}

/**
 * Opens each exception once. An open one takes the new facts; a resolved one opens again, unless a person has decided on
 * these very facts.
 */
export async function openExceptions(books: Books, list: readonly NewException[]): Promise<void> {
  if (!list.length) return;
  const distinct = new Map(list.map((each) => [`${each.kind} ${each.subject}`, each]));
  const rows = [...distinct.values()].map(({ kind, subject, message, facts, source, event_seq, about }) => ({
    kind,
    subject,
    message,
    facts,
    source,
    event_seq,
    resource_kind: about?.kind,
    resource_id: about?.id,
    parent_id: about?.parent_id,
    amount: about?.amount,
    currency: about?.currency,
  }));

  const written = await books.tx.execute<{ id: string; kind: ExceptionKind; was_open: boolean }>(sql`
    with written as (
      ${insertRows(exceptions, books.merchant.id, rows)}
      on conflict (merchant, subject, kind) do update
      set ${overwrite(REPLACED)}, resolved_at = null, action = null, note = null, resolved_by = null,
        opened_at = case when exceptions.resolved_at is null then exceptions.opened_at else now() end
      where case when exceptions.resolved_at is null
        then coalesce(excluded.facts, excluded.message) <> coalesce(exceptions.facts, exceptions.message)
        else not (coalesce(excluded.facts, excluded.message) = any(exceptions.decided_facts) or ${wasDecidedAsSentence(distinct)}) end
      returning merchant, id, kind
    )
    -- This reads the table as it was before the statement.
    select id, kind, exists (select from exceptions e where (e.merchant, e.id) = (w.merchant, w.id) and resolved_at is null) as was_open
    from written w`);
  for (const { id, kind } of written.filter(({ was_open }) => !was_open)) {
    books.changes.push(["exception", Number(id)]);
    // An unknown command is told of as a command.
    books.trouble.push({ kind: "exception_opened", label: kind === "command_unknown" ? null : `#${id} ${kind}` });
  }
}

/** Closes the exceptions whose causes have gone away by themselves. */
export async function clearExceptions({ tx, merchant }: Books, list: readonly ExceptionKey[]): Promise<void> {
  if (!list.length) return;
  const subjects = list.map(({ subject }) => subject);
  const kinds = list.map(({ kind }) => kind);
  await tx.execute(sql`
    update exceptions set resolved_at = now(), action = 'cleared'
    where merchant = ${merchant.id} and resolved_at is null and id = any(array(
      select (select id from exceptions e where e.merchant = ${merchant.id} and e.subject = m.subject and e.kind = m.kind)
      from unnest(${arrayOf(subjects, "text")}, ${arrayOf(kinds, "text")}) as m (subject, kind)))`);
}

/** Names the person whose decision, in this transaction, cleared these exceptions. */
export async function creditClearing(
  { tx, merchant }: Books,
  kind: ExceptionKind,
  subjects: string[],
  decision: Pick<typeof exceptions.$inferSelect, "action" | "note" | "resolved_by">,
): Promise<void> {
  await tx
    .update(exceptions)
    .set(decision)
    .where(
      and(
        eq(exceptions.merchant, merchant.id),
        eq(exceptions.kind, kind),
        inArray(exceptions.subject, subjects),
        eq(exceptions.resolved_at, sql`now()`),
      ),
    );
}
