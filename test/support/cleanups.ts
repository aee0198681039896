const cleanups = [];

/** Runs `cleanup` once the test file has ended, the last one first. */
export const afterFile = (cleanup) => cleanups.push(cleanup);

export async function cleanUp() {
  while (cleanups.length) await cleanups.pop()();
}
