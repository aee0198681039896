import { parse } from "csv-parse/sync";
import { expect, it } from "vitest";
import { Client, SECRETS } from "../support/client.ts";
import { commanding, HOUR } from "../support/commanding.ts";
import { cop, credited, manual, newId } from "../support/events.ts";
import { tempFile } from "../support/launch.ts";
import { startListener } from "../support/listener.ts";
import { brebPayout, payout, payroll, quickSource, reaches, writesTo } from "../support/mono.ts";
import { cli } from "../support/process.ts";
import { sleep, until } from "../support/wait.ts";

const BOSS_TOKEN = newId("token");
const chat = [];
const listener = await startListener((request, response) =>
  request.on("data", (text) => chat.push(`${text}`)).on("end", () => response.end()),
);
const merchant = {
  ...quickSource().default,
  no_overdraft: ["liabilities:sellers"],
  second_approver_over: { COP: "5000" },
  tokens: { boss: { secret_env: "BOSS_TOKEN", scopes: ["read", "approve"] } },
};
const { app, mono, clock, hurry, move, read, resolve, transfersOf } = await commanding({
  merchants: { default: merchant },
  BOSS_TOKEN,
  ASIENTO_ALERT_URL: listener.url,
  timeout_ms: 10_000,
});
const boss = new Client(app.url, BOSS_TOKEN);

async function create(body) {
  const { status, json } = await app.post("/v1/batches", body);
  expect(status, json.message).toBe(201);
  return json;
}
const approve = ({ id, total }, by = boss) => by.post(`/v1/batches/${id}/approval`, { total });
const itemsOf = ({ id }) => app.list(`/v1/batches/${id}/items`);
const becomes = (batch, state) =>
  until(`the batch to be ${state}`, async () => {
    const now = await app.get(`/v1/batches/${batch.id}`);
    const [queued] = await app
      .get("/v1/commands", { batch: batch.id, state: "queued", limit: 1 })
      .then(({ data }) => data);
    if (queued) hurry(await read(queued));
    return now.state === state ? now : sleep(50);
  });
async function sent(body, state, ...faults) {
  const batch = await create(body);
  mono.faults.writes.push(...faults);
  expect((await approve(batch)).status).toBe(200);
  return becomes(batch, state);
}
const upload = (file, query) =>
  app.request("POST", `/v1/batches/files?${new URLSearchParams({ account_id: "acc_1", ...query })}`, file);

it("waits a week for a second person, then goes in the fewest calls, through a lost answer", async () => {
  const body = payroll(1003);
  body.items[5].params.account_id = "acc_2";
  const batch = await create(body);
  expect(batch).toMatchObject({
    state: "awaiting_approval",
    count: 1003,
    source_accounts: ["acc_1", "acc_2"],
    needs_second_approver: true,
  });
  expect([(await approve(batch, app)).code, (await approve({ ...batch, total: "1" })).code]).toEqual([
    "second_approver_needed",
    "total_differs",
  ]);
  await until("an alert", () => chat.join().includes(`Payouts that wait for approval: ${body.reference}`));
  clock.skip(7 * 24 * HOUR);
  expect(writesTo(mono)).toEqual([]);

  mono.faults.writes.push("drop");
  await Promise.all([approve(batch), approve(batch)]);
  await becomes(batch, "accepted");
  const calls = new Map(writesTo(mono).map(({ key, body }) => [key + body, JSON.parse(body).transfers.length]));
  expect([writesTo(mono).length, [...calls.values()].sort(), mono.rows.bank_transfer.length]).toEqual([
    4,
    [1, 1000, 2],
    1003,
  ]);
  const commands = await app.list("/v1/commands", { batch: batch.id });
  expect(commands.filter((command) => transfersOf(command)[0].id !== command.provider_id)).toEqual([]);
  const audit = (await app.list("/v1/audit")).filter(({ subject }) => subject === batch.id);
  expect(audit.map(({ action, token }) => `${token} ${action}`).slice(-2)).toEqual([
    "boss batch.approve",
    "ASIENTO_API_TOKEN batch.create",
  ]);
});

