import { expect, it } from "vitest";
import { Client } from "../support/client.ts";
import { capture, credited, manual, monoFact, newId } from "../support/events.ts";
import { launch } from "../support/launch.ts";

const [BLIND, OTHER] = [newId("token"), newId("token")];
const merchants = {
  default: { tokens: { blind: { secret_env: "BLIND", scopes: ["read"], personal_data: false } } },
  other: { tokens: { other: { secret_env: "OTHER", scopes: ["read"] } } },
};
const app = await launch({ merchants, BLIND, OTHER });
await app.play(
  credited({
    id: "cint_paid",
    external_id: "order-1042",
    amount: 15_000_000,
    payer: { name: "MARÍA Peña Ortiz", document_number: "52.123.456" },
  }),
  monoFact("collection_intent", { id: "cint_open", state: "in_progress", external_id: "Pedido_7788" }),
  capture("pay_1", 123_450, { reference: "web-9" }),
);
await app.post("/v1/journals", manual("expenses:gmf", "assets:bank", 777_700, "2026-03-15", { reference: "nota-55" }));
await app.post("/v1/expected-payments", { reference: "carrito-6006", amount: 5, currency: "COP" });
const find = async (q, client = app) => (await client.get("/v1/search", { q })).data.map(({ id }) => id);

it.for([
  ["order-1042", ["cint_paid"]],
  ["Order 1042", ["cint_paid"]],
  ["7788", ["cint_open"]],
  ["$150.000", ["cint_paid"]],
  ["1,234.50", ["pay_1"]],
  ["pena maria", ["cint_paid"]],
  ["CC 52123456", ["cint_paid"]],
  ["#3", ["3"]],
  ["7.777", ["3"]],
  ["nota 55", ["3"]],
  ["6006", ["carrito-6006"]],
  ["%", []],
])("finds by %s", async ([q, ids]) => expect(await find(q)).toEqual(ids));

it("finds nothing of another merchant's, and no person for a token that may not see people", async () => {
  const [blind, other] = [new Client(app.url, BLIND), new Client(app.url, OTHER)];
  expect([await find("1042", other), await find("peña", blind), await find("52123456", blind)]).toEqual([[], [], []]);
  expect((await blind.get("/v1/search", { q: "1042" })).data).toMatchObject([
    { id: "cint_paid", counterparty_name: null },
  ]);
});

it("finds by an amount that is also a reference", async () => {
  await app.play(credited({ id: "cint_numbered", external_id: "150000", amount: 42 }));
  expect(await find("150000")).toEqual(["cint_numbered", "cint_paid"]);
});

it("says when it has cut its results off, and goes on from there", async () => {
  await Promise.all(Array.from({ length: 60 }, () => app.deliver(credited({ external_id: "same-link" }))));
  await app.settled();
  for (const q of ["same-link", "same"]) {
    const first = await app.get("/v1/search", { q });
    const rest = await app.get("/v1/search", { cursor: first.next_cursor });
    expect([
      first.data.length,
      new Set([...first.data, ...rest.data].map(({ id }) => id)).size,
      rest.next_cursor,
    ]).toEqual([50, 60, null]);
  }
});
