import { describe, expect, it } from "vitest";
import { legsOf } from "../support/client.ts";
import { commanding, HOUR } from "../support/commanding.ts";
import { cop, coreMovement, credited, mono as monoEvent, monoFact, newId, PERSON } from "../support/events.ts";
import { brebPayout, writesTo } from "../support/mono.ts";
import { until } from "../support/wait.ts";

const { app, mono, clock, submit, ends, read, waitFor, resolve } = await commanding();

describe("a Bre-B transfer", () => {
  const send = async (...faults) => ends(await submit(brebPayout(newId("ref")), ...faults));

  it("keeps its token until it expires, and renews it once on a 401", async () => {
    for (const _twice of [1, 2]) await send();
    expect(mono.tokens.size).toBe(1);
    mono.tokens.clear();
    expect((await send()).attempts.map(({ http_status }) => http_status)).toEqual([401, 200]);
    clock.skip(HOUR);
    await send();
    expect(mono.tokens.size).toBe(2);
    expect((await send({ status: 401 }, { status: 401 })).state).toBe("rejected");
  });

  it.for([
    ["rejected_transfers", [], "rejected"],
    ["rejected_transfers", [429], "rejected"],
    ["rejected_transfers", [504], "unknown"],
    ["duplicated_transfers", [], "unknown"],
  ])("in %s of a 2xx, after the answers %j, is %s", async ([list, earlier, state]) => {
    const body = { accepted_transfers: [], [list]: [{ reason: "target_already_exists" }] };
    const command = await send(...earlier.map((status) => ({ status })), { status: 201, body });
    const again = await app.post("/v1/commands", brebPayout(command.reference));
    expect([command.state, again.status]).toEqual([state, state === "unknown" ? 409 : 202]);
    await (state === "unknown" ? resolve(command, "not_paid") : ends(again.json));
  });

  it("whose lost attempt used up its target is found by a lookup, and is never sent under a free reference", async () => {
    const command = await submit(brebPayout(newId("ref"), { target_id: newId("bbtgt") }), "drop");
    const found = await until(
      "a lookup that finds it",
      async () => (await ends(command)).state === "accepted" && read(command),
    );
    expect([found.attempts.length, found.lookups.length]).toEqual([2, 1]);
    expect(mono.rows.outgoing_transfer.filter(({ external_id }) => external_id === command.id)).toHaveLength(1);
  });

  it("posts to the account that was asked, which its event does not name, under the payee's name", async () => {
    const command = await send();
    expect(JSON.stringify(command)).not.toMatch(/1000000008|Example Creditor|@example/);
    await mono.move("outgoing_transfer", mono.rows.outgoing_transfer.at(-1), "successful");
    await app.settled();
    const [journal] = (await read(command)).journals;
    expect([journal.counterparty_name, journal.counterparty_document, legsOf(journal)]).toEqual([
      "Example Creditor",
      "1000000008",
      ["debit expenses:payouts 700", "credit assets:mono:acc_1 700"],
    ]);
    expect((await app.verify()).problems).toEqual([]);
  });
});

describe("a Bre-B collection", () => {
  const collect = () => waitFor("breb_collection", { tenant_account_id: "acc_7", usage_mode: "single_use" });

  it("gets its keys from the retry that calls it a duplicate, though a webhook came first", async () => {
    mono.faults.writes.push("drop");
    const made = collect();
    const [{ external_id }] = JSON.parse((await until("the call", () => writesTo(mono)[0])).body).collections;
    const { id } = await until("the collection", () =>
      mono.collections.find((each) => each.external_id === external_id),
    );
    await app.play(
      monoEvent("collection.created", { id, external_id, state: "created", updated_at: new Date().toISOString() }),
    );
    expect(await made).toMatchObject({ state: "accepted", provider_id: id, answer: { keys: [{ value: "@standin" }] } });
  });

  it("is paid into the account that was asked, under the payer's name", async () => {
    const collection = await collect();
    const payer = { full_name: "Example Payer", document_number: "1000000007" };
    const about = {
      collection_id: collection.provider_id,
      tenant_account_id: undefined,
      external_id: undefined,
      payer,
    };
    const [{ journals }] = await app.play(monoFact("collection_attempt", { state: "successful", ...about }));
    expect(journals).toMatchObject([{ reference: collection.reference, counterparty_name: "Example Payer" }]);
    expect([await app.net("assets:mono:acc_7"), (await read(collection)).state]).toEqual([1000n, "settled"]);
  });
});

