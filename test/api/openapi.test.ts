import { Ajv2020 } from "ajv/dist/2020.js";
import { expect, it } from "vitest";
import { SECRETS, signatureOf } from "../support/client.ts";
import { commanding } from "../support/commanding.ts";
import { capture, cop, credited, deposit, manual, refund } from "../support/events.ts";
import { startListener } from "../support/listener.ts";
import { payout, payroll, quickSource } from "../support/mono.ts";
import { until } from "../support/wait.ts";

const chat = await startListener((request, response) => response.writeHead(request.url === "/chat" ? 200 : 500).end());
const { app, mono, clock, submit, unknown, attempted } = await commanding({
  merchants: { default: { ...quickSource().default, second_approver_over: { COP: "100000000" } } },
  ...{ SIIGO_API_URL: chat.url, SIIGO_USERNAME: "books", SIIGO_ACCESS_KEY: "key" },
  ASIENTO_ALERT_URL: `${chat.url}/chat`,
  ASIENTO_NOTIFY_URL: `${chat.url}/refuses`,
  ASIENTO_NOTIFY_SECRET: SECRETS.PAYMENTS_WEBHOOK_SECRET,
});
const document = await app.get("/openapi.json");
const ajv = new Ajv2020({ strict: false, validateFormats: false });
const operations = Object.entries(document.paths).flatMap(([path, methods]) =>
  Object.entries(methods).map(([method, operation]) => ({ path, method: method.toUpperCase(), ...operation })),
);
const untried = new Set(operations.map(({ operationId }) => operationId));

function expectFit(schema, value, what) {
  const fits = ajv.compile({ ...schema, components: document.components });
  expect(fits(value) ? [] : fits.errors, what).toEqual([]);
}

/** Calls an operation as a generated client would, and holds the request and the answer against the document. */
async function call(id, parameters = {}, body = undefined, headers = {}) {
  const operation = operations.find(({ operationId }) => operationId === id);
  const query = new URLSearchParams();
  let { path } = operation;
  for (const [name, value] of Object.entries(parameters)) {
    const parameter = operation.parameters.find((each) => each.name === name);
    expectFit(parameter.schema, value, `${id}'s ${name}`);
    if (parameter.in === "path") path = path.replace(`{${name}}`, value);
    else query.set(name, value);
  }
  if (typeof body === "object")
    expectFit(operation.requestBody.content["application/json"].schema, body, `${id}'s body`);
  const { status, json } = await app.request(operation.method, `${path}?${query}`, body, {
    "x-idempotency-key": crypto.randomUUID(),
    ...headers,
  });
  expect(operation.responses[status], `${id} answered ${status}: ${json?.message}`).toBeDefined();
  if (json) expectFit(operation.responses[status].content["application/json"].schema, json, `${id}'s answer`);
  expect(json?.data, `${id}'s rows`).not.toEqual([]);
  untried.delete(id);
  return json;
}

it("names each operation once, and documents Prefer", () => {
  expect([untried.size, untried.has(undefined)]).toEqual([operations.length, false]);
  expect(document.paths["/v1/commands"].post.parameters.map(({ name }) => name)).toContain("prefer");
  expect(JSON.stringify(document)).not.toContain("$/u");
});

