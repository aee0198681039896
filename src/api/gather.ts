const MAX_GATHERED_BYTES = 256 * 2 ** 10;

/**
 * Gives a wait that holds requests until every socket that is ready has been read, or until they weigh too much.
 * By then a small body has come whole, and needs no stream. And a step costs far less when it runs for many in a row,
 * since its code stays in the processor's caches.
 */
export function gatherer(): (size_bytes: number) => Promise<void> {
  const waiting: (() => void)[] = [];
  let waiting_bytes = 0;

  function release(): void {
    waiting_bytes = 0;
    for (const resolve of waiting.splice(0)) resolve();
  }

  return (size_bytes) =>
    new Promise((resolve) => {
      if (!waiting.length) setImmediate(release);
      waiting.push(resolve);
      waiting_bytes += size_bytes;
      if (waiting_bytes >= MAX_GATHERED_BYTES) release();
    });
}
