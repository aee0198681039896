import { defineOperation, tagged } from "../../merchants/operation.ts";
import { settlementInput } from "./options.ts";
import { gatewaysInput, gatewaysView, readGateways } from "./report.ts";
import { previewSettlement, reportPreviewView, settlementView, uploadSettlement } from "./upload.ts";

export const gatewayOperations = tagged("Gateways", {
  getGateways: defineOperation({
    route: "GET /v1/reports/gateways",
    summary: "See what each gateway owes, since when, and what it kept",
    query: gatewaysInput,
    answer: gatewaysView,
    run: ({ db, clock, merchant, query }) => readGateways(db, merchant, query, clock()),
  }),
  previewSettlement: defineOperation({
    route: "POST /v1/settlements/previews",
    summary: "See a report's first rows, and the role that each column would get",
    showsPeople: true,
    query: settlementInput,
    upload: "A CSV, XLSX or HTML file.",
    answer: reportPreviewView,
    run: ({ db, merchant, query, file }) => previewSettlement(db, merchant, query, file),
  }),
  uploadSettlement: defineOperation({
    route: "POST /v1/settlements",
    summary: "Book a gateway's settlement report",
    query: settlementInput,
    upload: "A CSV, XLSX or HTML file.",
    answer: settlementView,
    run: ({ db, caller, query, file }) => uploadSettlement(db, caller, query, file),
  }),
});
