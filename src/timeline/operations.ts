import { z } from "zod";
import { readRaw } from "../inbox/deliveries.ts";
import { eventsInput, eventView, listEvents } from "../inbox/events.ts";
import { journalsInput, journalView } from "../ledger/journals.ts";
import { findResources, resourcesInput, resourceView } from "../ledger/resources/find.ts";
import { defineOperation, tagged } from "../merchants/operation.ts";
import { pageOf } from "../platform/db/page.ts";
import { idInput } from "../platform/values/text.ts";
import { replay, replayInput, replayView } from "../posting/replay.ts";
import { KINDS } from "../providers/registry.ts";
import { eventDetailView, getEvent } from "./event.ts";
import { findJournals } from "./journals.ts";
import { getResource, resourceDetailView } from "./resource.ts";
import { search, searchQuery, searchView } from "./search.ts";

const params = z.object({ source: idInput, event_id: idInput });
const ofDelivery = z.object({ delivery: z.coerce.number().int().min(1).default(1) });

export const eventOperations = tagged("Events", {
  listEvents: defineOperation({
    route: "GET /v1/events",
    summary: "List events, newest first",
    query: eventsInput,
    answer: pageOf(eventView),
    run: ({ db, merchant, query }) => listEvents(db, merchant, query),
  }),
  getEvent: defineOperation({
    route: "GET /v1/events/{source}/{event_id}",
    summary: "Read an event with its deliveries and journals",
    params,
    answer: eventDetailView,
    run: ({ db, merchant, params }) => getEvent(db, merchant, params),
  }),
  getRawDelivery: defineOperation({
    route: "GET /v1/events/{source}/{event_id}/raw",
    summary: "Read a delivery's bytes as they arrived",
    scope: "operate",
    showsPeople: true,
    params,
    query: ofDelivery,
    answer: "The body.",
    run: async ({ db, merchant, params, query }) =>
      new Response(new Uint8Array(await readRaw(db, merchant, params, query.delivery)), {
        headers: { "content-type": "application/octet-stream" },
      }),
  }),
  replayEvents: defineOperation({
    route: "POST /v1/replays",
    summary: "Run stored events through today's code again",
    body: replayInput,
    answer: replayView,
    run: ({ db, caller, body }) => replay(db, caller, body),
  }),
});

export const journalOperations = tagged("Ledger", {
  listJournals: defineOperation({
    route: "GET /v1/journals",
    summary: "List journals",
    query: journalsInput,
    answer: pageOf(journalView),
    run: ({ db, merchant, query }) => findJournals(db, merchant, query),
  }),
});

export const resourceOperations = tagged("Resources", {
  search: defineOperation({
    route: "GET /v1/search",
    summary: "Find a payment by whatever a customer knows of it",
    query: searchQuery,
    answer: searchView,
    run: ({ db, token, query }) => search(db, token, query),
  }),
  findResources: defineOperation({
    route: "GET /v1/resources",
    summary: "Find payments by your own reference, or by any id",
    query: resourcesInput,
    answer: pageOf(resourceView),
    run: ({ db, merchant, query }) => findResources(db, merchant, query),
  }),
  getResource: defineOperation({
    route: "GET /v1/resources/{source}/{kind}/{id}",
    summary: "Read a resource with its history and journals",
    params: z.object({ source: idInput, kind: z.enum(KINDS), id: idInput }),
    query: z.object({ payment_id: idInput.optional() }),
    answer: resourceDetailView,
    run: ({ db, merchant, params, query }) => getResource(db, merchant, { ...params, ...query }),
  }),
});
