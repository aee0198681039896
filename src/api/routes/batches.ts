import type { Logger } from "pino";
import { z } from "zod";
import { batchFileInput, template } from "../../commands/batches/columns.ts";
import { batchInput, createBatch, documentedBatchInput, MAX_BATCH_BYTES } from "../../commands/batches/create.ts";
import { approvalInput, approveBatch, cancelBatch } from "../../commands/batches/decide.ts";
import { uploadBatch } from "../../commands/batches/from-file.ts";
import {
  batchItemsInput,
  batchItemView,
  batchResults,
  batchResultsInput,
  listBatchItems,
  sheetInput,
} from "../../commands/batches/results.ts";
import { retryBatch, retryInput } from "../../commands/batches/retry.ts";
import { batchesInput, batchView, getBatch, listBatches } from "../../commands/batches/view.ts";
import type { Outbox } from "../../commands/outbox.ts";
import { downloadSheet } from "../../ledger/exports/export.ts";
import { pageOf } from "../../platform/db/page.ts";
import { idInput } from "../../platform/values/text.ts";
import { MAX_FILE_BYTES } from "../../reconcile/statements/file/isolated.ts";
import type { Api } from "../api.ts";
import { routesOf } from "../route.ts";

export function batchRoutes(api: Api, outbox: Outbox, log: Logger): void {
  const route = routesOf(api, "Batches");
  const { db } = outbox;
  const params = z.object({ id: idInput });
  const answer = batchView;
  const creates = { scope: "pay", key: "optional", status: 201, answer } as const;

  route(
    "POST /v1/batches",
    {
      id: "createBatch",
      summary: "Check a batch of payouts, and keep it for approval",
      ...creates,
      body: batchInput,
      documented_body: documentedBatchInput,
      max_body_bytes: MAX_BATCH_BYTES,
    },
    ({ caller, body }) => createBatch(outbox, caller, body),
  );
  route(
    "POST /v1/batches/files",
    {
      id: "uploadBatch",
      summary: "The same, from a spreadsheet",
      ...creates,
      query: batchFileInput,
      upload: "A CSV or XLSX file.",
    },
    async ({ caller, query, c }) => uploadBatch(outbox, caller, query, await c.var.readBody(MAX_FILE_BYTES)),
  );
  route(
    "GET /v1/batches/template",
    {
      id: "getBatchTemplate",
      summary: "Download an empty spreadsheet for a batch",
      query: sheetInput,
      answer: "The file.",
    },
    async ({ query }) => downloadSheet(template(query.language), query, log),
  );
  route(
    "GET /v1/batches",
    { id: "listBatches", summary: "List batches, newest first", query: batchesInput, answer: pageOf(batchView) },
    ({ merchant, query }) => listBatches(db, merchant, query),
  );
  route(
    "GET /v1/batches/{id}",
    { id: "getBatch", summary: "Read a batch with its progress", params, answer },
    ({ merchant, params }) => getBatch(db, merchant, params.id),
  );
  route(
    "GET /v1/batches/{id}/items",
    {
      id: "listBatchItems",
      summary: "List a batch's payees, and what became of each",
      params,
      query: batchItemsInput,
      answer: pageOf(batchItemView),
    },
    ({ token, params, query }) => listBatchItems(db, token, params.id, query),
  );
  route(
    "GET /v1/batches/{id}/results",
    { id: "exportBatchResults", summary: "Export the same", params, query: batchResultsInput, answer: "The file." },
    async ({ token, params, query }) => downloadSheet(await batchResults(db, token, params.id, query), query, log),
  );
  route(
    "POST /v1/batches/{id}/approval",
    {
      id: "approveBatch",
      summary: "Approve a batch's total, and so send it",
      scope: "approve",
      showsPeople: true,
      key: "optional",
      params,
      body: approvalInput,
      answer,
    },
    ({ caller, params, body }) => approveBatch(outbox, caller, params.id, body),
  );
  route(
    "POST /v1/batches/{id}/cancellation",
    {
      id: "cancelBatch",
      summary: "Cancel all of a batch that has not reached Mono",
      scope: ["pay", "approve"],
      key: "optional",
      params,
      answer,
    },
    ({ caller, params }) => cancelBatch(outbox, caller, params.id),
  );
  route(
    "POST /v1/batches/{id}/retries",
    { id: "retryBatch", summary: "Make a new batch of the unpaid items", ...creates, params, body: retryInput },
    ({ caller, params, body }) => retryBatch(outbox, caller, params.id, body),
  );
}
