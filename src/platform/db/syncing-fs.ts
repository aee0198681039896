import { closeSync, fsyncSync, openSync } from "node:fs";
import { NodeFS } from "@electric-sql/pglite/nodefs";

interface Stream {
  nfd?: number;
  node: unknown;
}

/** The parts of PGlite's Emscripten module that are used here. */
interface Module {
  NODEFS: {
    stream_ops: { fsync?: (stream: Stream) => number };
    realPath(node: unknown): string;
    tryFSOperation<T>(operation: () => T): T;
  };
  FS: { streams: (Stream | null)[] };
  onAbort?(reason: unknown): void;
  _clear_setitimer(): void;
}

const DISK_FAILURES = ["ENOSPC", "EDQUOT", "EFBIG", "EIO", "EROFS"];

/** What PGlite calls between two tries at a message, and after the last. */
const AFTER_AN_ERROR = ["stackRestore", "_PostgresMainLoopOnce", "_PostgresSendReadyForQueryIfNecessary"];

export function syncPath(path: string): void {
  // Windows cannot open a folder, and journals its entries by itself.
  if (process.platform === "win32") return;
  const fd = openSync(path, "r");
  try {
    fsyncSync(fd);
  } finally {
    closeSync(fd);
  }
}

/**
 * PGlite's file system takes fsync and does nothing. This one passes it on, so that a commit survives a power cut.
 * PGlite also swallows PostgreSQL's panic at a failed write, and then spins. Here the instance ends as in a crash.
 */
export class SyncingFs extends NodeFS {
  /** Why the instance has ended. Only a new one, which recovers from the log, can go on. */
  failure: Error | undefined;

  override async init(...args: Parameters<NodeFS["init"]>): ReturnType<NodeFS["init"]> {
    const { emscriptenOpts } = await super.init(...args);
    const adapt = (module: unknown) => this.#adapt(module as Module);
    return { emscriptenOpts: { ...emscriptenOpts, preRun: [...(emscriptenOpts.preRun ?? []), adapt] } };
  }

  #adapt(module: Module): void {
    const { NODEFS } = module;
    const { tryFSOperation } = NODEFS;
    NODEFS.tryFSOperation = (operation) =>
      tryFSOperation(() => {
        // An error without a code goes past PostgreSQL, to PGlite's caller.
        if (this.failure) throw new Error("the embedded database has ended");
        try {
          return operation();
        } catch (error) {
          if (DISK_FAILURES.includes((error as NodeJS.ErrnoException).code ?? "")) this.#crash(module, error as Error);
          throw this.failure ? new Error("the disk failed") : error;
        }
      });
    NODEFS.stream_ops.fsync = (stream) => {
      // A folder's stream has no descriptor.
      NODEFS.tryFSOperation(() =>
        stream.nfd === undefined ? syncPath(NODEFS.realPath(stream.node)) : fsyncSync(stream.nfd),
      );
      return 0;
    };
    module.onAbort = (reason) =>
      this.#crash(module, Object.assign(new Error(`the embedded database aborted: ${reason}`), { code: "ECANCELED" }));
  }

  #crash(module: Module, failure: Error): void {
    if (this.failure) return;
    this.failure = failure;
    for (const descriptor of new Set(module.FS.streams.flatMap((stream) => stream?.nfd ?? []))) closeSync(descriptor);
    // PostgreSQL's timer would keep the process from ending.
    module._clear_setitimer();
    const refuse = () => {
      throw failure;
    };
    Object.assign(module, Object.fromEntries(AFTER_AN_ERROR.map((name) => [name, refuse])));
  }
}
