import { describe, expect, it } from "vitest";
import { faultsOf, PHONE, press, signIn, startBrowser } from "../support/browser.ts";
import { afterFile } from "../support/cleanups.ts";
import { capture, deposit } from "../support/events.ts";
import { uploaded } from "../support/gateways.ts";
import { lacksProgram, launchWithGateways } from "../support/launch.ts";
import { orderOf } from "../support/orders.ts";

const [ANA, BETO] = ["liabilities:sellers:ana", "liabilities:sellers:beto"];

describe.skipIf(lacksProgram("chromium"))("in Chromium, a person undoes", async () => {
  const { app } = await launchWithGateways({ keys: false });
  const browser = await startBrowser();
  afterFile(() => browser.close());

  /** Opens a correction's form, fills it, and confirms its preview. Gives the preview's text. */
  async function correct(page, title, button, fill = async (_form) => {}) {
    const form = page.locator("details", { has: page.getByText(title, { exact: true }) });
    await form.locator("summary").click();
    await fill(form);
    await form.locator("[name=note]").fill("A slip");
    await Promise.all([page.waitForEvent("load"), form.getByRole("button").click()]);
    const preview = (await page.locator(".doubts").innerText()).replace(/\s+/g, " ");
    expect(await faultsOf(page), title).toEqual([]);
    await page.locator("[name=confirmed_doubts]").check();
    await press(page, button);
    await app.settled();
    await page.reload();
    return preview;
  }

  async function opened(path, options = {}) {
    const page = await signIn(browser, app.url, app.token, options);
    await page.goto(`/console${path}`);
    return page;
  }

  it("a test payment, in Spanish on a phone, and the voiding too", async () => {
    await app.play(capture("pay_test", 100_000));
    const page = await opened("/timeline?source=payments&kind=payment&id=pay_test", PHONE);
    expect(await correct(page, "Nunca ocurrió: anularlo", "Anular")).toMatch(/anulan: 1.*income:sales baja 1.000,00/);
    expect([await page.locator("main").innerText(), await app.net("income")]).toEqual([
      expect.stringMatching(/Una persona lo anuló.*decidió «anular»\s+A slip/s),
      0n,
    ]);
    await correct(page, "Deshacer la anulación", "Recuperarlo");
    expect(await app.net("income")).toBe(-100_000n);
  });

  it("a source's whole period", async () => {
    await correct(await opened("/events"), "Void what a source received in a period", "Void", async (form) => {
      await form.getByLabel("Of the source").selectOption("payments");
      await form.getByLabel("First day").fill("2026-01-01");
      await form.getByLabel("Last day").fill("2099-01-01");
    });
    expect(await app.net("income")).toBe(0n);
  });

  it("a wrong seller, a wrong reference, and an order", async () => {
    await app.post("/v1/expected-payments", orderOf({ [ANA]: 123_450 }, "order-1"));
    await app.play(capture("pay_1", 123_450, { reference: "other" }));
    const page = await opened("/expected/order?reference=order-1");
    await correct(page, "Apply a payment that came without this reference", "Apply", (form) =>
      form.locator("[name=resource_id]").fill("pay_1"),
    );
    const preview = await correct(page, "Amend the order", "Amend", (form) =>
      form.getByLabel("Split 1: account").fill(BETO),
    );
    expect([preview, await app.net(BETO)]).toEqual([
      expect.stringContaining(`${ANA} goes down by 1,234.50`),
      -123_450n,
    ]);
    await correct(page, "Cancel the order", "Cancel it");
    expect(await app.net("liabilities:unapplied")).toBe(-123_450n);
    await correct(page, "Bring the order back", "Amend");
    expect([
      await app.net(BETO),
      await page.getByRole("region", { name: "Its versions" }).locator("tbody tr").count(),
    ]).toEqual([-123_450n, 4]);
  });

  it("a deposit's account", async () => {
    await app.play(deposit({ id: "tx_1", amount: 500 }));
    const page = await opened("/timeline?source=mono&kind=deposit&id=tx_1");
    await correct(page, "Move it to another account", "Move it", (form) =>
      form.getByLabel("Account").fill("income:other"),
    );
    expect(await app.net("income:other")).toBe(-500n);
    await correct(page, "Take the move back", "Move it back");
    expect(await app.net("income:other")).toBe(0n);
  });

  it("a statement for an account that it was asked about", async () => {
    const page = await opened("/reconciliation");
    expect(await page.getByLabel("Account", { exact: true }).inputValue()).toBe("");
    await page
      .getByLabel("File (CSV")
      .setInputFiles({ name: "a.csv", mimeType: "text/csv", buffer: Buffer.from("Fecha;Valor\n13/03/2026;-4") });
    await page.getByLabel("Account", { exact: true }).fill("assets:bank:wrong");
    expect([await press(page, "Upload and match"), await app.list("/v1/statements")]).toEqual([
      expect.stringContaining("assets:bank:wrong"),
      [],
    ]);
    await press(page, "Upload and match");
    expect(await app.list("/v1/statements")).toHaveLength(1);
    await correct(page, "Remove this statement", "Remove");
    expect(await app.list("/v1/statements")).toEqual([]);
  });

  it("a gateway's report", async () => {
    await uploaded(app, "wompi", "ID;Fecha;Monto;Comisión;Neto\nw1;13/03/2026;100;3;97");
    await correct(
      await opened("/gateways"),
      "A report was wrong: void its rows, by their dates",
      "Void",
      async (form) => {
        await form.getByLabel("Of the source").selectOption("wompi");
        for (const label of ["First day", "Last day"]) await form.getByLabel(label).fill("2026-03-13");
      },
    );
    expect(await app.net("assets:wompi:balance")).toBe(0n);
  });

  it("a closing", async () => {
    await app.close("2026-03-31");
    await correct(await opened("/close"), "Reopen the latest closing", "Reopen");
    expect([(await app.list("/v1/closings"))[0].reopening.note, (await app.verify()).problems]).toEqual(["A slip", []]);
  });
});
