import { describe, expect, it } from "vitest";
import { legsOf } from "../support/client.ts";
import { commanding, HOUR } from "../support/commanding.ts";
import { times } from "../support/endure.ts";
import { cop, credited, mono as monoEvent, newId, PERSON } from "../support/events.ts";
import { launch, launchWithMono } from "../support/launch.ts";
import { brebPayout, payout, reaches, writesTo } from "../support/mono.ts";
import { sleep, until } from "../support/wait.ts";

const { app, mono, clock, submit, ends, hurry, move, transfersOf, resolve, unknown, attempted, lookedUp } =
  await commanding();

describe("a transfer", () => {
  it("is paid once for twenty copies, and posted only by its event, under its own reference and account", async () => {
    const body = payout("payroll-1", 1500, { account: "expenses:payroll" });
    const answers = await Promise.all(times(20).map(() => app.post("/v1/commands", body, "key-1")));
    expect(new Set(answers.map(({ status, json }) => `${status} ${json.id}`)).size).toBe(1);
    const command = await ends(answers[0].json);
    expect(command).toMatchObject({ state: "accepted", journals: [], provider_id: transfersOf(command)[0].id });
    expect(JSON.stringify(command) + app.logged.join()).not.toMatch(
      new RegExp(`${PERSON.document_number}|${mono.env.MONO_API_KEY}`),
    );

    const { state, journals } = await move(command, "approved");
    expect([state, journals[0].reference, legsOf(journals[0])]).toEqual([
      "settled",
      "payroll-1",
      ["debit expenses:payroll 1500", "credit assets:mono:acc_1 1500"],
    ]);
    expect(await app.list("/v1/resources", { reference: "payroll-1" })).toHaveLength(1);
    expect((await app.post("/v1/commands", payout("payroll-1", 1), "key-1")).code).toBe("idempotency_key_reused");
    expect((await app.post("/v1/commands", brebPayout("payroll-1"))).code).toBe("reference_in_use");
    clock.skip(400 * 24 * HOUR);
    expect([(await app.post("/v1/commands", body, "key-1")).json.id, writesTo(mono).length]).toEqual([command.id, 1]);
  });

  it("is one command for one reference, when many keys race for it", async () => {
    const answers = await Promise.all(times(8).map(() => app.post("/v1/commands", payout("raced"))));
    expect(answers.map(({ status }) => status).sort()).toEqual([202, ...times(7, 409)]);
    await ends(answers.find(({ status }) => status === 202).json);
  });

  it("is retried with the same key and bytes on Mono's schedule, and paid once after a timeout", async () => {
    const command = await ends(
      await submit(payout(newId("ref")), { status: 408 }, { status: 500 }, "hang", "drop", { status: 502 }),
    );
    expect([
      command.state,
      transfersOf(command).length,
      new Set(writesTo(mono).map(({ key, body }) => key + body)).size,
    ]).toEqual(["accepted", 1, 1]);
    expect(command.attempts.map(({ http_status }) => http_status)).toEqual([408, 500, null, null, 502, 200]);
    expect(command.attempts[1]).toMatchObject({
      request_id: expect.stringMatching(/^log_/),
      idempotency_key: mono.calls[0].key,
    });
    for (const [index, wait_s] of [1, 2, 4, 8, 16].entries()) {
      expect(
        Date.parse(command.attempts[index + 1].started_at) - Date.parse(command.attempts[index].finished_at),
      ).toBeGreaterThanOrEqual(wait_s * 1000);
    }
  });

  it.for([
    ["in seconds", () => "72000"],
    ["as a date", () => new Date(clock() + 20 * HOUR + 1000).toUTCString()],
  ])("waits out a Retry-After of twenty hours %s", async ([, spell]) => {
    const asked_ms = clock();
    const command = await ends(await submit(payout(newId("ref")), { status: 429, retry_after: spell() }));
    expect([command.state, writesTo(mono)[1].at_ms - asked_ms >= 20 * HOUR]).toEqual(["accepted", true]);
  });

  it.for([
    [[400], "rejected"],
    [[401], "rejected"],
    [[429, 422], "rejected"],
    [times(6, 429), "failed"],
    [[409], "unknown"],
    [[307], "unknown"],
    [[503, 401], "unknown"],
    [[500, ...times(5, 429)], "unknown"],
  ])("answered %j ends %s", async ([statuses, state]) => {
    const reference = newId("ref");
    const command = await ends(await submit(payout(reference), ...statuses.map((status) => ({ status }))));
    expect([command.state, command.attempts.length, (await app.exceptionsOf(command.id)).length]).toEqual([
      state,
      statuses.length,
      Number(state === "unknown"),
    ]);
    const again = await app.post("/v1/commands", payout(reference));
    expect(again.status).toBe(state === "unknown" ? 409 : 202);
    await (state === "unknown" ? resolve(command, "not_paid") : ends(again.json));
  });

  it("is settled by a webhook that beats the answer", async () => {
    mono.beforeAnswer = async () => {
      mono.beforeAnswer = async () => {};
      await move({ id: mono.rows.bank_transfer.at(-1).entity_id }, "approved");
    };
    const command = await submit(payout(newId("ref"), 9, { account: "expenses:rent" }));
    await attempted(command);
    expect([(await ends(command)).state, await app.net("expenses:rent")]).toEqual(["settled", 9n]);
  });

  it("frees its reference when it is declined, and takes it back with an exception when it is paid after all", async () => {
    const first = await ends(await submit(payout("flipped")));
    expect((await move(first, "declined")).state).toBe("failed");
    expect(await move(first, "approved")).toMatchObject({ state: "settled", journals: [{ reference: "flipped" }] });
    expect(await app.exceptionsOf(first.id)).toMatchObject([{ kind: "paid_after_failure", amount: "1500" }]);
    expect((await app.post("/v1/commands", payout("flipped"))).code).toBe("reference_in_use");
  });

  it("that is paid after all stops the successor that is still to be sent, and gets the reference when that ends", async () => {
    const first = await ends(await submit(payout("replaced")));
    await move(first, "declined");
    const second = await submit(payout("replaced"), { status: 429, retry_after: "600" });
    await attempted(second);
    await move(first, "approved");
    clock.skip(HOUR);
    expect(await ends(second)).toMatchObject({ state: "unknown", reason: expect.stringContaining(first.id) });
    await resolve(second, "not_paid");
    expect([transfersOf(second), (await app.post("/v1/commands", payout("replaced"))).status]).toEqual([[], 409]);
  });

  it.for([0, 1])("that Mono paid twice stays settled and held when payment %i is returned", async (returned) => {
    const reference = newId("ref");
    const command = await ends(await submit(payout(reference)));
    const { id: _id, ...copy } = transfersOf(command)[0];
    mono.add("bank_transfer", copy);
    for (const row of transfersOf(command)) await move(command, "approved", row);
    expect(await app.exceptionsOf(command.id)).toMatchObject([{ kind: "paid_twice" }]);

    const after = await move(command, "declined", transfersOf(command)[returned]);
    expect([after.state, after.provider_id, after.journals.length]).toEqual([
      "settled",
      transfersOf(command)[1 - returned].id,
      3,
    ]);
    expect([(await app.post("/v1/commands", payout(reference))).status, await app.exceptionsOf(command.id)]).toEqual([
      409,
      [],
    ]);
    expect((await move(command, "declined", transfersOf(command)[1 - returned])).state).toBe("failed");
  });

  it("tells the app of each change of its state", async () => {
    const reference = newId("ref");
    const command = await ends(await submit(payout(reference)));
    await move(command, "approved");
    await move(command, "declined");
    const { data } = await app.get("/v1/changes", { limit: 1000 });
    const own = data.filter(({ type, data }) => type === "command.changed" && data.id === command.id);
    expect(own.map(({ data }) => `${data.previous_state} ${data.state}`)).toEqual([
      "null queued",
      "queued accepted",
      "accepted settled",
      "settled failed",
    ]);
    expect(own.at(-1).data).toMatchObject({ reference, reason: "Mono reports it declined" });
  });

  it("fails when its batch is canceled, and is unknown again when Mono calls it a duplicate", async () => {
    const [canceled, repeated] = [
      await ends(await submit(payout(newId("ref")))),
      await ends(await submit(payout(newId("ref")))),
    ];
    await app.play(monoEvent("batch_canceled", { id: transfersOf(canceled)[0].batch.id }));
    expect([(await ends(canceled)).state, (await move(repeated, "duplicated")).state]).toEqual(["failed", "unknown"]);
    await resolve(repeated, "not_paid");
  });

  it("can be canceled only while it cannot have reached Mono", async () => {
    for (const [status, answer] of [
      [429, 200],
      [503, 409],
    ]) {
      const command = await submit(payout(newId("ref")), { status, retry_after: "600" });
      await attempted(command);
      expect((await app.post(`/v1/commands/${command.id}/cancellation`)).status).toBe(answer);
      clock.skip(HOUR);
      await reaches(app, command, answer === 200 ? "canceled" : "accepted");
      expect(transfersOf(command)).toHaveLength(answer === 200 ? 0 : 1);
    }
  });
});

