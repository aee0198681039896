import { describe, expect, it } from "vitest";
import { faultsOf, PHONE, press, signIn, startBrowser, textOf } from "../support/browser.ts";
import { afterFile } from "../support/cleanups.ts";
import { credited } from "../support/events.ts";
import { lacksProgram } from "../support/launch.ts";
import { marketplace } from "../support/sellers.ts";

describe.skipIf(lacksProgram("chromium"))("in Chromium, a marketplace", async () => {
  const { app, approver } = await marketplace();
  const browser = await startBrowser();
  afterFile(() => browser.close());

  it("registers a seller, holds, returns and releases her share, and pays her, in Spanish on a phone", async () => {
    const page = await signIn(browser, app.url, app.token, PHONE);
    const fill = async (fields) => {
      for (const [label, text] of Object.entries(fields))
        await page.getByLabel(label, { exact: true }).last().fill(text);
    };
    await page.goto("/console/parties");
    await page.getByText("Registrar un tercero").click();
    await fill({ "Su código": "ana", Nombre: "Ana Ejemplo", Documento: "1.000.000.001", "O una llave Bre-B": "@ana" });
    expect(await faultsOf(page)).toEqual([]);
    expect(await press(page, "Guardar")).toMatch(/Vendedor ana.*liabilities:sellers:ana/);

    await page.goto("/console/expected");
    await page.getByText("Registrar un pedido").click();
    await fill({
      Referencia: "p-1",
      Valor: "50.000",
      "Reparto 1: cuenta": "liabilities:sellers:ana",
      "Reparto 1: valor": "50.000",
    });
    await page.locator("[name=hold_0]").check();
    await press(page, "Registrar");
    await app.play(credited({ external_id: "p-1", amount: 5_000_000 }));

    await page.goto("/console/parties/ana");
    expect([await textOf(page), await faultsOf(page)]).toEqual([
      expect.stringContaining("Por liberar 50.000,00 COP"),
      [],
    ]);
    await press(page, "Por liberar", "link");
    await press(page, "p-1", "link");
    await page.getByText("Devolver un artículo").click();
    await page.getByLabel("liabilities:sellers:ana", { exact: true }).fill("10.000");
    await page.locator("details[open] [name=note]").fill("Llegó roto");
    await press(page, "Ver qué cambiaría");
    await page.locator("[name=confirmed_doubts]").check();
    await press(page, "Retirarlo del pedido");
    expect([await press(page, "Liberar"), await faultsOf(page)]).toEqual([expect.stringContaining("Liberado"), []]);

    await page.goto("/console/batches");
    await page.getByText("Pagar a cada vendedor lo disponible").click();
    expect(await press(page, "Crear el lote, para aprobación")).toMatch(/Total 40.000,00 COP/);
    await page.goto("/console/parties/ana/statement?lang=en");
    expect([await textOf(page), await faultsOf(page)]).toEqual([
      expect.stringMatching(/Ana Ejemplo.*p-1.*Saldo final.*40.000,00/),
      [],
    ]);
  });

  it("shows an approver a change of destination beside what it replaces", async () => {
    await app.post("/v1/parties", {
      id: "ana",
      name: "Ana Ejemplo",
      document_type: "CC",
      document_number: "1000000001",
      destination: { key: "@other" },
    });
    const page = await signIn(browser, app.url, approver.token);
    await page.goto("/console/parties/ana");
    expect(await textOf(page)).toMatch(/@ana .*@other/);
    await page.getByLabel("I have confirmed it with the party").check();
    expect(await press(page, "Approve the change")).not.toMatch(/@ana/);
  });
});
