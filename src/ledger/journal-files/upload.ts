import { sql } from "drizzle-orm";
import { z } from "zod";
import { compareText } from "../../lifecycle/order.ts";
import type { Books } from "../../merchants/books/write.ts";
import type { Caller } from "../../merchants/requests/audit.ts";
import { writeOnce } from "../../merchants/requests/write-once.ts";
import type { Db } from "../../platform/db/database.ts";
import { arrayOf, writeTogether } from "../../platform/db/rows.ts";
import { sha256 } from "../../platform/values/json.ts";
import { groupBy } from "../../platform/values/list.ts";
import type { Language } from "../../platform/values/message.ts";
import { Message, wordingOutput } from "../../platform/values/message.ts";
import { currencyInput } from "../../platform/values/money.ts";
import { Refusal } from "../../platform/values/refusal.ts";
import { storable } from "../../platform/values/text.ts";
import { readIsolated } from "../../sheets/read/isolated.ts";
import { textOptions } from "../../sheets/read/options.ts";
import { refusalOfRows } from "../../sheets/read/refusals.ts";
import type { Sheet } from "../../sheets/write/sheet.ts";
import { loadAccountFinder, loadSpeller } from "../accounts/find.ts";
import type { ManualJournal } from "../manual.ts";
import { postManualJournals } from "../manual.ts";
import { say } from "../messages.ts";
import { postingOf } from "../movements.ts";
import type { JournalLine, readJournalLines } from "./read.ts";

export const journalsFileInput = textOptions.extend({ currency: currencyInput.default("COP") });

export const journalsFileView = z.object({
  posted: z.array(z.string()).describe("The ids of the journals that it posted."),
  already_posted: z.int().describe("How many of its journals a file had posted before."),
  warnings: z.array(wordingOutput),
});

/** A journal ends where the date or the voucher changes. Without vouchers it also ends where it balances and the description changes. */
function journalsIn(lines: readonly JournalLine[]): JournalLine[][] {
  const groups = groupBy(
    lines.toSorted((a, b) => compareText(a.day, b.day)),
    ({ day }) => day,
  );
  return [...groups.values()].flatMap((ofDay) => {
    let voucher: string | undefined;
    const vouchers = groupBy(ofDay, ({ journal }) => {
      voucher = journal ?? voucher;
      return voucher;
    });
    if (voucher) return [...vouchers.values()];
    const journals: JournalLine[][] = [];
    let net = 0n;
    for (const line of ofDay) {
      const open = journals.at(-1);
      if (open && (net || !line.description || line.description === open.at(-1)?.description)) open.push(line);
      else journals.push([line]);
      net += line.amount;
    }
    return journals;
  });
}

function toJournal(
  lines: readonly JournalLine[],
  accountOf: (line: JournalLine) => string,
  currency: string,
): ManualJournal {
  const distinct = (name: "description" | "reference" | "cost_center") => [
    ...new Set(lines.flatMap((line) => line[name] ?? [])),
  ];
  const [reference] = distinct("reference");
  return {
    description: storable(distinct("description").join("; ") || "Saldos", 1000),
    effective_at: lines[0]?.day ?? "",
    reference: reference && storable(distinct("reference").join(", ")),
    cost_center: distinct("cost_center").map((text) => storable(text))[0],
    postings: lines.map((line) => ({
      ...postingOf({ account: accountOf(line), amount: -line.amount }, currency),
      ...(line.counterparty_name && { counterparty_name: storable(line.counterparty_name) }),
      ...(line.counterparty_document && { counterparty_document: storable(line.counterparty_document) }),
    })),
  };
}

/** What a journal does to the books, whatever its file's format or its rows' order. It is in stored keys, so it must never change. */
const contentOf = ({ effective_at, reference, postings }: ManualJournal): string =>
  sha256(
    JSON.stringify([
      effective_at,
      reference ?? null,
      postings
        .map(({ account, direction, amount, currency }) => `${account} ${direction} ${amount} ${currency}`)
        .sort(),
    ]),
  );