it("names every bad item at once, and keeps nothing", async () => {
  const live = await create(payroll(1));
  const body = payroll(9);
  const accountOf = (index) => body.items[index].params.payee.bank_account;
  accountOf(0).bank_code = "Banco Inventado";
  Object.assign(accountOf(1), { bank_code: "Billetera de Ejemplo", type: "checking_account" });
  accountOf(2).number = "1.23E+10";
  Object.assign(body.items[3].params.payee, { document_type: "NIT", document_number: "800197268-5" });
  const { source: _source, ...overCap } = brebPayout("big", {
    amount: cop(1_211_000_001),
    query: { format: "plain_key", value: `@${newId("key")}` },
  });
  body.items[4] = overCap;
  body.items[5].reference = body.items[0].reference;
  body.items[6].reference = `${live.reference}-0`;
  body.items[7].account = "liabilities:sellers:poor";
  body.items[8] = { kind: "card" };
  const { status, json } = await app.post("/v1/batches", body);
  expect([status, ...json.errors.map(({ path }) => path.replace(/params\/(payee\/(bank_account\/)?)?/, ""))]).toEqual([
    422,
    ..."0/bank_code 1/type 2/number 3/document_number 4/amount 5/reference 6/reference 7/account 8/kind 8/reference 8/params"
      .split(" ")
      .map((path) => `#/items/${path}`),
  ]);
  expect(await app.list("/v1/commands", { reference: body.items[1].reference })).toEqual([]);
});

it("pays a file once, sent twice at once, under another name or saved again", async () => {
  const file =
    "Nombre;Tipo doc;Cédula;Banco;Tipo cuenta;Cuenta;Valor\nAna;CC;52123456;ejemplo;Ahorros;0012;10\nAna;CC;52123456;7;Ahorros;0012;10\n";
  const answers = await Promise.all(["a", "a", "b"].map((reference) => upload(file, { reference })));
  expect(answers.map(({ status }) => status).sort()).toEqual([201, 409, 409]);
  const { json: batch } = answers.find(({ status }) => status === 201);
  expect(batch.warnings).toContain("row 2 and row 3 pay the same amount to the same payee.");
  expect((await itemsOf(batch))[0]).toMatchObject({
    reference: `${batch.reference}/2`,
    destination: { bank: "007", account_number: "0012" },
  });
  expect((await upload(file.replaceAll(";", ","), { reference: "c" })).code).toBe("batch_repeated");
  expect((await upload(file, { reference: "april", repeats: batch.id })).status).toBe(201);
  expect((await upload(file, { reference: "may", repeats: batch.id })).code).toBe("batch_repeated");
});

const cancel = ({ id }) => app.post(`/v1/batches/${id}/cancellation`);
const retry = ({ id }) => app.post(`/v1/batches/${id}/retries`);

it("pays a file once through a cancellation and a retry, in either order", async () => {
  const fileOf = (key) => `Llave;Valor\n@${key};10,00`;
  const [first, second] = [newId("key"), newId("key")];
  const canceled = [];
  for (const reference of [first, second]) {
    canceled.push((await upload(fileOf(reference), { reference })).json);
    await cancel(canceled.at(-1));
  }
  const answers = [
    await retry(canceled[0]),
    await upload(fileOf(first), { reference: newId("again") }),
    await upload(fileOf(second), { reference: newId("again") }),
    await retry(canceled[1]),
  ];
  expect(answers.map(({ status, code }) => code ?? status)).toEqual([201, "batch_repeated", 201, "batch_repeated"]);
});

it("knows a file without references by the payments of one that had them", async () => {
  const key = newId("key");
  await upload(`Referencia;Llave;Valor\n${key};@${key};10,00`, { reference: newId("with") });
  expect((await upload(`Llave;Valor\n@${key};10,00`, { reference: newId("without") })).code).toBe("batch_repeated");
});

