import { z } from "zod";

/** A list whose length is checked before any of its items is, so that a long one costs nothing. `message` is for one that is too long. */
export function listInput<T extends z.ZodArray>(list: T, max: number, message?: string) {
  return z.preprocess((value: z.input<T>, context) => {
    if (Array.isArray(value) && value.length > max)
      context.addIssue({
        code: "too_big",
        origin: "array",
        maximum: max,
        inclusive: true,
        input: [],
        ...(message && { message }),
      });
    return value;
  }, list.max(max));
}

/** The items that have each key, in their order. */
export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) groups.get(keyOf(item))?.push(item) ?? groups.set(keyOf(item), [item]);
  return groups;
}
