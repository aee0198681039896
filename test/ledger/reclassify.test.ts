import { expect, it } from "vitest";
import { SECRETS } from "../support/client.ts";
import { capture, deposit, PERSON, payment, refund } from "../support/events.ts";
import { launch } from "../support/launch.ts";
import { cli } from "../support/process.ts";

const under = (posting_rules, storage = {}) => launch({ ...storage, merchants: { default: { posting_rules } } });
const courses = (account) => [{ reference_prefix: "course-", account }];

it("keeps a movement under its own rules until a person reclassifies it, and respects a closing", async () => {
  const first = await under(courses("income:wrong"));
  await first.play(
    capture("pay_1", 1000, { reference: "course-1" }, "2026-02-10T15:00:00Z"),
    capture("pay_2", 500, { reference: "course-2" }),
    capture("pay_3", 7, { reference: "book-1" }),
  );
  await first.close("2026-02-28");
  await first.stop();

  const app = await under(courses("income:courses"), first.storage);
  await app.replay();
  expect(await app.nets()).toMatchObject({ "income:wrong": -1500 });
  expect((await app.verify()).problems).toEqual([]);

  const reclassify = (...more) =>
    cli(["reclassify", "--from", "2026-02-01", "--to", "2026-04-01", ...more], { ...SECRETS, ASIENTO_URL: app.url });
  expect((await reclassify("--dry-run")).stdout).toMatch(
    /income:wrong +income:courses +2 +15.00 COP\nMovements in the period: 3. 2 would move/,
  );
  expect(await app.net("income:courses")).toBe(0n);
  for (const _ of [1, 2]) {
    await reclassify();
    await app.settled();
  }
  expect(await app.nets()).toEqual({ "assets:payments:main": 1507, "income:courses": -1500, "income:sales": -7 });
  expect(await app.net("income:wrong", { as_of: "2026-02-28" })).toBe(-1000n);
  expect(await app.list("/v1/journals")).toHaveLength(5);

  await app.play(payment("payment.voided", { payment_id: "pay_2" }, 99));
  expect([await app.net("income:courses"), await app.net("income:wrong")]).toEqual([-1000n, 0n]);
  expect((await app.verify()).problems).toEqual([]);
});

it("applies a rule to a reference that is learnt late, and to the payment's refunds", async () => {
  const app = await under(courses("income:courses"));
  await app.play(
    capture("pay_1", 1000),
    refund("pay_1", "re_1", 300),
    payment("payment.created", { payment_id: "pay_1", reference: "course-1" }),
  );
  expect(await app.nets()).toEqual({ "assets:payments:main": 700, "income:courses": -700 });
});

it("leaves a deposit where its payer's name put it, once that name is erased", async () => {
  const app = await under([{ counterparty: "Example Person", account: "liabilities:loans" }]);
  await app.play(deposit());
  await app.post("/v1/erasures", { document: PERSON.document_number });
  await app.post("/v1/reclassifications");
  await app.replay();
  expect([await app.net("liabilities:loans"), (await app.verify()).problems]).toEqual([-1000n, []]);
});
