import { defineConfig } from "vitest/config";

const shared = { testTimeout: 120_000, hookTimeout: 120_000 };

export default defineConfig({
  test: {
    globalSetup: "test/support/global-setup.ts",
    maxWorkers: 2,
    projects: [
      { test: { ...shared, name: "main", include: ["test/**/*.test.ts"] } },
      // The main paths again, on the embedded database.
      { test: { ...shared, name: "embedded", include: ["test/**/*.api.test.ts"], env: { TEST_EMBEDDED: "1" } } },
    ],
  },
});
