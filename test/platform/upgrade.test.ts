import { randomUUID } from "node:crypto";
import { describe, expect, it } from "vitest";
import { afterFile } from "../support/cleanups.ts";
import { query } from "../support/cluster.ts";
import { HOUR } from "../support/commanding.ts";
import { capture, transfer } from "../support/events.ts";
import { lacksPostgres, launch } from "../support/launch.ts";
import { payout, quickSource, reaches, startStandIn, writesTo } from "../support/mono.ts";
import { expectAllKnown, RELEASED, releasedStorage } from "../support/released.ts";

const storage = await releasedStorage();

describe("what version 0.1 stored", async () => {
  const app = await launch(storage);

  it.for(RELEASED.reads)("reads as it did at %s", async ([path, before]) => {
    const kept = JSON.parse(
      JSON.stringify(before, (name, value) => (/^(advice|next_cursor)$/.test(name) ? undefined : value)),
    );
    const { json } = await app.request("GET", path);
    if (path === "/v1/balances") {
      // One of its journals is dated in the future, and what is pending shows only as of now.
      const later = await app.get(path, { as_of: "2998-01-01" });
      for (const list of ["data", "totals"])
        json[list] = later[list].map((row) => {
          const now = json[list].find(({ account, currency }) => account === row.account && currency === row.currency);
          return { ...row, pending_in: now?.pending_in ?? "0", pending_out: now?.pending_out ?? "0" };
        });
    }
    expect(json).toMatchObject(kept);
  });

  it("goes on in the feed from a cursor that it gave", async () => {
    const [, { next_cursor: cursor }] = RELEASED.reads.find(([path]) => path.startsWith("/v1/changes"));
    expect((await app.get("/v1/changes", { cursor })).data).toEqual([]);
  });

  it("gives each key its first answer", async () => {
    for (const { path, body, key, answer } of RELEASED.writes)
      expect((await app.post(path, body, key)).json).toEqual(answer);
  });

  it("knows every event again, is moved by no replay, and passes a verification", async () => {
    const journals = await app.list("/v1/journals");
    await expectAllKnown(app);
    await app.replay();
    expect(await app.list("/v1/journals")).toEqual(journals);
    expect(await app.verify()).toMatchObject({ ok: true, problems: [] });
  });

  it("matches a statement again as it stood, without its file", async () => {
    const { warnings: _, ...before } = await app.get("/v1/statements/1");
    await app.post("/v1/statements/1/rematches");
    expect([before.matched > 0, await app.get("/v1/statements/1")]).toMatchObject([true, before]);
  });

  it("goes on from where it stood", async () => {
    const [, , hidden] = await app.play(
      capture("pay_4", 100),
      transfer("approved", { id: "trn_open", time: 60 }),
      transfer("declined", { id: "trn_ahead" }),
    );
    expect((await app.get("/v1/resources/payments/payment/pay_4")).refunded).toBe("70");
    expect([hidden.status, await app.exceptionsOf("trn_ahead")]).toMatchObject(["stale", [{ kind: "dated_ahead" }]]);
    expect((await app.list("/v1/balances", { account: "assets:mono:acc_1" }))[0].pending_out).toBe("0");
    expect((await app.verify()).problems).toEqual([]);
    await app.stop();
  });

  it("holds the reference of a payout that stands paid, and sends no old command by itself", async () => {
    const mono = await startStandIn();
    afterFile(() => mono.stop());
    const options = { clock: () => Date.now() + 48 * HOUR };
    const later = await launch({ ...storage, ...mono.env, merchants: quickSource(), options });
    await reaches(later, RELEASED.writes.at(-1).answer, "unknown");
    expect(writesTo(mono)).toEqual([]);
    const answers = {};
    for (const { reference } of await later.list("/v1/commands"))
      answers[reference] = (await later.post("/v1/commands", payout(reference))).status;
    expect(answers).toEqual({
      settled: 409,
      "paid-twice": 409,
      accepted: 409,
      unknown: 409,
      queued: 409,
      failed: 202,
      rejected: 202,
    });
  });
});

describe("the views journals and postings", () => {
  it.skipIf(lacksPostgres() || process.env.TEST_EMBEDDED)(
    "give the rows that the tables gave, also to a user's own view and role",
    async () => {
      const role = `reader_${randomUUID().slice(0, 8)}`;
      const { DATABASE_URL } = await releasedStorage(`
        create role ${role}; grant select on journals to ${role};
        create view sales with (security_barrier) as
          select j.source_key, p.account, p.amount from journals j join postings p on (p.merchant, p.journal_number) = (j.merchant, j.number)`);
      const read = () =>
        Promise.all(
          ["journals", "postings", "sales"].map((name) =>
            query(DATABASE_URL, `select t::text from ${name} t order by 1`),
          ),
        );
      const before = await read();
      const app = await launch({ DATABASE_URL });
      expect([before[0].length > 10, await read()]).toEqual([true, before]);
      expect(await app.sql(`select has_table_privilege('${role}', 'journals', 'select') as may`)).toEqual([
        { may: true },
      ]);
    },
  );
});

it("names what a user built on an old table, and leaves the data as it was", async () => {
  const blocked = await releasedStorage("create materialized view monthly as select count(*) from postings");
  await expect(launch(blocked)).rejects.toThrow(/materialized view monthly depends on.*Drop it/s);
});
