import { describe, expect, it } from "vitest";
import { times } from "../support/endure.ts";
import { credited } from "../support/events.ts";
import { lacksPostgres, launch, launchWithMono } from "../support/launch.ts";
import { quickSource } from "../support/mono.ts";
import { until } from "../support/wait.ts";

describe.skipIf(lacksPostgres())("posting on a thread of its own", () => {
  const options = { hasPostingThread: true };

  it("posts under the merchant's rules, for a source with an API, and reports its lag", async () => {
    const posting_rules = [{ kind: "collection_intent", account: "income:shop" }];
    const merchants = { default: { ...quickSource().default, posting_rules } };
    const { app } = await launchWithMono({ options, merchants });
    const [{ journals }] = await app.play(credited());
    expect(journals[0].postings.map(({ account }) => account)).toContain("income:shop");
    await until("the lag", async () => `${await app.get("/metrics")}`.includes("lag_seconds_count 1"));
  });

  it("posts a burst once each, and leaves no connection open when it stops", async () => {
    const app = await launch({ options });
    await Promise.all(times(200).map(() => app.deliver(credited())));
    await app.settled();
    expect(await app.list("/v1/journals")).toHaveLength(200);
    await app.stop();
    const ours = "select from pg_stat_activity where datname = current_database() and application_name = 'asiento'";
    await until("the last connection's end", async () => !(await app.sql(ours)).length);
  });
});
