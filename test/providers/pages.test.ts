import { expect, it } from "vitest";
import { everyPage } from "../../src/providers/pages.ts";

async function count(read) {
  let rows = 0;
  for await (const page of everyPage(
    (cause) => new Error(String(cause)),
    async (position) => read(position),
  ))
    rows += page.length;
  return rows;
}

it("reads to the end, by a total or by a flag", async () => {
  expect(await count(({ offset }) => ({ rows: [{ id: offset }], total: 3 }))).toBe(3);
  expect(await count(({ number }) => ({ rows: [{ id: number }], has_more: number < 4 }))).toBe(4);
});

it.for([
  ["a cursor that goes round", ({ last_id }) => ({ rows: [{ id: last_id === "a" ? "b" : "a" }], has_more: true })],
  ["a page that repeats", () => ({ rows: [{ id: 1 }], total: 3 })],
])("fails on %s", ([, read]) => expect(count(read)).rejects.toThrow());
