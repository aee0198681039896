import { expect, it } from "vitest";
import { commanding, HOUR } from "../support/commanding.ts";
import { manual, newId } from "../support/events.ts";
import { payroll } from "../support/mono.ts";
import { until } from "../support/wait.ts";

const { app, mono, clock } = await commanding();
let people = 3_000_000_000;

/** Gives a function that uploads pesos for the same few people. With `references`, each row has one. */
function staff() {
  people += 100;
  const first = people;
  return (amounts, { references = undefined, ...query } = {}) => {
    const rows = amounts.map(
      (pesos, n) =>
        `Payee ${n};CC;${first + n};007;Ahorros;${first + n};${pesos};${references ? `${references}-${n}` : ""}`,
    );
    const file = [
      "Nombre;Tipo de documento;Documento;Banco;Tipo de cuenta;Número de cuenta;Valor;Referencia",
      ...rows,
    ].join("\n");
    return app.post(
      `/v1/batches/files?${new URLSearchParams({ reference: newId("nomina"), account_id: "acc_1", ...query })}`,
      file,
    );
  };
}

const amountsOf = async ({ json }) =>
  (await app.list(`/v1/batches/${json.id}/items`)).map(({ row, amount }) => `${row}: ${amount / 100}`);

async function pay({ json: { id, total } }, states = []) {
  await app.post(`/v1/batches/${id}/approval`, { total });
  await until("the call", async () => (await app.get(`/v1/batches/${id}`)).state === "accepted");
  for (const [index, item] of (await app.list(`/v1/batches/${id}/items`)).entries())
    await mono.move(
      "bank_transfer",
      mono.rows.bank_transfer.find(({ entity_id }) => entity_id === item.id),
      states[index] ?? "approved",
    );
  await app.settled();
}

it.for([
  ["no references", undefined, undefined],
  ["the same references", "march", "march"],
  ["new references", "april", "other"],
])(
  "refuses a corrected payroll with %s, says who was paid, and pays only the differences",
  async ([, before, after]) => {
    const upload = staff();
    const first = await upload([2500, 1850, 1400, 900], { references: before });
    await pay(first);
    const corrected = (query) => upload([2500, 1950, 1400, 800, 700], { references: after, ...query });
    const { status, json } = await corrected();
    expect([status, json.message]).toEqual([
      409,
      expect.stringContaining(`${first.json.reference} (${first.json.id})`),
    ]);
    expect(json.errors.map(({ error_code }) => error_code)).toEqual([
      "batch_repeated",
      "row_paid_already",
      "row_changed",
      "row_paid_already",
      "row_changed",
      "row_new",
    ]);
    expect(json.errors[2].message).toMatch(
      /row 3.*1,950.00 COP.*Payee 1 was already paid 1,850.00 COP in the batch nomina_\w+, on \d{4}-/,
    );

    const differences = await corrected({ corrects: first.json.id });
    expect(await amountsOf(differences)).toEqual(["3: 100", "6: 700"]);
    expect(differences.json.warnings.join()).toContain("row 5 was paid 100.00 COP more");
    expect((await corrected({ corrects: first.json.id })).code).toBe("nothing_to_pay");
    expect(
      await amountsOf(await upload([2500, 2000, 1400, 900, 700], { references: after, corrects: differences.json.id })),
    ).toEqual(["3: 50"]);
  },
);

it("pays everyone again only if the batch is named, or is over ten days old", async () => {
  const upload = staff();
  const first = await upload([100, 200], { references: "week-1" });
  await pay(first);
  const second = await upload([100, 200], { references: "week-2", repeats: first.json.id });
  expect(await amountsOf(second)).toEqual(["2: 100", "3: 200"]);
  await pay(second);
  expect((await upload([100, 200], { references: "week-3", repeats: first.json.id })).json.message).toContain(
    second.json.id,
  );
  expect((await staff()([100], { repeats: first.json.id })).status).toBe(422);
  clock.skip(241 * HOUR);
  expect((await upload([100, 200], { references: "week-3" })).status).toBe(201);
  clock.skip(-241 * HOUR);
});

it("refuses to retry a canceled batch whose corrected version was paid, however much later", async () => {
  const upload = staff();
  const { json: canceled } = await upload([2500, 1850]);
  await app.post(`/v1/batches/${canceled.id}/cancellation`);
  await pay(await upload([2500, 1950]));
  clock.skip(400 * HOUR);
  expect((await app.post(`/v1/batches/${canceled.id}/retries`)).code).toBe("batch_repeated");
  clock.skip(-400 * HOUR);
});

it("retries what failed, and counts the retry in a later correction", async () => {
  const upload = staff();
  const first = await upload([300, 400]);
  await pay(first, ["approved", "declined"]);
  expect(await amountsOf(await app.post(`/v1/batches/${first.json.id}/retries`))).toEqual(["3: 400"]);
  expect(await amountsOf(await upload([300, 450], { corrects: first.json.id }))).toEqual(["3: 50"]);
});

it("needs no such rule where a floor covers the payouts, and approves them only while it does", async () => {
  const account = `liabilities:sellers:${newId("s")}`;
  await app.post("/v1/journals", manual("assets:bank", account, 2000));
  const body = payroll(1, { account });
  const again = { ...body, reference: newId("week"), items: [{ ...body.items[0], reference: newId("w") }] };
  expect((await app.post("/v1/batches", body)).status).toBe(201);
  const { status, json } = await app.post("/v1/batches", again);
  await app.post("/v1/journals", manual(account, "expenses:disputes", 1));
  expect([status, (await app.post(`/v1/batches/${json.id}/approval`, { total: json.total })).code]).toEqual([
    201,
    "insufficient_funds",
  ]);
});