/** Gives each journal its key, or none where as many like it stand already. One that was reversed can be posted again. */
async function keysFor({ tx, merchant }: Books, journals: readonly ManualJournal[]): Promise<(string | undefined)[]> {
  const prefixes = journals.map((journal) => `file/${contentOf(journal)}/`);
  const rows = await tx.execute<{ prefix: string; made: number; reversed: number }>(sql`
    select prefix, count(*) filter (where reverses is null)::int as made, count(reverses)::int as reversed
    from unnest(${arrayOf([...new Set(prefixes)], "text")}) as prefix,
      lateral (select reverses from journal_rows where merchant = ${merchant.id} and own_key > prefix collate "C" and own_key < (prefix || '~') collate "C" offset 0) j
    group by 1`);
  const counts = new Map(rows.map(({ prefix, made, reversed }) => [prefix, { made, standing: made - reversed }]));
  return prefixes.map((prefix) => {
    const count = counts.get(prefix) ?? { made: 0, standing: 0 };
    counts.set(prefix, count);
    return count.standing-- > 0 ? undefined : `${prefix}${++count.made}`;
  });
}

/** Posts the journals of a spreadsheet, all or none, and each once in however many files. */
export async function uploadJournals(
  db: Db,
  caller: Caller,
  input: z.infer<typeof journalsFileInput>,
  bytes: Uint8Array,
): Promise<z.infer<typeof journalsFileView>> {
  const { merchant } = caller;
  const { currency } = input;
  const options = { ...input, time_zone: merchant.time_zone };
  const { reading } = await readIsolated<typeof readJournalLines>({
    reader: ["ledger/journal-files/read", "readJournalLines"],
    bytes,
    options,
  });
  if (reading instanceof Refusal) throw reading;
  const { lines, warnings } = reading;
  const findAccount = await loadAccountFinder(db, merchant);
  const found = new Map(lines.map((line) => [line, findAccount(line.account ?? "")]));
  const spell = await loadSpeller(
    db,
    merchant,
    [...found.values()].filter((account) => typeof account === "string"),
  );
  const accounts = new Map(
    [...found].map(([line, account]) => [line, account instanceof Message ? account : spell(account)]),
  );
  const groups = journalsIn(lines);
  const problems = [
    ...[...accounts].flatMap(([{ row }, problem]) =>
      problem instanceof Message ? { row, field: "account", problem } : [],
    ),
    ...lines.flatMap(({ row, currency: own = currency }) =>
      own.toUpperCase() === currency
        ? []
        : { row, field: "currency", problem: say.line_in_other_currency({ currency }) },
    ),
    ...groups.flatMap((group) => {
      const [one, other] = groupBy(
        group.filter((line) => line.cost_center),
        (line) => line.cost_center,
      ).values();
      return one && other?.[0] ? { row: other[0].row, field: "cost_center", problem: say.one_cost_center() } : [];
    }),
  ];
  if (problems.length) throw refusalOfRows(problems);
  const journals = groups.map((group) => toJournal(group, (line) => `${accounts.get(line)}`, currency));

  return writeOnce(
    db,
    { ...caller, content: sha256(bytes) },
    { action: "journals.upload", detail: `journals: ${journals.length}` },
    async (books) => {
      const keys = await keysFor(books, journals);
      const fresh = journals.flatMap((journal, index) =>
        keys[index] ? { ...journal, key: keys[index], rows: groups[index] ?? [] } : [],
      );
      const { answers, writes = [] } = await postManualJournals(books, fresh);
      const posted = answers.map((answer, index) => {
        if (!(answer instanceof Refusal)) return answer.id;
        const { rows = [] } = fresh[index] ?? {};
        throw new Refusal(
          422,
          answer.code,
          say.in_rows({ first: rows[0]?.row, last: rows.at(-1)?.row, problem: answer.reason }),
        );
      });
      await writeTogether(books.tx, writes);
      return { posted, already_posted: journals.length - fresh.length, warnings };
    },
  );
}

export function journalsTemplate(language: Language): Sheet {
  const [name = "", ...headings] =
    language === "es"
      ? ["Plantilla de asientos", "Fecha", "Cuenta", "Descripción", "Débito", "Crédito", "Documento", "Tercero"]
      : ["Journals template", "Date", "Account", "Description", "Debit", "Credit", "Document", "Third party"];
  return { name, headings, rows: [], text_columns: [1, 5] };
}
