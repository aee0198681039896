// Alegra's reference for journals is not public. All of this follows what its integrators have published.

import type { AlegraSettings, Login } from "../../merchants/voucher-settings.ts";
import { FINAL_CONSUMER } from "../../merchants/voucher-settings.ts";
import type { Answer, Call } from "../../platform/calls/call.ts";
import { failureOf, jsonOf } from "../../platform/calls/call.ts";
import type { Message } from "../../platform/values/message.ts";
import { withoutCheckDigit } from "../../platform/values/nit.ts";
import { Refusal } from "../../platform/values/refusal.ts";
import { storable } from "../../platform/values/text.ts";
import type { ClientOptions } from "../../providers/client.ts";
import { ApiClient, jsonWrite } from "../../providers/client.ts";
import { inner } from "../../providers/fields.ts";
import { say } from "../messages.ts";
import { titleOf } from "../vouchers/lines.ts";
import type { Program } from "../vouchers/program.ts";
import { lacking, pesosOf, rowsIn, textAt } from "../vouchers/program.ts";

const TITLE = "Alegra";
/** The most that a list gives at once. */
const PAGE = 30;
const MAX_PAGES = 100;

/** Its limit comes as a 429, or as a 400 that says so. */
const isLimited = (answer: Answer): boolean =>
  answer.status === 429 || (answer.status !== null && textAt(answer.json, "code") === "429");

function describeFailure(answer: Answer): Message {
  const quote = answer.status !== null && (textAt(answer.json, "message") || textAt(answer.json, "error"));
  return quote ? say.program_said({ program: TITLE, status: answer.status, quote }) : failureOf(answer);
}

/** Gives each refusal for the limit the status and the wait that every other API has. */
const withUsualLimit =
  (call: Call): Call =>
  async (url, request) => {
    const answer = await call(url, request);
    if (answer.status === null || !isLimited(answer)) return answer;
    const reset =
      answer.headers?.get("x-rate-limit-reset") ?? textAt(inner(answer.json, "headers"), "x-rate-limit-reset");
    return { ...answer, status: 429, retry_after: answer.retry_after ?? (reset || null) };
  };

const withChildren = (rows: readonly unknown[]): unknown[] =>
  rows.flatMap((row) => [row, ...withChildren([inner(row, "children") ?? []].flat())]);

export function alegra({ url, user, secret }: Login, settings: AlegraSettings, options: ClientOptions): Program {
  const headers = { authorization: `Basic ${Buffer.from(`${user}:${secret}`).toString("base64")}` };
  const endpoint = {
    title: TITLE,
    url,
    error_code: "alegra_unavailable",
    credential: () => user,
    authorize: async () => ({ headers }),
    describeFailure,
  };
  const client = new ApiClient(endpoint, { ...options, call: withUsualLimit(options.call) });

  async function everyRow(path: string, filter: Record<string, string>, signal: AbortSignal): Promise<unknown[]> {
    const all: unknown[] = [];
    while (all.length < MAX_PAGES * PAGE) {
      const rows = rowsIn(
        await client.read({ path, query: { ...filter, start: `${all.length}`, limit: `${PAGE}` } }, signal),
        "data",
      );
      all.push(...rows);
      if (rows.length < PAGE) return all;
    }
    throw new Refusal(502, "answer_unreadable", say.program_list_unreadable());
  }
  const idsBy = (rows: readonly unknown[], name: string) =>
    rows.map((row): [string, string] => [textAt(row, name), textAt(row, "id")]);
  let accounts = new Map<string, string>();
  let centers = new Map<string, string>();
  const contacts = new Map<string, string>();

  return {
    title: TITLE,
    client,
    async prepare(needs, signal) {
      const chart = withChildren(
        rowsIn(await client.read({ path: "/categories", query: { format: "plain" } }, signal), "data"),
      );
      const usable = chart.filter(
        (row) => textAt(row, "use") !== "accumulative" && textAt(row, "status") !== "inactive",
      );
      accounts = new Map([...idsBy(usable, "code"), ...Object.entries(settings.account_ids)]);
      const known = needs.cost_centers.size ? await everyRow("/cost-centers", {}, signal) : [];
      centers = new Map([...idsBy(known, "name"), ...idsBy(known, "code")]);
      for (const identification of needs.third_parties) {
        const isIt = (row: unknown) =>
          withoutCheckDigit(textAt(row, "identification") || textAt(inner(row, "identificationObject"), "number")) ===
          identification;
        const contact = (await everyRow("/contacts", { identification }, signal)).find(isIt);
        if (contact) contacts.set(identification, textAt(contact, "id"));
      }
      return [
        ...lacking(
          [...needs.codes].filter((code) => !accounts.has(code)),
          say.program_lacks_accounts,
          TITLE,
        ),
        // A line needs no contact, so the final consumer need not exist.
        ...lacking(
          [...needs.third_parties].filter((each) => !contacts.has(each) && each !== FINAL_CONSUMER),
          say.program_lacks_third_parties,
          TITLE,
        ),
        ...lacking(
          [...needs.cost_centers].filter((code) => !centers.has(code)),
          say.program_lacks_cost_centers,
          TITLE,
        ),
      ];
    },
    bodyOf: (voucher, reference) => ({
      date: voucher.day,
      reference,
      observations: titleOf(voucher),
      status: "open",
      numberTemplate: settings.number_template,
      entries: voucher.lines.map(({ code, direction, third_party, amount, description, cost_center }) => ({
        id: accounts.get(code),
        debit: 0,
        credit: 0,
        [direction]: pesosOf(amount),
        description: storable(description),
        client: contacts.get(third_party),
        costCenter: cost_center ? { id: centers.get(cost_center) } : undefined,
      })),
    }),
    isRepeatable: () => false,
    async send({ body }, signal) {
      const answer = await client.send({ path: "/journals", write: jsonWrite(body) }, signal);
      const made = jsonOf(answer);
      const why = describeFailure(answer);
      if (textAt(made, "id") && !inner(made, "error"))
        return { result: "made", name: textAt(made, "number") || textAt(made, "id") };
      if (answer.status === 429 || (answer.status === null && answer.is_unsent)) return { result: "not_done", why };
      const isRefused = answer.status !== null && answer.status >= 400 && answer.status < 500 && answer.status !== 408;
      return { result: isRefused ? "refused" : "unknown", why };
    },
    async find({ reference }, signal) {
      // The filter matches any part of a reference.
      const rows = await everyRow("/journals", { reference }, signal);
      return rows.flatMap((row) =>
        textAt(row, "reference") === reference && textAt(row, "status") !== "void"
          ? textAt(row, "number") || textAt(row, "id")
          : [],
      );
    },
  };
}
