import { describe, expect, it } from "vitest";
import { at, capture, credited, deposit, manual, newId, refund, transfer } from "../support/events.ts";
import { launch } from "../support/launch.ts";

const app = await launch();
await app.play(
  capture("pay_1", 1000, { reference: "order-7" }, 30),
  refund("pay_1", "ref_1", 100, {}, 40),
  credited({ id: "cint_1", external_id: "order-8", reference: "REF 8", time: 20 }),
  credited({ id: "cint_1", state: "created" }),
  transfer("approved", { id: "trn_1", external_id: null, entity_id: "payroll-3", time: 10 }),
);
const idsOf = async (path, query, field = "resource_id") => (await app.list(path, query)).map((row) => row[field]);

it.each([
  [{}, ["trn_1", "cint_1", "cint_1", "ref_1", "pay_1"]],
  [{ source: "payments" }, ["ref_1", "pay_1"]],
  [{ status: "stale" }, ["cint_1"]],
  [{ status: "pending" }, []],
  [{ type: "payment.refunded", status: "applied" }, ["ref_1"]],
  [{ resource_id: "pay_1" }, ["ref_1", "pay_1"]],
  [{ to: "2020-01-01" }, []],
  [{ from: "2020-01-01", source: "mono", status: "applied" }, ["trn_1", "cint_1"]],
])("filters and pages events by %o, and replays the same ones", async (filter, ids) => {
  expect(await idsOf("/v1/events", { ...filter, limit: 1 })).toEqual(ids);
  expect(await app.replay(filter)).toBe(ids.length);
});

it.each([
  [{}, ["trn_1", "cint_1", "pay_1", "ref_1"]],
  [{ order: "desc", account: "assets" }, ["ref_1", "pay_1", "cint_1", "trn_1"]],
  [{ account: "income" }, ["cint_1", "pay_1", "ref_1"]],
  [{ account: "income:sale" }, []],
  [{ resource_id: "pay_1" }, ["pay_1", "ref_1"]],
  [{ resource_id: "pay_1", account: "income:refunds" }, ["ref_1"]],
  [{ from: at(20), to: at(40) }, ["cint_1", "pay_1"]],
])("filters and pages journals by %o", async (filter, ids) => {
  expect(await idsOf("/v1/journals", { ...filter, limit: 1 })).toEqual(ids);
});

it.each([
  [{ reference: "order-7" }, ["payment", "capture"]],
  [{ reference: "order-8" }, ["collection_intent"]],
  [{ reference: " REF 8 " }, ["collection_intent"]],
  [{ reference: "payroll-3" }, ["bank_transfer"]],
  [{ search: "pay_1" }, ["refund", "payment", "capture"]],
  [{ reference: "%" }, []],
])("finds a payment by %o", async (query, kinds) => {
  expect(await idsOf("/v1/resources", { ...query, limit: 1 }, "kind")).toEqual(kinds);
});

it("shows a resource's history, refused events too", async () => {
  const { history } = await app.get("/v1/resources/mono/collection_intent/cint_1");
  expect(history.map(({ state, status }) => `${state} ${status}`)).toEqual([
    "account_credited applied",
    "created stale",
  ]);
});

it.each([
  ["/v1/events?limit=1001", "#/limit"],
  ["/v1/events?status=lost", "#/status"],
  ["/v1/events?cursor=abc", "#/cursor"],
  ["/v1/events?type=a%00b", "#/type"],
  ["/v1/journals?from=31/03/2026", "#/from"],
  ["/v1/balances?account=Cash", "#/account"],
  ["/v1/resources/mono/thing/1", "#/kind"],
  ["/v1/balances?acount=assets", "#/acount"],
  ["/v1/status?verbose=1", "#/verbose"],
  ["/v1/balances?account=assets&account=income", "#/account"],
])("refuses %s, naming the field", async (path, field) => {
  const { status, json } = await app.request("GET", path);
  expect([status, json.errors[0].path]).toEqual([400, field]);
});

it("keeps a list's filters in its cursor, and refuses the cursor under others", async () => {
  const { next_cursor: cursor } = await app.get("/v1/journals", { account: "income:sales", limit: 1 });
  expect(await idsOf("/v1/journals", { cursor })).toEqual(["pay_1"]);
  const { status, json } = await app.request(
    "GET",
    `/v1/journals?${new URLSearchParams({ cursor, account: "assets" })}`,
  );
  expect([status, json.message]).toEqual([400, expect.stringContaining("another account")]);
});

it.for([
  ["nómina-marzo", ["utf8", "latin1"]],
  ["nómina–abril", ["utf8"]],
])("takes the key %s as one key in any spelling", async ([key, encodings]) => {
  const own = await launch();
  const sent = encodings.map((encoding) => Buffer.from(key, encoding));
  for (const bytes of [...sent, Buffer.from(key.normalize("NFD"))])
    expect(
      (await own.post("/v1/journals", manual("expenses:x", "assets:x", 5), bytes.toString("latin1"))).json.id,
    ).toBe("1");
});

describe("a replay", () => {
  it("is refused when its filter cannot be understood, since no filter means everything", async () => {
    expect((await app.post("/v1/replays", { staus: "dead" })).json.message).toMatch(/staus/);
    expect(
      (await app.request("POST", "/v1/replays", '{"dry_run":true}', { "content-type": "text/plain" })).status,
    ).toBe(415);
    expect((await app.post("/v1/replays", "{")).code).toBe("malformed_json");
    expect((await app.post("/v1/replays", "[".repeat(99) + "]".repeat(99))).code).toBe("too_deep");
  });

  it("posts what was ignored once the source no longer ignores it, but not in a dry run", async () => {
    const sources = (ignore) => ({
      default: { sources: { mono: { provider: "mono", secret_env: "MONO_WEBHOOK_SECRET", ignore } } },
    });
    const before = await launch({ merchants: sources(["account_credited"]) });
    const [ignored] = await before.play(deposit({ id: newId("tx") }));
    expect(ignored.reason).toMatch(/set to ignore/);
    await before.stop();

    const after = await launch({ ...before.storage, merchants: sources([]) });
    expect(await after.replay({ event_id: ignored.event_id, dry_run: true })).toBe(1);
    expect(await after.net("assets")).toBe(0n);
    await after.replay({ event_id: ignored.event_id });
    await after.replay();
    expect(await after.event(ignored)).toMatchObject({ status: "applied", journals: [{}] });
    expect(await after.net("assets")).toBe(1000n);
  });
});
