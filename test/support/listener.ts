import { once } from "node:events";
import { createServer } from "node:http";
import { afterFile } from "./cleanups.ts";

/** An HTTP server on loopback, ended with the test file. */
export async function startListener(handle) {
  const server = createServer(handle);
  await once(server.listen(0, "127.0.0.1"), "listening");
  afterFile(() => server.close().closeAllConnections());
  return Object.assign(server, { url: `http://127.0.0.1:${server.address().port}` });
}
