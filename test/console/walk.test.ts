import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { faultsOf, PHONE, press, signIn, startBrowser, textOf } from "../support/browser.ts";
import { Client } from "../support/client.ts";
import { lacksProgram } from "../support/launch.ts";
import { MAIN, Server } from "../support/process.ts";
import { until } from "../support/wait.ts";

const ENGLISH =
  /\b(the|and|of|is|was|not|with|from|for|this|that|must|has|order|payment|payout|refund|account|amount|journal|pending|failed|paid|fee|name|date|true|false|null|undefined|NaN)\b/gi;
const FOR_PROGRAMS =
  /\b[a-z]+(_[a-z]+)+\b(?![\w-])|\d{4}-\d\d-\d\dT\d\d|\d\^\d|\/v1\/|[oó]rdenes|Órdenes|\{\w+(:\w+)?\}|\[object/g;
/** An account's id, a reference, an address or an event's type is the same in every language. */
const IDS = /\S*\w[:/@.-]\w\S*(?<!T\d\d:\d\d\S*)|\b(?!\w*_[a-z]+_)[a-z]{2,4}_\w+/g;

/** The words that the page itself says: no id, code or payload. */
const wordsOf = (page) =>
  page.evaluate(() => {
    for (const each of document.querySelectorAll("code, pre, .id, .account small, [lang=en], datalist")) each.remove();
    const texts = [];
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) texts.push(walker.currentNode.textContent);
    for (const each of document.querySelectorAll("[aria-label]")) texts.push(each.ariaLabel);
    return texts;
  });

/** Visits a few pages of every kind that links lead to. */
async function* walk(page, ofEachKind) {
  const queue = [
    "/console",
    "/console/search?q=104",
    "/console/exceptions?state=resolved",
    "/console/events?status=invalid",
  ];
  const seen = new Set(queue);
  const counts = {};
  for (const address of queue) {
    const status = (await page.goto(address)).status();
    const links = await page
      .locator("a[href^='/console']")
      .evaluateAll((all) => all.map((a) => a.getAttribute("href")));
    for (const link of links.filter((each) => !/exports|\/api|lang=|payload/.test(each) && !seen.has(each))) {
      const kind = link.replace(/\/[^/?]*\d[^/?]*/g, "/:id").replace(/(?<!kind|state)=[^&]*/g, "");
      counts[kind] = (counts[kind] ?? 0) + 1;
      if (counts[kind] <= ofEachKind) queue.push(link);
      seen.add(link);
    }
    yield { address, status };
  }
}

describe.skipIf(lacksProgram("chromium"))("the demo's console, in Spanish", () => {
  const demo = new Server({}, { command: [process.execPath, MAIN, "demo", "--serve"] });
  let browser;
  let token;
  beforeAll(async () => {
    await demo.spawn();
    token = await until("the demo", () => /^Token: (\S+)/m.exec(demo.output)?.[1], 110);
    browser = await startBrowser();
  });
  afterAll(async () => {
    await browser?.close();
    await demo.kill("SIGTERM");
  });
  const desk = (as = token) =>
    signIn(browser, demo.url, as, { locale: "es-CO", viewport: { width: 1280, height: 800 } });

  it("has no English, no word of the API, and no control that is cut off at 1280 px", async () => {
    const page = await desk();
    const faults = new Map();
    let visited = 0;
    for await (const { address, status } of walk(page, 4)) {
      visited++;
      if (status !== 200) faults.set(`status ${status}`, address);
      const isCutOff = await page.evaluate(() =>
        [...document.querySelectorAll(".scroll:has(button)")].some((each) => each.scrollWidth > each.clientWidth + 1),
      );
      if (isCutOff) faults.set(`cut off: ${address}`, address);
      for (const text of await wordsOf(page)) {
        const own = text.replace(IDS, "");
        if (own.match(ENGLISH) || own.match(FOR_PROGRAMS)) faults.set(text, address);
      }
    }
    expect(Object.fromEntries(faults)).toEqual({});
    expect(visited).toBeGreaterThan(60);
  }, 300_000);

  it("shows no form to a token that only reads", async () => {
    const { json } = await new Client(demo.url, token).post("/v1/tokens", {
      name: "reader",
      scopes: ["read"],
      personal_data: true,
    });
    const page = await desk(json.secret);
    const offers = [];
    for await (const { address } of walk(page, 2))
      if (await page.locator("main form[method=post]").count()) offers.push(address);
    for (const path of [
      "/journals/new",
      "/personal-data",
      "/tokens",
      "/vouchers",
      "/journals/reclassify",
      "/events/replay",
    ]) {
      await page.goto(`/console${path}`);
      if (await page.locator("main form[method=post]").count()) offers.push(path);
    }
    expect(offers).toEqual([]);
  }, 300_000);

  it("starts a phone's screen with the search box and the page", async () => {
    const page = await signIn(browser, demo.url, token, PHONE);
    expect((await page.locator("h1").boundingBox()).y).toBeLessThan(160);
    for (const _stop of ["skip", "search"]) await page.keyboard.press("Tab");
    expect(await page.evaluate(() => document.activeElement.name)).toBe("q");
    expect(await faultsOf(page)).toEqual([]);
  });

  it("lets the accountant close the demo's month with no settings", async () => {
    const page = await desk();
    const yesterday = new Date(Date.now() - 29 * 3_600_000).toISOString().slice(0, 10);
    await page.goto(`/console/close?through=${yesterday}`);
    await press(page, "Verificar ahora");
    await page.getByText("Los libros y sus sellos están bien.").waitFor();
    await page.getByLabel("Cerrar de todos modos").check();
    await page.getByLabel("Por qué no puede esperar").fill("Lo pendiente es de hoy");
    await page.getByLabel(/no se podrá registrar/).check();
    expect(await press(page, "Cerrar el periodo")).toMatch(/[0-9a-f]{64}/);
    expect(await press(page, "Estado de resultados", "link")).toMatch(/Ventas/);
  });

  it("gives a declined transfer's reason, and takes two steps to revoke a token", async () => {
    const page = await desk();
    await page.goto("/console/search?q=invoice-77");
    expect(await textOf(page)).toContain("Motivo informado: la cuenta de destino está cerrada.");
    await page.goto("/console/tokens");
    expect(await press(page, "Revocar reader")).toContain("deja de funcionar de inmediato");
    await page.getByLabel("Está bien así").check();
    expect(await press(page, "Revocar reader")).toMatch(/reader Revocado/);
  });
});
