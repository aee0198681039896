import { describe, expect, it } from "vitest";
import { faultsOf, PHONE, press, signIn, startBrowser, textOf } from "../support/browser.ts";
import { charging, checkoutOf, refundsAt } from "../support/charging.ts";
import { afterFile } from "../support/cleanups.ts";
import { cop, credited } from "../support/events.ts";
import { lacksProgram, launchWithGateways, launchWithMono } from "../support/launch.ts";

describe.skipIf(lacksProgram("chromium"))("in Chromium, support", async () => {
  const setup = await launchWithGateways();
  const { app, stripe, wompi } = setup;
  const { hear, send } = charging(setup);
  const browser = await startBrowser();
  afterFile(() => browser.close());

  async function confirm(page, first, second) {
    await press(page, first);
    const question = await page.locator(".doubts").innerText();
    expect(await faultsOf(page)).toEqual([]);
    await page.locator("[name=confirmed_doubts]").check();
    await press(page, second);
    return question;
  }

  it("makes a payment link, and refunds part of its payment, in Spanish on a phone", async () => {
    await app.post("/v1/expected-payments", { reference: "order-1", ...cop(12_000_000) });
    const page = await signIn(browser, app.url, app.token, PHONE);
    await page.goto("/console/expected/order?reference=order-1");
    await press(page, "Crear un enlace de pago por 120.000,00 COP");
    expect(await faultsOf(page)).toEqual([]);
    const charge = stripe.payAt(await page.getByLabel(/Enlace para el comprador/).inputValue());
    await hear();
    await page.goto(`/console/search?q=${charge.id}`);
    await page.getByText("Reembolsarlo").click();
    await page.getByLabel("Valor, hasta 120.000,00 COP").fill("130.000");
    expect(await press(page, "Revisar el reembolso")).toMatch(/quedan 120.000,00 COP por reembolsar/);
    await page.getByLabel("Valor, hasta 120.000,00 COP").fill("20.000");
    expect(await confirm(page, "Revisar el reembolso", "Reembolsar")).toMatch(/20.000,00 COP a Example Payer/);
    await hear();
    await page.reload();
    expect([refundsAt(setup, "stripe", charge), await textOf(page)]).toEqual([
      [2_000_000],
      expect.stringContaining("Reembolsamos 20.000,00 COP"),
    ]);
  });

  it("refunds the extra payment of an order that was paid twice, from its exception, and is not offered it again", async () => {
    const urls = [
      (await send(checkoutOf("wompi", "order-2"))).answer.url,
      (await send(checkoutOf("stripe", "order-2"))).answer.url,
    ];
    const payments = { stripe: stripe.payAt(urls[1]), wompi: wompi.payAt(urls[0]) };
    await hear();
    const page = await signIn(browser, app.url, app.token);
    await page.goto("/console/exceptions");
    await press(page, "Open the order, to refund the extra payment", "link");
    expect(await confirm(page, "Review the refund", "Refund")).toMatch(/1,000.00 COP goes back/);
    expect(Object.entries(payments).flatMap(([source, payment]) => refundsAt(setup, source, payment))).toEqual([
      100_000,
    ]);
    expect(await textOf(page)).not.toContain("Refund what was paid too much");
  });

  it("captures an authorisation", async () => {
    const charge = stripe.begin(500_000, "succeeded");
    await hear();
    const page = await signIn(browser, app.url, app.token);
    await page.goto(`/console/search?q=${charge.id}`);
    await page.getByLabel("Amount").first().fill("4000");
    expect(await confirm(page, "Capture", "Capture")).toMatch(/is charged 4,000.00 COP/);
    expect(charge.amount_captured).toBe(400_000);
  });

  it("refunds a PSE payment by a transfer", async () => {
    const { app, mono } = await launchWithMono();
    await app.play(credited({ id: "cint_1", amount: 300_000 }));
    const page = await signIn(browser, app.url, app.token);
    await page.goto("/console/search?q=cint_1");
    await page.getByText("Refund it").click();
    for (const [label, value] of Object.entries({
      Name: "Example Buyer",
      Document: "1000000003",
      "Account number": "000000003",
    }))
      await page.getByLabel(label, { exact: true }).fill(value);
    expect(await confirm(page, "Review the refund", "Refund")).toMatch(/3,000.00 COP goes back to Example Buyer/);
    expect(mono.rows.bank_transfer).toMatchObject([
      { amount: cop(300_000), payee: { bank_account: { bank_code: "007" } } },
    ]);
  });
});
