import { z } from "zod";
import { getOrderWithAttempts, orderWithAttemptsView } from "../commands/checkouts/attempts.ts";
import { findParty } from "../commands/parties/pay.ts";
import { correctionInput } from "../ledger/effects.ts";
import { applicationInput, applyToOrder } from "../ledger/expected/apply.ts";
import { expectedPaymentInput, expectPayment } from "../ledger/expected/register.ts";
import {
  correctedOrderView,
  expectedPaymentDetailView,
  expectedPaymentsInput,
  expectedPaymentView,
  listExpectedPayments,
} from "../ledger/expected/view.ts";
import { defineOperation, tagged } from "../merchants/operation.ts";
import { pageOf } from "../platform/db/page.ts";
import { idInput } from "../platform/values/text.ts";
import { amendmentInput, amendOrder, cancelOrder, returnInput, returnOfOrder } from "./change.ts";
import { releaseInput, releaseOrder } from "./release.ts";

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
    query: expectedPaymentsInput.extend({ party: idInput.optional().describe("In place of `account`: a party's id.") }),
    answer: pageOf(expectedPaymentView),
    run: async ({ db, merchant, query: { party, ...query } }) =>
      listExpectedPayments(
        db,
        merchant,
        party ? { ...query, account: (await findParty(db, merchant, party)).account } : query,
      ),
  }),
  getExpectedPayment: defineOperation({
    route: "GET /v1/expected-payments/{reference}",
    summary: "See what was paid of an order, its attempts, and whether another is safe",
    params,
    answer: orderWithAttemptsView,
    run: ({ services, merchant, params }) => getOrderWithAttempts(services, merchant, params.reference),
  }),
  releaseExpectedPayment: defineOperation({
    route: "POST /v1/expected-payments/{reference}/releases",
    summary: "Release an order's shares that are on hold, or hold them again",
    scope: "post",
    key: "optional",
    params,
    body: releaseInput,
    answer: expectedPaymentDetailView,
    run: ({ services, caller, params, body }) => releaseOrder(services, caller, params.reference, body),
  }),
  returnExpectedPayment: defineOperation({
    route: "POST /v1/expected-payments/{reference}/returns",
    summary: "Take a returned item's splits off an order, so that its refund is theirs",
    scope: "post",
    key: "optional",
    params,
    body: returnInput,
    answer: correctedOrderView,
    run: ({ db, caller, params, body }) => returnOfOrder(db, caller, params.reference, body),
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
