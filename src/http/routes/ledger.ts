import { createRoute } from "@hono/zod-openapi";
import type { Db } from "../../db/database.ts";
import { pageOf } from "../../db/page.ts";
import { balancesInput, balancesView, listBalances } from "../../ledger/balances.ts";
import { getJournal, journalsInput, journalView } from "../../ledger/journals.ts";
import { findJournals } from "../../timeline/journals.ts";
import { type Api, answers, needs, numbered } from "../api.ts";

const tags = ["Ledger"];

export function ledgerRoutes(api: Api, db: Db): void {
  api.openapi(
    createRoute({
      method: "get",
      path: "/v1/balances",
      tags,
      summary: "List balances",
      ...needs("read"),
      request: { query: balancesInput },
      responses: answers(200, balancesView),
    }),
    async (c) => c.json(await listBalances(db, c.var.merchant, c.req.valid("query")), 200),
  );

  api.openapi(
    createRoute({
      method: "get",
      path: "/v1/journals",
      tags,
      summary: "List journals",
      ...needs("read"),
      request: { query: journalsInput },
      responses: answers(200, pageOf(journalView)),
    }),
    async (c) => c.json(await findJournals(db, c.var.merchant, c.req.valid("query")), 200),
  );

  api.openapi(
    createRoute({
      method: "get",
      path: "/v1/journals/{id}",
      tags,
      summary: "Read a journal",
      ...needs("read"),
      request: { params: numbered },
      responses: answers(200, journalView),
    }),
    async (c) => c.json(await getJournal(db, c.var.merchant, c.req.valid("param").id), 200),
  );
}