it("retries an item that fails late without those that were retried before", async () => {
  const batch = await sent(payroll(2), "accepted");
  const retries = [];
  for (const item of await itemsOf(batch)) {
    await move(await read(item), "declined");
    retries.push((await retry(batch)).json);
  }
  expect(retries).toMatchObject([
    { reference: `${batch.reference}-retry`, total: "1000" },
    { reference: `${batch.reference}-retry-2`, total: "1001" },
  ]);
  expect(await app.list(`/v1/batches/${batch.id}/items`, { only: "unpaid" })).toEqual([]);
});

it("does not retry a refund as a plain payout", async () => {
  const [{ resource_id: refund_of }] = await app.play(credited({ amount: 9000 }));
  const { json } = await app.post("/v1/commands", payout(newId("refund"), 9000, { refund_of }));
  await cancel({ id: json.batch });
  expect((await retry({ id: json.batch })).code).toBe("nothing_to_retry");
});

it("holds its money and references until it is canceled", async () => {
  const account = "liabilities:sellers:ana";
  await app.post("/v1/journals", manual("assets:bank", account, 2500));
  const body = payroll(2, { account });
  const batch = await create(body);
  expect((await app.list("/v1/balances", { account }))[0].available).toBe("499");
  expect((await app.post("/v1/commands", payout(body.items[1].reference))).status).toBe(409);
  expect((await app.post(`/v1/commands/${(await itemsOf(batch))[0].id}/cancellation`)).code).toBe("not_cancelable");
  expect((await boss.post(`/v1/batches/${batch.id}/cancellation`)).json.state).toBe("canceled");
  expect((await approve(batch)).code).toBe("batch_canceled");
  expect((await approve(await create(body), app)).status).toBe(200);
  await until("its call", () => writesTo(mono).length);
});

it("frees only a declined item, exports each row, and offers the unpaid as a new batch", async () => {
  const body = payroll(3, { account: "expenses:payroll" });
  const batch = await sent(body, "accepted");
  for (const [index, item] of (await itemsOf(batch)).entries())
    await mono.move("bank_transfer", transfersOf(item)[0], index === 1 ? "declined" : "approved");
  await becomes(batch, "partly_paid");
  expect(await app.net("expenses:payroll")).toBe(2002n);
  const rows = parse(await app.get(`/v1/batches/${batch.id}/results`), { bom: true, columns: true });
  expect(rows.map((row) => [row["Account number"], row.Amount, row.State].join())).toEqual(
    ["10.00,settled", "10.01,failed", "10.02,settled"].map(
      (rest, index) => `${body.items[index].params.payee.bank_account.number},${rest}`,
    ),
  );

  const retry = () => app.post(`/v1/batches/${batch.id}/retries`, { reference: newId("again") });
  const { json: again } = await retry();
  expect((await itemsOf(again)).map(({ reference, account }) => [reference, account])).toEqual([
    [body.items[1].reference, "expenses:payroll"],
  ]);
  expect((await retry()).code).toBe("nothing_to_retry");

  // The bank pays the first after all, while the second waits.
  await mono.move("bank_transfer", transfersOf((await itemsOf(batch))[1])[0], "approved");
  await app.settled();
  expect((await approve(again)).json.message).toContain("did not fail after all");
});

it.for([
  [[], "rejected"],
  [["drop"], "unknown"],
])("sorts a partly rejected Bre-B answer, after %j", async ([faults, state]) => {
  const items = [5, 1_100_000_000].map((amount) => {
    const { source: _source, ...item } = brebPayout(newId("breb"), {
      amount: cop(amount),
      query: { format: "plain_key", value: `@${newId("key")}` },
    });
    return item;
  });
  const batch = await sent(
    { source: "mono", reference: newId("b"), items },
    faults.length ? "unknown" : "accepted",
    ...faults,
  );
  const [paid] = await itemsOf(batch);
  await reaches(app, paid, "accepted");
  expect((await itemsOf(batch)).map((item) => item.state)).toEqual(["accepted", state]);
  expect(mono.rows.outgoing_transfer.filter(({ external_id }) => external_id === paid.id)).toHaveLength(1);
});

