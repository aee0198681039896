import { z } from "zod";
import { defineOperation, tagged } from "../merchants/operation.ts";
import { pageInput, pageOf } from "../platform/db/page.ts";
import { changesView, listChanges } from "./changes.ts";
import {
  listNotifications,
  notificationsInput,
  notificationView,
  resendInput,
  resendNotifications,
} from "./notifications.ts";

export const feedOperations = tagged("Changes", {
  listChanges: defineOperation({
    route: "GET /v1/changes",
    summary: "Follow the feed of changes",
    query: pageInput,
    answer: changesView,
    run: ({ db, merchant, query }) => listChanges(db, merchant, query),
  }),
  listNotifications: defineOperation({
    route: "GET /v1/notifications",
    summary: "List pushes that are not delivered",
    query: notificationsInput,
    answer: pageOf(notificationView),
    run: ({ db, merchant, query }) => listNotifications(db, merchant, query),
  }),
  resendNotifications: defineOperation({
    route: "POST /v1/notifications/resends",
    summary: "Push dead notifications again",
    key: "optional",
    body: resendInput,
    answer: z.object({ resent: z.int() }),
    run: ({ db, caller, body }) => resendNotifications(db, caller, body),
  }),
});
