import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { SetupError } from "../platform/values/refusal.ts";
import type { Api } from "./api.ts";
import { UNREAD, UPLOAD_WITHIN_MS } from "./body.ts";
import type { Receive } from "./receive.ts";
import { withWebhookShortcut } from "./shortcut.ts";

const MAX_CONNECTIONS = 4096;
const DRAIN_WITHIN_MS = 8000;

export interface Listener {
  url: string;
  /** Takes no new connection, and lets the requests in progress finish. */
  drain(): Promise<void>;
}

export async function listen(
  { app, receive }: { app: Api; receive: Receive },
  host: string,
  port: number,
): Promise<Listener> {
  const routes = getRequestListener((request, { incoming }) => app.fetch(request, { [UNREAD]: incoming }));
  const handle = withWebhookShortcut(receive, routes);
  let isDraining = false;
  // Idle connections outlast a load balancer's usual 60 s, so that it never sends on one that is being closed.
  const timeouts = {
    headersTimeout: 10_000,
    requestTimeout: UPLOAD_WITHIN_MS + 30_000,
    connectionsCheckingInterval: 1000,
    keepAliveTimeout: 65_000,
  };
  const server = createServer(timeouts, (request, response) => {
    if (isDraining) response.setHeader("connection", "close");
    handle(request, response);
  });
  server.maxConnections = MAX_CONNECTIONS;
  try {
    await once(server.listen({ host, port, backlog: MAX_CONNECTIONS }), "listening");
  } catch (error) {
    throw new SetupError(
      `Asiento cannot listen on ${host}:${port} (${(error as NodeJS.ErrnoException).code}). Set PORT or HOST to another.`,
    );
  }

  async function drain(): Promise<void> {
    isDraining = true;
    const sweeper = setInterval(() => server.closeIdleConnections(), 50);
    const deadline = setTimeout(() => server.closeAllConnections(), DRAIN_WITHIN_MS);
    await once(server.close(), "close");
    clearInterval(sweeper);
    clearTimeout(deadline);
  }
  return { url: `http://${host.includes(":") ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`, drain };
}
