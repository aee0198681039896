import { z } from "zod";
import { defineOperation, tagged } from "../../merchants/operation.ts";
import { pageOf } from "../../platform/db/page.ts";
import { idInput } from "../../platform/values/text.ts";
import { applicationInput, applyToOrder } from "./apply.ts";
import { expectedPaymentInput, expectPayment } from "./register.ts";
import {
  expectedPaymentDetailView,
  expectedPaymentsInput,
  expectedPaymentView,
  getExpectedPayment,
  listExpectedPayments,
} from "./view.ts";

const params = z.object({ reference: idInput });

export const orderOperations = tagged("Expected payments", {
  expectPayment: defineOperation({
    route: "POST /v1/expected-payments",
    summary: "Register an order, and whose money it is",
    scope: "post",
    key: "optional",
    status: 201,
    body: expectedPaymentInput,
    answer: expectedPaymentView,
    run: ({ db, caller, body }) => expectPayment(db, caller, body),
  }),
  listExpectedPayments: defineOperation({
    route: "GET /v1/expected-payments",
    summary: "List expected payments, newest first",
    query: expectedPaymentsInput,
    answer: pageOf(expectedPaymentView),
    run: ({ db, merchant, query }) => listExpectedPayments(db, merchant, query),
  }),
  getExpectedPayment: defineOperation({
    route: "GET /v1/expected-payments/{reference}",
    summary: "See what was paid of an order",
    params,
    answer: expectedPaymentDetailView,
    run: ({ db, merchant, params }) => getExpectedPayment(db, merchant, params.reference),
  }),
  applyToExpectedPayment: defineOperation({
    route: "POST /v1/expected-payments/{reference}/applications",
    summary: "Count a deposit towards an order",
    key: "optional",
    params,
    body: applicationInput,
    answer: expectedPaymentDetailView,
    run: ({ db, caller, params, body }) => applyToOrder(db, caller, params.reference, body),
  }),
});
