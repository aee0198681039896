import type { Db } from "../../platform/db/database.ts";
import { erase, erasureInput, erasureView } from "../../privacy/erase.ts";
import { personReportInput, personReportView, reportPerson } from "../../privacy/report.ts";
import type { Api } from "../api.ts";
import { routesOf } from "../route.ts";

export function privacyRoutes(api: Api, db: Db): void {
  const route = routesOf(api, "Personal data");
  // Both are POST, so that no proxy logs a document as part of a URL.
  route(
    "POST /v1/personal-data/reports",
    {
      id: "reportPersonalData",
      summary: "Read all that is held on one document",
      showsPeople: true,
      body: personReportInput,
      answer: personReportView,
    },
    ({ caller, body }) => reportPerson(db, caller, body),
  );
  route(
    "POST /v1/erasures",
    { id: "erasePerson", summary: "Erase a person", showsPeople: true, body: erasureInput, answer: erasureView },
    ({ caller, body }) => erase(db, caller, body),
  );
}
