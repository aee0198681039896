import { z } from "zod";
import { banksInput, bankView } from "../../commands/banks.ts";
import type { Outbox } from "../../commands/outbox.ts";
import {
  bulkResolutionInput,
  bulkResolutionView,
  cancelCommand,
  commandResolutionInput,
  resolveCommand,
  resolveCommands,
} from "../../commands/resolve.ts";
import { commandInput, submitCommand } from "../../commands/submit.ts";
import { commandDetailView, commandsInput, commandView, getCommand, listCommands } from "../../commands/view.ts";
import { changesView, listChanges } from "../../feed/changes.ts";
import {
  listNotifications,
  notificationsInput,
  notificationView,
  resendInput,
  resendNotifications,
} from "../../feed/notifications.ts";
import { pageInput, pageOf } from "../../platform/db/page.ts";
import { idInput } from "../../platform/values/text.ts";
import type { Api } from "../api.ts";
import { routesOf } from "../route.ts";

const DEFAULT_WAIT_S = 10;
const MAX_WAIT_S = 25;

function waitOf(prefer = ""): number {
  const asked = /(?:^|,)\s*wait\b(?:\s*=\s*"?(\d+))?/i.exec(prefer);
  return asked ? Math.min(Number(asked[1] ?? DEFAULT_WAIT_S), MAX_WAIT_S) : 0;
}

export function commandRoutes(api: Api, outbox: Outbox): void {
  const route = routesOf(api, "Commands");
  const { db } = outbox;
  const params = z.object({ id: idInput });
  const answer = commandDetailView;
  const decides = { scope: "pay", key: "optional" } as const;
  route(
    "POST /v1/commands",
    {
      id: "submitCommand",
      summary: "Send a command to Mono; with Prefer: wait, get its answer",
      scope: "pay",
      key: "required",
      headers: { prefer: `\`wait\` waits ${DEFAULT_WAIT_S} s for Mono's answer; \`wait=N\`, up to ${MAX_WAIT_S}.` },
      status: 202,
      body: commandInput,
      answer,
    },
    ({ caller, body, c }) => submitCommand(outbox, caller, body, waitOf(c.req.header("prefer"))),
  );
  route(
    "GET /v1/commands",
    { id: "listCommands", summary: "List commands, newest first", query: commandsInput, answer: pageOf(commandView) },
    ({ merchant, query }) => listCommands(db, merchant, query),
  );
  route(
    "GET /v1/commands/{id}",
    { id: "getCommand", summary: "Read a command with its attempts and journals", params, answer },
    ({ merchant, params }) => getCommand(db, merchant, params.id),
  );
  route(
    "POST /v1/commands/{id}/cancellation",
    { id: "cancelCommand", summary: "Cancel a command that has not reached Mono", ...decides, params, answer },
    ({ caller, params }) => cancelCommand(outbox, caller, params.id),
  );
  route(
    "POST /v1/commands/{id}/resolution",
    {
      id: "resolveCommand",
      summary: "Say what became of an unknown command",
      ...decides,
      params,
      body: commandResolutionInput,
      answer,
    },
    ({ caller, params, body }) => resolveCommand(outbox, caller, params.id, body),
  );
  route(
    "POST /v1/commands/resolutions",
    {
      id: "resolveCommands",
      summary: "Say what became of several unknown commands",
      ...decides,
      body: bulkResolutionInput,
      answer: bulkResolutionView,
    },
    ({ caller, body }) => resolveCommands(outbox, caller, body),
  );
  route(
    "GET /v1/banks",
    { id: "listBanks", summary: "List Mono's banks", query: banksInput, answer: pageOf(bankView) },
    ({ merchant, query }) => outbox.listBanks(merchant, query),
  );
}

export function feedRoutes(api: Api, { db }: Outbox): void {
  const route = routesOf(api, "Changes");
  route(
    "GET /v1/changes",
    { id: "listChanges", summary: "Follow the feed of changes", query: pageInput, answer: changesView },
    ({ merchant, query }) => listChanges(db, merchant, query),
  );
  route(
    "GET /v1/notifications",
    {
      id: "listNotifications",
      summary: "List pushes that are not delivered",
      query: notificationsInput,
      answer: pageOf(notificationView),
    },
    ({ merchant, query }) => listNotifications(db, merchant, query),
  );
  route(
    "POST /v1/notifications/resends",
    {
      id: "resendNotifications",
      summary: "Push dead notifications again",
      key: "optional",
      body: resendInput,
      answer: z.object({ resent: z.int() }),
    },
    ({ caller, body }) => resendNotifications(db, caller, body),
  );
}
