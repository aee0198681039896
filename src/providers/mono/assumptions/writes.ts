import { randomUUID } from "node:crypto";
import { type Answer, isSuccess } from "../../../platform/calls/call.ts";
import { toJson } from "../../../platform/values/json.ts";
import { checked, Refusal } from "../../../platform/values/refusal.ts";
import { label } from "../../fields.ts";
import { describeAnswer, type MonoClient } from "../client.ts";
import { type CommandKind, type ItemAnswer, OPERATIONS } from "../commands.ts";
import { type Check, holds, type Result, untested } from "./finding.ts";

/** What the user allowed to be created. */
export interface Writes {
  account_id?: string | undefined;
  tenant_account_id?: string | undefined;
  transfer?: unknown;
}

/** Sends one item again and again under one external id, as a command would. */
function sender(client: MonoClient, kind: CommandKind, params: unknown) {
  const { product, path, body, read, params: schema } = OPERATIONS[kind];
  const external_id = `asiento-check-${randomUUID()}`;
  async function post(key: string, changes: object = {}): Promise<Answer> {
    await client.paceFor({ product }).takeTurn();
    return client.send({
      product,
      path,
      write: { key, body: toJson(body({ ...checked(schema, params), ...changes }, external_id)) },
    });
  }
  async function create(key: string): Promise<ItemAnswer> {
    const answer = await post(key);
    if (answer.status !== null && isSuccess(answer)) return read(answer.json);
    throw new Refusal(502, "mono_unavailable", `POST ${path}: ${describeAnswer(answer)}`);
  }
  return { post, create };
}

const idOf = (verdict: ItemAnswer): string | undefined =>
  verdict.outcome === "accepted" ? verdict.provider_id : undefined;
const whyNot = (verdict: ItemAnswer): string => ("reason" in verdict ? verdict.reason : "it was created anew");

async function checkLink(client: MonoClient, account_id: string): Promise<Result> {
  const { post, create } = sender(client, "collection_link", {
    account_id,
    amount: { amount: 1_000_000, currency: "COP" },
  });
  const key = randomUUID();
  const first = await create(key);
  if (first.outcome !== "accepted") return holds(false, first.reason);
  if (label(first.item, "amount_validation") !== "fixed") return holds(false, "the link's amount is not fixed");
  if (idOf(await create(key)) !== first.provider_id)
    return holds(false, "the same key made a second link: retries are not safe");
  const { status } = await post(key, { amount: { amount: 2_000_000, currency: "COP" } });
  return holds(status === 409, `the same key with another amount was answered ${status}`);
}

async function checkCollection(client: MonoClient, tenant_account_id: string): Promise<Result> {
  const { create } = sender(client, "breb_collection", { tenant_account_id, usage_mode: "single_use" });
  const first = await create(randomUUID());
  if (first.outcome !== "accepted") return holds(false, first.reason);
  const second = await create(randomUUID());
  return holds(idOf(second) === first.provider_id, whyNot(second));
}

async function checkTransfer(client: MonoClient, params: unknown): Promise<Result> {
  const { create } = sender(client, "bank_transfer", params);
  const first = await create(randomUUID());
  if (first.outcome !== "accepted") return { result: "failed", detail: first.reason };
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
