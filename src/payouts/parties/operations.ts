import { z } from "zod";
import { findParty } from "../../commands/parties/pay.ts";
import { defineOperation, tagged } from "../../merchants/operation.ts";
import { visibleTo } from "../../merchants/personal-data.ts";
import { pageOf } from "../../platform/db/page.ts";
import { languageInput } from "../../platform/values/message.ts";
import { idInput } from "../../platform/values/text.ts";
import { recordOptions } from "../../sheets/read/records.ts";
import { downloadSheet, sheetInput } from "../../sheets/write/download.ts";
import { approveParty, partyApprovalInput, pauseInput, pauseParty } from "./decide.ts";
import { partiesTemplate, partiesUploadView, uploadParties } from "./from-file.ts";
import { partyInput, registerParty } from "./register.ts";
import { partyStatementInput, partyStatementSheet, partyStatementView, readPartyStatement } from "./statement.ts";
import { listParties, partiesInput, partyView, shownTo, toPartyView } from "./view.ts";

const params = z.object({ id: idInput });
const decides = { key: "optional", params, answer: partyView } as const;

export const partyOperations = tagged("Parties", {
  saveParty: defineOperation({
    route: "POST /v1/parties",
    summary: "Register a seller, a supplier or an employee, or change the one with that id",
    scope: "pay",
    key: "optional",
    status: 201,
    body: partyInput,
    answer: partyView,
    run: ({ services, caller, body }) => registerParty(services, caller, body),
  }),
  uploadParties: defineOperation({
    route: "POST /v1/parties/files",
    summary: "The same for each row of a spreadsheet",
    scope: "pay",
    key: "optional",
    query: recordOptions,
    upload: "A CSV or XLSX file.",
    answer: partiesUploadView,
    run: ({ services, caller, query, file }) => uploadParties(services, caller, query, file),
  }),
  getPartiesTemplate: defineOperation({
    route: "GET /v1/exports/parties-template",
    summary: "Download an empty spreadsheet for parties",
    query: sheetInput,
    answer: "The file.",
    run: async ({ log, query }) => downloadSheet(partiesTemplate(query.language), query, log),
  }),
  listParties: defineOperation({
    route: "GET /v1/parties",
    summary: "List parties, by their ids",
    query: partiesInput,
    answer: pageOf(partyView),
    run: ({ db, token, query }) => listParties(db, token, query),
  }),
  getParty: defineOperation({
    route: "GET /v1/parties/{id}",
    summary: "Read a party",
    params,
    answer: partyView,
    run: async ({ db, token, merchant, params }) =>
      shownTo(token, toPartyView(await findParty(db, merchant, params.id))),
  }),
  approveParty: defineOperation({
    route: "POST /v1/parties/{id}/approval",
    summary: "Let a party's change take effect, or reject it",
    scope: "approve",
    showsPeople: true,
    ...decides,
    body: partyApprovalInput,
    run: ({ services, caller, params, body }) => approveParty(services, caller, params.id, body),
  }),
  pauseParty: defineOperation({
    route: "POST /v1/parties/{id}/pause",
    summary: "Stop paying a party, or start again",
    scope: ["pay", "approve"],
    ...decides,
    body: pauseInput,
    run: ({ db, caller, params, body }) => pauseParty(db, caller, params.id, body),
  }),
  getPartyStatement: defineOperation({
    route: "GET /v1/parties/{id}/statement",
    summary: "Read a seller's statement: her orders, her payouts and her balance",
    params,
    query: partyStatementInput,
    answer: partyStatementView,
    run: ({ db, merchant, params, query }) => readPartyStatement(db, merchant, params.id, query),
  }),
  exportPartyStatement: defineOperation({
    route: "GET /v1/exports/party-statement",
    summary: "Export the same, by default as XLSX in Spanish",
    query: partyStatementInput.safeExtend({
      party: idInput,
      ...sheetInput.shape,
      format: z.enum(["csv", "xlsx"]).default("xlsx"),
      language: languageInput.default("es"),
    }),
    answer: "The file.",
    async run({ db, log, token, merchant, query }) {
      const statement = visibleTo(token, await readPartyStatement(db, merchant, query.party, query));
      return downloadSheet(partyStatementSheet(statement, query, query.language), query, log);
    },
  }),
});
