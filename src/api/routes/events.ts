import { z } from "zod";
import { readRaw } from "../../inbox/deliveries.ts";
import { eventsInput, eventView, listEvents } from "../../inbox/events.ts";
import type { Db } from "../../platform/db/database.ts";
import { pageOf } from "../../platform/db/page.ts";
import { idInput } from "../../platform/values/text.ts";
import { replay, replayInput, replayView } from "../../posting/replay.ts";
import { eventDetailView, getEvent } from "../../timeline/event.ts";
import type { Api } from "../api.ts";
import { routesOf } from "../route.ts";

const params = z.object({ source: idInput, event_id: idInput });
const ofDelivery = z.object({ delivery: z.coerce.number().int().min(1).default(1) });

export function eventRoutes(api: Api, db: Db): void {
  const route = routesOf(api, "Events");
  route(
    "GET /v1/events",
    { id: "listEvents", summary: "List events, newest first", query: eventsInput, answer: pageOf(eventView) },
    ({ merchant, query }) => listEvents(db, merchant, query),
  );
  route(
    "GET /v1/events/{source}/{event_id}",
    { id: "getEvent", summary: "Read an event with its deliveries and journals", params, answer: eventDetailView },
    ({ merchant, params }) => getEvent(db, merchant, params),
  );
  route(
    "GET /v1/events/{source}/{event_id}/raw",
    {
      id: "getRawDelivery",
      summary: "Read a delivery's bytes as they arrived",
      scope: "operate",
      showsPeople: true,
      params,
      query: ofDelivery,
      answer: "The body.",
    },
    async ({ merchant, params, query, c }) =>
      c.body(new Uint8Array(await readRaw(db, merchant, params, query.delivery)), 200, {
        "content-type": "application/octet-stream",
      }),
  );
  route(
    "POST /v1/replays",
    {
      id: "replayEvents",
      summary: "Run stored events through today's code again",
      body: replayInput,
      answer: replayView,
    },
    ({ caller, body }) => replay(db, caller, body),
  );
}