it("resends an unknown call whole, unless one of its items has been given up", async () => {
  const doubtful = () => sent(payroll(3), "unknown", { status: 504 }, { status: 401 });
  const [first, second] = [await doubtful(), await doubtful()];
  const ids = (await itemsOf(first)).map(({ id }) => id);
  expect((await app.post("/v1/commands/resolutions", { ids, action: "resend", note: "Back" })).json.resolved).toBe(3);
  await becomes(first, "accepted");
  const [one, other] = await itemsOf(second);
  await resolve(one, "not_paid");
  expect((await resolve(other, "resend")).code).toBe("call_changed");
});

it("says when Mono waits for its administrator's code, and when Mono cancels or doubts a batch", async () => {
  mono.asksForCode = true;
  for (const [type, state] of [
    ["batch_sent", "accepted"],
    ["batch_canceled", "failed"],
    ["batch_duplicated", "unknown"],
  ]) {
    const batch = await sent(payroll(2), "awaiting_code");
    expect(batch.progress).toMatchObject([
      { count: 2, reason: "Mono waits for an administrator's code for its batch" },
    ]);
    await mono.tellOfBatch(type, transfersOf((await itemsOf(batch))[0])[0]);
    await becomes(batch, state);
  }
  mono.asksForCode = false;
});

it("makes a large single payout wait, and sends a checkout's link past a payroll that hangs", async () => {
  const { json: large } = await app.post("/v1/commands", payout(newId("large"), 5001));
  expect([large.state, (await approve({ id: large.batch, total: 5001 }, app)).status]).toEqual([
    "awaiting_approval",
    403,
  ]);
  await approve({ id: large.batch, total: 5001 });
  await reaches(app, large, "accepted");

  mono.faults.writes.push("stall");
  const batch = await create(payroll(2));
  await approve(batch);
  await until("its call", () => !mono.faults.writes.length);
  const link = { source: "mono", kind: "collection_link", reference: newId("order"), params: { account_id: "acc_1" } };
  await reaches(app, (await app.post("/v1/commands", link)).json, "accepted");
  expect([
    (await app.get(`/v1/batches/${batch.id}`)).state,
    (await app.post(`/v1/batches/${batch.id}/cancellation`)).code,
  ]).toEqual(["sending", "not_cancelable"]);
});

it("does the job from the command line, and verifies", async () => {
  const run = async (token, ...args) =>
    cli(["batches", ...args], { ASIENTO_API_TOKEN: token, ASIENTO_URL: app.url }, process.cwd());
  const made = await run(
    SECRETS.ASIENTO_API_TOKEN,
    "upload",
    "examples/payroll.csv",
    "--reference",
    "cli",
    "--account-id",
    "acc_1",
    "--json",
  );
  const { id } = JSON.parse(made.stdout);
  expect((await run(BOSS_TOKEN, "show", id)).stdout).toMatch(
    /Example Payee Three +1000000003 +@example +1,423,500.00 COP/,
  );
  expect((await run(BOSS_TOKEN, "approve", id, "--total", "5773500,50")).code).toBe(0);
  const again = await run(
    SECRETS.ASIENTO_API_TOKEN,
    "upload",
    tempFile("bad.csv", `Llave;Valor\n${"@a;x\n".repeat(5)}`),
    "--reference",
    "bad",
    "--account-id",
    "a",
  );
  expect(again.stderr.match(/row \d, amount/g)).toHaveLength(5);
  expect((await app.verify()).problems).toEqual([]);
});
