import { sql } from "drizzle-orm";
import { pino } from "pino";
import { beforeAll, describe, expect, it } from "vitest";
import { loadStorage } from "../../src/config/load.ts";
import { openDatabase } from "../../src/platform/db/database.ts";
import { describeError } from "../../src/platform/db/errors.ts";
import { migrate } from "../../src/platform/db/migrate.ts";
import { afterFile } from "../support/cleanups.ts";
import { newStorage } from "../support/launch.ts";

const log = pino({ level: "silent" });
const { db, close } = await openDatabase(loadStorage(await newStorage()), log);
afterFile(close);

const attempt = (text) => db.execute(sql.raw(text)).then(() => "done", describeError);
const DATE = "'2026-03-10T00:00:00Z'";
const ACCOUNT_KEYS = { COP: 1, USD: 2, theirs: 3 };
await db.execute(sql`
  insert into balances (merchant, account, currency, account_key)
  values ('m', 'assets:x', 'COP', 1), ('m', 'assets:x', 'USD', 2), ('other', 'assets:x', 'COP', 3)`);
const resource = (number, merchant) =>
  `insert into resources values (${number}, 1, 1, ${DATE}, 5, 0, 0, false, false, false, false, '${merchant}', 'r', 's', 'k', '', null, 'paid',
     null, null, null, null, null, null, null, '')`;
await db.execute(sql.raw(`${resource(1, "m")}; ${resource(2, "other")}`));

const journal = (number, { key = `k${number}`, of = null, count = 2, reverses = null, event = null } = {}) =>
  `insert into journal_rows (merchant, number, own_key, resource, ordinal, effective_at, posting_count, reverses, event_seq)
   values ('m', ${number}, ${of ? `null, ${of}, 1` : `'${key}', null, null`}, ${DATE}, ${count}, ${reverses}, ${event})`;
const postings = (number, lines = ["debit 5 COP", "credit 5 COP"], first = 1) =>
  `insert into posting_rows values ${lines.map((line, index) => {
    const [direction, amount, account] = line.split(" ");
    return `(${number}, ${DATE}, ${amount}, ${ACCOUNT_KEYS[account] ?? 99}, ${first + index}, ${direction === "debit"}, 'm')`;
  })}`;
const post = (number, options, lines) => `with j as (${journal(number, options)}) ${postings(number, lines)}`;

it("takes a balanced journal, and its reversal", async () => {
  expect([await attempt(post(1, { of: 1 })), await attempt(post(2, { reverses: 1 }))]).toEqual(["done", "done"]);
});

it.each(["ab".repeat(32), "AB".repeat(32), "x".repeat(32), "ñ".repeat(16), "evt_1", "ab".repeat(16)])(
  "gives the event id %s a key that no other has, and gets it back",
  async (id) => {
    const [found] = await db.execute(
      sql`select event_id_of(event_key_of(${id})) as id, octet_length(event_key_of(${id})) = 32 as is_hash`,
    );
    expect(found).toEqual({ id, is_hash: id === "ab".repeat(32) });
  },
);

it.each([
  ["a second journal for one movement", post(3, { of: 1 }), /journals_once_per_movement/],
  ["a second journal under one key", post(3, { key: "k2" }), /journals_once_per_key/],
  ["a second row for one resource", resource(3, "m"), /resources_once/],
  ["a journal of another merchant's resource", post(3, { of: 2 }), /resource that its merchant does not have/],
  ["a posting to no account", post(3, {}, ["debit 5 none", "credit 5 none"]), /account that its merchant/],
  ["a posting to another merchant's account", post(3, {}, ["debit 5 COP", "credit 5 theirs"]), /account that its/],
  ["a new name for an account", "update balances set account = 'assets:y'", /append-only/],
  ["a new key for an account", "update balances set account_key = 9 where account_key = 1", /append-only/],
  ["a new id for a resource", "update resources set id = 'x'", /append-only/],
  ["a change through a view", "update journals set reference = 'x'", /append-only/],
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
  ...["journal_rows", "posting_rows", "inbox_events", "resources", "balances"].flatMap((table) =>
    [`update ${table} set merchant = 'x'`, `delete from ${table}`, `truncate ${table}`].map((text) => [
      text,
      text,
      /append-only/,
    ]),
  ),
])("the database refuses %s", async (_name, text, refusal) => {
  expect(await attempt(text)).toMatch(refusal);
});

