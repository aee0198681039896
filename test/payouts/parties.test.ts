import { expect, it } from "vitest";
import { capture, cop, manual, newId, refund } from "../support/events.ts";
import { payout } from "../support/mono.ts";
import { orderOf } from "../support/orders.ts";
import { cli } from "../support/process.ts";
import { bankAccount, marketplace } from "../support/sellers.ts";
import { until } from "../support/wait.ts";

const { app, mono, approver, addSeller, newPrefix, run } = await marketplace();
const approve = ({ id, total }) => approver.post(`/v1/batches/${id}/approval`, { total });
const itemsOf = ({ id }) => app.list(`/v1/batches/${id}/items`);
const upload = (file) => app.request("POST", "/v1/parties/files", file, { "content-type": "text/csv" });

it("pays a party by its id, and its money to nobody else", async () => {
  const { id, account, destination } = await addSeller(newPrefix(), 5000);
  expect((await app.post("/v1/commands", payout(newId("w"), 100, { account }))).code).toBe("destination_differs");
  const { json } = await app.post("/v1/commands", {
    source: "mono",
    party: id,
    reference: newId("w"),
    params: { account_id: "acc_1", amount: cop(100) },
  });
  const sent = await until("its transfer", () =>
    mono.rows.bank_transfer.find(({ entity_id }) => entity_id === json.id),
  );
  expect(sent.payee.bank_account.number).toBe(destination.number);
  expect(await app.list("/v1/commands", { party: id })).toMatchObject([{ id: json.id, account }]);
});

it("changes a destination only with a second person, and tells the next approver", async () => {
  const prefix = newPrefix();
  const party = await addSeller(prefix, 5000);
  const {
    json: { pending, destination },
  } = await app.post("/v1/parties", { ...party, destination: bankAccount("999000999") });
  const path = `/v1/parties/${party.id}/approval`;
  expect([destination, (await app.get("/v1/status")).parties.awaiting_approval]).toEqual([party.destination, 1]);
  expect((await app.post(path, { change: pending.change })).code).toBe("second_approver_needed");
  expect((await approver.post(path, { change: "another" })).code).toBe("change_differs");
  expect((await approver.post(path, { change: pending.change })).json).toMatchObject({
    pending: null,
    destination: { number: "999000999" },
  });
  expect((await run(prefix)).json.warnings).toEqual([expect.stringContaining(party.id)]);
});

it("takes a name in other spacing or with loose accents for the same, and refuses a blank one", async () => {
  const party = await addSeller(newPrefix(), 5000, { name: "José Pérez" });
  const sendAs = (name) => app.post("/v1/parties", { ...party, name });
  expect((await sendAs(" José  Pérez".normalize("NFD"))).json).toMatchObject({ name: "José Pérez", pending: null });
  expect((await sendAs("  ")).json.errors).toMatchObject([{ path: "#/name" }]);
});

it("lists who a run leaves out and why, and pays once under runs at the same time", async () => {
  const prefix = newPrefix();
  const paid = await addSeller(prefix, 5000);
  await addSeller(prefix, 10);
  await app.post(`/v1/parties/${(await addSeller(prefix, 5000)).id}/pause`);
  await addSeller(prefix, 5000, { destination: undefined });
  await app.post("/v1/journals", manual("assets:mono:acc_1", `${prefix}:unknown`, 5000));
  const answers = await Promise.all([1, 2, 3].map(() => run(prefix, { minimum: 100 })));
  const { json: batch } = answers.find(({ status }) => status === 201);
  expect(answers.map(({ code }) => code).sort()).toEqual(["nobody_to_pay", "nobody_to_pay", undefined]);
  expect(batch.skipped.map(({ code }) => code)).toEqual([
    "below_minimum",
    "party_paused",
    "no_destination",
    "no_party",
  ]);
  expect(await itemsOf(batch)).toMatchObject([{ party: paid.id, amount: "5000" }]);
});

it("drops a seller who was paused after the run, pays the others, and retries her at today's destination", async () => {
  const prefix = newPrefix();
  const [ana, beto] = [await addSeller(prefix, 5000), await addSeller(prefix, 6000)];
  const { json: batch } = await run(prefix);
  await app.post(`/v1/parties/${ana.id}/pause`);
  expect((await approve(batch)).status).toBe(200);
  await until("the call", async () => (await itemsOf(batch))[1].state === "accepted");
  expect(await itemsOf(batch)).toMatchObject([{ party: ana.id, state: "canceled" }, { party: beto.id }]);

  await app.post(`/v1/parties/${ana.id}/pause`, { undo: true });
  const {
    json: { pending },
  } = await app.post("/v1/parties", { ...ana, destination: { key: "@ana" } });
  await approver.post(`/v1/parties/${ana.id}/approval`, { change: pending.change });
  const { json: retry } = await app.post(`/v1/batches/${batch.id}/retries`);
  expect(await itemsOf(retry)).toMatchObject([{ kind: "breb_transfer", amount: "5000", destination: { key: "@ana" } }]);
});

it("takes a spreadsheet as people save it, whole or not at all", async () => {
  const header =
    "Vendedores de marzo\n\nCÓDIGO;Nombre;Tipo de documento;Documento;Banco;Tipo de cuenta;Número de cuenta\n";
  const good = "caro;Carolina Ejemplo;Cédula;1.000.000.031;007;Ahorros;000-000-031\n";
  expect((await upload(`${header}${good}dora;Dora;CC;1000000032;007;Ahorros;1,2E+10\n`)).json.errors).toMatchObject([
    { path: "#/rows/5/account_number" },
  ]);
  expect([(await upload(header + good)).json, (await upload(`${header}\n${good}`)).json]).toMatchObject([
    { created: 1 },
    { unchanged: 1 },
  ]);
  expect(await app.get("/v1/parties/caro")).toMatchObject({
    document_number: "1000000031",
    account: "liabilities:sellers:caro",
    destination: bankAccount("000000031"),
  });
});

it("gives a seller a statement of her own part alone, and erases her like anyone", async () => {
  const [ana, beto] = [await addSeller("liabilities:sellers"), await addSeller("liabilities:sellers")];
  const order = orderOf({ [ana.account]: 6000, [beto.account]: 3000, "income:commission": 900 });
  await app.post("/v1/expected-payments", order);
  await app.play(
    capture("pay_1", 9900, { reference: order.reference, payer: { name: "Some Buyer" } }),
    refund("pay_1", "re_1", 990),
  );
  const statement = await app.get(`/v1/parties/${ana.id}/statement`);
  expect(statement).toMatchObject({
    orders: [{ gross: "6600", commission: "600", refunds: "600", net: "5400" }],
    closing_balance: "5400",
  });
  const printed = await cli(["parties", "statement", ana.id], { ASIENTO_URL: app.url, ASIENTO_API_TOKEN: app.token });
  const exported = await app.get("/v1/exports/party-statement", { party: ana.id, format: "csv" });
  expect([printed.stdout, `${exported}`]).toEqual([
    expect.stringMatching(/Closing balance +54.00 COP/),
    expect.stringContaining("Saldo final"),
  ]);
  expect(JSON.stringify(statement) + exported).not.toMatch(new RegExp(`Some Buyer|${beto.id}`));

  await app.post("/v1/erasures", { document: ana.document_number });
  expect(JSON.stringify({ ...(await app.get(`/v1/parties/${ana.id}`)), id: null, account: null })).not.toMatch(
    new RegExp(`${ana.name}|${ana.document_number}`),
  );
});
