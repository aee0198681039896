import { expect, it } from "vitest";
import { mayHaveActed, reasonToHold } from "../../src/commands/retries.ts";
import { retryAfterOf } from "../../src/platform/calls/retry.ts";
import { withoutPeople } from "../../src/providers/mono/answers.ts";
import { MONO_COMMANDS } from "../../src/providers/mono/commands.ts";
import { cop, PERSON } from "../support/events.ts";

const hours = (count) => count * 3_600_000;
const at = (count) => new Date(hours(count)).toISOString();

it.for([
  // What differs from a command made at hour 0, its attempts as [hour, status], the hour now, and the objection.
  [{}, [], 22.9, undefined],
  [{}, [], 23, "over 23 hours"],
  [{ resent_at: at(100) }, [], 101, undefined],
  [{ credential: "sandbox" }, [], 1, "another host or credential"],
  [{ credential: null }, [], 1, undefined],
  [{ resent_at: at(20) }, [[0, 503]], 23, "forgotten its key"],
  [
    { resent_at: at(20) },
    [
      [0, 429],
      [20, 503],
    ],
    23,
    "forgotten its key",
  ],
  [
    { resent_at: at(70) },
    [
      [0, 429],
      [70, 503],
    ],
    71,
    undefined,
  ],
  [{}, Array(6).fill([0, 503]), 1, "cut short"],
])("a queued command with %j and the attempts %j, at hour %d, is held for: %s", ([change, tries, now, objection]) => {
  const command = {
    provider: "mono",
    kind: "bank_transfer",
    created_at: at(0),
    resent_at: null,
    credential: "live",
    forgiven_attempts: 0,
    ...change,
  };
  const sent = tries.map(([hour, http_status], index) => ({
    number: index + 1,
    started_at: at(hour),
    http_status,
    may_have_acted: http_status >= 500,
  }));
  expect(reasonToHold(command, sent, hours(now), "live")?.toString()).toEqual(
    objection && expect.stringContaining(objection),
  );
});

it.for([
  [{ status: null, is_unsent: true }, undefined, false],
  [{ status: null, is_unsent: false }, undefined, true],
  [{ status: 200 }, "rejected", false],
  [{ status: 200 }, "unclear", true],
  ...[400, 401, 422, 429].map((status) => [{ status }, undefined, false]),
  ...[307, 408, 409, 500, 504].map((status) => [{ status }, undefined, true]),
])("after %j with an item that is %s, Mono may have acted: %s", ([answer, outcome, expected]) => {
  expect(mayHaveActed(answer, outcome && { outcome })).toBe(expected);
});

it.for([
  ["120", 121_000],
  [" 0.5 ", 1500],
  ["Thu, 01 Jan 1970 01:00:00 GMT", 3_600_000],
  ["9".repeat(30), Date.UTC(2999, 0)],
  ["soon", 1000],
  [null, 1000],
])("Retry-After: %s, at second 1, ends at %i ms", ([retry_after, expected]) => {
  expect(retryAfterOf({ retry_after }, 1000)).toBe(expected);
});

it.for([
  ["breb_transfer", { tenant_account_id: "a", target_id: "bbtgt_1" }, true],
  ["breb_transfer", { tenant_account_id: "a", target_id: "bbtgt_1", query: null, amount: cop(1) }, true],
  ["breb_transfer", { tenant_account_id: "a", query: { format: "plain_key", value: "@a" } }, false],
  ["bank_transfer", { account_id: "a", amount: cop(1), payee: PERSON }, true],
  ["collection_link", { account_id: "a" }, true],
  ["collection_link", { account_id: "a", amount_validation: "exact" }, false],
])("a %s with %j is valid: %s", ([kind, params, isValid]) => {
  expect(MONO_COMMANDS[kind].params.safeParse(params).success).toBe(isValid);
});

it("takes people out of an answer at any depth", () => {
  const answer = {
    id: "x",
    target: { creditor: PERSON },
    keys: [{ value: "@shop", holder: { document_number: "1" } }],
    expected_payers: [PERSON],
  };
  expect(withoutPeople(answer)).toEqual({ id: "x", keys: [{ value: "@shop", holder: {} }] });
});
