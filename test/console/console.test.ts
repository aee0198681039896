import { readFileSync } from "node:fs";
import { beforeAll, describe, expect, it } from "vitest";
import { faultsOf, press, signIn, startBrowser, textOf } from "../support/browser.ts";
import { afterFile } from "../support/cleanups.ts";
import { credited, mono as monoEvent, monoFact, newId, PERSON, refund, transfer } from "../support/events.ts";
import { lacksProgram, launchWithMono } from "../support/launch.ts";
import { payout, quickSource, reaches } from "../support/mono.ts";
import { until } from "../support/wait.ts";

const PAYER = '<img src=x onerror="document.title=1"><b>Peña</b>';
const [READER, OTHER] = [newId("token"), newId("token")];
const merchants = {
  default: { ...quickSource().default, tokens: { reader: { secret_env: "READER", scopes: ["read"] } } },
  other: { tokens: { other: { secret_env: "OTHER", scopes: ["read", "operate"] } } },
};
const { app, mono } = await launchWithMono({ merchants, READER, OTHER });

const paid = credited({
  id: "cint_1042",
  external_id: "order-1042",
  amount: 123_450,
  time: "2026-03-11T03:00:00Z",
  payer: { ...PERSON, name: PAYER },
});
await app.play(
  paid,
  paid,
  monoFact("collection_intent", { id: "cint_1042", state: "in_progress", external_id: "order-1042" }),
  refund("pay_1", "ref_1", 300),
);
await app.play(credited({ time: new Date().toISOString() }), transfer("approved", { time: new Date().toISOString() }));
await app.post("/v1/expected-payments", { reference: "order-1042", amount: 123_450, currency: "COP" });
await app.deliver(paid, { "mono-signature": "t=1,v1=00" });
mono.faults.writes.push({ status: 504 }, { status: 401 });
const doubtful = await reaches(app, (await app.post("/v1/commands", payout("invoice-9"))).json, "unknown");

async function cookieOf(token, server = app) {
  const response = await fetch(`${server.url}/console/sign-in`, {
    method: "POST",
    body: new URLSearchParams({ token }),
    headers: { origin: server.url },
    redirect: "manual",
  });
  return response.headers.getSetCookie().find((cookie) => cookie.startsWith("asiento_session"));
}
const visit = (path, cookie, form = undefined, origin = app.url) =>
  fetch(`${app.url}/console${path}`, {
    method: form ? "POST" : "GET",
    body: form && new URLSearchParams(form),
    headers: { cookie: cookie.split(";")[0], origin },
    redirect: "manual",
  });

describe("the console's guards", () => {
  const journal = () => ({
    do: "post",
    key: newId("key"),
    description: "x",
    effective_at: "2026-03-01",
    currency: "COP",
    account_0: "expenses:x",
    debit_0: "5",
    account_1: "equity:x",
    credit_1: "5",
  });

  it("keep the token out of the cookie, and the cookie from scripts and other sites", async () => {
    const cookie = await cookieOf(app.token);
    expect(cookie).toMatch(/HttpOnly.*SameSite=Lax/);
    expect([cookie.includes(app.token), await cookieOf("wrong")]).toEqual([false, undefined]);
    expect((await visit("", cookie)).headers.get("content-security-policy")).toContain("default-src 'none'");
    expect((await visit("", cookie.replace("=", "=9"))).headers.get("location")).toBe("/console/sign-in");
    expect((await visit("/journals/new", cookie, journal(), "https://elsewhere.example")).status).toBe(403);
  });

  it("apply the token's scopes and merchant", async () => {
    const [reader, other] = [await cookieOf(READER), await cookieOf(OTHER)];
    const story = "/timeline?source=mono&kind=collection_intent&id=cint_1042";
    expect((await visit("/journals/new", reader, journal())).status).toBe(403);
    expect(await (await visit(story, reader)).text()).not.toContain("<pre");
    expect((await visit(story, other)).status).toBe(404);
    expect(await app.net("expenses:x")).toBe(0n);
  });

  it("act once on a form that is sent twice", async () => {
    const cookie = await cookieOf(app.token);
    const asked = await (await visit("/journals/new", cookie, journal())).text();
    const form = { ...journal(), confirmed_doubts: /name="confirmed_doubts" value="(\w+)"/.exec(asked)[1] };
    const answers = await Promise.all([1, 2].map(() => visit("/journals/new", cookie, form)));
    expect([new Set(answers.map(({ headers }) => headers.get("location"))).size, await app.net("expenses:x")]).toEqual([
      1,
      500n,
    ]);
    for (const _twice of [1, 2]) await visit("/events/replay?status=stale", cookie, { do: "replay", key: "once" });
    expect((await app.list("/v1/audit")).filter(({ action }) => action === "events.replay")).toHaveLength(1);
  });

  it("keep a search by part of a reference within the merchant", async () => {
    const finds = async (token) =>
      (await (await visit("/search?q=Order+1042", await cookieOf(token))).text()).includes("cint_1042");
    expect([await finds(READER), await finds(OTHER)]).toEqual([true, false]);
  });

  it("never show a one-time code", async () => {
    const [{ event_id }] = await app.play(monoEvent("card_token_otp", { code: "otp-481516" }));
    const page = await (await visit(`/timeline?source=mono&event_id=${event_id}`, await cookieOf(app.token))).text();
    expect([page.includes("card_token_otp"), page.includes("otp-481516")]).toEqual([true, false]);
  });
});

