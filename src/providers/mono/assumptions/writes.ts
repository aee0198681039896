import { randomUUID } from "node:crypto";
import { type Answer, isSuccess } from "../../../platform/calls/call.ts";
import { toJson } from "../../../platform/values/json.ts";
import { verbatim } from "../../../platform/values/message.ts";
import { checked, Refusal } from "../../../platform/values/refusal.ts";
import type { Check, ItemAnswer, Writes } from "../../api.ts";
import { label } from "../../fields.ts";
import type { Result } from "../../findings.ts";
import { holds, untested } from "../../findings.ts";
import { describeFailure, type MonoClient, writeOf } from "../client.ts";
import { MONO_COMMANDS, type MonoKind } from "../commands.ts";

/** Sends one item again and again under one external id, as a command would. */
function sender(client: MonoClient, kind: MonoKind, params: unknown) {
  const { channel, path, body, read, params: schema } = MONO_COMMANDS[kind];
  const drafting = { id: `asiento-check-${randomUUID()}`, reference: "", refund_of: null, settings: undefined };
  async function post(key: string, changes: object = {}): Promise<Answer> {
    await client.of(channel).paceFor().takeTurn();
    return client.of(channel).send({
      path,
      write: writeOf(toJson(body({ ...checked(schema, params), ...changes }, drafting)), key),
    });
  }
  async function create(key: string): Promise<ItemAnswer> {
    const answer = await post(key);
    if (answer.status !== null && isSuccess(answer)) return read(answer.json);
    throw new Refusal(502, "mono_unavailable", verbatim(`POST ${path}: ${describeFailure(answer)}`));
  }
  return { post, create };
}

const idOf = (item: ItemAnswer): string | undefined => (item.outcome === "accepted" ? item.provider_id : undefined);
const whyNot = (item: ItemAnswer): string => ("reason" in item ? String(item.reason) : "it was created anew");

async function checkLink(client: MonoClient, account_id: string): Promise<Result> {
  const { post, create } = sender(client, "collection_link", {
    account_id,
    amount: { amount: 1_000_000, currency: "COP" },
  });
  const key = randomUUID();
  const first = await create(key);
  if (first.outcome !== "accepted") return holds(false, whyNot(first));
  if (label(first.item, "amount_validation") !== "fixed") return holds(false, "the link's amount is not fixed");
  if (idOf(await create(key)) !== first.provider_id)
    return holds(false, "the same key made a second link: retries are not safe");
  const { status } = await post(key, { amount: { amount: 2_000_000, currency: "COP" } });
  return holds(status === 409, `the same key with another amount was answered ${status}`);
}

async function checkCollection(client: MonoClient, tenant_account_id: string): Promise<Result> {
  const { create } = sender(client, "breb_collection", { tenant_account_id, usage_mode: "single_use" });
  const first = await create(randomUUID());
  if (first.outcome !== "accepted") return holds(false, whyNot(first));
  const second = await create(randomUUID());
  return holds(idOf(second) === first.provider_id, whyNot(second));
}

async function checkTransfer(client: MonoClient, params: unknown): Promise<Result> {
  const { create } = sender(client, "bank_transfer", params);
  const first = await create(randomUUID());
  if (first.outcome !== "accepted") return { result: "failed", detail: whyNot(first) };
  const second = await create(randomUUID());
  return holds(second.outcome === "unclear", `${whyNot(second)}; only the idempotency key stops a second payment`);
}

export function writeChecks(client: MonoClient, { account_id, tenant_account_id, transfer }: Writes): Check[] {
  const { banking, breb } = client.access;
  const needs = async (option: string) => untested(`needs --write and ${option}`);
  return [
    [
      "A link can be fixed, and its key gives the same answer or a 409",
      () => (account_id && banking ? checkLink(client, account_id) : needs("--account")),
    ],
    [
      "A known Bre-B collection comes back whole under duplicated",
      () => (tenant_account_id && breb ? checkCollection(client, tenant_account_id) : needs("--tenant-account")),
    ],
    [
      "A repeated entity_id makes a record in the state duplicated",
      () => (transfer && banking ? checkTransfer(client, transfer) : needs("--transfer")),
    ],
  ];
}
