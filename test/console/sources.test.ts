import { expect, it, onTestFinished } from "vitest";
import { faultsOf, PHONE, press, signIn, startBrowser, textOf } from "../support/browser.ts";
import { lacksProgram, launch } from "../support/launch.ts";

it.skipIf(lacksProgram("chromium"))(
  "adds a card terminal to empty books, and books its report with columns chosen from a preview",
  async () => {
    const app = await launch();
    const browser = await startBrowser();
    onTestFinished(() => browser.close());
    const page = await signIn(browser, app.url, app.token, PHONE);
    expect(await textOf(page)).toMatch(/Conectadas.*\/webhooks\/mono.*Aún ninguna.*Sin conectar.*Bold/);

    await page.getByLabel("Un nombre corto").fill("Datáfono Centro");
    await press(page, "Agregarlo y subir su reporte");
    const buffer = Buffer.from(
      "Tiquete;Fecha;Tipo;Cobrado;Comisión;Queda\nt1;13/03/2026;Venta;100.000,00;3.000,00;97.000,00",
    );
    await page.locator("[type=file]").setInputFiles({ name: "marzo.csv", mimeType: "text/csv", buffer });
    expect(await press(page, "Contabilizarlo")).toMatch(/le falta «id».*t1 13\/03\/2026 Venta 100.000,00/);
    expect([await faultsOf(page), await app.list("/v1/journals")]).toEqual([[], []]);

    await page.locator("[name=id_column]").selectOption("Tiquete");
    await page.locator("[name=gross_column]").selectOption("Cobrado");
    await page.locator("[name=net_column]").selectOption("Queda");
    expect(await press(page, "Contabilizarlo")).toMatch(/Filas: 1 .*Nuevas: 1/);
    expect([await app.net("income"), await app.net("assets:datafono-centro")]).toEqual([-10_000_000n, 9_700_000n]);
  },
);
