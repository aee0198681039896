import type { Context } from "hono";
import type { Child } from "hono/jsx";
import { z } from "zod";
import type { AnswerOf, OperationId } from "../config/operations.ts";
import type { Chart } from "../ledger/accounts/labels.ts";
import type { Merchant } from "../merchants/merchant.ts";
import type { RawInput } from "../merchants/operation.ts";
import type { BulkView } from "../merchants/requests/bulk.ts";
import type { Token } from "../merchants/tokens/token.ts";
import type { Db } from "../platform/db/database.ts";
import { addDays, dayInput } from "../platform/values/calendar.ts";
import type { Message } from "../platform/values/message.ts";
import { checked, Refusal } from "../platform/values/refusal.ts";
import type { Locale } from "../wording/locale.ts";
import { say } from "./messages.ts";

export type Fields = Record<string, string | undefined>;

/** One request, whether or not anyone is signed in. */
export interface PageContext extends Locale {
  c: Context;
  /** The page's path within the console. */
  path: string;
  /** The address's filled fields. */
  query: Fields;
  href(path: string, query?: Record<string, string | number | null | undefined>): string;
}

export interface PageRequest extends PageContext {
  db: Db;
  now_ms: number;

  token: Token;
  merchant: Merchant;
  chart: Chart;
  /** Runs an operation as the API would. A write is made under the form's idempotency key. */
  ask<Id extends OperationId>(id: Id, input?: RawInput): Promise<AnswerOf<Id>>;
  may(id: OperationId): boolean;
  /** What was typed into a form that was refused, to show it again. */
  form: Fields;
  /** What is wrong with that form, by field. */
  refused?: Fields;
  /** What the form's action wants confirmed. */
  doubts?: Message[];
  /** What is wrong with the filters, by field. */
  problems: Fields;
  /** What a decision on several rows did to each. */
  outcome?: BulkView;
  /** What an action gave for the page to show, such as a preview. */
  result?: Child;
  /** Hides from a view that no operation gave what the token may not see. */
  visible<T>(view: T): T;
}

export interface Action {
  /** The operation that it sends a file to. Only a token that may do so can send a large form. */
  uploadsTo?: OperationId;
  /** The operation that it will ask for, so that a token without its scope is refused before it is asked to confirm. */
  needs?: OperationId;
  /** What a person must confirm before it runs. */
  doubts?(visit: PageRequest): Promise<Message[]>;
  /** Resolves to the address to show next, or to what to show on this page. A form that is shown again carries its file. */
  run(visit: PageRequest, file: Uint8Array): Promise<string | BulkView | { shown: Child }>;
}

interface Heading {
  title: string;
  filters: Child;
}

export interface Page {
  path: string;
  /** The entry of the menu that it belongs to, if not its own. */
  section?: string;
  /** For a page with filters, which are shown above it, and in its place when one of them is refused. */
  filtered?(visit: PageRequest): Heading | Promise<Heading>;
  show(visit: PageRequest): Promise<{ title?: string; tools?: Child; body: Child } | Response>;
  /** By the name in the form's field `do`. Forms post to their own page, which can then show a refusal beside them. */
  actions?: Record<string, Action>;
}

/** The id in the page's path, or else in its form, as an operation's `params`. */
export const paramsOf = ({ c, form }: PageRequest): { id: string | undefined } => ({
  id: c.req.param("id") ?? form.id,
});

/** People name a period's last day, and the API the day after it. */
export function periodOf(fields: Fields): { from: string | undefined; to: string | undefined } {
  const { from, through } = checked(z.object({ from: dayInput.optional(), through: dayInput.optional() }), fields);
  if (from && through && through < from) throw Refusal.field(400, "invalid_field", "through", say.period_backwards());
  return { from, to: through && addDays(through, 1) };
}

/** The ids of the rows that were ticked, whose boxes are named `id:…`. */
export const tickedIds = ({ form }: PageRequest): string[] =>
  Object.keys(form).flatMap((name) => (name.startsWith("id:") ? name.slice(3) : []));

/** This page again, saying that what was asked is done. */
export const done = (v: PageRequest): string => v.href(v.path, { ...v.query, done: 1 });
