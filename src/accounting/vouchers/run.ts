import type { SQL } from "drizzle-orm";
import { and, eq, sql } from "drizzle-orm";
import { z } from "zod";
import { loadChart } from "../../ledger/accounts/labels.ts";
import { lastJournalNumber } from "../../ledger/as-of.ts";
import { isWithin } from "../../ledger/chart.ts";
import type { JournalQuery } from "../../ledger/journals.ts";
import { everyJournal, listJournals } from "../../ledger/journals.ts";
import { withAccounts } from "../../ledger/schema.ts";
import type { Merchant } from "../../merchants/merchant.ts";
import type { Caller } from "../../merchants/requests/audit.ts";
import { writeOnce } from "../../merchants/requests/write-once.ts";
import type { Finish, Job } from "../../merchants/runs/runner.ts";
import type { Run } from "../../merchants/runs/runs.ts";
import { addRun, runView, toRunView } from "../../merchants/runs/runs.ts";
import type { Services } from "../../merchants/services.ts";
import type { VoucherTarget } from "../../merchants/voucher-settings.ts";
import { VOUCHER_TARGETS, voucherOptions } from "../../merchants/voucher-settings.ts";
import { Pace } from "../../platform/calls/pace.ts";
import type { Db } from "../../platform/db/database.ts";
import { addDays, dayInput, dayOf, endOf } from "../../platform/values/calendar.ts";
import type { Message } from "../../platform/values/message.ts";
import { fromStored, several, wordingOutput } from "../../platform/values/message.ts";
import { Refusal } from "../../platform/values/refusal.ts";
import { alegra } from "../alegra/api.ts";
import { say } from "../messages.ts";
import { siigo } from "../siigo/api.ts";
import type { Plan } from "./lines.ts";
import { VoucherMaker, withOptions } from "./lines.ts";
import type { Needs, Program } from "./program.ts";
import { voucherFiles } from "./schema.ts";
import { ANSWER_WITHIN_MS, settleVoucher, storeVoucher, unsettledVouchers } from "./send.ts";

/** Each program allows 100 or 150 requests a minute. */
const GAP_S = { siigo: 0.62, alegra: 0.42 };
const VARIABLES = { siigo: "SIIGO_USERNAME, SIIGO_ACCESS_KEY", alegra: "ALEGRA_EMAIL, ALEGRA_TOKEN" };

export const voucherRunInput = z.strictObject({
  target: z.enum(VOUCHER_TARGETS),
  through: dayInput.describe("Sends every journal through this day that has not been sent."),
  from: dayInput.optional().describe("Leaves out what is dated earlier, which the program has from elsewhere."),
  dry_run: z.boolean().default(false).describe("Only looks for what the program lacks."),
  exported: z
    .enum(["skip", "send"])
    .optional()
    .describe("For journals that were downloaded in Siigo's file: `skip` if it was imported, and that is remembered."),
  opening_balances: z
    .boolean()
    .default(false)
    .describe("Also sends the journals against equity:opening, which a program in use has already."),
  ...voucherOptions.shape,
});
export type VoucherRunInput = z.infer<typeof voucherRunInput>;

const resultView = z.object({
  vouchers: z.int().describe("How many were to be sent."),
  journals: z.int(),
  sent: z.int().describe("Of those vouchers, how many the program has now."),
  problems: z.array(wordingOutput).describe("What must be put right before any is sent."),
});

export const voucherRunView = runView
  .extend({
    ...resultView.shape,
    input: voucherRunInput
      .extend({ sales_invoiced: z.boolean(), name_payers: z.boolean(), third_party: z.string() })
      .partial(),
  })
  .meta({ id: "VoucherRun" });
export type VoucherRunView = z.infer<typeof voucherRunView>;

export const toVoucherRunView = (run: Run): VoucherRunView => ({
  ...toRunView(run),
  input: JSON.parse(run.input),
  ...{ vouchers: 0, journals: 0, sent: 0, problems: [] },
  ...(run.result && fromStored<z.infer<typeof resultView>>(run.result)),
});

const isInFile = (which: SQL): SQL => sql`exists (
  select from voucher_files f where f.merchant = journal_rows.merchant and ${which} and journal_rows.number <= f.through_number
    and journal_rows.effective_at >= f.starts_at and journal_rows.effective_at < f.ends_at)`;

/** The journals that a run would send. */
function unsent(
  merchant: Merchant,
  { target, from, through, exported, opening_balances }: VoucherRunInput,
  more = sql`true`,
): Omit<JournalQuery, "limit" | "order"> {
  const isOpening = sql`journal_rows.own_key is not null and exists (
    select from ${withAccounts} where (p.merchant, p.journal_number) = (journal_rows.merchant, journal_rows.number) and ${isWithin(sql`a.account`, "equity:opening")} offset 0)`;
  const only = and(
    sql`not ${isSentTo(merchant, target)}`,
    opening_balances ? undefined : sql`not (${isOpening})`,
    target === "siigo" && exported !== "send"
      ? sql`not ${isInFile(exported ? sql`true` : sql`f.is_imported`)}`
      : undefined,
    more,
  );
  return { from, to: addDays(through, 1), only };
}

