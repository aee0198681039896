import { z } from "zod";
import { applicationInput, applyToOrder } from "../../ledger/expected/apply.ts";
import { expectedPaymentInput, expectPayment } from "../../ledger/expected/register.ts";
import {
  expectedPaymentDetailView,
  expectedPaymentsInput,
  expectedPaymentView,
  getExpectedPayment,
  listExpectedPayments,
} from "../../ledger/expected/view.ts";
import type { Db } from "../../platform/db/database.ts";
import { pageOf } from "../../platform/db/page.ts";
import { idInput } from "../../platform/values/text.ts";
import type { Api } from "../api.ts";
import { routesOf } from "../route.ts";
export function expectedPaymentRoutes(api: Api, db: Db): void {
  const route = routesOf(api, "Expected payments");
  const params = z.object({ reference: idInput });
  route(
    "POST /v1/expected-payments",
    {
      id: "expectPayment",
      summary: "Register an order, and whose money it is",
      scope: "post",
      key: "optional",
      status: 201,
      body: expectedPaymentInput,
      answer: expectedPaymentView,
    },
    ({ caller, body }) => expectPayment(db, caller, body),
  );
  route(
    "GET /v1/expected-payments",
    {
      id: "listExpectedPayments",
      summary: "List expected payments, newest first",
      query: expectedPaymentsInput,
      answer: pageOf(expectedPaymentView),
    },
    ({ merchant, query }) => listExpectedPayments(db, merchant, query),
  );
  route(
    "GET /v1/expected-payments/{reference}",
    { id: "getExpectedPayment", summary: "See what was paid of an order", params, answer: expectedPaymentDetailView },
    ({ merchant, params }) => getExpectedPayment(db, merchant, params.reference),
  );
  route(
    "POST /v1/expected-payments/{reference}/applications",
    {
      id: "applyToExpectedPayment",
      summary: "Count a deposit towards an order",
      key: "optional",
      params,
      body: applicationInput,
      answer: expectedPaymentDetailView,
    },
    ({ caller, params, body }) => applyToOrder(db, caller, params.reference, body),
  );
}
