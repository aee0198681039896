// What runs on the thread that `startWorkerThread` starts.

import { parentPort, workerData } from "node:worker_threads";
import { pino } from "pino";
import type { Source } from "../merchants/merchant.ts";
import { startLearningSources } from "../merchants/stored-sources.ts";
import { openPool } from "../platform/db/pool.ts";
import type { FromThread, SentSource, ThreadSettings, ToThread } from "./thread.ts";
import { startWorker } from "./worker.ts";

const MAX_CONNECTIONS = 8;

function connect(): never {
  throw new Error("posting calls no provider");
}

const toSource = (sent: SentSource): Source => ({ ...sent, api: sent.api && { ...sent.api, connect } });
const send = (message: FromThread) => parentPort?.postMessage(message);

const settings = workerData as ThreadSettings;
const merchants = settings.merchants.map((merchant) => ({
  ...merchant,
  sources: new Map(merchant.sources.map((source) => [source.name, toSource(source)])),
}));
const log = pino({ level: settings.log_level });
// One for each merchant's batch, and one to look for work.
const { db, close } = openPool(settings.server, log, { max: Math.min(merchants.length + 1, MAX_CONNECTIONS) });
const learning = startLearningSources(db, merchants);
const worker = startWorker({
  db,
  log,
  merchants,
  onLooking(merchant) {
    const flag = settings.woken.get(merchant);
    if (flag) Atomics.store(flag, 0, 0);
  },
  onPosted: (merchant, oldest) => send({ type: "posted", merchant, oldest }),
});

parentPort?.on("message", async (message: ToThread) => {
  if (message.type === "wake") return worker.wake(message.merchant);
  await Promise.all([worker.stop(), learning.stop()]);
  await close();
  parentPort?.close();
});
send({ type: "started" });
