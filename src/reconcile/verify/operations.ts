import { z } from "zod";
import { defineOperation, numbered, tagged } from "../../merchants/operation.ts";
import { requestRun } from "../../merchants/runs/runs.ts";
import { getVerification, verificationInput, verificationView } from "./verify.ts";

export const verificationOperations = tagged("Ledger", {
  startVerification: defineOperation({
    route: "POST /v1/verifications",
    summary: "Derive the books again from the raw events, and compare",
    key: "optional",
    status: 202,
    answer: z.object({ id: z.string() }),
    body: verificationInput,
    run: ({ db, caller, body }) => requestRun(db, caller, "verification", body),
  }),
  getVerification: defineOperation({
    route: "GET /v1/verifications/{id}",
    summary: "Read a verification",
    params: numbered,
    answer: verificationView,
    run: ({ db, merchant, params }) => getVerification(db, merchant, params.id),
  }),
});
