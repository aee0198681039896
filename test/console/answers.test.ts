import { beforeAll, describe, expect, it } from "vitest";
import { press, signIn, startBrowser, textOf } from "../support/browser.ts";
import { afterFile } from "../support/cleanups.ts";
import { capture, credited, manual, monoFact, refund } from "../support/events.ts";
import { lacksProgram, launchWithMono } from "../support/launch.ts";

describe.skipIf(lacksProgram("chromium"))("in Chromium", () => {
  let app;
  let page;
  beforeAll(async () => {
    const browser = await startBrowser();
    afterFile(() => browser.close());
    ({ app } = await launchWithMono());
    page = await signIn(browser, app.url, app.token, { locale: "es-CO" });
  });
  async function look(text) {
    await page.goto(`/console/search?q=${encodeURIComponent(text)}`);
    return textOf(page);
  }
  const choose = (text) =>
    page
      .locator("input[type=file]")
      .first()
      .setInputFiles({ name: "a.csv", mimeType: "text/csv", buffer: Buffer.from(text, "latin1") });
  const field = (name) => page.locator(`form[enctype] [name="${name}"]`).first();
  const order = (reference, amount) => app.post("/v1/expected-payments", { reference, amount, currency: "COP" });

  it("a payment tells of its order's shortfall, of a second payment and of what is open", async () => {
    await order("order-1042", 10_000_000);
    await order("order-7", 500_000);
    await app.play(
      credited({ id: "cint_short", external_id: "order-1042", amount: 6_000_000 }),
      ...["cint_a", "cint_b"].map((id) => credited({ id, external_id: "order-7", amount: 500_000 })),
      monoFact("collection_intent", { id: "cint_no", state: "failed", amount: 100 }),
      capture("pay_1", 10_000),
      refund("pay_1", "r1", 1000),
    );
    expect(await look("cint_short")).toContain("A su pedido, order-1042, le faltan 40.000,00 COP");
    expect(await press(page, "Abrir el pedido order-1042", "link")).toContain("Pagado en parte");
    expect(await look("cint_b")).toContain(
      "se pagó dos veces: hay 5.000,00 COP por devolver. Hay una excepción abierta: pagado de más.",
    );
    expect(await look("cint_no")).toContain("No se informó el motivo.");
    expect(await look("pay_1")).toMatch(/Venta · Asiento #\d+.*Reembolso · Asiento #\d+/);
  });

  it("every decision stays on the timeline, with its note", async () => {
    await app.play(
      refund("pay_gone", "r9", 1000),
      monoFact("collection_intent", { id: "cint_bad", state: "account_credited", external_id: "order-55", amount: -1 }),
    );
    for (const [id, action, note] of [
      ["r9", "dismiss", "primero"],
      ["r9", "reject", "después"],
      ["cint_bad", "dismiss", "era una prueba"],
    ]) {
      const { data } = await app.get("/v1/exceptions", { state: "all" });
      const exception = data.find(
        (each) => each.resource_id === id || (id === "cint_bad" && each.kind === "event_invalid"),
      );
      expect((await app.post(`/v1/exceptions/${exception.id}/resolution`, { action, note })).status).toBe(200);
    }
    expect(await look("pay_gone")).toMatch(/«descartada» primero.*«rechazada» después/);
    expect(await look("cint_bad")).toContain("era una prueba");
    await page.goto("/console/exceptions?state=resolved");
    expect(await textOf(page)).toMatch(/era una prueba · Decidida el \d/);
  });

  it("a refused batch keeps its file and corrections, and the mend screen and the approver see what they need", async () => {
    async function upload(name, file) {
      await page.goto("/console/batches");
      await choose(`Nombre;Tipo de documento;Documento;Banco;Tipo de cuenta;Cuenta;Valor\n${file}`);
      await field("reference").fill(name);
      await field("account_id").fill("acc_1");
      await field("account").fill("expenses:payroll");
      return press(page, /^Revisarlo/);
    }
    await app.post("/v1/journals", manual("expenses:payroll", "equity:opening", 1));
    expect(await upload("nomina-marzo", "Luis Paz;CC;1000000001;007;Ahorros;123456789;1000\n")).toMatch(
      /Las cuentas que se debitan.*expenses:payroll 1 1\.000,00 COP/,
    );
    expect(await upload("nomina-marzo", "Ana Mora;CC;1000000002;Banco Ninguno;Ahorros;123456780;2000\n")).toMatch(
      /Ana Mora Fila 2, banco.* Banco Ninguno.*Los bancos a los que Mono paga/,
    );
    await field("fix:2:bank").fill("007");
    await press(page, /^Revisarlo/);
    expect(await page.locator("#reference-problem").innerText()).toContain("ya tiene esta referencia");
    await field("reference").fill("nomina-abril");
    expect(await press(page, /^Revisarlo/)).toMatch(/Lote nomina-abril.*Ana Mora/);
  });

  it("a search finds what is held, however it is typed", async () => {
    await app.play(credited({ id: "cint_2", payer: { name: "João GONÇALVES" } }));
    const found = async (q) => (await app.get("/v1/search", { q })).data.map(({ type, id }) => `${type} ${id}`);
    for (const q of ["João", "Gonçalves", "joao goncalves"]) expect(await found(q)).toEqual(["resource cint_2"]);
    for (const q of ["pedido 1042", "Pedido #order-1042"]) expect(await found(q)).toEqual(["resource cint_short"]);
    const [batch] = (await app.get("/v1/batches")).data;
    for (const q of [batch.id, "nomina-abril", "lote Nómina abril"])
      expect(await found(q)).toContain(`batch ${batch.id}`);
    expect(await found("expenses:payroll")).toEqual(["account expenses:payroll"]);
    expect(await found("order-55")).toEqual([expect.stringMatching(/^event /)]);
  });

  it("a file in another encoding is not chosen twice", async () => {
    await page.goto("/console/accounts");
    await choose("Cuenta;Nombre\n53050599;Comisión\n");
    await press(page, "Subir");
    expect(await page.getByRole("alert").count()).toBe(1);
    await field("encoding").selectOption("windows-1252");
    expect(await press(page, "Subir")).toContain("Cuentas guardadas: 1.");
  });

  it("a statement keeps its columns when refused, offers the day before's journals, and says where a closed day goes", async () => {
    const sale = (amount, effective_at, description) =>
      app.post("/v1/journals", { ...manual("assets:bank", "income:sales", amount), effective_at, description });
    await sale(30_000, "2026-02-28", "ventas del sábado");
    await sale(20_000, "2026-03-01", "ventas del domingo");
    await app.post("/v1/closings", { through: "2026-03-01", force: true, note: "prueba" });
    await page.goto("/console/reconciliation");
    await choose("Fecha;Detalle;Debito;Credito\n2026-03-01;CONSIGNACION;;500,00\n");
    await field("account").fill("assets:bank");
    await press(page, "Vista previa");
    await field("save_layout").fill("Bancolombia");
    await press(page, "Subir y conciliar");
    expect([await page.locator("#save_layout-problem").count(), await field("date_column").count()]).toEqual([1, 1]);
    await field("save_layout").fill("");
    expect(await press(page, "Subir y conciliar")).toMatch(
      /se contabiliza el 2 mar 2026.*ventas del domingo.*ventas del sábado/,
    );
    for (const box of await page.locator("input[form=ticked]").all()) await box.check();
    expect(await press(page, "Emparejar las marcadas")).toContain("Cada línea tiene su asiento");
  });

  it("an erasure names its person, and is not offered for a stranger", async () => {
    async function preview(document) {
      await page.goto("/console/personal-data");
      await page.getByLabel("Documento", { exact: true }).last().fill(document);
      return press(page, "Previsualizar el borrado");
    }
    expect(await preview("1000000002")).toContain("Ana Mora");
    expect(await preview("999999999")).not.toContain("Borrar definitivamente");
  });
});
