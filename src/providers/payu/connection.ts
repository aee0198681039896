import { z } from "zod";
import type { Answer } from "../../platform/calls/call.ts";
import { isSuccess, jsonOf } from "../../platform/calls/call.ts";
import { instantAt } from "../../platform/values/clock.ts";
import { isRecord, parseJson, toJson } from "../../platform/values/json.ts";
import type { Ending, Sendable } from "../api.ts";
import type { ApiClient, ApiRequest } from "../client.ts";
import { isRetried, jsonWrite } from "../client.ts";
import { label } from "../fields.ts";
import { minorUnitsOf } from "../flat-body.ts";
import type { GatewayConnection } from "../gateway.ts";
import { answerOf, readingById, unreadableAnswer } from "../gateway.ts";
import type { Calls } from "../gateway-commands.ts";
import { answeredId, onlyAccepted, senderOf } from "../gateway-commands.ts";
import { say } from "../messages.ts";
import { answerEvent } from "../own-events.ts";
import { describePayuFailure, readRefund } from "./commands.ts";
import { SANDBOX_KEY } from "./signature.ts";
import { approvalOf, firstOf, moneyIn, type Order, orderInput, refundsOf } from "./translate.ts";

const REPORTS = "/reports-api/4.0/service.cgi";
const PAYMENTS = "/payments-api/4.0/service.cgi";
/** How far PayU's clock may be behind ours. */
const SKEW_MS = 120_000;

const ordersInput = z.object({ result: z.object({ payload: z.array(z.unknown()).nullish() }).nullish() });

const toEvent = (orders: unknown): Buffer => answerEvent("orders", { orders });

export function connectToPayu(client: ApiClient, apiLogin: string, apiKey: string): GatewayConnection {
  const request = (path: string, command: string, fields: object): ApiRequest => ({
    path,
    write: jsonWrite(
      JSON.stringify({
        test: apiKey === SANDBOX_KEY,
        language: "es",
        command,
        merchant: { apiLogin, apiKey },
        ...fields,
      }),
      { accept: "application/json" },
    ),
  });
  const query = (referenceCode: string) =>
    request(REPORTS, "ORDER_DETAIL_BY_REFERENCE_CODE", { details: { referenceCode } });
  const withoutKey = (json: unknown): unknown => parseJson(Buffer.from(toJson(json ?? null).replaceAll(apiKey, "…")));

  /** An error comes with the status 200. */
  async function askOnce(
    referenceCode: string,
    signal: AbortSignal,
  ): Promise<{ answer: Answer; rows: unknown[]; order: Order | undefined }> {
    const given = await client.send(query(referenceCode), signal);
    const answer =
      given.status !== null && label(jsonOf(given), "code") === "ERROR"
        ? { ...given, status: 400, json: withoutKey(given.json) }
        : given;
    const rows = ordersInput.safeParse(jsonOf(answer)).data?.result?.payload ?? [];
    return { answer, rows, order: firstOf(rows.flatMap((row) => orderInput.safeParse(row).data ?? [])) };
  }
  const eventsOf = (rows: unknown[]) => (rows.length ? [toEvent(rows)] : []);

  async function readOrders(id: string, signal: AbortSignal, schedule?: number[]): Promise<unknown[] | undefined> {
    const json = await client.read({ ...query(id), ...(schedule && { schedule }) }, signal);
    if (label(json, "code") !== "SUCCESS")
      throw unreadableAnswer(REPORTS, describePayuFailure({ status: 200, json, retry_after: null }, apiKey));
    const rows = answerOf(ordersInput, json, REPORTS).result?.payload;
    return rows?.length ? [rows] : undefined;
  }

  const refunds: Calls = {
    async send(command, signal) {
      const { referenceCode, value, currency } = JSON.parse(command.body);
      const { answer: asked, order } = await askOnce(referenceCode, signal);
      const approval = order && approvalOf(order);
      if (!order || !approval)
        return {
          status: null,
          is_unsent: true,
          is_final: !isRetried(asked),
          error: isSuccess(asked)
            ? say.nothing_to_refund_there({ id: referenceCode })
            : describePayuFailure(asked, apiKey),
        };
      const isWhole = moneyIn(order, approval).amount === minorUnitsOf(`${value}`, currency);
      const transaction = {
        type: isWhole ? "REFUND" : "PARTIAL_REFUND",
        order: { id: order.id },
        parentTransactionId: approval.id,
        reason: command.id,
        ...(!isWhole && { additionalValues: { TX_VALUE: { value, currency } } }),
      };
      const answer = await client.send(request(PAYMENTS, "SUBMIT_TRANSACTION", { transaction }), signal);
      const json = answer.status !== null && withoutKey(answer.json);
      return answer.status === null
        ? answer
        : { ...answer, json: isRecord(json) ? { ...json, placeholder: `review-${command.id}` } : json };
    },
    /** PayU reviews one refund of a sale at a time, so one of this amount that was decided since is this one. */
    async lookUp(command, signal) {
      const { referenceCode, value, currency } = JSON.parse(command.body);
      const { answer, rows, order } = await askOnce(referenceCode, signal);
      const since = instantAt(Date.parse(command.created_at) - SKEW_MS);
      const alike = order
        ? refundsOf(order).filter(
            (each) =>
              moneyIn(order, each).amount === minorUnitsOf(`${value}`, currency) &&
              (each.transactionResponse.operationDate ?? "") >= since,
          )
        : [];
      const found =
        alike.length === 1
          ? alike.map(({ id }) => readRefund({ transactionResponse: { state: "APPROVED", transactionId: id } }))
          : [];
      return { answer, found: onlyAccepted(found), events: eventsOf(rows) };
    },
  };

  /** A form cannot be withdrawn. But no notice tells of a payment that is under way, so that is asked for. */
  async function end(checkout: Sendable, signal: AbortSignal): Promise<Ending> {
    const { answer, rows } = await askOnce(answeredId(checkout), signal);
    return { answer, events: eventsOf(rows) };
  }

  return { ...readingById(toEvent, readOrders), sender: senderOf({ checkout: { end }, refund: refunds }) };
}
