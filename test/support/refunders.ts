// Gateways that exist only in tests. Each takes a `refund`, as a form with Basic credentials, and repeats it in its own way.
import { text } from "node:stream/consumers";
import { z } from "zod";
import { isOpen, isSettled } from "../../src/lifecycle/resource.ts";
import { moneyInput } from "../../src/platform/values/money.ts";
import { ApiClient } from "../../src/providers/client.ts";
import { say } from "../../src/providers/messages.ts";
import { standard } from "../../src/providers/standard/provider.ts";

const describeFailure = () => say.waits_for_code({ provider: "the test gateway" });
const accepted = ({ id }) => ({
  outcome: "accepted",
  provider_id: id,
  batch_id: null,
  batch_state: null,
  item: { id },
});

const refundKind = (repeating) => ({
  spanish: "reembolso",
  channel: "api",
  sendsMoney: true,
  refunds: "own_payment",
  repeating,
  canLookUp: true,
  replaysAnswers: false,
  renewsToken: false,
  params: z.object({ amount: moneyInput }),
  amountOf: ({ amount }) => amount,
  body: ({ amount }, { id: external_id }) => ({ amount: String(amount.amount), external_id }),
  askedBy: ({ amount }) => ({ account_id: null, least: amount, most: amount }),
  read: accepted,
  describeFailure,
  requestIdOf: () => null,
  withoutPeople: (item) => item,
  linkOf: ({ kind }) => (kind === "refund" ? "id" : undefined),
  outcomeOf: (resources) => ({
    fate: resources.some(isSettled) ? "paid" : resources.every(isOpen) ? "open" : "ended",
    reason: null,
  }),
});

function connect(name, url, options) {
  const authorize = async () => ({ headers: { authorization: `Basic ${btoa(`${name}:`)}` } });
  const endpoint = {
    title: name,
    url,
    credential: () => name,
    authorize,
    describeFailure,
    error_code: "gateway_error",
  };
  const client = new ApiClient(endpoint, options);
  const send = ({ body, key }, signal) => {
    const headers = { "content-type": "application/x-www-form-urlencoded", "request-key": key };
    const write = { method: "POST", body: String(new URLSearchParams(JSON.parse(body))), headers };
    return client.send({ path: `/${name}/refunds`, write }, signal);
  };
  async function lookUp({ id }, signal) {
    const answer = await client.send({ path: `/${name}/refunds`, query: { external_id: id } }, signal);
    const found = (answer.json ?? []).map(accepted);
    return { answer, found, events: [], is_absent: answer.status === 200 && !found.length };
  }
  const sender = { send, lookUp };
  return { paceFor: () => client.paceFor(), listings: [], sender };
}

const refunder = (name, repeating, webhooks) => ({
  title: name,
  builtIn: { source: name, secret_env: `${name.toUpperCase()}_SECRET` },
  webhooks,
  commands: { refund: refundKind(repeating), payout: { ...refundKind(repeating), refunds: undefined } },
  api: {
    settings: { url: z.string() },
    builtInSettings: () => ({}),
    prepare: (settings) => ({ channels: ["api"], connect: (options) => connect(name, settings.url, options) }),
    variablesFor: () => "url",
  },
});

export const REFUNDERS = {
  keyed: refunder("keyed", { by: "key", lifetime_ms: 6 * 3_600_000 }, standard.webhooks),
  searchable: refunder("searchable", { by: "lookup" }, standard.webhooks),
  undeclared: refunder("undeclared", undefined, standard.webhooks),
  webhookless: refunder("webhookless", undefined, undefined),
};

/** The server behind all of them. Only `keyed` honours a key. Its faults are named as those of Mono's stand-in. */
export function refundServer() {
  const gateway = { made: [], faults: [], beforeAnswer: async () => {}, handle };
  async function handle(request, response) {
    const url = new URL(request.url, "http://localhost");
    const [, name] = url.pathname.split("/");
    const answer = (json) => response.setHeader("content-type", "application/json").end(JSON.stringify(json));
    if (request.headers.authorization !== `Basic ${btoa(`${name}:`)}`) return response.writeHead(401).end();
    if (request.method === "GET")
      return answer(gateway.made.filter(({ external_id }) => external_id === url.searchParams.get("external_id")));

    const [fault, key] = [gateway.faults.shift(), request.headers["request-key"]];
    if (fault?.status) return response.writeHead(fault.status).end();
    const form = Object.fromEntries(new URLSearchParams(await text(request)));
    const earlier = name === "keyed" && gateway.made.find((each) => each.key === key);
    const refund = earlier || { ...form, key, id: `re_${gateway.made.length}` };
    if (!earlier) gateway.made.push(refund);
    await gateway.beforeAnswer();
    if (fault === "drop") request.socket.destroy();
    if (!fault) answer(refund);
  }
  return gateway;
}
