import { z } from "zod";
import { sendTestAlert } from "../exceptions/alerts/send.ts";
import { closingInput, closingView } from "../ledger/closing.ts";
import { creates, defineOperation, tagged } from "../merchants/operation.ts";
import { auditView, listAudit } from "../merchants/requests/audit.ts";
import { pageInput, pageOf } from "../platform/db/page.ts";
import { overviewView, readOverview } from "../reconcile/overview.ts";
import { checklistInput, checklistView, closeIfReady, readChecklist } from "./checklist.ts";
import { downloadPack, packInput } from "./pack.ts";
import { addSource, listSources, newSourceInput, sourceView } from "./sources.ts";
import { readStatus, statusView } from "./status.ts";

export const closingOperations = tagged("Ledger", {
  closePeriod: defineOperation({
    route: "POST /v1/closings",
    summary: "Close the books through a day",
    ...creates,
    body: closingInput,
    answer: closingView,
    run: ({ db, caller, body }) => closeIfReady(db, caller, body),
  }),
  exportPack: defineOperation({
    route: "GET /v1/exports/pack",
    summary: "Download what an auditor keeps of a closed period, with its seal",
    query: packInput,
    answer: "A zip.",
    run: ({ db, log, token, query }) => downloadPack(db, token, query, log),
  }),
  getChecklist: defineOperation({
    route: "GET /v1/closings/checklist",
    summary: "See what is left before a period is closed",
    query: checklistInput,
    answer: checklistView,
    run: ({ db, merchant, query }) => readChecklist(db, merchant, query),
  }),
});

export const statusOperations = tagged("Operations", {
  getStatus: defineOperation({
    route: "GET /v1/status",
    summary: "See what is left to do",
    answer: statusView,
    run: ({ db, merchant }) => readStatus(db, merchant),
  }),
  listSources: defineOperation({
    route: "GET /v1/sources",
    summary: "List the sources, each with its webhook's URL, its last delivery and the next step",
    answer: z.object({ data: z.array(sourceView) }),
    run: async ({ db, merchant, base_url }) => ({ data: await listSources(db, merchant, base_url) }),
  }),
  addSource: defineOperation({
    route: "POST /v1/sources",
    summary: "Add a source that has no webhooks, whose report's rows are its sales",
    key: "optional",
    status: 201,
    body: newSourceInput,
    answer: sourceView,
    run: ({ db, caller, body, base_url }) => addSource(db, caller, body, base_url),
  }),
  listAudit: defineOperation({
    route: "GET /v1/audit",
    summary: "List every write, newest first",
    query: pageInput,
    answer: pageOf(auditView),
    run: ({ db, merchant, query }) => listAudit(db, merchant, query),
  }),
  sendTestAlert: defineOperation({
    route: "POST /v1/alerts/tests",
    summary: "Send a test alert",
    answer: z.object({ sent: z.boolean() }),
    run: ({ call, merchant }) => sendTestAlert(call, merchant),
  }),
});

export const overviewOperations = tagged("Reports", {
  getOverview: defineOperation({
    route: "GET /v1/reports/overview",
    summary: "Read today's cash, what gateways owe and what is owed to sellers",
    answer: overviewView,
    run: ({ db, merchant }) => readOverview(db, merchant),
  }),
});