describe("a link", () => {
  const link = (more) => waitFor("collection_link", { account_id: "acc_1", amount: cop(900), ...more });

  it("comes back in the same request, with a fixed amount unless it has none or says otherwise", async () => {
    const links = [await link(), await link({ amount: null }), await link({ amount_validation: "can_be_less" })];
    expect(links.map(({ answer }) => answer.amount_validation)).toEqual(["fixed", "free", "can_be_less"]);
    expect(links[0]).toMatchObject({ state: "accepted", answer: { link: expect.stringContaining("https://") } });
  });

  it.for([
    [undefined, 900, "settled", []],
    [undefined, 1, "accepted", ["amount_differs"]],
    [undefined, 901, "settled", ["amount_differs"]],
    ["can_be_less", 1, "settled", []],
    ["can_be_greater", 899, "accepted", ["amount_differs"]],
    ["free", 1, "settled", []],
  ])(
    "of 900 and the validation %s, paid %i, posts that under the order and is %s",
    async ([amount_validation, amount, state, kinds]) => {
      const made = await link({ amount_validation });
      const [{ resource_id }] = await app.play(
        credited({ amount, collection_link_id: made.provider_id, external_id: null }),
      );
      expect(await read(made)).toMatchObject({
        state,
        journals: [{ reference: made.reference, postings: [{ amount: `${amount}` }, {}] }],
      });
      expect((await app.exceptionsOf(resource_id)).map(({ kind }) => kind)).toEqual(kinds);
    },
  );

  it("whose webhook was lost is healed under its order, from a row that names no link, and differs in nothing", async () => {
    const [healed, heard] = [await link(), await link()];
    for (const { id, provider_id } of [healed, heard]) {
      const updated_at = new Date(clock() - 1000).toISOString();
      const about = {
        account_id: "acc_1",
        amount: cop(900),
        collection_link_id: provider_id,
        external_id: id,
        updated_at,
      };
      await mono.move("collection_intent", mono.add("collection_intent", about), "account_credited", {
        isLost: id === healed.id,
      });
    }
    const { differences } = await app.run("/v1/reconciliations", { from: new Date(Date.now() - HOUR).toISOString() });
    expect(differences.filter(({ resource_kind }) => resource_kind === "collection_intent")).toMatchObject([
      { healed: true },
    ]);
    expect(await read(healed)).toMatchObject({ state: "settled", journals: [{ reference: healed.reference }] });
  });
});

it("makes a card, and shows no cardholder", async () => {
  const card = await waitFor("card", { account_id: "acc_1", configuration_group_id: "cg_1", cardholder: PERSON });
  expect([card.answer.last_four, card.answer.cardholder]).toEqual(["4242", undefined]);
});

it("follows a disbursement through its ledger transactions", async () => {
  const params = { account_id: "acc_1", method: "bank", target: {}, source_amount: cop(80) };
  const sent = await waitFor("disbursement", params, { account: "expenses:drivers" });
  async function after(operation, origin) {
    await app.play(coreMovement(operation, origin, { amount: 80, id_in_origin: sent.provider_id }));
    return [(await read(sent)).state, await app.net("expenses:drivers")];
  }
  expect(await after("credit", "fee")).toEqual(["accepted", 0n]);
  expect(await after("release", "payout")).toEqual(["unknown", 0n]);
  expect(await after("debit", "payout")).toEqual(["settled", 80n]);
  expect(await after("credit", "payout")).toEqual(["failed", 0n]);
  expect((await app.verify()).problems).toEqual([]);
});