describe("an unknown command", () => {
  it("is settled by a lookup that finds it, which also brings its journal", async () => {
    const command = await submit(payout(newId("ref")), "drop", { status: 401 });
    await mono.move("bank_transfer", await until("the transfer", () => transfersOf(command)[0]), "approved", {
      isLost: true,
    });
    const found = await reaches(app, command, "settled", hurry);
    expect([found.lookups.length, found.journals.length, await app.exceptionsOf(command.id)]).toEqual([1, 1, []]);
  });

  it("stays unknown after an empty lookup, until a person has it resent with the same key", async () => {
    const command = await unknown();
    await lookedUp(command);
    const [{ id }] = await app.exceptionsOf(command.id);
    expect((await app.post(`/v1/exceptions/${id}/resolution`, { action: "dismiss", note: "x" })).status).toBe(409);
    expect((await resolve(command, "resend")).json.state).toBe("queued");
    expect([
      (await ends(command)).state,
      new Set(writesTo(mono).map(({ key }) => key)).size,
      await app.exceptionsOf(command.id),
    ]).toEqual(["accepted", 1, []]);
  });

  it("is never sent again near Mono's 24 hours, by the schedule or by a person", async () => {
    const command = await submit(payout(newId("ref")), { status: 503, retry_after: "3600" });
    await attempted(command);
    clock.skip(23.5 * HOUR);
    expect((await reaches(app, command, "unknown accepted")).reason).toContain("forgotten its key");
    expect([(await resolve(command, "resend")).code, writesTo(mono).length]).toEqual(["key_expired", 1]);
    expect((await resolve(command, "paid")).json).toMatchObject({ state: "settled", journals: [] });
  });

  it("is resolved together with all the others after an outage", async () => {
    const commands = [await unknown(), await unknown()];
    expect(
      (
        await app.post("/v1/commands/resolutions", {
          ids: commands.map(({ id }) => id),
          action: "resend",
          note: "Mono is back",
        })
      ).json,
    ).toMatchObject({
      resolved: 2,
      remaining: 0,
    });
    for (const command of commands) expect((await ends(command)).state).toBe("accepted");
  });

  it("is resolved among several only when it is named, and the answer says what happened to each", async () => {
    const expired = await unknown();
    clock.skip(24 * HOUR);
    const [shown, later] = [await unknown(), await unknown()];
    const ids = [expired.id, shown.id, "cmd_unheard_of"];
    const { json } = await app.post("/v1/commands/resolutions", { ids, action: "resend", note: "Mono is back" });
    expect([json.resolved, json.remaining, json.results.map(({ error_code }) => error_code)]).toEqual([
      1,
      2,
      ["key_expired", null, "not_found"],
    ]);
    expect([(await ends(shown)).state, (await ends(later)).state]).toEqual(["accepted", "unknown"]);
    for (const command of [expired, later]) await resolve(command, "not_paid");
  });
});

