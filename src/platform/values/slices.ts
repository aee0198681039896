import { setImmediate as nextTurn } from "node:timers/promises";

/** The items a slice at a time, with webhooks answered in between. */
export async function* inSlices<T>(items: Iterable<T>, size = 1000): AsyncGenerator<T[]> {
  let slice: T[] = [];
  for (const item of items) {
    if (slice.push(item) < size) continue;
    yield slice;
    slice = [];
    await nextTurn();
  }
  if (slice.length) yield slice;
}

export async function forEachInSlices<T>(items: Iterable<T>, work: (item: T) => unknown): Promise<void> {
  for await (const slice of inSlices(items)) for (const item of slice) work(item);
}
