import { z } from "zod";
import { defineOperation, tagged } from "../merchants/operation.ts";
import { pageOf } from "../platform/db/page.ts";
import { idInput } from "../platform/values/text.ts";
import { downloadSheet, sheetInput } from "../sheets/write/download.ts";
import { batchFileInput, template } from "./columns.ts";
import { batchInput, createBatch, documentedBatchInput, MAX_BATCH_BYTES, skippedView } from "./create.ts";
import { approvalInput, approveBatch, cancelBatch } from "./decide.ts";
import { uploadBatch } from "./from-file.ts";
import { batchItemsInput, batchItemView, batchResults, batchResultsInput, listBatchItems } from "./results.ts";
import { retryBatch, retryInput } from "./retry.ts";
import { payoutRunInput, payoutRunView, runPayouts, skippedBy } from "./runs.ts";
import { batchesInput, batchView, getBatch, listBatches } from "./view.ts";

const answer = batchView;
const creates = { scope: "pay", key: "optional", status: 201, answer } as const;
const params = z.object({ id: idInput });

export const batchOperations = tagged("Batches", {
  createBatch: defineOperation({
    route: "POST /v1/batches",
    summary: "Check a batch of payouts, and keep it for approval",
    ...creates,
    body: batchInput,
    documented_body: documentedBatchInput,
    max_body_bytes: MAX_BATCH_BYTES,
    run: ({ services, caller, body }) => createBatch(services, caller, body),
  }),
  uploadBatch: defineOperation({
    route: "POST /v1/batches/files",
    summary: "The same, from a spreadsheet",
    ...creates,
    query: batchFileInput,
    upload: "A CSV or XLSX file.",
    run: ({ services, caller, query, file }) => uploadBatch(services, caller, query, file),
  }),
  runPayouts: defineOperation({
    route: "POST /v1/payout-runs",
    summary: "Make a batch of what each seller has available, and list who is left out",
    ...creates,
    body: payoutRunInput,
    answer: payoutRunView,
    run: ({ services, caller, body }) => runPayouts(services, caller, body),
  }),
  listSkipped: defineOperation({
    route: "GET /v1/batches/{id}/skipped",
    summary: "List the accounts that a payout run left out of a batch",
    params,
    answer: z.object({ data: z.array(skippedView) }),
    run: async ({ db, merchant, params }) => ({ data: await skippedBy(db, merchant, params.id) }),
  }),
  getBatchTemplate: defineOperation({
    route: "GET /v1/batches/template",
    summary: "Download an empty spreadsheet for a batch",
    query: sheetInput,
    answer: "The file.",
    run: async ({ log, query }) => downloadSheet(template(query.language), query, log),
  }),
  listBatches: defineOperation({
    route: "GET /v1/batches",
    summary: "List batches, newest first",
    query: batchesInput,
    answer: pageOf(batchView),
    run: ({ db, merchant, query }) => listBatches(db, merchant, query),
  }),
  getBatch: defineOperation({
    route: "GET /v1/batches/{id}",
    summary: "Read a batch with its progress",
    params,
    answer,
    run: ({ db, merchant, params }) => getBatch(db, merchant, params.id),
  }),
  listBatchItems: defineOperation({
    route: "GET /v1/batches/{id}/items",
    summary: "List a batch's payees, and what became of each",
    params,
    query: batchItemsInput,
    answer: pageOf(batchItemView),
    run: ({ db, token, params, query }) => listBatchItems(db, token, params.id, query),
  }),
  exportBatchResults: defineOperation({
    route: "GET /v1/batches/{id}/results",
    summary: "Export the same",
    params,
    query: batchResultsInput,
    answer: "The file.",
    run: async ({ db, log, token, params, query, reader }) =>
      downloadSheet(await batchResults(db, token, params.id, query, reader), query, log),
  }),
  approveBatch: defineOperation({
    route: "POST /v1/batches/{id}/approval",
    summary: "Approve a batch's total, and so send it",
    scope: "approve",
    showsPeople: true,
    key: "optional",
    params,
    body: approvalInput,
    answer,
    run: ({ services, caller, params, body }) => approveBatch(services, caller, params.id, body),
  }),
  cancelBatch: defineOperation({
    route: "POST /v1/batches/{id}/cancellation",
    summary: "Cancel all of a batch that has not reached Mono",
    scope: ["pay", "approve"],
    key: "optional",
    params,
    answer,
    run: ({ services, caller, params }) => cancelBatch(services, caller, params.id),
  }),
  retryBatch: defineOperation({
    route: "POST /v1/batches/{id}/retries",
    summary: "Make a new batch of the unpaid items",
    ...creates,
    params,
    body: retryInput,
    run: ({ services, caller, params, body }) => retryBatch(services, caller, params.id, body),
  }),
});
