import { defineOperation, tagged } from "../merchants/operation.ts";
import { erase, erasureInput, erasureView } from "./erase.ts";
import { personReportInput, personReportView, reportPerson } from "./report.ts";

export const privacyOperations = tagged("Personal data", {
  reportPersonalData: defineOperation({
    route: "POST /v1/personal-data/reports",
    summary: "Read all that is held on one document",
    showsPeople: true,
    body: personReportInput,
    answer: personReportView,
    run: ({ db, caller, body }) => reportPerson(db, caller, body),
  }),
  erasePerson: defineOperation({
    route: "POST /v1/erasures",
    summary: "Erase a person",
    showsPeople: true,
    body: erasureInput,
    answer: erasureView,
    run: ({ db, caller, body }) => erase(db, caller, body),
  }),
});
