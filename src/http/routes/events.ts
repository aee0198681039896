import { createRoute } from "@hono/zod-openapi";
import { z } from "zod";
import type { Db } from "../../db/database.ts";
import { pageOf } from "../../db/page.ts";
import { readRaw } from "../../inbox/deliveries.ts";
import { eventsInput, eventView, listEvents } from "../../inbox/events.ts";
import { replay, replayInput, replayView } from "../../inbox/replay.ts";
import { readStatus, statusView } from "../../inbox/status.ts";
import { eventDetailView, getEvent } from "../../timeline/event.ts";
import { idInput } from "../../values/text.ts";
import { type Api, answers, json, needs, refusals } from "../api.ts";

const tags = ["Events"];
const params = z.object({ source: idInput, event_id: idInput });

export function eventRoutes(api: Api, db: Db): void {
  api.openapi(
    createRoute({
      method: "get",
      path: "/v1/status",
      tags,
      summary: "See what is left to process",
      ...needs("read"),
      responses: answers(200, statusView),
    }),
    async (c) => c.json(await readStatus(db, c.var.merchant), 200),
  );

  api.openapi(
    createRoute({
      method: "get",
      path: "/v1/events",
      tags,
      summary: "List events, newest first",
      ...needs("read"),
      request: { query: eventsInput },
      responses: answers(200, pageOf(eventView)),
    }),
    async (c) => c.json(await listEvents(db, c.var.merchant, c.req.valid("query")), 200),
  );

  api.openapi(
    createRoute({
      method: "get",
      path: "/v1/events/{source}/{event_id}",
      tags,
      summary: "Read an event with its deliveries and journals",
      ...needs("read"),
      request: { params },
      responses: answers(200, eventDetailView),
    }),
    async (c) => c.json(await getEvent(db, c.var.merchant, c.req.valid("param")), 200),
  );

  api.openapi(
    createRoute({
      method: "get",
      path: "/v1/events/{source}/{event_id}/raw",
      tags,
      summary: "Read a delivery's bytes as they arrived",
      ...needs("operate"),
      request: { params, query: z.object({ delivery: z.coerce.number().int().min(1).default(1) }) },
      responses: { 200: { description: "The body." }, ...refusals },
    }),
    async (c) => {
      const body = await readRaw(db, c.var.merchant, c.req.valid("param"), c.req.valid("query").delivery);
      return c.body(new Uint8Array(body), 200, { "content-type": "application/octet-stream" });
    },
  );

  api.openapi(
    createRoute({
      method: "post",
      path: "/v1/replays",
      tags,
      summary: "Run stored events through today's code again",
      ...needs("operate", "json"),
      request: { body: json(replayInput) },
      responses: answers(200, replayView),
    }),
    async (c) => c.json(await replay(db, c.var.merchant, c.req.valid("json")), 200),
  );
}
