import { setTimeout as sleep } from "node:timers/promises";
import { sql } from "drizzle-orm";
import { z } from "zod";
import type { Db } from "../platform/db/database.ts";
import { causeOfOutage } from "../platform/db/errors.ts";
import type { Message } from "../platform/values/message.ts";
import { Refusal } from "../platform/values/refusal.ts";
import type { Api } from "./api.ts";
import { answers } from "./route.ts";

const READY_WITHIN_MS = 2000;

const tags = ["Operations"];
const responses = answers(200, z.object({ status: z.literal("ok") }));

/** Why deliveries cannot be stored, if they cannot. A write that changes no row fails as a real one would. */
function findObstacle(db: Db): Promise<Message | undefined> {
  return db.execute(sql`delete from unsent_alerts where false`).then(() => undefined, causeOfOutage);
}

export function healthRoutes(api: Api, db: Db): void {
  // Anyone may ask, so all who ask at once share one query.
  let probe: Promise<Message | undefined> | undefined;
  function obstacle(): Promise<Message | undefined> {
    probe ??= findObstacle(db).finally(() => {
      probe = undefined;
    });
    return Promise.race([probe, sleep(READY_WITHIN_MS, causeOfOutage(undefined), { ref: false })]);
  }

  const summaries = { live: "See that the process runs", ready: "See that deliveries can be stored" };
  for (const [name, summary] of Object.entries(summaries)) {
    api.openAPIRegistry.registerPath({
      method: "get",
      path: `/health/${name}`,
      operationId: name === "live" ? "checkLiveness" : "checkReadiness",
      tags,
      summary,
      responses,
    });
  }
  api.get("/health/live", (c) => c.json({ status: "ok" }));
  api.get("/health/ready", async (c) => {
    const cause = await obstacle();
    if (cause) throw new Refusal(503, "database_unavailable", cause);
    return c.json({ status: "ok" });
  });
}
