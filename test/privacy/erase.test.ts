import { gzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { Client, SECRETS } from "../support/client.ts";
import { commanding, HOUR } from "../support/commanding.ts";
import { capture, credited, manual, mono as monoEvent, PERSON } from "../support/events.ts";
import { launch } from "../support/launch.ts";
import { payout } from "../support/mono.ts";
import { cli } from "../support/process.ts";
import { RELEASED, releasedStorage } from "../support/released.ts";
import { until } from "../support/wait.ts";

const ANA = { name: "Ana Núñez Ruiz", document_type: "CC", document_number: "7700112233", email: "ana@example.com" };
const TRACES = /N[úu]?[ñn]ez|u00d1EZ|7\.?700\.?112\.?233|ana@example|55501234/i;
const ANAS_ACCOUNT = { bank_code: "007", number: "55501234", type: "savings_account" };
const toAna = (reference) => {
  const body = payout(reference);
  return { ...body, params: { ...body.params, payee: { ...ANA, bank_account: ANAS_ACCOUNT } } };
};

const LISTS = ["journals", "changes", "exceptions?state=all", "commands", "audit", "events", "statements/1"];
const EXPORTS = ["journals", "journals?format=hledger", "statement?account=assets"].map((path) => `exports/${path}`);

/** All that the API says, and on PostgreSQL every row of every table. */
async function everything(app, client = app) {
  const paths = [...LISTS, ...EXPORTS, ...(await app.list("/v1/commands")).map(({ id }) => `commands/${id}`)];
  for (const { source, event_id, resource_kind, resource_id } of await app.list("/v1/events")) {
    paths.push(
      ...["", "/raw", "/raw?delivery=2", "/raw?delivery=3"].map((end) => `events/${source}/${event_id}${end}`),
    );
    paths.push(`resources/${source}/${resource_kind}/${resource_id}`);
  }
  const answers = await Promise.all(paths.map((path) => client.request("GET", `/v1/${path}`)));
  const said = answers.map(({ status, bytes, json }) => (status === 200 ? bytes : json.message));
  if (app.storage.DATABASE_URL && client === app) {
    for (const { tablename } of await app.sql("select tablename from pg_tables where schemaname = 'public'"))
      for (const row of await app.sql(`select * from ${tablename}`)) said.push(Object.values(row).join());
  }
  return said.join("\n");
}

/** Puts the person in every place that can hold one. */
async function fill({ app, submit, ends, move }) {
  const events = [
    credited({ id: "cint_1", payer: ANA, note: "De Anita" }),
    credited({ id: "cint_1", state: "created", payer: { name: "A. Núñez" }, time: -5 }),
    credited({ id: "cint_2" }),
    credited({ id: "cint_3", payer: ANA, amount: -1 }),
    monoEvent("something_new", { customer: ANA }),
    { source: "mono", body: gzipSync(JSON.stringify(credited({ payer: ANA }).body)) },
    { source: "mono", body: `name=Ana&document=${ANA.document_number}` },
    { source: "mono", body: '{"event":{"type":"note","data":"Llam\\u00f3 ANA N\\u00da\\u00d1EZ RUIZ"}}' },
    capture("pay_1", 5),
  ];
  const { body } = events.at(-1);
  events.push({ source: "payments", body: { ...body, data: { ...body.data, payer: ANA } } });
  await app.play(...events);
  await move(await ends(await submit(toAna("salary-1"))), "approved");
  const refusal = { errors: [{ error_code: "invalid", message: "account 55501234 is closed" }] };
  await ends(await submit(toAna("salary-2"), { status: 400, body: refusal }));
  const labels = {
    counterparty_name: ANA.name,
    counterparty_document: "7.700.112.233",
    description: "Arriendo de Anita",
  };
  await app.post("/v1/journals", manual("expenses:rent", "assets:bank", 9, "2026-03-15", labels), "rent");
  const [exception] = await app.list("/v1/exceptions");
  await app.post(`/v1/exceptions/${exception.id}/resolution`, { action: "dismiss", note: `Llamé a ${ANA.name}` });
  await app.post(
    "/v1/statements?account=assets:other",
    "fecha,valor,descripcion\n2026-03-25,80,PAGO NUNEZ RUIZ ANA\n2026-03-25,-1,GMF",
  );
  await app.post("/v1/statements/1/bookings", { row: 2, account: "income:other" });
  return events;
}

describe("an erasure", async () => {
  const steps = await commanding();
  const { app } = steps;
  const erase = async (more = {}) => (await app.post("/v1/erasures", { document: "7 700.112.233", ...more })).json;
  const events = await fill(steps);
  const balances = await app.list("/v1/balances");

  it("reports what is held on the person, and nothing of another", async () => {
    const { json } = await app.post("/v1/personal-data/reports", { document: ANA.document_number });
    expect([...new Set(json.records.map(({ kind }) => kind))].sort().join(" ")).toBe(
      "audit_entry change command event exception journal resource statement stored_answer",
    );
    expect(json.records.find(({ kind }) => kind === "event").data["body.event.data.payer.email"]).toBe(ANA.email);
    expect([json.journals.length, JSON.stringify(json).includes(PERSON.name)]).toEqual([4, false]);
  });

  it("changes nothing in a dry run, and with keep_identity leaves only the name and the document", async () => {
    const before = await everything(app);
    const counts = await erase({ dry_run: true, keep_identity: true });
    expect(await everything(app)).toBe(before);
    expect(await erase({ keep_identity: true })).toEqual({ ...counts, dry_run: false });
    expect(await everything(app)).not.toMatch(/ana@example|55501234|Anita/);
    expect(await app.get("/v1/journals/1")).toMatchObject({
      counterparty_name: ANA.name,
      counterparty_document: ANA.document_number,
    });
  });

  it("leaves the person nowhere, after redeliveries and a replay too, and the books as they were", async () => {
    const journals = (await app.list("/v1/journals")).length;
    expect(await erase()).toMatchObject({ journals: 3, commands: 2, kept_commands: [], warnings: [] });
    const receipts = (await app.play(...events)).map(({ answer }) => answer);
    expect(receipts).toEqual([...Array(9).fill("duplicate"), "conflict"]);
    await app.replay();
    const said = await everything(app);
    expect([said.match(TRACES)?.[0], said.includes(PERSON.name)]).toEqual([undefined, true]);
    expect([await app.list("/v1/balances"), (await app.list("/v1/journals")).length]).toEqual([balances, journals]);
    expect(await app.verify()).toMatchObject({ ok: true, problems: [] });
    expect(await erase()).toMatchObject({ events: 0, journals: 0, commands: 0, other_records: 0 });
    expect(await app.list("/v1/audit")).toContainEqual(
      expect.objectContaining({ action: "erasure.whole", detail: expect.stringContaining("journals: 3") }),
    );
  });

  it("keeps a payout that may still be sent and a reference, and says so", async () => {
    const queued = await steps.submit(toAna("cc-7700112233"), { status: 429, retry_after: "600" });
    await steps.attempted(queued);
    const { code, stdout } = await cli(["erase", ANA.document_number], { ...SECRETS, ASIENTO_URL: app.url });
    expect([code, stdout]).toEqual([
      0,
      expect.stringMatching(/commands 0.*may still be sent.*stays where it is a reference/s),
    ]);
    steps.clock.skip(HOUR);
    await steps.ends(queued);
    expect(steps.transfersOf(queued)).toMatchObject([{ payee: { name: ANA.name } }]);
    expect(await erase()).toMatchObject({ commands: 1, kept_commands: [] });
  });

  it.skipIf(!app.storage.DATABASE_URL)("opens no other column, and verify still sees a changed body", async () => {
    const erasing = "set asiento.erasing = on;";
    for (const statement of [
      "update journal_rows set counterparty_name = 'x'",
      "update inbox_events set body = ''",
      "update commands set body = ''",
      `${erasing} update journal_rows set reference = 'x'`,
      `${erasing} update inbox_events set event_key = ''`,
      `${erasing} delete from audit_entries`,
    ])
      await expect(app.sql(statement), statement).rejects.toThrow("append-only");
    await app.sql(`${erasing} update inbox_events set body = body || ' ' where seq = 1`);
    expect((await app.verify()).problems).toMatchObject([{ kind: "event" }]);
  });
});

it("erases a person from what version 0.1 stored", async () => {
  const app = await launch(await releasedStorage());
  for (const { id } of await app.list("/v1/commands", { state: "queued" }))
    await app.post(`/v1/commands/${id}/cancellation`);
  const ids = (await app.list("/v1/commands", { state: "unknown" })).map(({ id }) => id);
  await app.post("/v1/commands/resolutions", { ids, action: "not_paid", note: "Asked Mono" });
  expect((await app.post("/v1/erasures", { document: PERSON.document_number })).json.kept_commands).toEqual([]);
  for (const event of RELEASED.events) await app.deliver(event);
  const said = await everything(app);
  expect([said.match(/Example Person|1000000009/)?.[0], said.includes("Second Person")]).toEqual([undefined, true]);
  expect(await app.verify()).toMatchObject({ ok: true, problems: [] });
});

it("erases what is older than the retention by itself, and nothing newer", async () => {
  const first = await commanding();
  await fill(first);
  await first.app.stop();
  const after = async (days, retention) => {
    const options = { clock: () => Date.now() + days * 24 * HOUR };
    return launch({ ...first.app.storage, merchants: { default: { retention } }, options });
  };
  const runs = async (app) => (await app.list("/v1/audit")).filter(({ action }) => action === "erasure.retention");
  const early = await after(29, { days: 30, keep_identity: false });
  await early.verify();
  expect([await runs(early), (await everything(early)).includes(ANA.email)]).toEqual([[], true]);
  await early.stop();

  const due = await after(31, { days: 30 });
  await until("the retention's run", async () => (await runs(due)).length);
  expect([(await everything(due)).includes(ANA.email), (await due.get("/v1/journals/1")).counterparty_name]).toEqual([
    false,
    ANA.name,
  ]);
  await due.stop();

  const whole = await after(32, { days: 30, keep_identity: false });
  await until("the next run", async () => (await runs(whole)).length === 2);
  expect(await everything(whole)).not.toMatch(/Example Person|7700112233|"Ana Núñez Ruiz"/);
  expect(await whole.verify()).toMatchObject({ ok: true, problems: [] });
});

it("shows no name, document or typed text to a token that is set so, in the API or the console", async () => {
  const first = await commanding();
  await fill(first);
  await first.app.stop();
  const SUPPORT = "support-token-0123456789";
  const tokens = { support: { secret_env: "SUPPORT", scopes: ["read", "operate"], personal_data: false } };
  const app = await launch({ ...first.app.storage, SUPPORT, merchants: { default: { tokens } } });
  const support = new Client(app.url, SUPPORT);
  const anyone = new RegExp(`${TRACES.source}|Example Person|Anita`, "i");
  expect([await everything(app), await everything(app, support)].map((said) => anyone.test(said))).toEqual([
    true,
    false,
  ]);
  expect((await support.post("/v1/erasures", { document: ANA.document_number })).code).toBe("personal_data_hidden");

  const form = {
    method: "POST",
    headers: { origin: app.url },
    body: new URLSearchParams({ token: SUPPORT }),
    redirect: "manual",
  };
  const cookie = (await fetch(`${app.url}/console/sign-in`, form)).headers
    .getSetCookie()
    .map((each) => each.split(";")[0])
    .join("; ");
  const pages = new Set(["/console", "/console/exceptions?state=resolved", "/console/commands?state=rejected"]);
  for (const page of pages) {
    const text = await (await fetch(app.url + page, { headers: { cookie } })).text();
    expect(text.match(anyone)?.[0], page).toBeUndefined();
    for (const [, link] of text.matchAll(/href="(\/console[^"]*)"/g))
      if (!/lang=|xlsx|from=|assets\//.test(link)) pages.add(link.replaceAll("&amp;", "&"));
  }
  expect([...pages].join()).toMatch(/timeline.*statements\/1|statements\/1.*timeline/);
});
