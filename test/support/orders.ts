import { cop, newId } from "./events.ts";

/** Every order of the items. */
export const everyOrder = (items) =>
  items.length < 2
    ? [items]
    : items.flatMap((item, index) => everyOrder(items.toSpliced(index, 1)).map((rest) => [item, ...rest]));

/** What `steps` add to each account, in debits less credits. */
export async function movedBy(app, steps) {
  const before = await app.nets();
  for (const step of steps) await (typeof step === "function" ? step() : app.play(step));
  await app.settled();
  const after = await app.nets();
  const moves = Object.keys({ ...before, ...after }).map((account) => [
    account,
    (after[account] ?? 0) - (before[account] ?? 0),
  ]);
  return Object.fromEntries(moves.filter(([, amount]) => amount));
}

export const orderOf = (splits, reference = newId("order")) => ({
  reference,
  ...cop(Object.values(splits).reduce((sum, amount) => sum + amount, 0)),
  splits: Object.entries(splits).map(([account, amount]) => ({ account, amount })),
});
