import { expect, it } from "vitest";
import { afterFile } from "../support/cleanups.ts";
import { cop } from "../support/events.ts";
import { tempFile } from "../support/launch.ts";
import { payout, quickSource, startStandIn, writesTo } from "../support/mono.ts";
import { cli } from "../support/process.ts";

const mono = await startStandIn();
afterFile(() => mono.stop());
const ASIENTO_CONFIG = tempFile("asiento.json", { merchants: quickSource() });

async function check(args = [], env = {}) {
  const { code, stdout, stderr } = await cli(["check", "--json", ...args], {
    ...mono.env,
    ASIENTO_CONFIG,
    ...env,
  });
  const findings = stdout ? JSON.parse(stdout) : [];
  const withResult = (wanted) => findings.flatMap(({ result, assumption }) => (result === wanted ? assumption : []));
  return { code, stderr, findings, withResult };
}

it("confirms nothing that an empty sandbox cannot show", async () => {
  const { code, withResult } = await check();
  expect([code, withResult("confirmed"), withResult("wrong")]).toEqual([
    0,
    ["Bre-B's OAuth takes its fields as JSON"],
    [],
  ]);
});

it("confirms what the rows bear out, and only reads", async () => {
  for (const kind of ["bank_transfer", "collection_intent", "outgoing_transfer", "collection_attempt"]) {
    for (const day of [1, 2])
      mono.add(kind, { amount: cop(5), external_id: `order-${day}`, inserted_at: `2026-03-0${day}T00:00:00Z` });
  }
  const { code, withResult } = await check();
  expect([code, withResult("confirmed").length, withResult("untested").length, writesTo(mono)]).toEqual([0, 14, 3, []]);
});

it("names the row and the field that prove an assumption wrong", async () => {
  mono.add("collection_attempt", { id: "bbcolat_odd", amount: 5 });
  const { code, findings } = await check();
  mono.rows.collection_attempt.pop();
  expect([code, findings.filter(({ result }) => result === "wrong")]).toMatchObject([
    1,
    [{ detail: expect.stringMatching(/bbcolat_odd: data.amount/) }],
  ]);
});

it("writes only when told to, and finds that the stand-in pays a repeated entity_id again", async () => {
  const options = [
    "--account",
    "acc_1",
    "--tenant-account",
    "acc_2",
    "--transfer",
    tempFile("payout.json", payout("x")),
  ];
  expect([(await check(options)).stderr, writesTo(mono)]).toEqual([expect.stringContaining("--write"), []]);
  const { findings } = await check(["--write", ...options]);
  expect(findings.slice(-3).map(({ result }) => result)).toEqual(["confirmed", "confirmed", "wrong"]);
});

it("fails, and shows no key, when Mono refuses it", async () => {
  const { code, findings, withResult } = await check([], { MONO_API_KEY: "a-wrong-key" });
  expect([code, withResult("failed").length > 0, JSON.stringify(findings).includes("a-wrong-key")]).toEqual([
    1,
    true,
    false,
  ]);
});
