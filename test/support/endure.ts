import { assertBooks } from "./compare.ts";
import { storm } from "./histories.ts";
import { pooled, until } from "./wait.ts";

/** Sends as Mono does: again until there is a 200, and never after. An acknowledged event that is lost stays lost. */
function insist(servers, event, turn = 0) {
  let tries = turn;
  const send = () => servers[tries++ % servers.length].deliverLightly(event);
  return until(
    "a 200",
    () =>
      send().then(
        ({ status, json }) => status === 200 && json,
        () => false,
      ),
    90,
  );
}

/** Writes as an app should: again, under the same key, until there is an answer. */
export function insistOn(server, path, body, key = crypto.randomUUID()) {
  const send = () =>
    server.post(path, body, key).then(
      (answer) => answer.status < 500 && answer,
      () => false,
    );
  return until("an answer", send, 90);
}

/** Delivers across the servers, while the faults strike one after another at even intervals. Returns the receipts. */
export async function deliverThrough(servers, deliveries, faults) {
  const step = Math.floor(deliveries.length / (faults.length + 1));
  const [left, receipts] = [[...faults], []];
  let striking = Promise.resolve();
  let sent = 0;
  await pooled(deliveries.length > 10_000 ? 96 : 24, deliveries, async (event) => {
    const turn = ++sent;
    receipts.push(await insist(servers, event, turn));
    if (turn % step || !left.length) return;
    const fault = left.shift();
    // A fault gets an event that is acknowledged already, which it may send again without changing the books.
    striking = striking.then(() => fault(event));
    await striking;
  });
  await until("an empty queue", () => servers[0].settled().catch(() => false), 90 + deliveries.length / 500);
  return receipts;
}

/** A storm through faults, and then the books against the model. */
export async function endure(servers, seed, faults, size = 200) {
  const { histories, deliveries } = storm(size, seed);
  await deliverThrough(servers, deliveries, faults);
  await assertBooks(servers[0], histories);
}

export const times = (count, fault) => Array.from({ length: count }, () => fault);

export const restart = (server) => async () => {
  await server.kill();
  await server.start();
};
