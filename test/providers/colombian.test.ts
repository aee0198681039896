import { describe, expect, it } from "vitest";
import { charging, checkoutOf, refundOf } from "../support/charging.ts";
import { afterFile } from "../support/cleanups.ts";
import { LOCAL_SECRETS, newLocalGateways, signed } from "../support/colombian.ts";
import { deposit, newId } from "../support/events.ts";
import { launch } from "../support/launch.ts";
import { reaches } from "../support/mono.ts";
import { movedBy, orderOf } from "../support/orders.ts";
import { cli } from "../support/process.ts";

let ahead_ms = 0;
const clock = Object.assign(() => Date.now() + ahead_ms, { skip: (ms) => (ahead_ms += ms) });
const gateways = newLocalGateways(clock);
afterFile(gateways.stop);
const env = await gateways.start();
const app = await launch({ ...env, options: { clock } });
const { bold, payu, epayco } = gateways;
const { hear, send, order } = charging({ app, clock, ...gateways });

async function upload(source, file, query = {}, to = app) {
  const { status, json } = await to.request(
    "POST",
    `/v1/settlements?${new URLSearchParams({ source, ...query })}`,
    file,
  );
  expect(status, json.message).toBe(200);
  await to.settled();
  return json;
}

describe("Bold", () => {
  it("owes a tip to the staff, outside its order, and a void takes back both in any order", async () => {
    const { reference } = (await app.post("/v1/expected-payments", orderOf({ "income:food": 8_000_000 }))).json;
    bold.sell(88_000, { tip: 8000, reference });
    expect(await movedBy(app, [hear])).toEqual({
      "assets:bold:clearing": 8_800_000,
      "income:food": -8_000_000,
      "liabilities:tips": -800_000,
    });
    expect((await order(reference)).state).toBe("paid");
    bold.tell("VOID_APPROVED", bold.sell(5500, { tip: 500 }));
    const [sold, voided] = gateways.unsent();
    expect([await movedBy(app, [voided]), await app.list("/v1/exceptions")]).toMatchObject([
      {},
      [{ kind: "needs_review" }],
    ]);
    expect([await movedBy(app, [sold]), await app.list("/v1/exceptions")]).toEqual([{}, []]);
  });

  it("makes another link after a lost answer, and refuses a refund by name", async () => {
    bold.writeFaults.push("drop");
    // In real time, as its buyer waits.
    const { json } = await app.post("/v1/commands", checkoutOf("bold", newId("order"), 5_000_000));
    const checkout = await reaches(app, json, "accepted failed");
    expect(checkout.state).toBe("accepted");
    const { payment_id } = bold.payAt(checkout.answer.url);
    await hear();
    expect([bold.links.length, (await order(checkout.reference)).state, bold.writes[0].body]).toEqual([
      2,
      "paid",
      expect.stringMatching(/"expiration_date":\d{19}[,}]/),
    ]);
    expect((await app.post("/v1/commands", refundOf("bold", payment_id))).code).toBe("unsupported_command");
  });
});

describe("PayU", () => {
  it("sells through its form after a decline, and refunds once through a lost answer and a review, with its key stored nowhere", async () => {
    const checkout = await send(checkoutOf("payu", newId("order"), 5_990_050, { iva: 100 }));
    const page = await (await fetch(checkout.answer.url)).text();
    const fields = Object.fromEntries(
      [...page.matchAll(/type="hidden" name="(\w+)" value="([^"]*)"/g)].map(([, name, value]) => [name, value]),
    );
    expect(fields).toMatchObject({ amount: "59900.50", tax: "1", confirmationUrl: `${app.url}/webhooks/payu` });
    payu.payWith(fields, "DECLINED");
    await hear();
    const { referenceCode } = payu.payWith(fields);
    await hear();
    expect((await order(checkout.reference)).state).toBe("paid");

    payu.writeFaults.push("drop");
    const refund = await send(refundOf("payu", referenceCode, 990_050), "unknown");
    payu.review();
    await reaches(app, refund, "settled", () => clock.skip(20_000));
    const second = await send(refundOf("payu", referenceCode, 1_000_000));
    payu.review();
    const settled = await reaches(app, second, "settled", () => clock.skip(20_000));
    expect([payu.writes.length, (await order(checkout.reference)).refunded]).toEqual([2, "1990050"]);
    expect(JSON.stringify([page, settled, checkout, app.logged])).not.toContain(payu.key);
  });

  it("posts no test payment that its buyer calls real", async () => {
    payu.attempt(100_000, newId("order"), "APPROVED", true);
    payu.unsent[0].test = "0";
    expect(await movedBy(app, [hear])).toEqual({});
  });

  it("without its API, takes an approval under another id for a conflict, and erases a buyer from a form", async () => {
    const plain = await launch(LOCAL_SECRETS);
    const notice = {
      merchant_id: "100001",
      reference_sale: "order-1",
      transaction_id: "a",
      value: "100.00",
      currency: "COP",
      state_pol: "4",
      transaction_date: "2026-03-31 21:07:35",
    };
    const buyer = { cc_holder: "Ana Núñez", email_buyer: "ana@example.com", pse_reference3: "7700112233" };
    const [event] = await plain.play(
      ...[
        { ...notice, ...buyer },
        { ...notice, transaction_id: "b" },
      ].map((fields) => signed.payu(fields, LOCAL_SECRETS.PAYU_API_KEY)),
    );
    expect([
      await plain.net("income:sales", { as_of: "2026-03-31" }),
      await plain.list("/v1/exceptions"),
    ]).toMatchObject([-10_000n, [{ kind: "delivery_conflict" }]]);
    await plain.post("/v1/erasures", { document: "7700112233" });
    expect(`${await plain.get(`/v1/events/payu/${event.event_id}/raw`)}`).toMatch(
      /^merchant_id=100001&.*&cc_holder=&email_buyer=&pse_reference3=&/,
    );
    expect((await plain.verify()).problems).toEqual([]);
  });
});

