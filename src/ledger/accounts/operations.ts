import { defineOperation, tagged } from "../../merchants/operation.ts";
import { pageOf } from "../../platform/db/page.ts";
import { recordOptions } from "../../sheets/read/records.ts";
import { downloadSheet, sheetInput } from "../../sheets/write/download.ts";
import { accountLabelInput, accountsInput, accountView, listAccounts, saveAccount } from "./edit.ts";
import { chartSheet, chartUploadView, uploadChart } from "./from-file.ts";

export const accountOperations = tagged("Ledger", {
  listAccounts: defineOperation({
    route: "GET /v1/accounts",
    summary: "List the chart of accounts",
    query: accountsInput,
    answer: pageOf(accountView),
    run: ({ db, merchant, query }) => listAccounts(db, merchant, query),
  }),
  saveAccount: defineOperation({
    route: "POST /v1/accounts",
    summary: "Give an account a name and a code",
    key: "optional",
    body: accountLabelInput,
    answer: accountView,
    run: ({ db, caller, body }) => saveAccount(db, caller, body),
  }),
  uploadChart: defineOperation({
    route: "POST /v1/accounts/files",
    summary: "The same for each row of a spreadsheet",
    key: "optional",
    query: recordOptions,
    upload: "A CSV or XLSX file.",
    answer: chartUploadView,
    run: ({ db, caller, query, file }) => uploadChart(db, caller, query, file),
  }),
  exportChart: defineOperation({
    route: "GET /v1/exports/accounts",
    summary: "Export the chart of accounts, to correct it and upload it again",
    query: sheetInput,
    answer: "The file.",
    run: async ({ db, log, merchant, query }) => downloadSheet(chartSheet(db, merchant, query.language), query, log),
  }),
});
