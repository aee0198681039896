import { sql } from "drizzle-orm";
import { z } from "zod";
import type { Db } from "../../db/database.ts";
import { Refusal } from "../../values/refusal.ts";
import type { Api } from "../api.ts";
import { answers } from "../route.ts";

const READY_WITHIN_MS = 2000;

const tags = ["Operations"];
const responses = answers(200, z.object({ status: z.literal("ok") }));

async function canWrite(db: Db): Promise<boolean> {
  const [row] = await db.execute(sql`select current_setting('transaction_read_only') = 'off' as can_write`);
  return row?.can_write === true;
}

export function healthRoutes(api: Api, db: Db): void {
  // Anyone may ask, so all who ask at once share one query.
  let probe: Promise<boolean> | undefined;
  function isReady(): Promise<boolean> {
    probe ??= canWrite(db)
      .catch(() => false)
      .finally(() => {
        probe = undefined;
      });
    return Promise.race([
      probe,
      new Promise<boolean>((resolve) => setTimeout(resolve, READY_WITHIN_MS, false).unref()),
    ]);
  }

  const summaries = { live: "See that the process runs", ready: "See that deliveries can be stored" };
  for (const [name, summary] of Object.entries(summaries)) {
    api.openAPIRegistry.registerPath({ method: "get", path: `/health/${name}`, tags, summary, responses });
  }
  api.get("/health/live", (c) => c.json({ status: "ok" }));
  api.get("/health/ready", async (c) => {
    if (!(await isReady()))
      throw new Refusal(503, "database_unavailable", "The database is not answering, or takes no writes.");
    return c.json({ status: "ok" });
  });
}
