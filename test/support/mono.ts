import { StandIn } from "../../src/providers/mono/stand-in/server.ts";
import { SECRETS } from "./client.ts";
import { cop, newId, PERSON } from "./events.ts";
import { sleep, until } from "./wait.ts";

const payee = { ...PERSON, bank_account: { bank_code: "007", number: "000000009", type: "savings_account" } };

export const payout = (reference, amount = 1500, more = {}) => ({
  source: "mono",
  kind: "bank_transfer",
  reference,
  params: { account_id: "acc_1", amount: cop(amount), payee, description: reference },
  ...more,
});

export const brebPayout = (
  reference,
  params = { amount: cop(700), query: { format: "plain_key", value: "@example" } },
) => ({
  source: "mono",
  kind: "breb_transfer",
  reference,
  params: { tenant_account_id: "acc_1", ...params },
});

let payrolls = 0;

/** Each item is for another amount, and has its reference as its description. Each payroll is to another payee. */
export function payroll(count, more = {}, reference = newId("payroll")) {
  const number = String(2_000_000_000 + payrolls++);
  const items = Array.from({ length: count }, (_, index) => {
    const { source: _source, ...item } = structuredClone(payout(`${reference}-${index}`, 1000 + index, more));
    item.params.payee = { ...payee, document_number: number, bank_account: { ...payee.bank_account, number } };
    return item;
  });
  return { source: "mono", reference, items };
}

/** The source `mono` with a quick pace, for a config file. */
export const quickSource = (more = {}) => ({
  default: {
    sources: {
      mono: {
        provider: "mono",
        secret_env: "MONO_WEBHOOK_SECRET",
        requests_per_second: 500,
        reconcile_daily: false,
        ...more,
      },
    },
  },
});

export function sendWebhooksTo(mono, app) {
  mono.webhook = { url: `${app.url}/webhooks/mono`, secret: SECRETS.MONO_WEBHOOK_SECRET };
}

export const startStandIn = (clock = Date.now) => new StandIn(clock).start();

export const writesTo = (mono) => mono.calls.filter(({ method }) => method === "POST");

/** Waits for the command to be in one of the states, calling `meanwhile` with it as it stands. */
export function reaches(app, { id }, states, meanwhile = undefined, timeout_s = 60) {
  return until(
    `the command to be ${states}`,
    async () => {
      const command = await app.get(`/v1/commands/${id}`).catch(() => undefined);
      if (command && states.split(" ").includes(command.state)) return command;
      if (command) await meanwhile?.(command);
      await sleep(20);
    },
    timeout_s,
  );
}
