import { readFileSync } from "node:fs";
import { beforeAll, describe, expect, it } from "vitest";
import { faultsOf, PHONE, press, signIn, startBrowser, textOf } from "../support/browser.ts";
import { afterFile } from "../support/cleanups.ts";
import { capture, credited, manual, monoFact, payment, refund, transfer } from "../support/events.ts";
import { lacksProgram, launch, launchWithMono } from "../support/launch.ts";
import { payout, reaches } from "../support/mono.ts";
import { until } from "../support/wait.ts";

describe.skipIf(lacksProgram("chromium"))("in Chromium", () => {
  let browser;
  let app;
  let mono;
  let page;
  beforeAll(async () => {
    browser = await startBrowser();
    afterFile(() => browser.close());
    ({ app, mono } = await launchWithMono());
    page = await signIn(browser, app.url, app.token, PHONE);
  });

  async function look(text, on = page) {
    await on.goto(`/console/search?q=${encodeURIComponent(text)}`);
    expect(await faultsOf(on)).toEqual([]);
    return [await on.locator(".summary").innerText(), await textOf(on)];
  }

  async function download(name) {
    const [file] = await Promise.all([page.waitForEvent("download"), page.getByText(name).first().click()]);
    return [file.suggestedFilename(), readFileSync(await file.path(), "utf8")];
  }

  it("a declined attempt gives its reason, and the attempt that paid", async () => {
    const link = { collection_link_id: "clink_1", external_id: "order-1", amount: 5_000_000 };
    await app.play(
      monoFact("collection_intent", {
        ...link,
        id: "cint_no",
        state: "failed",
        declination_reason: "insufficient_funds",
      }),
      credited({ ...link, id: "cint_yes", time: 120 }),
    );
    const [summary, all] = await look("cint_no");
    expect(summary).toBe(
      "El pago de 50.000,00 COP no se hizo: quedó en «fallido» el 10 mar 2026, 10:00. Motivo informado: fondos insuficientes. Otro intento del mismo enlace o referencia sí se pagó: 50.000,00 COP, 10 mar 2026, 10:02.",
    );
    expect(all).toMatch(/otros intentos.*cint_yes.*Hora del proveedor: 10 mar 2026, 10:00:00/);
  });

  it("a PSE payment and the transfer that refunded it lead to each other", async () => {
    const command = await reaches(
      app,
      (await app.post("/v1/commands", payout("back-1", 2_000_000, { refund_of: "cint_yes" }))).json,
      "accepted",
    );
    await mono.move("bank_transfer", mono.rows.bank_transfer.at(-1), "approved");
    await reaches(app, command, "settled");
    expect((await look("cint_yes"))[0]).toMatch(
      /^Recibimos 50\.000,00 COP el 10 mar 2026, 10:02\. Reembolsamos 20\.000,00 COP con una transferencia/,
    );
    expect(await press(page, command.id, "link")).toMatch(/Pagamos 20\.000,00 COP.*Es el reembolso del pago order-1/);
  });

  it("a card payment gives each refund, and a returned transfer its reversal", async () => {
    await app.play(
      capture("pay_1", 10_000),
      refund("pay_1", "r1", 1000),
      refund("pay_1", "r2", 2500, {}, 70),
      transfer("approved", { id: "trn_back" }),
      transfer("declined", {
        id: "trn_back",
        previous_state: "approved",
        time: 3600,
        declination_reason: "La cuenta está cerrada",
      }),
    );
    const english = await signIn(browser, app.url, app.token);
    expect((await look("pay_1", english))[0]).toBe(
      "100.00 COP was paid to us on Mar 10, 2026, 10:00. 10.00 COP was refunded on Mar 10, 2026, 10:00. 25.00 COP was refunded on Mar 10, 2026, 10:01.",
    );
    const [summary, all] = await look("trn_back", english);
    expect(summary).toBe(
      "10.00 COP was paid, and then returned on Mar 10, 2026, 11:00: it is “declined”. The reason given: “La cuenta está cerrada”.",
    );
    expect(all).toMatch(/Journal #(\d+) Mar 10, 2026 Reversed by #(\d+).*Reversal #\2 Mar 10, 2026 Reverses #\1/);
  });

  it("a payout that a person settled says who decided what", async () => {
    mono.faults.writes.push({ status: 409 });
    const { id } = await reaches(app, (await app.post("/v1/commands", payout("invoice-9"))).json, "unknown");
    expect((await look("invoice-9"))[0]).toContain(
      "Aún no se sabe si el proveedor ejecutó la instrucción por 15,00 COP",
    );
    await app.post(`/v1/commands/${id}/resolution`, { action: "not_paid", note: "Lo confirmó soporte" });
    const [{ resolution }] = await app.exceptionsOf(id, { state: "resolved" });
    expect(resolution).toMatchObject({ action: "not_paid", note: "Lo confirmó soporte" });
    const [summary, all] = await look("invoice-9");
    expect(summary).toMatch(/^El pago de 15,00 COP no se hizo, según confirmamos el [^.]+\.$/);
    expect(all).toContain(`${resolution.by} decidió «no pagada» Lo confirmó soporte`);
    await page.goto("/console/exceptions?state=resolved");
    expect(await textOf(page)).toContain(`No pagada ${resolution.by}: Lo confirmó soporte`);
  });

  it.for([
    ["cint_unread", [credited({ id: "cint_unread", amount: "mucho" })], /^Hay un aviso del proveedor sin contabilizar/],
    [
      "cint_beto",
      [
        credited({ collection_link_id: "clink_2", external_id: "ana" }),
        monoFact("collection_intent", {
          id: "cint_beto",
          state: "failed",
          collection_link_id: "clink_2",
          external_id: "beto",
        }),
      ],
      /no se hizo: quedó en «fallido» el 10 mar 2026, 10:00\. No se informó el motivo\.$/,
    ],
    [
      "pay_void",
      [capture("pay_void", 5000), payment("payment.voided", { payment_id: "pay_void", capture_id: "pay_void" }, 60)],
      /^El pago de 50,00 COP se hizo y luego se devolvió/,
    ],
    [
      "pay_never",
      [payment("payment.voided", { payment_id: "pay_never", capture_id: "c" })],
      /^El pago de un valor no informado no se hizo/,
    ],
    [
      "pay_late",
      [refund("pay_late", "r", 100)],
      /^El pago mismo aún no se ha informado\. Se informó un reembolso de 1,00 COP/,
    ],
    [
      "pay_failed",
      [payment("payment.failed", { payment_id: "pay_failed" }), refund("pay_failed", "other", 100)],
      /no se hizo: quedó en «fallido».*Se informó un reembolso/,
    ],
  ])("claims no more than is known of %s", async ([id, events, sentence]) => {
    await app.play(...events);
    expect((await look(id))[0]).toMatch(sentence);
  });

  it("shows no exception of another payment's refund with the same id", async () => {
    await app.play(capture("pay_covered", 500), refund("pay_covered", "r", 100));
    expect([
      (await look("pay_late"))[1].includes("Excepción"),
      (await look("pay_covered"))[1].includes("Excepción"),
    ]).toEqual([true, false]);
  });

  it("a payload is shown and downloaded as it came", async () => {
    const body = JSON.stringify(credited({ id: "cint_odd" }).body).replace(
      "{",
      '{ "z":1.10,\t"big": 12345678901234567890, "e":"\\u00e9",',
    );
    await app.play({ source: "mono", body });
    await look("cint_odd");
    await page.getByText("Contenido", { exact: true }).click();
    expect([await page.locator("pre").textContent(), (await download("bytes exactos"))[1]]).toEqual([body, body]);
  });

  it("a future date and a mistyped account are asked about, and today's figures leave the journal out", async () => {
    const cashOf = async () => (await page.goto("/console")) && /Efectivo (\S+) COP/.exec(await textOf(page))[1];
    const before = await cashOf();
    await page.goto("/console/journals/new");
    const fields = {
      Descripción: "Ajuste",
      Fecha: "2062-03-12",
      "Cuenta 1": "expenses:payots",
      "Débito 1": "987",
      "Cuenta 2": "assets:mono:acc_1",
      "Crédito 2": "987",
    };
    for (const [label, value] of Object.entries(fields)) await page.getByLabel(label, { exact: true }).fill(value);
    expect(await press(page, "Contabilizar")).toMatch(/12 mar 2062 está en el futuro.*¿Quiso decir expenses:payouts\?/);
    expect(await faultsOf(page)).toEqual([]);
    // A tick holds only for the doubts that were shown.
    await page.getByLabel("Está bien así").check();
    await page.getByLabel("Cuenta 1").fill("expenses:brand_new");
    expect(await press(page, "Contabilizar")).toContain("aún no tienen la cuenta expenses:brand_new");
    expect(await app.net("expenses:brand_new")).toBe(0n);
    await page.getByLabel("Está bien así").check();
    expect(await press(page, "Contabilizar")).toContain("Listo");

    expect(await cashOf()).toBe(before);
    for (const path of ["/balances", "/trial-balance"]) {
      await page.goto(`/console${path}`);
      const text = await textOf(page);
      expect([text.includes("fecha futura"), text.includes("987")]).toEqual([true, false]);
    }
    expect(String(await app.get("/v1/exports/trial-balance", { format: "hledger" }))).not.toContain("brand_new");
  });

  it("a bad filter keeps its form, with the message at its field", async () => {
    const problemAt = async (label) =>
      page.locator(`#${await page.getByLabel(label, { exact: true }).getAttribute("aria-describedby")}`).innerText();
    await page.goto("/console/journals?account=assets:mono:acc1&from=2026-02-30");
    expect([await page.locator("h1").innerText(), await page.getByLabel("Desde").inputValue()]).toEqual([
      "Asientos",
      "2026-02-30",
    ]);
    expect([await problemAt("Desde"), await problemAt("Cuenta")]).toEqual([
      "Desde: debe ser una fecha como 2026-03-31",
      expect.stringContaining("¿Quiso decir assets:mono:acc_1"),
    ]);
    expect(await faultsOf(page)).toEqual([]);
    await page.goto("/console/trial-balance?from=2026-03-11&as_of=2026-03-01");
    expect(await problemAt("Al")).toMatch(/^Fecha de corte: /);
  });

  it("an export takes what is typed and says so in its name, and an opening balance has its side", async () => {
    await app.post("/v1/journals", manual("expenses:rent", "assets:bank", 4200, "2026-02-10"));
    await page.goto("/console/statement?account=assets");
    await page.getByLabel("Desde").fill("2026-02-01");
    await page.getByLabel("Hasta").fill("2026-02-28");
    const [name, csv] = await download("CSV");
    expect([name, csv.includes('"42,00"'), csv.includes("cint_yes")]).toEqual([
      "libro-auxiliar_assets_cop_from-2026-02-01_through-2026-02-28.csv",
      true,
      false,
    ]);
    await page.goto("/console/trial-balance?from=2026-03-01");
    expect(await textOf(page)).toMatch(/assets:bank COP 42,00 crédito.*expenses:rent COP 42,00 débito/);
  });

  it("a replay says what it covers, by the filter as it is typed, and leaves out what comes later", async () => {
    await page.goto("/console/events?resource_id=pay_1");
    await page.getByLabel("Tipo").fill("payment.refunded");
    expect(await press(page, "Reprocesar estos…")).toMatch(
      /coinciden: 2 Tipo: payment.refunded Recurso: pay_1 Ninguno que llegue después/,
    );
    await app.play(refund("pay_1", "r3", 1));
    await press(page, "Reprocesar");
    const filter = JSON.parse((await app.list("/v1/audit"))[0].detail);
    expect([await app.replay({ ...filter, dry_run: true }), await page.getByLabel("Tipo").inputValue()]).toEqual([
      2,
      "payment.refunded",
    ]);
  });

  it("Health says whether anything is stuck, whichever server saw it", async () => {
    const notify = {
      ASIENTO_NOTIFY_URL: `${mono.env.MONO_API_URL}/refuses`,
      ASIENTO_NOTIFY_SECRET: `whsec_${btoa("a secret of enough bytes")}`,
    };
    const own = await launchWithMono(notify);
    const other = own.app.storage.DATABASE_URL ? await launch({ ...own.app.storage, ...notify }) : own.app;
    const health = await signIn(browser, own.app.url, app.token);
    expect(await press(health, "Health", "link")).toContain("Nothing is stuck, on any server.");

    await other.deliver(credited(), {});
    await own.app.play(credited());
    own.mono.faults.writes.push({ status: 429, retry_after: "600" });
    await own.app.post("/v1/commands", payout("held-1"));
    await until("three troubles", async () => (await own.app.get("/v1/status")).stuck.length === 3);
    await health.reload();
    expect(await textOf(health)).toMatch(
      /Deliveries are being refused \(1\) Commands wait to be tried again \(1\) Your app is not taking its pushes/,
    );
    expect(await press(health, "Commands wait to be tried again (1)", "link")).toContain("held-1");
  });
});