export const isSentTo = (merchant: Merchant, target: VoucherTarget): SQL => sql`exists (
  select from voucher_journals v where (v.merchant, v.target, v.journal_number) = (${merchant.id}, ${target}, journal_rows.number) offset 0)`;

export function requestVouchers(db: Db, caller: Caller, input: VoucherRunInput): Promise<{ id: string }> {
  const { target, exported, through } = input;
  return writeOnce(db, caller, { action: "vouchers.start", detail: `${target} ${through}` }, async (books) => {
    const { tx, merchant } = books;
    if (!merchant.voucher_logins[target])
      throw Refusal.field(
        422,
        "api_not_configured",
        "target",
        say.program_not_configured({ variables: VARIABLES[target] }),
      );
    if (target !== "siigo" && input.voucher_type)
      throw Refusal.field(400, "invalid_field", "voucher_type", say.option_only_for_siigo());
    if (target === "siigo" && !exported) {
      const [first] = (
        await listJournals(tx, merchant, { ...unsent(merchant, input, isInFile(sql`true`)), order: "asc", limit: 1 })
      ).data;
      if (first)
        throw Refusal.field(
          409,
          "already_exported",
          "exported",
          say.journals_were_exported({ number: first.id, day: dayOf(first.effective_at, merchant.time_zone) }),
        );
    }
    if (target === "siigo" && exported === "skip" && !input.dry_run)
      await tx
        .update(voucherFiles)
        .set({ is_imported: true })
        .where(and(eq(voucherFiles.merchant, merchant.id), sql`starts_at < ${endOf(through, merchant.time_zone)}`));
    return { id: await addRun(books, caller.token, "vouchers", input) };
  });
}

function programOf(
  { db, clock, call }: Services,
  merchant: Merchant,
  input: VoucherRunInput,
): { program: Program; plan: Plan } {
  const { target, from: _from, through: _through, ...options } = input;
  const login = merchant.voucher_logins[target];
  if (!login)
    throw new Refusal(422, "api_not_configured", say.program_not_configured({ variables: VARIABLES[target] }));
  const client = {
    clock,
    call,
    timeout_ms: ANSWER_WITHIN_MS,
    paceOf: (fingerprint: string) => new Pace(db, fingerprint, GAP_S[target]),
  };
  const program =
    target === "siigo"
      ? siigo(login, withOptions(merchant.siigo, options), client)
      : alegra(login, merchant.alegra, client);
  return { program, plan: { ...withOptions(merchant[target], options), language: "es" } };
}

/** Reads the journals once for all that the program lacks, and sends them only if it lacks nothing. */
export async function runVouchers(services: Services, { run, merchant, signal, report }: Job): Promise<Finish> {
  const { db, clock } = services;
  const input: VoucherRunInput = JSON.parse(run.input);
  const { target, dry_run } = input;
  const { program, plan } = programOf(services, merchant, input);
  const sending = { db, clock, merchant, target, program, signal };
  for (const voucher of dry_run ? [] : await unsettledVouchers(db, merchant, target))
    await settleVoucher(sending, voucher, true);

  const maker = new VoucherMaker(db, merchant, await loadChart(db, merchant), plan);
  const through_number = await lastJournalNumber(db, merchant);
  const toSend = () => maker.vouchersOf(everyJournal(db, merchant, { ...unsent(merchant, input), through_number }));
  const needs: Needs = { codes: new Set(), third_parties: new Set(), cost_centers: new Set() };
  const result = { vouchers: 0, journals: 0, sent: 0, problems: [] as Message[] };
  for await (const { journals, lines } of toSend()) {
    report(`checking: ${++result.vouchers}`);
    result.journals += journals.length;
    for (const { code, third_party, cost_center } of lines) {
      needs.codes.add(code);
      needs.third_parties.add(third_party);
      if (cost_center) needs.cost_centers.add(cost_center);
    }
  }
  result.problems = [
    ...maker.problems.map(([, why]) => why),
    ...(result.vouchers ? await program.prepare(needs, signal) : []),
  ];
  if (dry_run) return { result };
  if (result.problems.length) return { result, error: several(result.problems) };
  try {
    // Vouchers go in order, so those that a restore has made Asiento forget come first.
    let mayExist = true;
    for await (const voucher of toSend()) {
      report(`sending: ${result.sent} of ${result.vouchers}`);
      mayExist = await settleVoucher(sending, await storeVoucher(sending, voucher), mayExist);
      result.sent++;
    }
    return { result };
  } catch (error) {
    if (error instanceof Refusal && !signal.aborted) return { result, error: error.reason };
    throw error;
  }
}
