import { createHash } from "node:crypto";
import { once } from "node:events";
import { request } from "node:http";
import { json } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { SECRETS, signatureOf } from "../support/client.ts";
import { at, capture, credited, mono, newId, PERSON } from "../support/events.ts";
import { launch } from "../support/launch.ts";

const older = { mono: "whsec_older", payments: `whsec_${btoa("an older secret of enough bytes")}` };
const app = await launch({
  MONO_WEBHOOK_SECRET: `${SECRETS.MONO_WEBHOOK_SECRET}, ${older.mono}`,
  PAYMENTS_WEBHOOK_SECRET: `${SECRETS.PAYMENTS_WEBHOOK_SECRET},${older.payments}`,
});
const raw = (event, query) => app.get(`/v1/events/${event.source}/${event.event_id}/raw`, query);

describe.each([
  ["mono", credited, "mono-signature", (value) => value.replace(",", `,v1=${"0".repeat(64)},`)],
  ["payments", () => capture(newId("pay"), 100), "webhook-signature", (value) => `v1,AAAA v2,x ${value}`],
])("the signature of %s", (source, build, header, withDecoy) => {
  it("passes with any configured secret, among any number of signatures", async () => {
    const event = build();
    const headers = signatureOf(event, { secret: older[source] });
    expect((await app.deliver(event, { ...headers, [header]: withDecoy(headers[header]) })).json.status).toBe(
      "accepted",
    );
  });

  it("is refused with its cause, and nothing is stored", async () => {
    const event = build();
    const refusals = [
      {},
      signatureOf(event, { secret: `whsec_${btoa("somebody else's secret")}` }),
      signatureOf(build()),
      ...[-310, 310].map((seconds) => signatureOf(event, { at: new Date(Date.now() + seconds * 1000) })),
    ];
    const answers = await Promise.all(refusals.map((headers) => app.deliver(event, headers)));
    expect(answers.map(({ status, code }) => `${status} ${code}`)).toEqual(
      ["missing", "mismatch", "mismatch", "expired", "expired"].map((cause) => `401 signature_${cause}`),
    );
    expect((await app.deliver(event)).json.status).toBe("accepted");
  });
});

describe("a sender", () => {
  it("may end the URL in a slash, and name its headers as Svix does", async () => {
    const event = capture(newId("pay"), 100);
    const headers = Object.entries(signatureOf(event)).map(([name, value]) => [name.replace("webhook", "svix"), value]);
    expect(
      (await app.request("POST", "/webhooks/payments/", event.body, Object.fromEntries(headers))).json.status,
    ).toBe("accepted");
  });

  it.for(["GET", "HEAD"])("may check the URL with %s", async (method) => {
    const statusOf = async (source) => (await fetch(`${app.url}/webhooks/${source}`, { method })).status;
    expect([await statusOf("mono"), await statusOf("mono/"), await statusOf("mnoo")]).toEqual([200, 200, 404]);
  });

  it("is told that its body was compressed, and not that its secret is wrong", async () => {
    const event = credited();
    const headers = { ...signatureOf(event), "content-encoding": "gzip" };
    const { status, json } = await app.deliver({ ...event, body: gzipSync(JSON.stringify(event.body)) }, headers);
    expect([status, json.message]).toEqual([415, expect.stringContaining("gzip")]);
  });

  it("may use a currency that ISO 4217 added lately", async () => {
    const [{ journals }] = await app.play(capture(newId("pay"), 0, { amount: { amount: 150, currency: "XCG" } }));
    expect(journals[0].postings[0]).toMatchObject({ amount: "150", currency: "XCG" });
  });
});

