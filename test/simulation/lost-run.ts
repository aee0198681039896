// A payout run that a restore from a backup loses. No seller may be paid twice for it.

import assert from "node:assert/strict";
import { tally } from "../support/compare.ts";
import { reaches, sendWebhooksTo } from "../support/mono.ts";
import { until } from "../support/wait.ts";

const availableOf = async (app) =>
  tally(
    (await app.list("/v1/balances", { account: "liabilities:sellers" })).map((row) => [row.account, row.available]),
  );

/** `backUp` gives the server that goes on, and a function that restores the backup and gives its server. */
export async function loseRun(first, mono, backUp) {
  const owed = await availableOf(first);
  const sellers = Object.keys(owed).map((account, index) => ({ account, number: `110000000${index}` }));
  if (!sellers.length) return;
  for (const { account, number } of sellers) {
    const party = { id: number, name: "Example Seller", document_type: "CC", document_number: number, account };
    assert.equal(
      (
        await first.post("/v1/parties", {
          ...party,
          destination: { bank_code: "007", type: "savings_account", number },
        })
      ).status,
      201,
    );
  }
  const [lost, restore] = await backUp();
  sendWebhooksTo(mono, lost);
  const earlier = mono.rows.bank_transfer.length;
  const run = (app, reference = "week-1") => app.post("/v1/payout-runs", { account_id: "acc_1", reference });
  const { json: batch } = await run(lost);
  await lost.post(`/v1/batches/${batch.id}/approval`, { total: batch.total });
  const items = await lost.list(`/v1/batches/${batch.id}/items`);
  const accounts = new Map();
  for (const item of items) {
    const { account, provider_id } = await reaches(lost, item, "accepted", undefined, 150);
    accounts.set(provider_id, account);
    await mono.move(
      "bank_transfer",
      mono.rows.bank_transfer.find(({ id }) => id === provider_id),
      "approved",
    );
  }

  const app = await restore();
  // The books know nothing of the run, so it is made and approved again.
  const { json: again } = await run(app);
  await app.post(`/v1/batches/${again.id}/approval`, { total: again.total });
  const found = await until("the lost transfers", async () => {
    const open = await app.list("/v1/exceptions", { kind: "command_lost" });
    return open.length === items.length && open;
  });
  await app.settled();
  for (const { id, resource_id } of found) {
    const body = { action: "assign", account: accounts.get(resource_id), note: "Lost in the restore" };
    assert.equal((await app.post(`/v1/exceptions/${id}/resolution`, body)).status, 200);
  }
  await until("the second run's end", async () => (await app.get(`/v1/batches/${again.id}`)).state === "canceled");
  assert.deepEqual(
    [await availableOf(app), (await run(app, "week-2")).code],
    [{}, "nobody_to_pay"],
    "what is left to pay",
  );
  const paid = mono.rows.bank_transfer.slice(earlier).map(({ id, amount }) => [accounts.get(id), amount.amount]);
  assert.deepEqual(tally(paid), owed, "what Mono paid each seller");
  assert.deepEqual((await app.verify()).problems, [], "the verification");
}
