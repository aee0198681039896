import { expect, it } from "vitest";
import { capture } from "../support/events.ts";
import { lacksPostgres, launch } from "../support/launch.ts";
import { until } from "../support/wait.ts";

const app = await launch();

it("refuses a long list by its length, and a body of too many values unread", async () => {
  const { json } = await app.post("/v1/tokens", { name: "a", scopes: Array(100_000).fill(0) });
  expect(json.errors).toMatchObject([{ path: "#/scopes", message: expect.stringContaining("20") }]);
  expect((await app.post("/v1/batches", { source: "mono", reference: "a", items: Array(300_000).fill({}) })).code).toBe(
    "too_many_values",
  );
});

it("gives every list in a request a length", async () => {
  const { paths } = await app.get("/openapi.json");
  const unbounded = [];
  for (const { post } of Object.values(paths))
    JSON.stringify(post?.requestBody, (_, value) =>
      value?.type === "array" && !value.maxItems ? void unbounded.push(post.operationId) : value,
    );
  expect(unbounded).toEqual([]);
});

it.skipIf(lacksPostgres())("gives up on an event that keeps running out of time, and on no other", async () => {
  await app.sql(`
    create function too_slow() returns trigger language plpgsql as $$ begin raise exception 'canceled' using errcode = '57014'; end $$;
    create trigger too_slow before insert on resources for each row when (new.id = 'pay_slow') execute function too_slow()`);
  for (const event of [capture("pay_slow", 5), capture("pay_quick", 7)]) await app.deliver(event);
  await until("its end", async () => (await app.list("/v1/events", { status: "dead" })).length);
  expect(await app.net("income:sales")).toBe(-7n);
});
