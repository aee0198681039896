import assert from "node:assert/strict";
import fc from "fast-check";
import { insistOn } from "../support/endure.ts";
import { cop } from "../support/events.ts";
import { payout, payroll, reaches } from "../support/mono.ts";
import { pooled, until } from "../support/wait.ts";

const anyFault = fc.constantFrom(
  "drop",
  { status: 503 },
  { status: 429, retry_after: "1" },
  { status: 422 },
  { status: 401 },
  undefined,
  undefined,
);
const anyFate = fc.record({ state: fc.constantFrom("approved", "approved", "declined"), isLost: fc.boolean() });

/** An eager client: it asks for each payment under new keys until one is paid, while Mono misbehaves and webhooks get lost. */
export async function payEagerly(server, mono, seed, count) {
  mono.faults.writes.push(...fc.sample(fc.noBias(anyFault), { seed, numRuns: count }));
  const fates = fc.sample(fc.noBias(anyFate), { seed, numRuns: count });
  const post = (path, body) => insistOn(server, path, body);

  await pooled(count, [...fates.keys()], async (index) => {
    const body = payout(`salary-${index}`, 100 + index);
    body.params.account_id = "acc_payroll";
    for (let fate = fates[index]; ; fate = { state: "approved", isLost: fate.isLost }) {
      const answers = await Promise.all([post("/v1/commands", body), post("/v1/commands", body)]);
      const commands = answers.filter(({ status }) => status === 202).map(({ json }) => json);
      let isPaid = false;
      for (const command of commands) {
        const resend = ({ id, state }) =>
          state === "unknown" && post(`/v1/commands/${id}/resolution`, { action: "resend", note: "Simulated" });
        if ((await reaches(server, command, "accepted rejected failed", resend, 150)).state !== "accepted") continue;
        const row = mono.rows.bank_transfer.find(({ entity_id }) => entity_id === command.id);
        const isLost = fate.isLost && fate.state === "approved";
        await until(
          "a webhook",
          () =>
            mono.move("bank_transfer", row, fate.state, { isLost }).then(
              (status) => isLost || status === 200,
              () => false,
            ),
          90,
        );
        if (fate.state === "approved") isPaid = true;
        else await reaches(server, command, "failed");
      }
      if (isPaid) break;
    }
    assert.equal((await post("/v1/commands", body)).status, 409, "another command for a reference that is paid");
    const row = mono.add("collection_intent", { account_id: "acc_payroll", amount: cop(1000 + index) });
    await mono.move("collection_intent", row, "account_credited", { isLost: true });
  });
}

/** Sends a payroll twice at once, then its unpaid items again and again, until each is paid. */
export async function payInBatches(server, mono, count) {
  const post = (path, body) => insistOn(server, path, body);
  const body = payroll(count, {}, "wage");
  for (const item of body.items) item.params.account_id = "acc_payroll";
  const answers = await Promise.all([body, { ...body, reference: "twin" }].map((each) => post("/v1/batches", each)));
  assert.deepEqual(answers.map(({ status }) => status).sort(), [201, 409], "a payroll that is sent twice");

  let batch = answers.find(({ status }) => status === 201).json;
  for (let round = 1; batch.id; round++) {
    await post(`/v1/batches/${batch.id}/approval`, { total: batch.total });
    const items = await until("its items", () => server.list(`/v1/batches/${batch.id}/items`).catch(() => false));
    const resend = ({ id, state }) =>
      state === "unknown" && post(`/v1/commands/${id}/resolution`, { action: "resend", note: "Simulated" });
    for (const [index, item] of items.entries()) {
      if ((await reaches(server, item, "accepted rejected failed", resend, 150)).state !== "accepted") continue;
      const row = mono.rows.bank_transfer.find(({ entity_id }) => entity_id === item.id);
      await until(
        "a webhook",
        () =>
          mono.move("bank_transfer", row, index % 5 === 1 ? "declined" : "approved").then(
            (status) => status === 200,
            () => false,
          ),
        90,
      );
      if (index % 5 === 1) await reaches(server, item, "failed");
    }
    batch = (await post(`/v1/batches/${batch.id}/retries`, { reference: `round-${round}` })).json;
    if (batch.errors) return assert.equal(batch.errors[0].error_code, "nothing_to_retry");
  }
}

/** After a reconciliation the books equal the stand-in's, and no reference was paid twice. */
export async function assertPaidOnce(server, mono, count) {
  const live = mono.rows.bank_transfer.filter(({ state }) => state !== "declined");
  assert.deepEqual(
    live.map(({ description }) => description).sort(),
    ["salary", "wage"].flatMap((name) => Array.from({ length: count }, (_, index) => `${name}-${index}`)).sort(),
    "references paid",
  );
  const sum = (rows) => rows.reduce((total, { amount }) => total + BigInt(amount.amount), 0n);
  const { state, error, counts } = await server.run("/v1/reconciliations", {});
  assert.deepEqual([state, error, counts.open], ["done", null, 0], "the reconciliation");
  assert.equal(
    await server.net("assets:mono:acc_payroll"),
    sum(mono.rows.collection_intent) - sum(live),
    "the books against the stand-in's",
  );
  assert.equal((await server.list("/v1/commands", { state: "settled" })).length, 2 * count, "settled commands");
  assert.deepEqual((await server.run("/v1/reconciliations", {})).differences, [], "a second reconciliation");
  assert.deepEqual((await server.verify()).problems, [], "the verification");
}