describe("among several journals of one statement", () => {
  beforeAll(() =>
    db.execute(sql`
      insert into inbox_events (seq, merchant, source, event_key, body)
      select seq, case seq when 13 then 'other' else 'm' end, 's', int8send(seq), '' from unnest('{11, 12, 13, 15, 90}'::bigint[]) seq;
      insert into resources (number, first_seq, event_seq, occurred_at, fee, times_posted, is_correction, is_posted, is_rejected,
        is_pending, merchant, id, source, kind, scope, state, seen_states)
      select n, 1, 1, now(), 0, 0, false, false, false, false, case n when 13 then 'other' else 'm' end, n, 's', 'k', '', 'paid', ''
      from unnest('{11, 12, 13, 15, 90}'::bigint[]) n`),
  );
  const together = (journals, posted = Object.keys(journals)) => {
    const rows = Object.entries(journals).map(([number, options]) => journal(number, options));
    const values = (inserts) => inserts.map((insert, index) => (index ? insert.split("values")[1] : insert)).join();
    return `with j as (${values(rows)}) ${values(posted.map((number) => postings(number)))}`;
  };
  const each = (field, numbers) => Object.fromEntries(numbers.map((value, index) => [20 + index, { [field]: value }]));

  it.each([
    ["one without postings", together({ 20: {}, 21: {}, 22: {} }, [20, 22]), /no postings/],
    ["one without postings, with older journals between", together({ 0: {}, 3: {} }, [3]), /no postings/],
    ["an event that is missing from a run", together(each("event", [14, 15])), /not in the inbox/],
    ["another merchant's event in a run", together(each("event", [11, 12, 13])), /not in the inbox/],
    ["a missing event far from the others", together(each("event", [11, 91])), /not in the inbox/],
    ["a resource that is missing from a run", together(each("of", [14, 15])), /resource that its merchant/],
    ["another merchant's resource in a run", together(each("of", [11, 12, 13])), /resource that its merchant/],
    ["a missing resource far from the others", together(each("of", [11, 91])), /resource that its merchant/],
  ])("the database refuses %s", async (_name, text, refusal) => {
    expect(await attempt(text)).toMatch(refusal);
  });

  it.each([
    ["runs", { 30: { event: 11, of: 11 }, 31: { event: 12, of: 12 } }],
    ["gaps", { 40: { event: 12, of: 15 }, 42: { event: 90, of: 90 }, 43: { event: 12 } }],
    ["a run with a hole", { 50: { event: 12 }, 51: { event: 15 }, 52: {}, 53: {} }],
  ])("the database takes %s", async (_name, journals) => {
    expect(await attempt(together(journals))).toBe("done");
  });
});

it("the database refuses a journal in a period that its own merchant has closed", async () => {
  const closing = (merchant) =>
    `insert into closings (merchant, through, open_from, closed_by) values ('${merchant}', '2026-03-31', '2026-04-01T05:00:00Z', 't')`;
  expect([await attempt(closing("other")), await attempt(post(60))]).toEqual(["done", "done"]);
  expect(await attempt(closing("m"))).toBe("done");
  expect(await attempt(post(61))).toMatch(/closed period/);
});

it("refuses a database from a newer release", async () => {
  expect(await migrate(db, log)).toBe(0);
  await attempt("insert into asiento_migrations (number, hash) values (99, 'future')");
  await expect(migrate(db, log)).rejects.toThrow(/newer release/);
  await attempt("delete from asiento_migrations where number = 99");
});

it("notices a migration that is not the one that was applied", async () => {
  await attempt("update asiento_migrations set hash = 'another' where number = 2");
  await expect(migrate(db, log)).rejects.toThrow(/0001_guards is not the one that this database was given/);
});
