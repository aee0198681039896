import { z } from "zod";
import { isOpen } from "../../lifecycle/resource.ts";
import { currencyInput } from "../../platform/values/money.ts";
import { Refusal } from "../../platform/values/refusal.ts";
import type { Bank, Connection, ListReader, Sendable } from "../api.ts";
import type { ClientOptions } from "../client.ts";
import { label } from "../fields.ts";
import { rowsIn } from "../gateway-commands.ts";
import { externalIdOf, readAccepted } from "./answers.ts";
import { readChecks } from "./assumptions/reads.ts";
import { writeChecks } from "./assumptions/writes.ts";
import { endCheckout, isCheckout, lookUpCheckout } from "./checkouts.ts";
import { MonoClient, writeOf } from "./client.ts";
import { MONO_COMMANDS, type MonoKind } from "./commands.ts";
import { MONO_KINDS } from "./kinds.ts";
import { toListing } from "./listing.ts";
import { say } from "./messages.ts";
import { asWebhook, listsOf } from "./rows.ts";
import type { MonoAccess } from "./settings.ts";

const liveBalance = z.object({ available: z.object({ amount: z.int(), currency: currencyInput }) });
const bankList = z.object({ banks: z.array(z.looseObject({ code: z.coerce.string(), name: z.string() })) });

/** Assumed: they are texts, in a field whose name ends so. */
const accountTypesOf = (bank: object): string[] =>
  Object.entries(bank).flatMap(
    ([name, value]) => (name.endsWith("account_types") && z.array(z.string()).safeParse(value).data) || [],
  );

async function* readBalances(client: MonoClient, signal: AbortSignal) {
  const ids = new Set<string>();
  for await (const page of client.pages({ product: "banking", path: "/v1/accounts" }, "accounts", signal)) {
    for (const id of page.flatMap((row) => label(row, "id") ?? [])) ids.add(id);
  }
  for (const account_id of ids) {
    const path = `/v1/accounts/${encodeURIComponent(account_id)}/balances`;
    const json = await client.read({ product: "banking", path, query: { live: "true" } }, signal);
    const available = liveBalance.safeParse(json).data?.available;
    if (!available) throw new Refusal(502, "mono_unreadable", say.balance_missing({ path }));
    yield { account_id, amount: BigInt(available.amount), currency: available.currency };
  }
}

async function listBanks(client: MonoClient, kind: string): Promise<Bank[]> {
  const json = await client.read({
    product: "banking",
    path: "/v1/banks",
    query: { kind },
    priority: "interactive",
    schedule: [],
  });
  const parsed = bankList.safeParse(json);
  if (!parsed.success) throw new Refusal(502, "mono_unreadable", say.banks_unreadable());
  return parsed.data.banks.map((bank) => ({ code: bank.code, name: bank.name, account_types: accountTypesOf(bank) }));
}

async function lookUp(client: MonoClient, { id, kind, priority }: Sendable, signal: AbortSignal) {
  const { channel, path, listed_as = "bank_transfer" } = MONO_COMMANDS[kind as MonoKind];
  const answer = await client.of(channel).send({ priority, path, query: { external_id: id } }, signal);
  // The filter is not trusted: a row counts only if it bears our id.
  const found = rowsIn(answer, "transfers")
    .filter((row) => externalIdOf(row) === id)
    .map((row) => readAccepted(row))
    .filter((each) => each.outcome === "accepted");
  const ended = found.filter(
    ({ item }) => !isOpen({ lifecycle: MONO_KINDS.lifecycles[listed_as], state: String(item.state) }),
  );
  return { answer, found, events: ended.map(({ item }) => asWebhook(listed_as, item)) };
}

/** A payout waits for this, so it is retried only briefly. It holds whatever the source reconciles. */
async function* listPayouts(client: MonoClient, { from, to }: ListReader["range"], signal: AbortSignal) {
  const { banking, breb } = client.access;
  const lists = listsOf({ breb, banking: banking && { ...banking, reconcile: ["bank_transfers"] } });
  for (const { kind, array, requests } of lists.filter(({ kind }) => MONO_KINDS.lifecycles[kind].flow === "out"))
    for (const request of requests(from, to))
      for await (const page of client.pages({ ...request, priority: "interactive", schedule: [1, 2] }, array, signal))
        yield page.map((row) => asWebhook(kind, row));
}

export function connectToMono(access: MonoAccess, options: ClientOptions): Connection {
  const client = new MonoClient(access, options);
  return {
    paceFor: (channel, priority) => client.of(channel).paceFor(priority),
    listings: listsOf(access).map((list) => toListing(client, list)),
    readBalances: access.banking?.reconcile.includes("balances") ? (signal) => readBalances(client, signal) : undefined,
    listBanks: (kind) => listBanks(client, kind),
    sender: {
      capOf: (kind) => (kind === "breb_transfer" ? access.breb?.max_amount : undefined),
      send({ kind, priority, body, key }, signal) {
        const { channel, path } = MONO_COMMANDS[kind as MonoKind];
        return client.of(channel).send({ priority, path, write: writeOf(body, key) }, signal);
      },
      listPayouts: (range, signal) => listPayouts(client, range, signal),
      lookUp: (command, signal) =>
        isCheckout(command.kind)
          ? lookUpCheckout(client, command.kind, command.id, signal)
          : lookUp(client, command, signal),
      end: (checkout, signal) => endCheckout(client, checkout, signal),
    },
    checks: (writes) => [...readChecks(client), ...writeChecks(client, writes)],
  };
}
