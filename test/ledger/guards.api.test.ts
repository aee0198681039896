import { sql } from "drizzle-orm";
import { pino } from "pino";
import { expect, it } from "vitest";
import { loadStorage } from "../../src/config/load.ts";
import { openDatabase } from "../../src/platform/db/database.ts";
import { describeError } from "../../src/platform/db/errors.ts";
import { migrate } from "../../src/platform/db/migrate.ts";
import { afterFile, newStorage } from "../support/launch.ts";

const { db, close } = await openDatabase(loadStorage(await newStorage()), pino({ level: "silent" }));
afterFile(close);

const attempt = (text) => db.execute(sql.raw(text)).then(() => "done", describeError);
const DATE = "'2026-03-10T00:00:00Z'";
const journal = (number, { key = `k${number}`, count = 2, reverses = null, event = null } = {}) =>
  `insert into journals (merchant, number, source_key, effective_at, posting_count, reverses, event_seq)
   values ('m', ${number}, '${key}', ${DATE}, ${count}, ${reverses}, ${event})`;
const postings = (number, lines = ["debit 5 COP", "credit 5 COP"], first = 1) =>
  `insert into postings values ${lines.map((line, index) => {
    const [direction, amount, currency] = line.split(" ");
    return `('m', ${number}, ${first + index}, ${DATE}, 'assets:x', '${direction}', ${amount}, '${currency}')`;
  })}`;
const post = (number, options, lines) => `with j as (${journal(number, options)}) ${postings(number, lines)}`;

it("takes a balanced journal, and its reversal", async () => {
  expect([await attempt(post(1)), await attempt(post(2, { reverses: 1 }))]).toEqual(["done", "done"]);
});

it.each([
  ["a second journal for one movement", post(3, { key: "k1" }), /journals_once_per_movement/],
  ["a second reversal", post(3, { reverses: 1 }), /journals_reversed_once/],
  ["a reversal of nothing", post(3, { reverses: 99 }), /does not exist/],
  ["a journal of an unknown event", post(3, { event: 99 }), /not in the inbox/],
  ["a journal that does not balance", post(3, {}, ["debit 5 COP", "credit 4 COP"]), /sum to zero/],
  ["one that balances only across currencies", post(3, {}, ["debit 5 COP", "credit 5 USD"]), /sum to zero/],
  ["a negative posting", post(3, {}, ["debit 5 COP", "debit -5 COP"]), /postings_well_formed/],
  ["a journal without postings", journal(3), /no postings/],
  ["a journal that leaves room for more", post(3, { count: 4 }), /exactly the postings/],
  ["postings added to an old journal", postings(1, undefined, 3), /exactly the postings/],
  ["postings without a journal", postings(9), /exactly the postings/],
  ...["journals", "postings", "inbox_events"].flatMap((table) =>
    [`update ${table} set merchant = 'x'`, `delete from ${table}`, `truncate ${table}`].map((text) => [
      text,
      text,
      /append-only/,
    ]),
  ),
])("the database refuses %s", async (_name, text, refusal) => {
  expect(await attempt(text)).toMatch(refusal);
});

it("refuses a database from a newer release", async () => {
  expect(await migrate(db)).toBe(0);
  await attempt("insert into asiento_migrations (number, hash) values (99, 'future')");
  await expect(migrate(db)).rejects.toThrow(/newer release/);
  await attempt("delete from asiento_migrations where number = 99");
});

it("notices a migration that is not the one that was applied", async () => {
  await attempt("update asiento_migrations set hash = 'another' where number = 2");
  await expect(migrate(db)).rejects.toThrow(/0001_guards is not the one that this database was given/);
});
