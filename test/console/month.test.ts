import { readFileSync } from "node:fs";
import readXlsx from "read-excel-file/node";
import { expect, it } from "vitest";
import { noon } from "../support/bank.ts";
import { faultsOf, press, signIn, startBrowser } from "../support/browser.ts";
import { afterFile } from "../support/cleanups.ts";
import { credited } from "../support/events.ts";
import { lacksProgram, launch } from "../support/launch.ts";

const FILE = [
  "01;20260302;300,00;VENTAS DEL DIA;300,00",
  "01;20260303;-1,20;COBRO GMF;298,80",
  "01;20260331;-0,80;COBRO GMF;298,00",
].join("\n");

it.skipIf(lacksProgram("chromium"))(
  "an accountant closes a month in Spanish on a phone, from her bank's file to Siigo's",
  async () => {
    const account_codes = { assets: "11100501", income: "41350501", expenses: "51159501" };
    const app = await launch({ merchants: { default: { account_codes } } });
    await app.play(credited({ amount: 10_000, time: noon(2) }), credited({ amount: 20_000, time: noon(2) }));
    const browser = await startBrowser();
    afterFile(() => browser.close());
    const page = await signIn(browser, app.url, app.token, { locale: "es-CO", viewport: { width: 375, height: 700 } });
    async function step(name, role) {
      const text = await press(page, name, role);
      expect(await faultsOf(page), String(name)).toEqual([]);
      return text;
    }

    await step("Conciliación", "link");
    await page
      .getByLabel("Archivo (CSV o Excel)")
      .setInputFiles({ name: "marzo.csv", mimeType: "text/csv", buffer: Buffer.from(FILE) });
    await page.getByLabel("Cuenta", { exact: true }).fill("assets:mono:acc_1");
    expect(await step("Subir y conciliar")).toMatch(/no tiene encabezado.*VENTAS DEL DIA/);
    for (const [role, column] of Object.entries({ fecha: "2", valor: "3", descripción: "4", saldo: "5" }))
      await page.getByLabel(`Columna: ${role}`).selectOption(column);
    expect(await step("Vista previa")).toMatch(/Entradas 300,00 COP Salidas 2,00 COP Comprobado/);
    await page.getByLabel("Guardar este formato como").fill("Mi banco");
    expect(await step("Subir y conciliar")).toContain("Diferencias 5");

    for (const label of ["Marcar la fila 1", "Marcar el asiento 1", "Marcar el asiento 2"])
      await page.getByLabel(label).check();
    expect(await step("Emparejar las marcadas")).toContain("Diferencias 2");
    await step("Contabilizar con reglas", "link");
    await page.getByLabel("La descripción tiene").fill("gmf");
    await page.getByLabel("Cuenta", { exact: true }).fill("expenses:taxes:gmf");
    expect(await step("Agregar la regla")).toContain("aún no tienen la cuenta expenses:taxes:gmf");
    await page.getByLabel("Está bien así").check();
    expect(await step("Agregar la regla")).toContain("expenses:taxes:gmf: 2 · -2,00 COP");
    expect(await step("Contabilizar las líneas: 2")).toContain("Diferencias 0");
    expect(await step("Coincidencias", "link")).toMatch(/#1 #2 Se emparejó a mano.*Se contabilizó desde esta línea/);
    expect(await step("Conciliación bancaria", "link")).toMatch(
      /según el banco 298,00 COP.*por estas partidas 0,00 COP.*según los libros 298,00 COP/,
    );

    await page.goto("/console/close?through=2026-03-31");
    await press(page, "Verificar ahora");
    await page.getByRole("row", { name: /Listo .*Los libros están verificados/ }).waitFor();
    await page.getByLabel(/no se podrá registrar/).check();
    expect(await step("Cerrar el periodo")).not.toContain("Falta ");
    expect(await app.list("/v1/closings")).toMatchObject([{ through: "2026-03-31" }]);
    await step("Llevar el periodo a Siigo o Alegra", "link");
    await page.getByLabel("Un comprobante por").selectOption("day");
    const [file] = await Promise.all([
      page.waitForEvent("download"),
      page.getByRole("button", { name: "Descargar para Siigo" }).click(),
    ]);
    const [{ data }] = await readXlsx(readFileSync(await file.path()));
    expect(
      data
        .slice(1)
        .map((row) => row[21])
        .filter(Boolean),
    ).toEqual([300, 1.2, 0.8]);
  },
);