describe("ePayco", () => {
  it("posts what its API says, whether a form, a query or JSON told of it, through a token that expires", async () => {
    for (const state of ["1", "1", "2"]) epayco.pay(1000, newId("order"), state);
    epayco.unsent[2].x_cod_transaction_state = "1";
    const [asQuery, asJson, forged] = gateways.unsent();
    const steps = [
      () => app.request("GET", `/webhooks/epayco?${asQuery.body}`).then(hear),
      () => Object.assign(epayco, { token: "another" }),
      { source: "epayco", body: Object.fromEntries(new URLSearchParams(asJson.body)), headers: {} },
      forged,
      hear,
    ];
    expect(await movedBy(app, steps)).toEqual({ "assets:epayco:clearing": 200_000, "income:sales": -200_000 });
  });

  it("leaves out a test, and takes back a reversal", async () => {
    epayco.pay(1000, newId("order"), "1", true);
    const sale = epayco.pay(7000, newId("order"));
    expect(await movedBy(app, [hear, () => epayco.move(sale, "6"), hear])).toEqual({});
  });
});

it.for([
  ["bold", "BOLD.CO S.A.S.", () => bold.sell(30_000).payment_id],
  ["payu", "PAYU COLOMBIA", () => payu.attempt(3_000_000, newId("order")).referenceCode],
  ["epayco", "EPAYCO.COM", () => epayco.pay(30_000, newId("order")).x_ref_payco],
])("takes %s from a sale to the bank with nothing left, and passes the sandbox check", async ([source, name, sell]) => {
  const id = sell();
  await hear();
  const amount = source === "payu" ? payu.withdraw() : gateways[source].balance;
  for (const new_rows of [expect.any(Number), 0])
    expect(await upload(source, gateways[source].report())).toMatchObject({ new_rows });
  await app.play(deposit({ amount, payer: { name }, time: new Date().toISOString() }));
  const left = await Promise.all(
    [`assets:${source}:clearing`, `assets:${source}:balance`, "assets:in_transit", "liabilities:unapplied"].map(
      (account) => app.net(account),
    ),
  );
  expect([left, await app.list("/v1/exceptions"), (await app.verify()).problems]).toEqual([[0n, 0n, 0n, 0n], [], []]);
  expect(await cli(["check", "--source", source, "--payment", id, "--write"], env)).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/confirmed +A payment can be read/),
  });
  expect(await app.run("/v1/reconciliations", { source })).toMatchObject({ state: "done", counts: { open: 0 } });
});

describe("a report", async () => {
  const shop = await launch(LOCAL_SECRETS);

  it("is all of a source that a person adds, whose columns are remembered and whose rows can be voided", async () => {
    expect((await shop.post("/v1/sources", { name: "datafono" })).json).toMatchObject({ webhook_url: null });
    expect((await shop.post("/v1/sources", { name: "stripe" })).code).toBe("name_in_use");
    await shop.post("/v1/expected-payments", orderOf({ "income:food": 1000 }, "mesa-4"));
    const rows = [
      "Aprobación;Día;Tipo;Cobrado;Comisión;Abono;Pedido",
      "t1;02/03/2026;Venta;10,00;1,00;9,00;mesa-4",
      "t2;02/03/2026;Venta;20,00;0;20,00;",
      "t2;03/03/2026;Anulación;5,00;0;5,00;",
    ];
    await upload(
      "datafono",
      rows.slice(0, 2).join("\n"),
      { id_column: 1, date_column: 2, gross_column: 4, net_column: 6 },
      shop,
    );
    await upload("datafono", rows.join("\n"), {}, shop);
    const books = {
      "assets:datafono:balance": 2400,
      "expenses:fees": 100,
      "income:food": -1000,
      "income:sales": -2000,
      "income:refunds": 500,
    };
    expect([await shop.nets(), await shop.list("/v1/exceptions"), (await shop.verify()).problems]).toEqual([
      books,
      [],
      [],
    ]);
    await shop.post("/v1/voidings", { source: "datafono", rows_from: "2026-03-01", note: "Wrong terminal" });
    await shop.settled();
    expect(await shop.nets()).toEqual({});
    await upload("datafono", rows.join("\n"), {}, shop);
    expect(await shop.nets()).toEqual(books);
  });

  it("puts a sale that no webhook told of to a person, who posts it", async () => {
    await upload("bold", "Id,Fecha,Valor,Neto\nP1,2026-03-02,100,100", {}, shop);
    const [{ id, kind }] = await shop.list("/v1/exceptions");
    const posting = () => shop.post(`/v1/exceptions/${id}/resolution`, { action: "post", note: "Bold shows it" });
    expect([kind, await movedBy(shop, [posting])]).toEqual([
      "sale_untold",
      { "assets:bold:clearing": 10_000, "income:sales": -10_000 },
    ]);
  });
});
