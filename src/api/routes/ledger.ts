import { z } from "zod";
import {
  reclassificationInput,
  reclassificationView,
  requestReclassification,
} from "../../ledger/allocation/reclassify.ts";
import { balancesInput, balancesView, listBalances } from "../../ledger/balances.ts";
import { closingInput, closingView, listClosings } from "../../ledger/closing.ts";
import { doubtsInput, doubtsView, findDoubts } from "../../ledger/doubts.ts";
import { getJournal, journalsInput, journalView } from "../../ledger/journals.ts";
import { manualJournalInput, postManualJournal, reversalInput, scopeOfJournal } from "../../ledger/manual.ts";
import type { Db } from "../../platform/db/database.ts";
import { pageOf, shortPageInput } from "../../platform/db/page.ts";
import { requestRun } from "../../platform/runs/runs.ts";
import { checklistInput, checklistView, closeIfReady, readChecklist } from "../../reconcile/checklist.ts";
import { reverseAndReopen } from "../../reconcile/statements/book.ts";
import { getVerification, verificationView } from "../../reconcile/verify/verify.ts";
import { findJournals } from "../../timeline/journals.ts";
import { requireScope } from "../access.ts";
import type { Api } from "../api.ts";
import { numbered, routesOf } from "../route.ts";

export function ledgerRoutes(api: Api, db: Db): void {
  const route = routesOf(api, "Ledger");
  const creates = { key: "required", status: 201 } as const;
  route(
    "GET /v1/balances",
    { id: "listBalances", summary: "List balances", query: balancesInput, answer: balancesView },
    ({ merchant, query }) => listBalances(db, merchant, query),
  );
  route(
    "GET /v1/journals",
    { id: "listJournals", summary: "List journals", query: journalsInput, answer: pageOf(journalView) },
    ({ merchant, query }) => findJournals(db, merchant, query),
  );
  route(
    "GET /v1/journals/{id}",
    { id: "getJournal", summary: "Read a journal", params: numbered, answer: journalView },
    ({ merchant, params }) => getJournal(db, merchant, params.id),
  );
  route(
    "GET /v1/doubts",
    {
      id: "findDoubts",
      summary: "See what a person should confirm before posting: a future date, or a new account",
      scope: ["read", "post"],
      query: doubtsInput,
      answer: doubtsView,
    },
    async ({ merchant, query }) => ({ doubts: await findDoubts(db, merchant, query) }),
  );

  route(
    "POST /v1/journals",
    {
      id: "postJournal",
      summary: "Post a manual journal",
      scope: "post",
      ...creates,
      body: manualJournalInput,
      answer: journalView,
    },
    ({ token, caller, body }) => {
      requireScope(token, scopeOfJournal(body));
      return postManualJournal(db, caller, body);
    },
  );
  route(
    "POST /v1/journals/{id}/reversal",
    {
      id: "reverseJournal",
      summary: "Reverse a manual journal",
      scope: "post",
      ...creates,
      params: numbered,
      body: reversalInput,
      answer: journalView,
    },
    ({ token, caller, params, body }) => {
      requireScope(token, scopeOfJournal(body));
      return reverseAndReopen(db, caller, params.id, body);
    },
  );
  route(
    "POST /v1/reclassifications",
    {
      id: "reclassify",
      summary: "Put a period's movements under today's posting rules",
      key: "optional",
      body: reclassificationInput,
      answer: reclassificationView,
    },
    ({ caller, body }) => requestReclassification(db, caller, body),
  );
  route(
    "POST /v1/closings",
    {
      id: "closePeriod",
      summary: "Close the books through a day, for good",
      ...creates,
      body: closingInput,
      answer: closingView,
    },
    ({ caller, body }) => closeIfReady(db, caller, body),
  );
  route(
    "GET /v1/closings/checklist",
    {
      id: "getChecklist",
      summary: "See what is left before a period is closed",
      query: checklistInput,
      answer: checklistView,
    },
    ({ merchant, query }) => readChecklist(db, merchant, query),
  );
  route(
    "GET /v1/closings",
    { id: "listClosings", summary: "List closings, latest first", query: shortPageInput, answer: pageOf(closingView) },
    ({ merchant, query }) => listClosings(db, merchant, query),
  );
  route(
    "POST /v1/verifications",
    {
      id: "startVerification",
      summary: "Derive the books again from the raw events, and compare",
      key: "optional",
      status: 202,
      answer: z.object({ id: z.string() }),
    },
    ({ caller }) => requestRun(db, caller, "verification"),
  );
  route(
    "GET /v1/verifications/{id}",
    { id: "getVerification", summary: "Read a verification", params: numbered, answer: verificationView },
    ({ merchant, params }) => getVerification(db, merchant, params.id),
  );
}
