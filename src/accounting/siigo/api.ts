import type { Login, SiigoSettings } from "../../merchants/voucher-settings.ts";
import type { Answer } from "../../platform/calls/call.ts";
import { failureOf, jsonOf } from "../../platform/calls/call.ts";
import { addDays } from "../../platform/values/calendar.ts";
import { sha256 } from "../../platform/values/json.ts";
import type { Message } from "../../platform/values/message.ts";
import { storable } from "../../platform/values/text.ts";
import type { ClientOptions, Endpoint } from "../../providers/client.ts";
import { ApiClient, jsonWrite, withToken } from "../../providers/client.ts";
import { inner } from "../../providers/fields.ts";
import { say } from "../messages.ts";
import { listOf, titleOf } from "../vouchers/lines.ts";
import type { Program } from "../vouchers/program.ts";
import { lacking, pesosOf, rowsIn, textAt } from "../vouchers/program.ts";

const TITLE = "Siigo";
const PAGE = 100;
/** Its errors after which the voucher may exist. */
const DOUBTFUL = /^(request_timeout|service_unavailable|documents_service|general_service|unhandled_error)$/;
const EXISTS = /^(duplicated_document|already_exists)$/;

/** Siigo refuses a description with other characters. */
const plainText = (text: string): string =>
  text
    .normalize()
    .replace(/[^a-zA-Z0-9ñÑáéíóúüÁÉÍÓÚÜ.,;:@_%#$*+/?¡"()[\]{}-]+/g, " ")
    .trim()
    .slice(0, 100);

/** Its `Errors` are capitalised, unlike all else. Only their codes and fields are kept, since a message may quote a person. */
const errorsIn = (answer: Answer): unknown[] =>
  [answer.status === null ? [] : (inner(answer.json, "Errors") ?? [])].flat();

function describeFailure(answer: Answer): Message {
  const codes = errorsIn(answer).map((error) =>
    `${textAt(error, "Code")} ${[inner(error, "Params")]
      .flat()
      .filter((each) => typeof each === "string")
      .join(" ")}`.trim(),
  );
  return codes.length
    ? say.program_answered({ program: TITLE, status: answer.status, codes: storable(codes.join(", ")) })
    : failureOf(answer);
}

function connect({ url, user, secret }: Login, options: ClientOptions): ApiClient {
  const partner = { "partner-id": "Asiento" };
  const endpoint: Endpoint = {
    title: TITLE,
    url,
    error_code: "siigo_unavailable",
    credential: () => user,
    describeFailure,
    ...withToken(
      (signal) =>
        options.call(`${url}/auth`, {
          ...jsonWrite(JSON.stringify({ username: user, access_key: secret }), partner),
          signal,
        }),
      "access_token",
      (answer) => say.program_login_failed({ program: TITLE, cause: describeFailure(answer) }),
      partner,
    ),
  };
  return new ApiClient(endpoint, options);
}

export function siigo(login: Login, settings: SiigoSettings, options: ClientOptions): Program {
  const client = connect(login, options);
  const read = async (path: string, query: Record<string, string>, signal: AbortSignal) =>
    rowsIn(await client.read({ path, query }, signal), "results");
  const isActive = (row: unknown) => inner(row, "active") !== false;
  let type: unknown;
  let centers = new Map<string, unknown>();

  return {
    title: TITLE,
    client,
    async prepare(needs, signal) {
      const types = await read("/v1/document-types", { type: "CC" }, signal);
      type = types.find((row) => textAt(row, "code") === `${settings.voucher_type}` && isActive(row));
      const known = needs.cost_centers.size ? await read("/v1/cost-centers", {}, signal) : [];
      centers = new Map(known.filter(isActive).map((row) => [textAt(row, "code"), inner(row, "id")]));
      const unknown: string[] = [];
      for (const identification of needs.third_parties) {
        const rows = await read("/v1/customers", { identification, branch_office: "0" }, signal);
        if (!rows.some((row) => textAt(row, "identification") === identification && isActive(row)))
          unknown.push(identification);
      }
      return [
        ...(type
          ? []
          : [
              say.siigo_lacks_type({
                code: settings.voucher_type,
                codes: listOf(types.map((row) => textAt(row, "code"))),
              }),
            ]),
        ...lacking(unknown, say.program_lacks_third_parties, TITLE),
        ...lacking(
          [...needs.cost_centers].filter((code) => !centers.has(code)),
          say.program_lacks_cost_centers,
          TITLE,
        ),
      ];
    },
    bodyOf: (voucher, reference) => ({
      document: { id: inner(type, "id") },
      // The same number as in the file, so that no way in gives a journal twice.
      ...(!inner(type, "automatic_number") && { number: settings.first_number + voucher.first - 1 }),
      date: voucher.day,
      observations: `${titleOf(voucher)} ${reference}`,
      items: voucher.lines.map(({ code, direction, third_party, amount, description, cost_center }) => ({
        account: { code, movement: direction === "debit" ? "Debit" : "Credit" },
        customer: { identification: third_party, branch_office: 0 },
        value: pesosOf(amount),
        description: plainText(description),
        cost_center: centers.get(cost_center ?? ""),
      })),
    }),
    isRepeatable: (body) => "number" in JSON.parse(body),
    async send({ id, body }, signal) {
      const key = sha256(`${id} ${body}`).slice(0, 30);
      const answer = await client.send(
        { path: "/v1/journals", write: jsonWrite(body, { "idempotency-key": key }) },
        signal,
      );
      const name = textAt(jsonOf(answer), "name") || textAt(jsonOf(answer), "id");
      if (name) return { result: "made", name };
      const why = describeFailure(answer);
      const has = (pattern: RegExp) => errorsIn(answer).some((error) => pattern.test(textAt(error, "Code")));
      if (answer.status === null)
        return answer.is_final
          ? { result: "refused", why }
          : answer.is_unsent
            ? { result: "not_done", why }
            : { result: "unknown", why };
      if (answer.status === 429 || answer.status === 401) return { result: "not_done", why };
      if (has(EXISTS))
        return { result: "refused", why: say.siigo_number_taken({ number: textAt(JSON.parse(body), "number") }) };
      return answer.status >= 400 && answer.status < 500 && answer.status !== 408 && !has(DOUBTFUL)
        ? { result: "refused", why }
        : { result: "unknown", why };
    },
    async find({ reference, body }, signal) {
      const { number, date } = JSON.parse(body);
      // Siigo has been seen to ignore filters, so each row is checked.
      const filter: Record<string, string> = number
        ? { name: `CC-${settings.voucher_type}-${number}` }
        : { date_start: date, date_end: addDays(date, 1) };
      const names: string[] = [];
      for (let page = 1; ; page++) {
        const json = await client.read(
          { path: "/v1/journals", query: { ...filter, page: `${page}`, page_size: `${PAGE}` } },
          signal,
        );
        const rows = rowsIn(json, "results");
        names.push(
          ...rows.flatMap((row) => (textAt(row, "observations").includes(reference) ? textAt(row, "name") : [])),
        );
        const pagination = inner(json, "pagination");
        if (
          !rows.length ||
          page * (Number(inner(pagination, "page_size")) || PAGE) >= Number(inner(pagination, "total_results"))
        )
          return [...new Set(names)];
      }
    },
  };
}
