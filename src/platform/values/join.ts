const MAX_REMEMBERED = 4096;
const remembered = new Map<string, { head: string; joined: string }>();

/**
 * `head/tail`, as the very same string while it is remembered. A `Map` must copy and hash each new string that it is
 * asked for, and posting asks for each resource some fifteen times.
 */
export function joinPath(head: string, tail: string): string {
  const known = remembered.get(tail);
  if (known?.head === head) return known.joined;
  if (remembered.size >= MAX_REMEMBERED) remembered.clear();
  const joined = `${head}/${tail}`;
  remembered.set(tail, { head, joined });
  return joined;
}
