import type { AnswerOf, OperationId } from "../config/operations.ts";
import { describeEffect, type Effects } from "../ledger/effects.ts";
import type { Message } from "../platform/values/message.ts";
import { say } from "./messages.ts";
import { type Action, done, type PageRequest } from "./page-request.ts";

const EFFECTS_SHOWN = 30;

type Correction = { [Id in OperationId]: AnswerOf<Id> extends { effects: Effects } ? Id : never }[OperationId];

interface Options<Id extends Correction> {
  inputOf(v: PageRequest): { params?: object; body: object };
  /** What to say before the accounts that would change. */
  introduce?(tried: AnswerOf<Id>, v: PageRequest): Message[] | Promise<Message[]>;
  /** The operation refuses an overdraft unless it is allowed. The person has seen it by then. */
  mayOverdraw?: boolean;
  next?(v: PageRequest): string;
}

/** An action that first shows what a correction would do to each account, and does it once that is confirmed. */
export function correcting<Id extends Correction>(
  id: Id,
  { inputOf, introduce, mayOverdraw, next = done }: Options<Id>,
): Action {
  function ask(v: PageRequest, more: object): Promise<AnswerOf<Id>> {
    const { params, body } = inputOf(v);
    return v.ask(id, { params, body: { ...body, note: v.form.note, ...more } });
  }
  return {
    async doubts(v) {
      const tried = await ask(v, { dry_run: true });
      const effects: Effects = tried.effects.toSorted((a, b) => Number(b.is_overdrawn) - Number(a.is_overdrawn));
      const more = effects.length - EFFECTS_SHOWN;
      return [
        ...((await introduce?.(tried, v)) ?? []),
        ...(effects.length ? effects.slice(0, EFFECTS_SHOWN).map(describeEffect) : [say.no_balance_changes()]),
        ...(more > 0 ? [say.more_accounts_change({ count: more })] : []),
      ];
    },
    run: (v) => ask(v, mayOverdraw ? { allow_overdraft: true } : {}).then(() => next(v)),
  };
}

/** Voids the events that `selectionOf` names, or with the form's `undo` brings them back. */
export const voiding = (selectionOf: (v: PageRequest) => object): Action =>
  correcting("voidEvents", {
    inputOf: (v) => ({ body: { ...selectionOf(v), undo: Boolean(v.form.undo) } }),
    introduce: ({ matched, previewed }, { form }) => [
      (form.undo ? say.events_to_bring_back : say.events_to_void)({ count: matched }),
      ...(previewed < matched ? [say.preview_is_partial({ count: previewed })] : []),
    ],
    next: (v) => v.href(v.path, { ...v.query, done: "started" }),
  });
