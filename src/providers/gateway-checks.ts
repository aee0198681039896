// What is assumed of any gateway, tried through the very calls that Asiento makes.

import { randomUUID } from "node:crypto";
import type { Fact } from "../lifecycle/resource.ts";
import { PAYMENT_KINDS } from "../lifecycle/tables.ts";
import { isSuccess, jsonOf } from "../platform/calls/call.ts";
import { instantAt } from "../platform/values/clock.ts";
import { EPOCH } from "../platform/values/instant.ts";
import { toJson } from "../platform/values/json.ts";
import { checked } from "../platform/values/refusal.ts";
import type { Accepted, Check, CommandKind, Connection, Listing, ListReader, Sendable, Sender, Writes } from "./api.ts";
import { SIGNED } from "./api.ts";
import { newCommandId } from "./command-ids.ts";
import { fact, urlIn } from "./fields.ts";
import type { Result } from "./findings.ts";
import { holds, untested } from "./findings.ts";
import type { Translation } from "./provider.ts";

const DAY_MS = 86_400_000;
const NO_ROWS = "the sandbox has no payment from the last 30 days; make one and run this again";

/** Above every gateway's minimum. */
const CHECKOUT_AMOUNT = { amount: "1000000", currency: "COP" };
const REFUND_AMOUNT = { amount: "150000", currency: "COP" };

export interface Sandbox {
  connection: Connection;
  /** The kinds of command that its settings allow. */
  commands: Partial<Record<string, CommandKind>>;
  settings: Record<string, unknown> | undefined;
  /** What an event means to Asiento. */
  translate(body: Uint8Array): Translation;
  signal: AbortSignal;
}

const factsIn = ({ translate }: Sandbox, events: readonly Uint8Array[]): Fact[] =>
  events
    .map(translate)
    .flatMap((each) => [
      ...(each.outcome === "facts" ? each.facts : []),
      ...(each.parts ?? []).flatMap(({ facts }) => facts),
    ]);

function readChecks(sandbox: Sandbox, writes: Writes): Check[] {
  const { connection, translate, signal } = sandbox;
  const [list] = connection.listings;
  const events: Buffer[] = [];
  const reader = (listing: Listing, into: Buffer[]): ListReader => ({
    range: { from: instantAt(Date.now() - 30 * DAY_MS), to: instantAt(Date.now() + DAY_MS) },
    signal,
    take: async (rows) => void into.push(...rows.map(listing.toEvent)),
    isUnseen: () => true,
    likelyCauses: async () => [],
  });
  if (!list) return [];
  const checks: Check[] = [
    [
      "The key is accepted, and the rows of its list can be read",
      async () => {
        await list.readRange(reader(list, events));
        const unread = events.map(translate).find(({ outcome }) => outcome === "invalid");
        return events.length
          ? holds(!unread, unread && "reason" in unread ? String(unread.reason) : "")
          : untested(NO_ROWS);
      },
    ],
    [
      "A payment can be read by its id, with its amount and its state",
      async () => {
        const id =
          writes.payment_id ??
          writes.refund_of ??
          factsIn(sandbox, events).findLast(({ kind }) => kind === "payment")?.id;
        const byId = connection.listings.find(({ kind }) => kind === "payment");
        if (!id || !byId) return untested("name one with --payment");
        const again: Buffer[] = [];
        await byId.readOne(
          fact({ lifecycle: PAYMENT_KINDS.lifecycles.payment, id, state: "created", occurred_at: EPOCH }),
          reader(byId, again),
        );
        return holds(
          factsIn(sandbox, again).some((each) => each.id === id && each.amount),
          `asking for ${id} did not give it`,
        );
      },
    ],
  ];
  // A gateway without a list has only its payments by id.
  return list.kind === "payment" && connection.listings.length === 1 ? checks.slice(1) : checks;
}

/** Sends a command as the outbox would, twice where its provider is assumed to know a repeat. */
function commandChecks(
  sandbox: Sandbox,
  kind: "checkout" | "refund",
  params: object,
  refund_of: string | null,
): Check[] {
  const {
    connection: { sender },
    commands: { [kind]: rules },
    settings,
    signal,
  } = sandbox;
  if (!rules || !sender) return [];
  const id = newCommandId();
  const body = toJson(
    rules.body(checked(rules.params, params), { id, reference: "asiento-check", refund_of, settings }),
  );
  const command: Sendable = {
    id,
    kind,
    priority: "interactive",
    body,
    key: randomUUID(),
    created_at: instantAt(Date.now()),
    answer: null,
  };
  let first: Accepted | undefined;

  async function send(is_repeat: boolean): Promise<Accepted | string> {
    const answer = await (sender as Sender).send({ ...command, is_repeat }, signal);
    const said = isSuccess(answer) ? rules?.read(jsonOf(answer)) : undefined;
    return said?.outcome === "accepted" ? said : String(said?.reason ?? rules?.describeFailure(answer));
  }

  const afterwards = (assumption: string, run: (made: Accepted) => Promise<Result>): Check => [
    `${kind}: ${assumption}`,
    async () => (first ? run(first) : untested(`no ${kind} was made`)),
  ];
  const checks: (Check | false)[] = [
    [
      `${kind}: the request is accepted, and its answer can be read`,
      async () => {
        const said = await send(false);
        if (typeof said === "string") return holds(false, said);
        first = said;
        command.answer = JSON.stringify(said.item);
        if (rules.link?.page) return untested("only a browser can try its form; make a checkout and open it");
        const url = rules.channel === SIGNED && urlIn(said.item, "url");
        return url ? untested(`only a browser can try its signature; open ${url}`) : holds(true, "");
      },
    ],
    rules.repeating?.by === "key" &&
      afterwards("a repeat makes no second one", async ({ provider_id }) => {
        const said = await send(true);
        return holds(
          typeof said !== "string" && said.provider_id === provider_id,
          typeof said === "string" ? said : "retries are not safe",
        );
      }),
    rules.channel !== SIGNED &&
      !rules.link?.cannotBeFound &&
      afterwards("a lookup finds it without its answer", async ({ provider_id }) => {
        const { answer, found, events } = await sender.lookUp({ ...command, answer: null }, signal);
        const ids = [...found.map((each) => each.provider_id), ...factsIn(sandbox, events).map((each) => each.id)];
        return holds(
          ids.includes(provider_id),
          isSuccess(answer) ? "one whose answer is lost waits for a person" : String(rules.describeFailure(answer)),
        );
      }),
    kind === "checkout" &&
      afterwards("it can be ended, or asked for its payments", async () => {
        const ending = await sender.end?.(command, signal);
        return ending
          ? holds(isSuccess(ending.answer), String(rules.describeFailure(ending.answer)))
          : untested("there is no call for it, or no key");
      }),
  ];
  return checks.flatMap((check) => (check ? [check] : []));
}

export function gatewayChecks(sandbox: Sandbox, writes: Writes): Check[] {
  const { checkout, refund_of } = writes;
  const skipped = (kind: string, needs: string): Check[] =>
    sandbox.commands[kind]
      ? [[`${kind}: its calls work as the manual says`, async () => untested(`needs ${needs}`)]]
      : [];
  const link = { amount: CHECKOUT_AMOUNT, expires_at: instantAt(Date.now() + 3_600_000) };
  return [
    ...readChecks(sandbox, writes),
    ...(checkout ? commandChecks(sandbox, "checkout", link, null) : skipped("checkout", "--write")),
    ...(refund_of
      ? commandChecks(sandbox, "refund", { amount: REFUND_AMOUNT }, refund_of)
      : skipped("refund", "--write and --refund")),
  ];
}
