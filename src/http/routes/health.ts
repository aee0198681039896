import { createRoute } from "@hono/zod-openapi";
import { sql } from "drizzle-orm";
import { z } from "zod";
import type { Db } from "../../db/database.ts";
import { Refusal } from "../../values/refusal.ts";
import { type Api, answers } from "../api.ts";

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

  api.openapi(
    createRoute({ method: "get", path: "/health/live", tags, summary: "See that the process runs", responses }),
    (c) => c.json({ status: "ok" as const }, 200),
  );

  api.openapi(
    createRoute({
      method: "get",
      path: "/health/ready",
      tags,
      summary: "See that deliveries can be stored",
      responses,
    }),
    async (c) => {
      if (!(await isReady()))
        throw new Refusal(503, "database_unavailable", "The database is not answering, or takes no writes.");
      return c.json({ status: "ok" as const }, 200);
    },
  );
}
