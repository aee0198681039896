import { describe, expect, it } from "vitest";
import { faultsOf, PHONE, press, signIn, startBrowser, textOf } from "../support/browser.ts";
import { afterFile } from "../support/cleanups.ts";
import { Client } from "../support/client.ts";
import { commanding } from "../support/commanding.ts";
import { credited, deposit, newId, transfer } from "../support/events.ts";
import { lacksProgram } from "../support/launch.ts";
import { payroll, quickSource } from "../support/mono.ts";

const VIEWER_TOKEN = newId("token");
const tokens = { viewer: { secret_env: "VIEWER_TOKEN", scopes: ["read", "approve"], personal_data: false } };
const { app, unknown, read } = await commanding({
  merchants: { default: { ...quickSource().default, tokens } },
  VIEWER_TOKEN,
});

describe.skipIf(lacksProgram("chromium"))("in a browser", async () => {
  const browser = await startBrowser();
  afterFile(() => browser.close());
  const page = await signIn(browser, app.url, app.token);

  it("shows what changed in a payroll that comes again, and pays only that", async () => {
    const phone = await signIn(browser, app.url, app.token, PHONE);
    async function upload(name, ...amounts) {
      const rows = amounts.map((pesos, n) => `Persona ${n};CC;5200000${n};007;Ahorros;00123456${n};${pesos}`);
      const buffer = Buffer.from(
        ["Nombre;Tipo de documento;Cédula;Banco;Tipo de cuenta;Número de cuenta;Valor", ...rows].join("\n"),
      );
      await phone.goto("/console/batches");
      await phone.getByLabel("Archivo").setInputFiles({ name: "nomina.csv", mimeType: "text/csv", buffer });
      await phone.getByLabel("Nombre del lote").fill(name);
      await phone.getByLabel("Cuenta de Mono que paga").first().fill("acc_1");
      return press(phone, /Revisarlo y dejarlo/);
    }
    await upload("marzo", 2500, 1850, 1400);
    expect(await upload("marzo-2", 2500, 1950, 1400)).toMatch(
      /2 de estos 3 pagos.*Persona 1.*Cambió.*marzo.*1.850,00 COP.*1.950,00 COP.*100,00 COP/,
    );
    expect(await faultsOf(phone)).toEqual([]);
    expect(await press(phone, /Pagar solo las filas nuevas/)).toMatch(/Lote marzo-2.*Pagos 1 Total 100,00 COP/);
  });

  it("keeps the ticks through a refused note, and confirms the count and the total", async () => {
    const [ticked, unticked] = [await unknown(), await unknown()];
    await page.goto("/console/commands?state=unknown");
    await page.getByLabel(unticked.reference).uncheck();
    await page.getByLabel("Decision").selectOption("not_paid");
    await page.getByLabel("Note").fill("x".repeat(1001));
    expect(await press(page, "Resolve the ticked ones")).toContain("at most 1000");
    await page.getByLabel("Note").fill("Asked Mono");
    expect(await press(page, "Resolve the ticked ones")).toContain("paid again: 1, for 15.00 COP");
    await page.getByLabel("It is right as it is").check();
    await press(page, "Resolve the ticked ones");
    expect([(await read(ticked)).state, (await read(unticked)).state]).toEqual(["failed", "unknown"]);
  });

  it("posts a deposit that a person calls other money, and gives a lost transfer its account", async () => {
    await app.play(
      credited({ account: "acc_9" }),
      deposit({ account: "acc_9" }),
      transfer("approved", { external_id: `cmd_${"ab".repeat(12)}` }),
    );
    await page.goto("/console/exceptions?kind=same_money");
    await page.getByLabel("Decision").selectOption("post");
    await page.getByLabel("Note").fill("The bank has both");
    await press(page, "Resolve");
    await page.goto("/console/exceptions?kind=command_lost");
    expect(await faultsOf(page)).toEqual([]);
    await page.getByLabel("Ledger account").fill("income:sales");
    await page.getByLabel("Note").fill("Lost in the restore");
    await press(page, "Give it this account");
    expect(await app.nets()).toEqual({
      "assets:mono:acc_9": 2000,
      "assets:mono:acc_1": -1000,
      "liabilities:unapplied": -1000,
    });
  });

  it("shows a token without personal data no bank's reference or rule's words, and no approval", async () => {
    await app.post("/v1/booking-rules", { contains: "Arriendo Borrable", account: "expenses:rent" });
    const file =
      "fecha,referencia,concepto,valor\n2026-03-16,7700112233,Arriendo Borrable,-9\n2026-03-17,7700112233,Otro,5";
    const { id } = (await app.post("/v1/statements?account=assets:bank", file)).json;
    const [{ journal_id }] = (await app.post(`/v1/statements/${id}/rule-bookings`)).json.lines;
    const { json: batch } = await app.post("/v1/batches", payroll(1));
    const client = new Client(app.url, VIEWER_TOKEN);
    const statement = `statements/${id}`;
    const reads = [
      "booking-rules",
      statement,
      `${statement}/matches`,
      `${statement}/reconciliation`,
      `exports/reconciliation?statement=${id}`,
      "journals",
      "changes?limit=1000",
      "audit",
      "exports/journals",
      "exports/journals?format=hledger",
      "exports/statement?account=assets:bank",
      "reports/statement?account=assets:bank",
      "search?q=770011",
    ];
    for (const path of reads) {
      const { status, bytes } = await client.request("GET", `/v1/${path}`);
      expect([status, /7700112233|Borrable/.test(bytes)], path).toEqual([200, false]);
    }
    const viewer = await signIn(browser, app.url, VIEWER_TOKEN);
    const pages = [
      "",
      "journals",
      `journals/${journal_id}`,
      "statement?account=assets:bank",
      ...["", "/matches", "/rules", "/report"].map((end) => `reconciliation/${statement}${end}`),
    ];
    for (const path of pages) {
      const response = await viewer.goto(`/console/${path}`);
      expect([response.status(), /7700112233|Borrable/.test(await viewer.content())], path).toEqual([200, false]);
    }
    await viewer.goto(`/console/batches/${batch.id}`);
    expect(await textOf(viewer)).toContain("cannot see the payees, so it cannot approve them");
    expect((await client.post(`/v1/batches/${batch.id}/approval`, { total: batch.total })).status).toBe(403);
  });
});
