import { type NewException, openExceptions } from "../exceptions/record.ts";
import { digitsOf } from "../ledger/allocation/rules.ts";
import { type Fact, isSettled } from "../lifecycle/resource.ts";
import type { Books } from "../merchants/books/write.ts";
import { moneyOf } from "../platform/values/message.ts";
import { kindOf } from "../providers/registry.ts";
import { exceptionAbout, updateCommands, withRecord } from "./change.ts";
import { causeOf } from "./link.ts";
import { say } from "./messages.ts";
import { fieldOf, paramsOf } from "./payees.ts";
import { lockCommands } from "./rows.ts";
import type { Command } from "./schema.ts";

/** An event about the command `id`. */
export interface CommandEvent {
  id: string;
  fact: Fact;
  batch_id: string | null;
}

function wrongAmount(command: Command, fact: Fact): NewException[] {
  const { isLooselyLinked, askedBy } = kindOf(command);
  if (!isSettled(fact) || !fact.amount || !fact.currency || isLooselyLinked) return [];
  if (!command.amount || !command.currency) return [];
  const { least, most } = askedBy(command);
  if (fact.currency === command.currency && fact.amount >= least && (most === null || fact.amount <= most)) return [];
  const what = say.other_amount_paid({
    asked: moneyOf(command.amount, command.currency),
    kind: fact.kind,
    id: fact.id,
    paid: moneyOf(fact.amount, fact.currency),
  });
  return [
    { ...exceptionAbout(command, "amount_differs", what), subject: `command/${command.id}/${fact.id}`, about: fact },
  ];
}

/** A key names nobody, so its owner is held against the document that the transfer was meant for. */
function wrongPayee(command: Command, fact: Fact): NewException[] {
  if (!isSettled(fact) || !kindOf(command).batching?.paths.key) return [];
  const [meant, paid] = [fieldOf(command, paramsOf(command), "document"), fact.counterparty_document].map(digitsOf);
  if (!meant || !paid || !/^\d+$/.test(meant + paid) || meant.startsWith(paid) || paid.startsWith(meant)) return [];
  const what = say.other_payee_paid({ kind: fact.kind, id: fact.id });
  return [
    { ...exceptionAbout(command, "needs_review", what), subject: `command/${command.id}/${fact.id}`, about: fact },
  ];
}

/** After a batch of events is written: brings each command that it was about up to date. */
export async function followEvents(
  books: Books,
  events: readonly CommandEvent[],
  changedBatches: readonly string[],
): Promise<void> {
  const byCommand = new Map<string, CommandEvent[]>(events.map(({ id }) => [id, []]));
  for (const event of events) byCommand.get(event.id)?.push(event);
  const named = await lockCommands(books, "id", [...byCommand.keys()]);
  await openExceptions(
    books,
    named.flatMap(
      (command) =>
        byCommand
          .get(command.id)
          ?.flatMap(({ fact }) => [...wrongAmount(command, fact), ...wrongPayee(command, fact)]) ?? [],
    ),
  );
  await updateCommands(books, named, (command) => {
    // A payment is never undone, so a link that is paid need not be read again, however many pay it.
    if (command.state === "settled" && !kindOf(command).sendsMoney) return undefined;
    let { records } = command;
    for (const { fact, batch_id } of byCommand.get(command.id) ?? []) {
      const provider_id = causeOf(books.merchant, { source: command.source, resource: fact })?.provider_id;
      if (provider_id) records = withRecord(records, { id: provider_id, batch_id });
    }
    return { records };
  });
  await updateCommands(books, await lockCommands(books, "batch_id", changedBatches), () => ({}));
}
