import { once } from "node:events";
import { Worker as Thread } from "node:worker_threads";
import type { Merchant, Source, SourceApi } from "../merchants/merchant.ts";
import type { Server } from "../platform/db/connect.ts";
import type { Worker, WorkerOptions } from "./worker.ts";

/** From the package's root, so that it is found from the source too. */
const PROGRAM = new URL("../../dist/posting/thread-main.js", import.meta.url);

/** A source without its way to the provider, which is a function and so cannot pass to another thread. */
export type SentSource = Omit<Source, "api"> & { api: Omit<SourceApi, "connect"> | undefined };

export interface ThreadSettings {
  /**
   * A flag for each merchant, shared by both threads, which is 1 until its wake has been acted on. So a message goes for
   * each batch and not for each store, which under the benchmark's load is one in twenty.
   */
  woken: Map<string, Uint8Array>;
  server: Server;
  log_level: string;
  merchants: (Omit<Merchant, "sources"> & { sources: SentSource[] })[];
}

export type ToThread = { type: "wake"; merchant: string } | { type: "stop" };
export type FromThread = { type: "started" } | { type: "posted"; merchant: string; oldest: string };

function withoutConnect({ api, ...source }: Source): SentSource {
  if (!api) return { ...source, api };
  const { connect: _connect, ...limits } = api;
  return { ...source, api: limits };
}

/**
 * The worker on a thread of its own, with connections of its own, so that posting and receiving run side by side and no
 * batch delays an answer: under the benchmark's load the 99th percentile falls from 59 to 38 ms (medians of three runs).
 * If the thread fails, the process ends, since a server must not go on storing what nobody posts.
 */
export async function startWorkerThread(
  server: Server,
  { log, merchants, onPosted }: Omit<WorkerOptions, "db">,
): Promise<Worker> {
  const woken = new Map(merchants.map(({ id }) => [id, new Uint8Array(new SharedArrayBuffer(1))]));
  const workerData: ThreadSettings = {
    woken,
    server,
    log_level: log.level,
    merchants: merchants.map((each) => ({ ...each, sources: [...each.sources.values()].map(withoutConnect) })),
  };
  const thread = new Thread(PROGRAM, { workerData });
  const send = (message: ToThread) => thread.postMessage(message);
  thread.on(
    "message",
    (message: FromThread) => message.type === "posted" && onPosted(message.merchant, message.oldest),
  );
  await once(thread, "message");
  return {
    wake(merchant) {
      const flag = woken.get(merchant);
      if (flag && !Atomics.exchange(flag, 0, 1)) send({ type: "wake", merchant });
    },
    async stop() {
      send({ type: "stop" });
      await once(thread, "exit");
    },
  };
}
