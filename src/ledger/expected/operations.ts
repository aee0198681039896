import { z } from "zod";
import { defineOperation, tagged } from "../../merchants/operation.ts";
import { pageOf } from "../../platform/db/page.ts";
import { idInput } from "../../platform/values/text.ts";
import { correctionInput } from "../effects.ts";
import { amendmentInput, amendOrder, cancelOrder, correctedOrderView } from "./amend.ts";
import { applicationInput, applyToOrder } from "./apply.ts";
import { expectedPaymentInput, expectPayment } from "./register.ts";
import { expectedPaymentsInput, expectedPaymentView, listExpectedPayments } from "./view.ts";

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
  applyToExpectedPayment: defineOperation({
    route: "POST /v1/expected-payments/{reference}/applications",
    summary: "Count a payment or a deposit towards an order",
    key: "optional",
    params,
    body: applicationInput,
    answer: correctedOrderView,
    run: ({ db, caller, params, body }) => applyToOrder(db, caller, params.reference, body),
  }),
  amendExpectedPayment: defineOperation({
    route: "POST /v1/expected-payments/{reference}/amendments",
    summary: "Change an order's amount or splits, or bring back one that was canceled",
    key: "optional",
    params,
    body: amendmentInput,
    answer: correctedOrderView,
    run: ({ db, caller, params, body }) => amendOrder(db, caller, params.reference, body),
  }),
  cancelExpectedPayment: defineOperation({
    route: "POST /v1/expected-payments/{reference}/cancellation",
    summary: "Cancel an order, so that what is paid of it is owed back",
    key: "optional",
    params,
    body: correctionInput,
    answer: correctedOrderView,
    run: ({ db, caller, params, body }) => cancelOrder(db, caller, params.reference, body),
  }),
});