describe("an event's id", () => {
  it.for([".", ".."])("is its hash where it would be %s, which no URL can name", async (event_id) => {
    const event = capture(newId("pay"), 100);
    expect(await app.play({ ...event, body: { ...event.body, event_id } })).toMatchObject([
      { event_id: expect.stringMatching(/^[\da-f]{64}$/), status: "applied" },
    ]);
  });
  it("is, for Mono, the SHA-256 of the event with its keys sorted", async () => {
    const { json } = await app.deliver(mono("new_type", { b: [1.5, null, "ñ\n"], a: { 10: true, 9: false } }));
    const canonical = '{"data":{"a":{"10":true,"9":false},"b":[1.5,null,"ñ\\n"]},"type":"new_type"}';
    expect(json.event_id).toBe(createHash("sha256").update(canonical).digest("hex"));
  });

  it("ignores the envelope's time, spacing and a byte order mark", async () => {
    const event = credited();
    const again = `\ufeff${JSON.stringify({ timestamp: at(99_999), event: event.body.event }, null, 4)}`;
    const stored = await app.play(event, { source: "mono", body: again });
    expect(stored[1]).toMatchObject({
      answer: "duplicate",
      delivery_count: 2,
      deliveries: [{ status: "accepted" }, { status: "duplicate" }],
    });
    expect(stored[1].journals).toHaveLength(1);
  });

  it("tells apart numbers that a double cannot", async () => {
    const bodies = ["12345678901234567890", "12345678901234567891"].map(
      (n) => `{"event":{"type":"x","data":{"n":${n}}}}`,
    );
    expect((await app.play(...bodies.map((body) => ({ source: "mono", body })))).map(({ answer }) => answer)).toEqual([
      "accepted",
      "accepted",
    ]);
  });

  it("is the webhook-id when the body has none", async () => {
    const event = capture(newId("pay"), 100);
    delete event.body.event_id;
    expect((await app.deliver(event, signatureOf(event, { id: "msg_1" }))).json.event_id).toBe("msg_1");
  });

  it("is found again whatever characters it has", async () => {
    const event = capture(newId("pay"), 100);
    event.body.event_id = 'a/b?c="d\\e",{f} NULL';
    expect(await app.play(event)).toMatchObject([{ event_id: event.body.event_id, status: "applied" }]);
  });

  it("with other content is a conflict: kept, not applied, and one exception", async () => {
    const [first, second] = [capture(newId("pay"), 100), capture(newId("pay"), 200)];
    second.body.event_id = first.body.event_id;
    const [, , stored] = await app.play(first, second, second);
    expect(stored).toMatchObject({ answer: "conflict", status: "applied", delivery_count: 3 });
    expect(JSON.parse(await raw(stored, { delivery: 2 }))).toEqual(second.body);
    expect(await app.list("/v1/journals", { resource_id: second.body.data.payment_id })).toEqual([]);
    expect(await app.list("/v1/exceptions", { kind: "delivery_conflict" })).toMatchObject([
      { event_id: stored.event_id },
    ]);
  });
});

it("gives each of many deliveries that arrive at once its own answer and its own journal", async () => {
  const references = ['a"b\\', "NULL", "{x,y}", "same", "same"];
  const events = Array.from({ length: 40 }, (_, index) =>
    credited({ amount: index + 1, external_id: references[index % 5], note: "x".repeat(index % 7 ? 1 : 200_000) }),
  );
  const isForged = (index) => index % 4 === 3;
  const answers = await Promise.all(
    events.map((event, index) => app.deliver(event, signatureOf(isForged(index) ? credited() : event))),
  );
  await app.settled();
  for (const [index, { code, json }] of answers.entries()) {
    if (isForged(index)) {
      expect(code).toBe("signature_mismatch");
      continue;
    }
    const [journal] = (await app.get(`/v1/events/mono/${json.event_id}`)).journals;
    expect([journal.reference, journal.postings[0].amount]).toEqual([references[index % 5], `${index + 1}`]);
  }
});

it("stores copies that arrive at once as one event", async () => {
  const event = credited();
  const answers = await Promise.all(Array.from({ length: 30 }, () => app.deliver(event)));
  expect(answers.filter(({ json }) => json.status === "accepted")).toHaveLength(1);
  await app.settled();
  expect(await app.event({ source: "mono", ...answers[0].json })).toMatchObject({ delivery_count: 30, journals: [{}] });
});

it("tells the new events from the known ones among deliveries that arrive at once", async () => {
  const events = Array.from({ length: 40 }, () => credited());
  await Promise.all(events.filter((_, index) => index % 3 === 0).map((event) => app.deliver(event)));
  const answers = await Promise.all(events.map((event) => app.deliver(event)));
  expect(answers.map(({ json }) => json.status)).toEqual(
    events.map((_, index) => (index % 3 ? "accepted" : "duplicate")),
  );
});

it("takes a body that comes after its headers, in pieces", async () => {
  const event = credited();
  const body = Buffer.from(JSON.stringify(event.body));
  const headers = { ...signatureOf(event), "content-length": body.length };
  const sending = request(`${app.url}/webhooks/mono`, { method: "POST", headers });
  const answered = once(sending, "response");
  sending.write(body.subarray(0, 100));
  await app.settled();
  sending.end(body.subarray(100));
  expect(await json((await answered)[0])).toMatchObject({ status: "accepted" });
  expect((await app.deliver(event)).json.status).toBe("duplicate");
});

it.each([
  [32, "ignored"],
  [33, "invalid"],
])("reads an event of %i levels as %s", async (levels, status) => {
  const body = `{"event":{"type":"x","data":${"[".repeat(levels - 1)}${"]".repeat(levels - 1)}}}`;
  const [stored] = await app.play({ source: "mono", body });
  expect(stored.status).toBe(status);
  // Its id is the hash of its bytes only where its content cannot be read.
  expect(stored.event_id === createHash("sha256").update(body).digest("hex")).toBe(status === "invalid");
});

