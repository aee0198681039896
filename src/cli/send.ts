import type { Command } from "commander";
import type { WebhookCheck } from "../api/webhooks.ts";
import type { Environment } from "../config/environment.ts";
import { loadSource } from "../config/load.ts";
import { isRecord, parseJson, sha256 } from "../platform/values/json.ts";
import { SetupError } from "../platform/values/refusal.ts";
import { PROVIDERS } from "../providers/all.ts";
import { webhooksOf } from "../providers/registry.ts";
import { Client, clientEnvironment } from "./client.ts";
import { canAsk, confirm } from "./confirm.ts";
import { readInput } from "./files.ts";
import { type JsonFlag, jsonOption, plain, print } from "./output.ts";

export interface Sent {
  event_id: string;
  status: string;
}

/** Signs a body as the source's provider would, and delivers it. */
export async function deliver(env: Environment, name: string, body: Uint8Array): Promise<Sent> {
  const source = loadSource(env, name);
  const secret = source?.secrets[0];
  if (!source || !secret)
    throw new SetupError(`No source named ${name} has a secret here. Set the secret that the server has for it.`);
  const signed = { time: String(Math.floor(Date.now() / 1000)), id: `msg_${sha256(body).slice(0, 32)}` };
  const { headers, query = "", ...request } = webhooksOf(source.provider).sign(secret, body, signed);
  const response = await new Client(env).fetch(`/webhooks/${name}${query}`, {
    method: "POST",
    headers: { "content-type": "application/json", ...headers },
    body: request.body,
  });
  return response.json() as Promise<Sent>;
}

/** A server on another machine may be in production too. */
async function isProduction(client: Client, source: string): Promise<boolean> {
  if (!/^https?:\/\/(localhost|127\.[\d.]+|\[::1\])(:|\/|$)/.test(client.url)) return true;
  const response = await client.fetch(`/webhooks/${encodeURIComponent(source)}`, {});
  return ((await response.json()) as WebhookCheck).production;
}

export function sendCommand(program: Command): void {
  program
    .command("send")
    .description("sign a JSON file as its provider would, and deliver it")
    .argument("<file>", "one event's body, or - for standard input")
    .option("--source <name>", "by default the provider's whose envelope it has, else payments")
    .option("--yes", "do not ask before sending to a production server")
    .addOption(jsonOption())
    .action(async (file: string, options: JsonFlag & { source?: string; yes?: boolean }) => {
      const body = await readInput(file);
      const json = parseJson(body);
      // The inbox keeps whatever is signed for good, so a wrong file is stopped here.
      if (!isRecord(json)) throw new SetupError(`${file} does not hold one JSON object in UTF-8.`);
      const env = clientEnvironment();
      const client = new Client(env);
      const source =
        options.source ??
        Object.values(PROVIDERS).find(({ webhooks }) => webhooks?.recognizes?.(json))?.builtIn?.source ??
        "payments";
      if (!options.yes && canAsk() && (await isProduction(client, source)))
        await confirm(`${client.url} may hold real books, and an event can never be taken out of them. Send it?`);
      const sent = await deliver(env, source, body);
      print(options, sent, ({ status, event_id }) => `${status} ${plain(event_id)}`);
      if (sent.status === "conflict") process.exitCode = 1;
    });
}
