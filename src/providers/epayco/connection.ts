import { isRecord } from "../../platform/values/json.ts";
import type { ApiClient, ClientOptions, Endpoint } from "../client.ts";
import { jsonWrite, withToken } from "../client.ts";
import { firstLabel, inner } from "../fields.ts";
import type { GatewayConnection } from "../gateway.ts";
import { describingFailures, readingById, unreadableAnswer } from "../gateway.ts";
import { say } from "../messages.ts";
import { answerEvent } from "../own-events.ts";
import { idIn } from "../pages.ts";
import { transactionIn } from "./translate.ts";

const DETAIL = "/transaction/detail";

export const describeEpaycoFailure = describingFailures(
  "ePayco",
  (json) => firstLabel("textResponse", "message", "error")(json) ?? null,
);

export function logInToEpayco(
  { url, key, second }: Record<"url" | "key" | "second", string>,
  { call }: ClientOptions,
): Pick<Endpoint, "authorize" | "forgetToken"> {
  const authorization = `Basic ${Buffer.from(`${key}:${second}`).toString("base64")}`;
  return withToken(
    (signal) => call(`${url}/login`, { ...jsonWrite("{}", { authorization }), signal }),
    "token",
    (answer) => say.login_failed({ provider: "ePayco", cause: describeEpaycoFailure(answer, second) }),
  );
}

export function connectToEpayco(client: ApiClient, _public_key: string, private_key: string): GatewayConnection {
  async function read(id: string, signal: AbortSignal, schedule?: number[]): Promise<unknown[] | undefined> {
    const write = jsonWrite(JSON.stringify({ filter: { referencePayco: /^\d{1,15}$/.test(id) ? Number(id) : id } }));
    const json = await client.read({ path: DETAIL, write, mayLack: true, ...(schedule && { schedule }) }, signal);
    if (json === undefined) return undefined;
    const detail = inner(json, "data");
    const named = idIn(detail, "referencePayco") ?? idIn(inner(detail, "log"), "x_ref_payco") ?? id;
    // An error may come with the status 200.
    if (inner(json, "success") !== true || !isRecord(detail) || named !== id)
      throw unreadableAnswer(DETAIL, describeEpaycoFailure({ status: 200, json, retry_after: null }, private_key));
    return [transactionIn(id, detail)];
  }
  return readingById((transaction) => answerEvent("transaction", transaction), read);
}
