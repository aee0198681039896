import { defineConfig } from "vitest/config";

/** What `npm run test:slow` runs: faults, the browser, the simulation, and what starts many processes. */
const SLOW = [
  "test/{faults,console,simulation,cli}/**/*.test.ts",
  "test/{manual,package}.test.ts",
  "test/platform/{operations,database-settings,embedded}.test.ts",
  "test/providers/gateways.test.ts",
  "test/reconcile/{gateway-money,split-days,statements}.test.ts",
];

/** The main paths, which run again on the embedded database. */
const EMBEDDED = [
  "test/inbox/receive.test.ts",
  "test/posting/movements.test.ts",
  "test/ledger/{corrections,orders}.test.ts",
  "test/commands/kinds.test.ts",
  "test/reconcile/statement-decisions.test.ts",

  "test/platform/upgrade*.test.ts",
];

/** It replaces a module, and so cannot share its process. */
const MOCKING = ["test/commands/any-provider.test.ts"];

// Loading the source takes seconds, so each worker loads it once for all of its files.
const shared = { testTimeout: 120_000, hookTimeout: 120_000, isolate: false, setupFiles: "test/support/each-file.ts" };

export default defineConfig({
  test: {
    globalSetup: "test/support/global-setup.ts",
    maxWorkers: 2,
    projects: [
      { test: { ...shared, name: "main", include: ["test/**/*.test.ts"], exclude: [...SLOW, ...MOCKING] } },
      { test: { ...shared, name: "mocking", include: MOCKING, isolate: true } },
      { test: { ...shared, name: "embedded", include: EMBEDDED, env: { TEST_EMBEDDED: "1" } } },
      { test: { ...shared, name: "slow", include: SLOW } },
    ],
  },
});
