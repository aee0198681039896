const MAX_GATHERED_BYTES = 256 * 2 ** 10;

/**
 * Gives a wait that holds deliveries until every socket that is ready has been read, or until they weigh too much.
 * By then a small body has come whole, and needs no stream. And a step costs far less when it runs for many in a row,
 * since its code stays in the processor's caches.
 */
export function gatherer(): (size_bytes: number) => Promise<void> {
  let gathered: Promise<void> | undefined;
  let gathered_bytes = 0;
  let release = () => {};

  return (size_bytes) => {
    gathered ??= new Promise((resolve) => {
      const timer = setImmediate(() => release());
      release = () => {
        clearImmediate(timer);
        gathered = undefined;
        gathered_bytes = 0;
        resolve();
      };
    });
    const wait = gathered;
    gathered_bytes += size_bytes;
    if (gathered_bytes >= MAX_GATHERED_BYTES) release();
    return wait;
  };
}
