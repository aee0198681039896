import { readFileSync } from "node:fs";
import { parse } from "csv-parse/sync";
import { expect, it } from "vitest";
import { faultsOf, press, signIn, startBrowser, textOf } from "../support/browser.ts";
import { afterFile } from "../support/cleanups.ts";
import { newId } from "../support/events.ts";
import { lacksProgram, launchWithMono } from "../support/launch.ts";
import { quickSource } from "../support/mono.ts";
import { until } from "../support/wait.ts";

const FILE = `Nómina de marzo

Nombre;Tipo de documento;Cédula;Banco;Tipo de cuenta;Número de cuenta;Valor
Ana Ruiz;CC;52.123.456;Banco de Ejemplo;Ahorros;0012345678;2.500.000
Beto Paz;CC;79.999.888;Banco de Ejemplo;Ahorros;1,23E+10;1.800.000
Caro Gil;CC;41.555.666;Banco Inventado;Ahorros;0055555555;900.000
`;

it.skipIf(lacksProgram("chromium"))(
  "takes a payroll from its file to its results, with two people and two languages",
  async () => {
    const IT_TOKEN = newId("token");
    const tokens = { it: { secret_env: "IT_TOKEN", scopes: ["read", "admin"] } };
    const merchants = { default: { ...quickSource().default, second_approver_over: { COP: "100000" }, tokens } };
    const { app, mono } = await launchWithMono({ merchants, IT_TOKEN });
    const browser = await startBrowser();
    afterFile(() => browser.close());

    const administrator = await signIn(browser, app.url, IT_TOKEN);
    async function personWho(name, right, options) {
      await administrator.goto("/console/tokens");
      await administrator.getByLabel("Name", { exact: true }).fill(name);
      for (const label of right) await administrator.getByLabel(label).check();
      const [secret] = /ast_\w+/.exec(await press(administrator, "Make the token"));
      return signIn(browser, app.url, secret, options);
    }
    const maker = await personWho("marta", ["Send payouts", "Approve batches"], {
      locale: "es-CO",
      viewport: { width: 375, height: 700 },
    });
    const approver = await personWho("boss", ["Approve batches"]);
    expect(await faultsOf(administrator)).toEqual([]);

    await maker.goto("/console/batches");
    await maker
      .getByLabel("Archivo")
      .setInputFiles({ name: "nomina.csv", mimeType: "text/csv", buffer: Buffer.from(FILE) });
    await maker.getByLabel("Nombre del lote").fill("nomina-marzo");
    await maker.getByLabel("Cuenta de Mono que paga").first().fill("acc_1");
    expect(await press(maker, /Revisarlo y dejarlo/)).toMatch(
      /Fila 5, número de cuenta: fue abreviado.*Fila 6, banco: no es/,
    );
    expect(await faultsOf(maker)).toEqual([]);
    await maker.getByLabel(/^Fila 5/).fill("012345678901");
    expect(await press(maker, "Revisarlo de nuevo")).toMatch(/Problemas: 1/);
    await maker.getByLabel("Omitir la fila 6").check();
    expect(await press(maker, "Revisarlo de nuevo")).toMatch(
      /4.300.000,00 COP.*una segunda persona.*Banco de Ejemplo · ahorros · 012345678901/,
    );
    expect(await faultsOf(maker)).toEqual([]);

    await approver.goto("/console/batches");
    expect(await press(approver, "nomina-marzo", "link")).toMatch(
      /Payments 2 Total 4,300,000.00 COP From the account acc_1.*Ana Ruiz/,
    );
    await approver.getByLabel("I have reviewed the payees").check();
    await press(approver, "Approve and send");
    await until("the call", () => mono.rows.bank_transfer.length === 2);
    for (const [index, row] of mono.rows.bank_transfer.entries())
      await mono.move("bank_transfer", row, index ? "declined" : "approved");
    await app.settled();

    await maker.reload();
    expect(await textOf(maker)).toMatch(/Pagado en parte.*aprobado por boss/);
    const [download] = await Promise.all([
      maker.waitForEvent("download"),
      maker.getByRole("link", { name: "CSV" }).click(),
    ]);
    const rows = parse(readFileSync(await download.path()), { bom: true, columns: true, delimiter: ";" });
    expect(rows.map((row) => [row["Número de cuenta"], row.Valor, row.Estado].join(" "))).toEqual([
      "0012345678 2500000,00 liquidado",
      "012345678901 1800000,00 fallido",
    ]);
    expect(await press(maker, "Crear un lote con los no pagados")).toMatch(
      /Por aprobar Pagos 1 Total 1.800.000,00 COP/,
    );
  },
);