describe("an authentic event that cannot be used is stored with its reason", () => {
  const withAmount = (digits) => JSON.stringify(credited({ amount: 424242 }).body).replace("424242", digits);

  it.each([
    ["not JSON", "<html>", /not a JSON object/],
    ["empty", "", /not a JSON object/],
    ["bytes that are no text", new Uint8Array([0xff, 0, 0xfe]), /not a JSON object/],
    ["no event", { hello: 1 }, /event\.type/],
    ["too deep", `{"event":{"type":"x","data":${"[".repeat(100_000)}${"]".repeat(100_000)}}}`, /deeper than 32/],
    ["too long an event_id", { ...credited().body, event_id: "e".repeat(256) }, /event_id: .*255/],
    ["too long an id", credited({ id: "i".repeat(256) }).body, /data\.id: .*255/],
    ["two dots for an id", credited({ id: ".." }).body, /no URL can name/],
    ["NUL in an id", credited({ id: "a\0b" }).body, /data\.id: .*control/],
    ["an unknown state", credited({ state: "re\0born" }).body, /data\.state: .*born.* unknown/],
    ["a day that does not exist", credited({ time: "2026-02-30T00:00:00Z" }).body, /data\.updated_at/],
    ["an unknown currency", JSON.stringify(credited().body).replace("COP", "PESOS"), /data\.amount\.currency/],
    [
      "a collection for an attempt",
      mono("collection.attempt_successful", { id: "bbcol_1" }).body,
      /names a collection/,
    ],
    ...["0", "-1", "1.5", "100.00000000000000001", "9007199254740992", '"9223372036854775808"', '"1e3"', "null"].map(
      (digits) => [`the amount ${digits}`, withAmount(digits), /data\.amount\.amount/],
    ),
  ])("%s", async (_name, body, reason) => {
    const [stored] = await app.play({ source: "mono", body });
    expect(stored).toMatchObject({
      answer: "accepted",
      status: "invalid",
      reason: expect.stringMatching(reason),
      journals: [],
    });
    expect((await app.list("/v1/exceptions")).find(({ event_id }) => event_id === stored.event_id).kind).toBe(
      "event_invalid",
    );
  });

  it.each([
    ["batch_sent", /moves no money/],
    ["card_token_otp", /moves no money/],
    ["brand_new", /not a type/],
  ])("%s is ignored", async (type, reason) => {
    expect(await app.play(mono(type, { id: newId("x") }))).toMatchObject([
      { status: "ignored", reason: expect.stringMatching(reason) },
    ]);
  });
});

it("posts the money whatever is in its labels, and keeps the bytes", async () => {
  const text = `Peña 💸 "\\{}\0 \ud800 ${"ñ".repeat(9000)}`;
  const body = JSON.stringify(
    credited({ account: "a: b;c", reference: text, external_id: text, payer: [] }).body,
    null,
    "\t",
  );
  const [stored] = await app.play({ source: "mono", body });
  expect(stored.journals[0].reference).toMatch(/^Peña 💸 "\\\{\}\ufffd \ufffd ñ+$/);
  expect(await app.net("assets:mono:a%3A%20b%3Bc")).toBe(1000n);
  expect(String(await raw(stored))).toBe(body);
});

describe("a body over 1 MiB", () => {
  const sized = (size) => ({ source: "mono", body: JSON.stringify(credited().body).padEnd(size) });
  const chunked = (event) =>
    fetch(`${app.url}/webhooks/mono`, {
      method: "POST",
      duplex: "half",
      headers: signatureOf(event),
      body: new Blob([event.body]).stream(),
    });

  it("is 413, chunked too, and one of exactly 1 MiB is taken", async () => {
    const statuses = [];
    for (const size of [2 ** 20, 2 ** 20 + 1, 3 * 2 ** 20])
      statuses.push((await app.deliver(sized(size))).status, (await chunked(sized(size))).status);
    expect(statuses).toEqual([200, 200, 413, 413, 413, 413]);
  });
});

it("answers an unknown source in the error envelope", async () => {
  expect((await app.deliver({ source: "mono2", body: {} })).json).toEqual({
    code: "404 Not Found",
    message: expect.any(String),
    id: expect.stringMatching(/^req_/),
    errors: [{ error_code: "source_unknown", message: expect.any(String), path: null }],
  });
});

it("logs no secret and no personal data", () => {
  expect(app.logged.length).toBeGreaterThan(0);
  for (const text of [...Object.values(SECRETS), PERSON.name, PERSON.document_number])
    expect(app.logged.join()).not.toContain(text);
});
