import { randomBytes } from "node:crypto";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { SiigoStandIn } from "../../accounting/siigo/stand-in.ts";
import type { CommandDetail } from "../../commands/view.ts";
import { newSecrets } from "../../config/generated-secrets.ts";
import { loadConfig } from "../../config/load.ts";
import { StandIn } from "../../providers/mono/stand-in/server.ts";
import { StripeStandIn } from "../../providers/stripe/stand-in.ts";
import { WompiStandIn } from "../../providers/wompi/stand-in.ts";
import { startServer } from "../../service.ts";
import { Client } from "../client.ts";
import { deliver, type Sent } from "../send.ts";
import { ACCOUNT, type DemoEvent, pesos } from "./events.ts";

const TIMEOUT_MS = 1000;
const CONFIG = fileURLToPath(new URL("../../../examples/asiento.json", import.meta.url));

/** The example's configuration, with someone who approves large payouts. */
function writeConfig(dataDir: string): string {
  const config = JSON.parse(readFileSync(CONFIG, "utf8"));
  Object.assign(config.merchants.default, {
    second_approver_over: { COP: pesos(5_000_000).amount },
    tokens: { approver: { secret_env: "APPROVER_TOKEN", scopes: ["read", "approve"] } },
  });
  const path = join(dataDir, "asiento.json");
  writeFileSync(path, JSON.stringify(config));
  return path;
}

/** A real server on a temporary database, with stand-ins for Mono, the gateways and Siigo. */
export async function startDemo(port: string) {
  const dataDir = mkdtempSync(join(tmpdir(), "asiento-demo-"));
  process.on("exit", () => rmSync(dataDir, { recursive: true, force: true }));
  const mono = await new StandIn().start();
  const stripe = await new StripeStandIn().start();
  const wompi = await new WompiStandIn().start();
  const siigo = await new SiigoStandIn().start();
  const stopStandIns = () => {
    for (const each of [mono, stripe, wompi, siigo]) each.stop();
  };
  const settings = {
    ...newSecrets(),
    ...mono.env,
    ...stripe.env,
    ...wompi.env,
    ...siigo.env,
    WOMPI_EVENTS_SECRET: `prod_events_${randomBytes(12).toString("hex")}`,
    STRIPE_WEBHOOK_SECRET: newSecrets().MONO_WEBHOOK_SECRET,
    BOLD_SECRET_KEY: randomBytes(12).toString("hex"),
    APPROVER_TOKEN: newSecrets().ASIENTO_API_TOKEN,
    ASIENTO_DATA_DIR: dataDir,
    ASIENTO_CONFIG: writeConfig(dataDir),
    PORT: port,
    LOG_LEVEL: "error",
  };
  const server = await startServer(loadConfig(settings), { timeout_ms: TIMEOUT_MS }).catch((error: unknown) => {
    stopStandIns();
    throw error;
  });
  const env = { ...settings, ASIENTO_URL: server.url };
  const client = new Client(env);
  mono.webhook = { url: `${server.url}/webhooks/mono`, secret: env.MONO_WEBHOOK_SECRET };

  async function settled(): Promise<void> {
    while ((await client.get("/v1/status")).events.pending) await sleep(20);
  }

  /** Sends a transfer, and has Mono approve it if Mono took it. */
  async function pay(reference: string, amount: number, account: string): Promise<CommandDetail> {
    const payee = {
      name: "Example Payee",
      document_type: "CC",
      document_number: "1000000009",
      bank_account: { bank_code: "007", number: "000000009", type: "savings_account" },
    };
    const body = {
      source: "mono",
      kind: "bank_transfer",
      reference,
      account,
      params: { account_id: ACCOUNT, amount: pesos(amount), payee },
    };
    const { id, provider_id } = await client.post("/v1/commands", { body, key: reference, wait_s: 25 });
    const row = mono.rows.bank_transfer.find((each) => each.id === provider_id);
    if (row) await mono.move("bank_transfer", row, "approved");
    await settled();
    return client.get("/v1/commands/{id}", { path: { id } });
  }

  return {
    env,
    client,
    mono,
    stripe,
    wompi,
    siigo,
    settled,
    /** Delivers the gateways' webhooks, the newest first. */
    async hearGateways(): Promise<void> {
      for (const [source, { unsent }] of Object.entries({ stripe, wompi }))
        for (const event of unsent.splice(0).reverse()) await deliver(env, source, Buffer.from(JSON.stringify(event)));
      await settled();
    },
    pay,
    /** Mono's API knows of all that Mono sends a webhook for. */
    send({ source, body }: DemoEvent): Promise<Sent> {
      if ("event" in body) mono.learn(body.event);
      return deliver(env, source, Buffer.from(JSON.stringify(body)));
    },
    async stop(): Promise<void> {
      await server.stop();
      stopStandIns();
    },
  };
}

export type DemoSetup = Awaited<ReturnType<typeof startDemo>>;