describe.skipIf(lacksProgram("chromium"))("in Chromium", () => {
  let browser;
  beforeAll(async () => {
    browser = await startBrowser();
    afterFile(() => browser.close());
  });

  it("support finds an order by keyboard, in Spanish and in Bogotá's time, and a payer's text stays text", async () => {
    const page = await signIn(browser, app.url, app.token, { locale: "es-CO" });
    while (!(await page.evaluate(() => document.activeElement.name === "q"))) await page.keyboard.press("Tab");
    await page.keyboard.type(" order-1042 ");
    await Promise.all([page.waitForURL("**/timeline?**"), page.keyboard.press("Enter")]);
    await page.getByText("Contenido", { exact: true }).first().click();
    const story = await textOf(page);
    expect(story).toMatch(
      /1\.234,50 COP.*Aplicado.*"external_id":"order-1042".*Asiento #1 10 mar 2026.*Entrega 2.*Duplicado.*no retrocede a «en curso»/,
    );
    expect([story.includes(PAYER), await page.locator("main img, main b").count()]).toEqual([true, 0]);
    expect(await press(page, "English", "link")).toMatch(/1,234\.50 COP.*Journal #1 Mar 10, 2026/);
    expect(await press(page, "Balances", "link")).toContain("Pending in");
  });

  it("finance posts a journal, reads the books, exports them, and books a statement's GMF", async () => {
    const page = await signIn(browser, app.url, app.token, { locale: "es" });
    await page.goto("/console/journals/new");
    const fields = {
      Descripción: "Comisión",
      Fecha: "2026-03-12",
      "Cuenta 1": "expenses:fees",
      "Débito 1": "1.000",
      "Cuenta 2": "assets:mono:acc_1",
      "Crédito 2": "999,99",
    };
    for (const [label, value] of Object.entries(fields)) await page.getByLabel(label, { exact: true }).fill(value);
    await press(page, "Contabilizar");
    await page.getByLabel("Está bien así").check();
    expect(await press(page, "Contabilizar")).toContain("Partidas: los débitos superan a los créditos en 0,01 COP");
    await page.getByLabel("Crédito 2").fill("$ 1.000,00");
    await page.getByLabel("Está bien así").check();
    expect(await press(page, "Contabilizar")).toMatch(/Listo.*Comisión.*1\.000,00 COP/);

    await press(page, /Cuentas en Mono - acc_1/, "link");
    await page.getByLabel("Hasta").fill("2026-03-12");
    expect(await press(page, "Ver")).toMatch(/Saldo final 234,50 COP/);
    await press(page, "Balance de prueba", "link");
    await page.getByLabel("Al", { exact: true }).fill("2026-03-10");
    expect(await press(page, "Ver")).toMatch(/Total COP 1\.239,50 1\.239,50/);
    const [file] = await Promise.all([
      page.waitForEvent("download"),
      page.getByRole("button", { name: "CSV" }).click(),
    ]);
    expect(readFileSync(await file.path(), "utf8")).toContain(
      'income:sales;41359501;Ventas;COP;"0,00";"0,00";"1234,50"',
    );

    await press(page, "Conciliación", "link");
    const buffer = Buffer.from("Fecha;Referencia;Valor\n10/03/2026;order-1042;1.234,50\n11/03/2026;GMF;-4,00");
    await page.getByLabel("Archivo (CSV").setInputFiles({ name: "extracto.csv", mimeType: "text/csv", buffer });
    await page.getByLabel("Cuenta", { exact: true }).fill("assets:mono:acc_1");
    expect(await press(page, "Subir y conciliar")).toContain("Solo en el extracto");
    await page.getByLabel("Cuenta para la fila 3").fill("expenses:gmf");
    expect(await press(page, "Contabilizar")).toContain("aún no tienen la cuenta expenses:gmf");
    await page.getByLabel("Está bien así").check();
    expect(await press(page, "Contabilizar")).toContain("Cada línea tiene su asiento");

    mono.add("bank_transfer", { id: "trn_missed", state: "approved", amount: { amount: 7, currency: "COP" } });
    await press(page, "Conciliación", "link");
    await page.getByRole("button", { name: "Conciliar", exact: true }).click();
    await page.getByRole("row", { name: /Corregida.*trn_missed/ }).waitFor();
  });

  it("whoever is on call sees what is stuck, and mends it", async () => {
    const page = await signIn(browser, app.url, app.token);
    expect(await press(page, /^Health/, "link")).toMatch(/Unknown commands 1.*Signature mismatch mono/);
    await press(page, "Unknown commands", "link");
    expect(await press(page, "invoice-9", "link")).toMatch(/Attempt 1 to Mono Mono answered 504.*log_.*Attempt 2/);
    await page.getByLabel("Decision").selectOption("resend");
    await page.getByLabel("Note").fill("Mono is back");
    await press(page, "Resolve");
    await reaches(app, doubtful, "accepted");

    await press(page, /^Exceptions/, "link");
    const waiting = page.locator("section", { hasText: "Refund waiting" });
    await waiting.getByLabel("Decision").selectOption("post");
    await waiting.getByLabel("Note").fill("Captured last year");
    await press(page, "Resolve");
    expect(await app.net("income:refunds")).toBe(300n);

    await press(page, "Events", "link");
    await page.getByLabel("Status").selectOption("stale");
    await press(page, "Show");
    expect(await press(page, "Replay these…")).toContain("Events that match: 1");
    expect(await press(page, "Replay")).toContain("Done.");
  });

  it("several commands are resolved as they were shown, and the page says what happened to each", async () => {
    async function leaveUnknown(reference) {
      mono.faults.writes.push({ status: 409 });
      return reaches(app, (await app.post("/v1/commands", payout(reference))).json, "unknown");
    }
    const [shown, overtaken] = [await leaveUnknown("shown"), await leaveUnknown("overtaken")];
    const page = await signIn(browser, app.url, app.token, { locale: "es" });
    await page.goto("/console/commands?state=unknown");
    const later = await leaveUnknown("later");

    await page.getByLabel("Decisión").selectOption("not_paid");
    await page.getByLabel("Nota").fill("Mono lo confirmó");
    await press(page, "Resolver las marcadas");
    await app.post(`/v1/commands/${overtaken.id}/resolution`, { action: "not_paid", note: "By phone" });
    await page.getByLabel(/bien así/).check();
    expect(await press(page, "Resolver las marcadas")).toContain(
      `Resueltas: 1 de 2. ${overtaken.id}: La instrucción ya está`,
    );
    const states = await Promise.all([shown, later].map(async ({ id }) => (await app.get(`/v1/commands/${id}`)).state));
    expect(states).toEqual(["failed", "unknown"]);
    expect(await press(page, /^Estado(?! de)/, "link")).toMatch(/Instrucciones fallidas 2/);
  });

  it("ticked refunds are rejected together", async () => {
    await app.play(...["a", "b", "c"].map((name) => refund(`pay_${name}`, `ref_${name}`, 1)));
    const [left, ...ticked] = await app.list("/v1/exceptions", { kind: "refund_waiting" });
    const page = await signIn(browser, app.url, app.token);
    await page.goto("/console/exceptions?kind=refund_waiting");
    for (const { id } of ticked) await page.getByLabel(`Tick #${id}`).check();
    await page.locator("#ticked").getByLabel("Decision").selectOption("reject");
    await page.getByLabel("Note for all of them").fill("Sent by a test system");
    expect(await press(page, "Apply to the ticked ones")).toContain("Resolved: 2 of 2.");
    expect(await app.list("/v1/exceptions", { kind: "refund_waiting" })).toEqual([left]);
  });

  it("a dead notification is resent", async () => {
    const notify = {
      ASIENTO_NOTIFY_URL: `${mono.env.MONO_API_URL}/refuses`,
      ASIENTO_NOTIFY_SECRET: `whsec_${btoa(newId("secret"))}`,
    };
    const pushing = await launchWithMono(notify);
    await pushing.app.play(transfer("in_progress"));
    await until(
      "a dead notification",
      async () => pushing.clock.skip(86_400_000) && (await pushing.app.get("/v1/status")).notifications.dead,
    );
    const page = await signIn(browser, pushing.app.url, app.token);
    expect(await press(page, /^Health/, "link")).toContain("resource.changed");
    expect(await faultsOf(page)).toEqual([]);
    expect(await press(page, "Resend")).toContain("None. One appears here");
  });

  it("a person's data is shown and erased, with their document in no address", async () => {
    await app.play(
      credited({ payer: { name: "Rosa Borrable", document_number: "7700112233", email: "rosa@example.com" } }),
    );
    const page = await signIn(browser, app.url, app.token, { locale: "es", viewport: { width: 375, height: 700 } });
    await press(page, "Datos personales", "link");
    await page.getByLabel("Documento").first().fill("7.700.112.233");
    expect(await press(page, "Ver qué se guarda")).toMatch(
      /Rosa Borrable · 7700112233 · rosa@example.com.*Sus asientos/,
    );
    expect(await faultsOf(page)).toEqual([]);
    await page.getByLabel("Borrar", { exact: true }).selectOption("all");
    expect(await press(page, "Previsualizar el borrado")).toContain(
      "Se borraría de Rosa Borrable · 7.700.112.233 Eventos 1 Asientos 1",
    );
    expect(await press(page, "Borrar definitivamente")).toContain("Se borró de Eventos 1");
    await page.getByLabel("Documento").first().fill("7700112233");
    expect([await press(page, "Ver qué se guarda"), page.url()]).toEqual([
      expect.stringContaining("No se guarda nada"),
      `${app.url}/console/personal-data`,
    ]);
  });

  const PATHS = [
    ...[
      "",
      "/exceptions",
      "/balances",
      "/statement",
      "/journals",
      "/journals/1",
      "/journals/new",
      "/trial-balance",
      "/health",
      "/events",
      "/events/replay",
    ],
    ...[
      "/reconciliation",
      "/reconciliation/runs/1",
      ...["", "/matches", "/rules", "/report"].map((end) => `/reconciliation/statements/1${end}`),
      "/close",
      "/commands",
      "/commands?state=unknown",
      "/search?q=order-1042",
      "/search?q=nothing",
      "/search?q=invoice-9",
    ],
    ...[
      "/expected",
      "/expected/order?reference=order-1042",
      "/journals/reclassify",
      "/batches",
      "/tokens",
      "/gateways",
      "/search?q=104",
    ],
    ...["/api", "/sign-in", "/nowhere"],
  ];

  it.for([
    ["a desk, in English", () => app.token, {}],
    [
      "a phone, in Spanish and in the dark",
      () => app.token,
      { locale: "es-CO", colorScheme: "dark", viewport: { width: 375, height: 700 } },
    ],
    ["empty books", () => OTHER, {}],
  ])("every page passes axe and the content policy on %s", async ([, token, options]) => {
    const page = await signIn(browser, app.url, token(), options);
    const faults = [];
    for (const path of PATHS) {
      const status = (await page.goto(`/console${path}`)).status();
      faults.push(
        ...[...(await faultsOf(page)), ...(status >= 500 ? [status] : [])].map((fault) => `${path}: ${fault}`),
      );
    }
    expect([...faults, ...page.errors]).toEqual([]);
  });
});
