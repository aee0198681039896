import { z } from "zod";
import { banksInput, bankView } from "../merchants/banks.ts";
import { defineOperation, tagged } from "../merchants/operation.ts";
import { pageOf } from "../platform/db/page.ts";
import { idInput } from "../platform/values/text.ts";
import { getRefundable, refundableInput, refundableView } from "./refunds.ts";
import {
  bulkResolutionInput,
  bulkResolutionView,
  cancelCommand,
  commandResolutionInput,
  resolveCommand,
  resolveCommands,
} from "./resolve.ts";
import { commandInput, submitCommand } from "./submit.ts";
import { commandDetailView, commandsInput, commandView, getCommand, listCommands } from "./view.ts";

const DEFAULT_WAIT_S = 10;
const MAX_WAIT_S = 25;

function waitOf(prefer = ""): number {
  const asked = /(?:^|,)\s*wait\b(?:\s*=\s*"?(\d+))?/i.exec(prefer);
  return asked ? Math.min(Number(asked[1] ?? DEFAULT_WAIT_S), MAX_WAIT_S) : 0;
}

const answer = commandDetailView;
const params = z.object({ id: idInput });
const decides = { scope: "pay", key: "optional" } as const;

export const commandOperations = tagged("Commands", {
  submitCommand: defineOperation({
    route: "POST /v1/commands",
    summary: "Send a command to the provider; with Prefer: wait, get its answer",
    scope: "pay",
    key: "required",
    headers: {
      prefer: `\`wait\` waits ${DEFAULT_WAIT_S} s for the provider's answer; \`wait=N\`, up to ${MAX_WAIT_S}.`,
    },
    status: 202,
    body: commandInput,
    answer,
    run: ({ services, caller, body, prefer, base_url }) =>
      submitCommand(services, caller, body, { wait_s: waitOf(prefer), base_url }),
  }),
  getRefundable: defineOperation({
    route: "GET /v1/refundable",
    summary: "See what is left to refund of a payment",
    query: refundableInput,
    answer: refundableView,
    run: ({ db, merchant, query }) => getRefundable(db, merchant, query),
  }),
  listCommands: defineOperation({
    route: "GET /v1/commands",
    summary: "List commands, newest first",
    query: commandsInput,
    answer: pageOf(commandView),
    run: ({ db, merchant, query }) => listCommands(db, merchant, query),
  }),
  getCommand: defineOperation({
    route: "GET /v1/commands/{id}",
    summary: "Read a command with its attempts and journals",
    params,
    answer,
    run: ({ db, merchant, params }) => getCommand(db, merchant, params.id),
  }),
  cancelCommand: defineOperation({
    route: "POST /v1/commands/{id}/cancellation",
    summary: "Cancel a command that has not reached the provider, or end a checkout's link",
    ...decides,
    params,
    answer,
    run: ({ services, caller, params }) => cancelCommand(services, caller, params.id),
  }),
  resolveCommand: defineOperation({
    route: "POST /v1/commands/{id}/resolution",
    summary: "Say what became of an unknown command",
    ...decides,
    params,
    body: commandResolutionInput,
    answer,
    run: ({ services, caller, params, body }) => resolveCommand(services, caller, params.id, body),
  }),
  resolveCommands: defineOperation({
    route: "POST /v1/commands/resolutions",
    summary: "Say what became of several unknown commands",
    ...decides,
    body: bulkResolutionInput,
    answer: bulkResolutionView,
    run: ({ services, caller, body }) => resolveCommands(services, caller, body),
  }),
  listBanks: defineOperation({
    route: "GET /v1/banks",
    summary: "List the provider's banks",
    query: banksInput,
    answer: pageOf(bankView),
    run: ({ services, merchant, query }) => services.listBanks(merchant, query),
  }),
});