it("refunds no more than remains, counting what is in flight, and posts to refunds", async () => {
  await app.play(credited({ id: "cint_1", amount: 1000 }));
  const refund = (amount, refund_of = "cint_1") =>
    app.post("/v1/commands", payout(newId("refund"), amount, { refund_of }));
  const answers = await Promise.all([refund(600), refund(600)]);
  expect(answers.map(({ code }) => code).sort()).toEqual(["refund_too_large", undefined]);
  expect((await refund(1, "cint_unheard_of")).code).toBe("not_refundable");
  await move(await ends(answers.find(({ code }) => !code).json), "declined");
  expect((await move(await ends((await refund(1000)).json), "approved")).journals[0].postings[0].account).toBe(
    "income:refunds",
  );
  expect((await refund(1)).json.message).toContain("0.00 COP of cint_1 is left");
});

describe("a batch", () => {
  it("that is duplicated makes its transfer unknown, and a lookup that shows it canceled fails it", async () => {
    const command = await ends(await submit(payout(newId("ref"))));
    const [{ batch }] = transfersOf(command);
    await app.play(monoEvent("batch_duplicated", { id: batch.id }));
    await lookedUp(command);
    expect((await resolve(command, "not_paid")).status).toBe(200);

    const lost = await submit(payout(newId("ref")), "drop", { status: 401 });
    (await until("the transfer", () => transfersOf(lost)[0])).batch.state = "canceled";
    expect((await reaches(app, lost, "failed accepted", hurry)).reason).toBe("its batch was canceled at Mono");
  });

  it("is learnt from a webhook when the answer is lost", async () => {
    const command = await submit(payout(newId("ref")), "hang");
    const { batch } = await until("the transfer", () => transfersOf(command)[0]);
    await move(command, "in_progress");
    await app.play(monoEvent("batch_canceled", { id: batch.id }));
    expect((await ends(command)).state).toBe("failed");
  });
});

