const MAX_GATHERED_BYTES = 256 * 2 ** 10;

/**
 * Gives a wait that holds deliveries until every socket that is ready has been read, or until they weigh too much.
 * A step costs far less when it runs for many in a row, since its code stays in the processor's caches.
 */
export function gatherer(): (size_bytes: number) => Promise<void> {
  let group: { bytes: number; released: Promise<void>; release(): void } | undefined;

  function open(): NonNullable<typeof group> {
    let resolve: () => void;
    const released = new Promise<void>((done) => {
      resolve = done;
    });
    const timer = setImmediate(release);
    function release(): void {
      clearImmediate(timer);
      group = undefined;
      resolve();
    }
    return { bytes: 0, released, release };
  }

  return (size_bytes) => {
    group ??= open();
    const { released } = group;
    group.bytes += size_bytes;
    if (group.bytes >= MAX_GATHERED_BYTES) group.release();
    return released;
  };
}
