import { describe, expect, it } from "vitest";
import { AlegraStandIn } from "../../src/accounting/alegra/stand-in.ts";
import { SiigoStandIn } from "../../src/accounting/siigo/stand-in.ts";
import { loadConfig } from "../../src/config/load.ts";
import { afterFile } from "../support/cleanups.ts";
import { SECRETS } from "../support/client.ts";
import { capture, credited, manual, newId, PERSON } from "../support/events.ts";
import { launch } from "../support/launch.ts";
import { orderOf } from "../support/orders.ts";
import { until } from "../support/wait.ts";

async function start(program) {
  await program.start();
  afterFile(() => program.stop());
  let ahead_ms = 0;
  const options = { clock: () => Date.now() + ahead_ms };
  const app = await launch({ ...program.env, options });
  const target = program instanceof SiigoStandIn ? "siigo" : "alegra";
  const body = (more) => ({ target, through: "2026-03-31", ...more });
  return {
    app,
    body,
    options,
    skip: (ms) => (ahead_ms += ms),
    send: (more) => app.run("/v1/voucher-runs", body(more)),
  };
}

const linesOf = ({ items }) =>
  items.map(
    ({ account, customer, value }) => `${account.movement} ${account.code} ${customer.identification} ${value}`,
  );
const fee = (amount, day = "2026-03-15") =>
  manual("expenses:bank", "assets:bank", amount, day, { description: "L'banco <3" });

it("would call each program's own host", () => {
  const env = { ...SECRETS, SIIGO_USERNAME: "a", SIIGO_ACCESS_KEY: "b", ALEGRA_EMAIL: "c", ALEGRA_TOKEN: "d" };
  expect(loadConfig(env).merchants[0].voucher_logins).toMatchObject({
    siigo: { url: "https://api.siigo.com" },
    alegra: { url: "https://api.alegra.com/api/v1" },
  });
});

describe.concurrent("vouchers", () => {
  it("name what is missing before any is sent, and then put a seller's money under her and an invoiced sale under customers", async () => {
    const siigo = new SiigoStandIn();
    const { app, send } = await start(siigo);
    const order = orderOf({ "liabilities:sellers:ana": 90_050, "income:commission": 10_000 });
    await app.post("/v1/expected-payments", order);
    await app.post("/v1/journals", manual("assets:bank", "equity:opening", 5));
    await app.play(credited({ external_id: order.reference, amount: 100_050 }), capture(newId("pay"), 500));
    siigo.unknown.add(PERSON.document_number);
    expect([await send(), siigo.writes]).toMatchObject([
      { state: "failed", problems: [/sellers:ana/, /1000000009/].map((pattern) => expect.stringMatching(pattern)) },
      [],
    ]);
    siigo.unknown.clear();
    await app.post("/v1/parties", { id: "ana", name: "Ana", document_type: "CC", document_number: "1000000007" });
    expect(await send()).toMatchObject({ state: "done", sent: 2 });
    expect(siigo.journals.map(linesOf)).toEqual([
      ["Debit 11200501 1000000009 1000.5", "Credit 28150501 1000000007 900.5", "Credit 13050501 1000000007 100"],
      ["Debit 13809501 222222222222 5", "Credit 13050501 222222222222 5"],
    ]);
  });

  it.for([false, true])(
    "reach Siigo once through lost answers and forgotten keys, with automatic numbers: %s",
    async (isAutomatic) => {
      const siigo = Object.assign(new SiigoStandIn(), { isAutomatic });
      const { app, send } = await start(siigo);
      for (const amount of [1, 2]) await app.post("/v1/journals", fee(amount));
      siigo.beforeAnswer = async () => siigo.keys.clear();
      siigo.writeFaults.push("drop", { status: 429 }, { status: 503, is_done: true });
      await send();
      await app.post("/v1/journals", fee(3, "2026-03-01"));
      expect(await send()).toMatchObject({ state: "done", vouchers: 1 });
      expect(siigo.journals.map(({ items }) => items[0].value)).toEqual([0.01, 0.02, 0.03]);
    },
  );

  it("stop at a refusal, and go with the corrected code in the next run", async () => {
    const siigo = new SiigoStandIn();
    const { app, send } = await start(siigo);
    for (const amount of [1, 2]) await app.post("/v1/journals", fee(amount));
    siigo.unknown.add("53050501");
    expect([await send(), siigo.writes.length]).toMatchObject([
      { state: "failed", sent: 0, error: expect.stringMatching(/Asiento #1.*invalid_account/) },
      1,
    ]);
    await app.post("/v1/accounts", { account: "expenses:bank", code: "53050502" });
    expect(await send()).toMatchObject({ state: "done", sent: 2 });
  });

  it("that were in a file are not sent without asking, and those sent are in no later file", async () => {
    const siigo = new SiigoStandIn();
    const { app, body, send } = await start(siigo);
    const file = () => app.request("GET", "/v1/exports/journals?format=siigo&from=2026-03-10");
    await app.post("/v1/journals", fee(1, "2026-03-01"));
    await app.get("/v1/exports/journals", { format: "siigo" });
    await app.post("/v1/journals", fee(2));
    expect((await app.post("/v1/voucher-runs", body())).code).toBe("already_exported");
    expect([await send({ exported: "skip" }), await send(), (await file()).code]).toMatchObject([
      { sent: 1 },
      { vouchers: 0 },
      "nothing_to_export",
    ]);
    expect(await send({ exported: "send" })).toMatchObject({ sent: 1 });
  });

  it("reach Alegra once through a crash during the call, a lost request and its limit, and after a restore", async () => {
    const alegra = new AlegraStandIn();
    const { app, body, options, skip, send } = await start(alegra);
    const events = [capture("pay_1", 100), capture("pay_2", 200, {}, 20)];
    await app.play(...events);
    expect(await send({ dry_run: true })).toMatchObject({ problems: [expect.stringContaining("13050501, 13809501")] });
    for (const code of ["13050501", "13809501"]) alegra.codes.add(code);
    alegra.writeFaults.push(
      "hang",
      { status: 400, body: { code: 429, headers: { "x-rate-limit-reset": 1 } } },
      { status: 504 },
    );
    const { id } = (await app.post("/v1/voucher-runs", body())).json;
    await until("the first call", () => alegra.journals.length);
    await app.stop();

    const next = await launch({ ...alegra.env, ...app.storage, options });
    await until("the run's end", async () => {
      if (alegra.writes.length === 3) skip(1000);
      return (await next.get(`/v1/voucher-runs/${id}`)).state === "done";
    });
    const restored = await launch(alegra.env);
    await restored.play(...events);
    expect([
      await restored.run("/v1/voucher-runs", body()),
      alegra.journals.map(({ entries }) => entries[0].debit),
    ]).toMatchObject([{ state: "done" }, [1, 2]]);
  });
});