it("leaves a command of over 23 hours to a person, and counts Mono's 24 from an attempt that it may have taken", async () => {
  const command = await ends(
    await submit(payout(newId("ref")), { status: 429, retry_after: "259200" }, { status: 503 }),
  );
  expect([command.state, command.reason, writesTo(mono).length]).toEqual([
    "unknown",
    "it is over 23 hours old, so it is not sent",
    1,
  ]);
  await resolve(command, "resend");
  expect((await ends(command)).attempts.map(({ http_status }) => http_status)).toEqual([429, 503, 200]);
});

it.for([
  [{ amount: cop(10.5) }, "params.amount.amount"],
  [{ payee: { name: "x" } }, "params.payee.document_type"],
  [{ entity_id: "mine" }, "params.entity_id"],
  [{ account_id: undefined }, "params.account_id"],
])("refuses the params %j by name, and sends nothing", async ([change, field]) => {
  const body = payout(newId("ref"));
  expect(await app.post("/v1/commands", { ...body, params: { ...body.params, ...change } })).toMatchObject({
    status: 400,
    json: { message: expect.stringContaining(field) },
  });
  expect(await app.list("/v1/commands", { reference: body.reference })).toEqual([]);
});

it("asks Mono for its banks once, and serves the last list when Mono is away", async () => {
  const lists = await Promise.all(times(5).map(() => app.list("/v1/banks")));
  expect([lists[4][0].code, mono.calls.filter(({ path }) => path === "/v1/banks").length]).toEqual(["007", 1]);
  clock.skip(24 * HOUR);
  mono.faults.reads.push(...times(9, { status: 500 }));
  expect(await app.list("/v1/banks")).toEqual(lists[0]);
});

it("says what to set when there is no API", async () => {
  const { status, json } = await (await launch()).post("/v1/commands", payout("x"));
  expect([status, json.message]).toEqual([422, expect.stringContaining("MONO_API_URL")]);
});

it("ends failed when no connection was ever made", async () => {
  const away = await launchWithMono();
  await reaches(away.app, (await away.app.post("/v1/commands", payout("first"))).json, "accepted");
  await away.mono.stop();
  const command = await reaches(
    away.app,
    (await away.app.post("/v1/commands", payout("x"))).json,
    "failed unknown",
    ({ attempts }) => attempts.at(-1)?.finished_at && away.clock.skip(1000),
  );
  expect([command.state, command.reason]).toEqual(["failed", "no connection (ECONNREFUSED)"]);
});

it("paces a payroll, and lets a retry and an interactive command pass it", async () => {
  const slow = await launchWithMono({ source: { requests_per_second: 2 } });
  slow.mono.faults.writes.push({ status: 503 });
  const salaries = [];
  for (const index of times(30).keys())
    salaries.push((await slow.app.post("/v1/commands", payout(`salary-${index}`))).json);
  await reaches(slow.app, salaries[0], "accepted");
  await reaches(
    slow.app,
    (await slow.app.post("/v1/commands", payout("urgent", 1, { priority: "interactive" }))).json,
    "accepted",
  );
  await sleep(100);
  const calls = writesTo(slow.mono);
  expect(calls.length).toBeLessThan(30);
  expect(calls.length).toBeLessThanOrEqual(2 + (calls.at(-1).at_ms - calls[0].at_ms) / 500);
});
