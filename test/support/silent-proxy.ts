import { once } from "node:events";
import { connect, createServer } from "node:net";

/** A way to PostgreSQL that can go silent: nothing passes and nothing is closed, as when a cable is pulled. */
export async function startSilentProxy(url) {
  const target = new URL(url);
  const sockets = new Set();
  let isSilent = false;
  const keep = (socket) => sockets.add(socket.on("error", () => {}));
  const server = createServer((near) => {
    keep(near);
    if (isSilent) return;
    const far = connect(Number(target.port), target.hostname);
    keep(far);
    near.pipe(far).pipe(near);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: url.replace(target.host, `127.0.0.1:${server.address().port}`),
    /** The connections that are open now never speak again. */
    silence() {
      isSilent = true;
      for (const socket of sockets) socket.unpipe().pause();
    },
    restore() {
      isSilent = false;
    },
    close() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