it("takes and answers what the document says, in every operation", async () => {
  const [note, account, march] = ["Checked", "assets:mono:acc_1", { from: "2026-03-01", to: "2026-04-01" }];
  const paid = credited({ id: "cint_1", external_id: "order-1" });
  const { event_id } = await call("receiveDelivery", { source: "mono" }, paid.body, signatureOf(paid));
  await app.play(capture("pay_1", 500), refund("pay_2", "ref_1", 5), refund("pay_3", "ref_1", 5));
  await call("checkWebhookUrl", { source: "mono" });
  for (const id of ["getEvent", "getRawDelivery"]) await call(id, { source: "mono", event_id });
  await call("findResources", { reference: "order-1" });
  await call("search", { q: "order" });
  await call("getResource", { source: "payments", kind: "payment", id: "pay_1" });
  await call("getRefundable", { source: "mono", payment_id: "cint_1" });
  await call("replayEvents", {}, { source: "mono" });

  const [first, second] = (await call("listExceptions")).data;
  await call("resolveException", { id: first.id }, { action: "reject", note });
  await call("resolveExceptions", {}, { ids: [first.id, second.id], action: "post", note });

  const journal = await call("postJournal", {}, manual("expenses:comisión", account, 4));
  await call("reverseJournal", { id: journal.id }, {});
  await call("getJournal", { id: journal.id });
  await call(
    "expectPayment",
    {},
    { reference: "order-3", ...cop(9), splits: [{ account: "income:commission", amount: 9 }] },
  );
  await app.play(deposit({ id: "tx_1", account: "acc_2" }));
  await call("applyToExpectedPayment", { reference: "order-3" }, { resource_id: "tx_1", note });
  await call("getExpectedPayment", { reference: "order-3" });
  await call("reclassify", {}, { ...march, dry_run: true });
  await call("closePeriod", {}, { through: "2026-02-28", force: true, note });
  for (const id of ["getAccountStatement", "getDailyTotals"]) await call(id, { account, ...march });
  await call("exportAccountStatement", { account, format: "csv" });
  const statement = await call("uploadBankStatement", { account }, "fecha,valor\n2026-03-25,-80");
  await call("bookStatementLine", { id: statement.id }, { row: 2, account: "expenses:gmf" });
  const file = "fecha,concepto,valor\n2026-03-10,Venta,10\n2026-03-26,GMF,-1\n2026-03-27,Otro,-2";
  await call("previewBankStatement", { account }, file);
  const { id } = await call("uploadBankStatement", { account, save_layout: "mine" }, file);
  await call("unmatchStatementLine", { id }, { row: 2 });
  await call("matchStatementLines", { id }, { rows: [2], journal_ids: ["1"] });
  const rule = await call("addBookingRule", {}, { contains: "GMF", account: "expenses:gmf" });
  await call("bookStatementByRules", { id }, {});
  for (const name of [
    "getBankStatement",
    "listStatementDifferences",
    "listStatementMatches",
    "rematchBankStatement",
    "getBankReconciliation",
  ])
    await call(name, { id });
  await call("exportBankReconciliation", { statement: id });
  await call("listBookingRules");
  await call("removeBookingRule", { id: rule.id });
  await call("removeStatementLayout", { name: "mine" });
  await call("uploadSettlement", { source: "payments" }, "id,date,gross,net\npay_1,2026-03-11,5,5");
  await call("addSource", {}, { name: "datafono" });
  await call("previewSettlement", { source: "datafono" }, "id,date,gross,net\nt1,2026-03-11,5,5");
  await call("getChecklist", { through: "2026-03-31" });

  mono.balances.set("acc_1", 5);
  for (const [kind, body] of [["Verification"], ["Reconciliation", march]]) {
    const { id } = await call(`start${kind}`, {}, body);
    await until("the run's end", async () => (await call(`get${kind}`, { id })).state !== "running");
  }

  mono.faults.reads.push({ status: 429, retry_after: "1" });
  await call("cancelReconciliation", await call("startReconciliation", {}, march));
  mono.faults.reads.length = 0;

  await call("listBanks");
  const link = {
    source: "mono",
    kind: "collection_link",
    reference: "order-2",
    params: { account_id: "acc_1", amount: cop(5) },
  };
  await call("submitCommand", {}, link, { prefer: "wait" });
  const [doubtful, other] = [await unknown(), await unknown()];
  await call("getCommand", { id: doubtful.id });
  await call("resolveCommand", { id: doubtful.id }, { action: "not_paid", note });
  await call("resolveCommands", {}, { ids: [doubtful.id, other.id], action: "paid", note });
  const batch = await call("createBatch", {}, payroll(2));
  for (const id of ["getBatch", "listBatchItems", "exportBatchResults", "cancelBatch"])
    await call(id, { id: batch.id });
  await call("retryBatch", { id: batch.id }, {});
  const uploaded = await call("uploadBatch", { reference: "march", account_id: "acc_1" }, "Llave,Valor\n@ana,5");
  await call("approveBatch", { id: uploaded.id }, { total: uploaded.total });
  await until("its call", () => mono.rows.outgoing_transfer.length);
  await call("createToken", {}, { name: "ana", scopes: ["read"] });
  await call("revokeToken", { name: "ana" });
  const queued = await submit(payout("salary-1"), { status: 429, retry_after: "600" });
  await attempted(queued);
  await call("cancelCommand", { id: queued.id });
  clock.skip(3_600_000);
  await call("resendNotifications", {}, {});

  const sale = { reference: "order-8" };
  const splits = [{ account: "liabilities:sellers:ana", amount: 9 }];
  await call(
    "saveParty",
    {},
    { id: "ana", name: "Ana", document_type: "CC", document_number: "1000000001", destination: { key: "@ana" } },
  );
  await call("uploadParties", {}, "Id,Nombre,Tipo de documento,Documento\nbeto,Beto,CC,1000000002");
  await call("expectPayment", {}, { ...sale, ...cop(9), splits: [{ ...splits[0], hold: true }] });
  await app.play(credited({ external_id: sale.reference, amount: 9 }));
  await call("returnExpectedPayment", sale, { splits: [{ ...splits[0], amount: 1 }], note });
  await call("releaseExpectedPayment", sale, {});
  await app.post("/v1/journals", manual(account, "liabilities:sellers:beto", 4));
  await call("listSkipped", { id: (await call("runPayouts", {}, { account_id: "acc_1", reference: "week-1" })).id });
  for (const id of ["getParty", "getPartyStatement"]) await call(id, { id: "ana" });
  await call("exportPartyStatement", { party: "ana" });
  await call("pauseParty", { id: "ana" }, {});
  const { pending } = await call(
    "saveParty",
    {},
    { id: "beto", name: "Beto B", document_type: "CC", document_number: "1000000002" },
  );
  await call("approveParty", { id: "beto" }, { change: pending.change, reject: true });

  const terms = { reference: "order-9" };
  await call("expectPayment", {}, { ...terms, ...cop(5) });
  await call("amendExpectedPayment", terms, { amount: 6, note });
  await call("cancelExpectedPayment", terms, { note });
  await call(
    "moveResource",
    {},
    { source: "mono", resource_id: "cint_1", account: "income:other", note, dry_run: true },
  );
  await call("voidEvents", {}, { source: "mono", resource_id: "cint_1", note, dry_run: true });
  await call("removeBankStatement", { id: "1" }, { note, dry_run: true });
  await call("exportPack");
  await call("reopenPeriod", {}, { note });
  await call("saveAccount", {}, { account: "expenses:fees", name: "Comisiones", code: 52950501 });
  await call("uploadChart", {}, "Código,Nombre\n51201001,Arriendo");
  await call("uploadJournals", {}, "Fecha,Cuenta,Débito,Crédito\n2026-03-20,Arriendo,5,\n2026-03-20,Bancos,,5");
  for (const id of ["getIncomeStatement", "getThirdParties", "exportThirdParties"]) await call(id, march);
  await call("cancelVoucherRun", await call("startVouchers", {}, { target: "siigo", through: "2026-03-31" }));
  await call("getVoucherRun", (await call("listVoucherRuns")).data.map(({ id }) => ({ id }))[0]);

  await call("reportPersonalData", {}, { document: "1000000009" });
  await call("erasePerson", {}, { document: "1000000009" });

  for (const id of untried) await call(id);
  expectFit(
    operations[0].responses.default.content["application/json"].schema,
    (await app.post("/v1/journals")).json,
    "a refusal",
  );
});
