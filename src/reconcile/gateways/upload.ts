import { eq } from "drizzle-orm";
import { z } from "zod";
import { storeOwnEvents } from "../../inbox/heal.ts";
import { loadParts } from "../../ledger/resources/load.ts";
import { sources } from "../../merchants/books/schema.ts";
import type { Merchant, Source } from "../../merchants/merchant.ts";
import type { Caller } from "../../merchants/requests/audit.ts";
import { writeOnce } from "../../merchants/requests/write-once.ts";
import { clearingOf, saleEvent, settlingSources } from "../../merchants/settling.ts";
import { learnSources } from "../../merchants/stored-sources.ts";
import type { Db } from "../../platform/db/database.ts";
import { dayOf } from "../../platform/values/calendar.ts";
import { EPOCH } from "../../platform/values/instant.ts";
import { nullableWordingOutput, wordingOutput } from "../../platform/values/message.ts";
import { amountOutput } from "../../platform/values/money.ts";
import { Refusal } from "../../platform/values/refusal.ts";
import { inSlices } from "../../platform/values/slices.ts";
import { hasVoidedEvents, untilVoidingsEnd, unvoidBodies } from "../../posting/voiding/voiding.ts";
import { PROVIDERS } from "../../providers/all.ts";
import { factsEvent } from "../../providers/own-events.ts";
import { CLEARING, chargebackRows, DEDUCTIONS, type Deduction, toSettlement } from "../../providers/settlement.ts";
import { isColumnNumber } from "../../sheets/read/columns.ts";
import type { Outcome, Sample } from "../../sheets/read/isolated.ts";
import { readIsolated } from "../../sheets/read/isolated.ts";
import { unreadable } from "../../sheets/read/refusals.ts";
import { sampleView } from "../../sheets/read/sample.ts";
import { say } from "./messages.ts";
import type { SettlementInput } from "./options.ts";
import type { ReportReading, readReport } from "./read-report.ts";

export const settlementView = z
  .object({
    source: z.string(),
    dry_run: z.boolean(),
    rows: z.int(),
    new_rows: z
      .int()
      .describe("Those that no earlier upload had in the same words, or that were voided. None in a dry run."),
    first_day: z.string(),
    last_day: z.string(),
    totals: z.array(
      z.object({
        currency: z.string(),
        gross: amountOutput,
        fees: amountOutput,
        withheld: amountOutput,
        net: amountOutput,
      }),
    ),
    warnings: z.array(wordingOutput),
  })
  .meta({ id: "Settlement" });
export type SettlementView = z.infer<typeof settlementView>;

/** A dispute's own event may have posted its expense. */
const OF_PAYMENT_EVENTS = { rowTypes: chargebackRows({ own: CLEARING, purpose: "dispute" }) };

type Lines = ReportReading["lines"];

function totalsOf(lines: Lines): SettlementView["totals"] {
  const sums = new Map<string, { gross: bigint; fees: bigint; withheld: bigint }>();
  for (const { currency, gross, deductions } of lines) {
    const sum = sums.get(currency) ?? { gross: 0n, fees: 0n, withheld: 0n };
    sum.gross += gross;
    for (const [name, amount] of Object.entries(deductions))
      sum[DEDUCTIONS[name as Deduction].startsWith("assets") ? "withheld" : "fees"] += amount;
    sums.set(currency, sum);
  }
  return [...sums].map(([currency, { gross, fees, withheld }]) => ({
    currency,
    gross: `${gross}`,
    fees: `${fees}`,
    withheld: `${withheld}`,
    net: `${gross - fees - withheld}`,
  }));
}

/** A payment event may have brought its own fee, which the report would post again. */
async function refuseKnownFees(db: Db, merchant: Merchant, source: Source, lines: Lines): Promise<void> {
  for await (const slice of inSlices(lines.filter(({ deductions }) => deductions.fee))) {
    const parts = await loadParts(
      db,
      merchant,
      slice.flatMap(({ parent_id }) => parent_id ?? []),
    );
    const id = parts.find((part) => part.source === source.name && part.resource.fee)?.resource.parent_id;
    if (id) throw unreadable(say.report_fee_known({ id, row: slice.find(({ parent_id }) => parent_id === id)?.row }));
  }
}

async function findSource(db: Db, merchant: Merchant, name: string): Promise<Source> {
  await learnSources(db, merchant);
  const source = settlingSources(merchant).find((each) => each.name === name);
  if (!source) throw Refusal.field(422, "source_unknown", "source", say.source_not_a_gateway({ source: name }));
  return source;
}

const layoutIn = (input: SettlementInput): Record<string, unknown> =>
  Object.fromEntries(
    Object.entries(input).filter(
      ([name, value]) => value !== undefined && (name.endsWith("_column") || name === "types"),
    ),
  );

/** With its gateway's own reader; or else with the columns that are given, or were last chosen if the file has them all. */
async function readFile(
  db: Db,
  merchant: Merchant,
  source: Source,
  input: SettlementInput,
  bytes: Uint8Array,
): Promise<Outcome<typeof readReport>> {
  const { gateway } = PROVIDERS[source.provider];
  const options = { ...input, time_zone: merchant.time_zone, gateway: gateway ?? OF_PAYMENT_EVENTS };
  const own =
    gateway?.reportReader && (await readIsolated<typeof readReport>({ reader: gateway.reportReader, bytes, options }));
  if (own && (own.reading instanceof Refusal || own.reading.lines.length)) return own;
  const read = (layout: object | null | undefined) =>
    readIsolated<typeof readReport>({
      reader: ["reconcile/gateways/read-report", "readReport"],
      bytes,
      options: { ...layout, ...options },
    });
  const [stored] = await db.select().from(sources).where(eq(sources.source, source.name));
  const remembered = stored?.report_layout && (await read(stored.report_layout));
  const fits =
    remembered &&
    !(remembered.reading instanceof Refusal && remembered.reading.reason.code === "report_header_missing");
  return fits ? remembered : read(undefined);
}

/** Numbers would fit a file of another shape, so columns are kept by their headings. */
function layoutToRemember(input: SettlementInput, { columns }: Sample): Record<string, unknown> | undefined {
  const entries = Object.entries(layoutIn(input)).map(([name, value]) => [
    name,
    typeof value === "string" && isColumnNumber(value) ? columns[Number(value) - 1]?.heading : value,
  ]);
  return entries.length && entries.every(([, value]) => value) ? Object.fromEntries(entries) : undefined;
}

export const reportPreviewView = sampleView.extend({
  problem: nullableWordingOutput.describe("Why it cannot be read as it is."),
});

export async function previewSettlement(
  db: Db,
  merchant: Merchant,
  input: SettlementInput,
  bytes: Uint8Array,
): Promise<z.infer<typeof reportPreviewView>> {
  const { sample, reading } = await readFile(db, merchant, await findSource(db, merchant, input.source), input, bytes);
  return { columns: sample.columns, rows: sample.rows, problem: reading instanceof Refusal ? reading.reason : null };
}

/** Stores each row of a gateway's settlement report as an event. A row posts once, in however many reports it comes. */
export async function uploadSettlement(
  db: Db,
  caller: Caller,
  input: SettlementInput,
  bytes: Uint8Array,
): Promise<SettlementView> {
  const { merchant } = caller;
  const { time_zone } = merchant;
  const source = await findSource(db, merchant, input.source);
  const { gateway, webhooks } = PROVIDERS[source.provider];
  const { reading, sample } = await readFile(db, merchant, source, input, bytes);
  if (reading instanceof Refusal) throw reading;
  const { lines, warnings } = reading;
  if (!gateway) await refuseKnownFees(db, merchant, source, lines);
  const times = [...new Set(lines.map(({ occurred_at }) => occurred_at))].sort();
  const period = { first_day: dayOf(times[0] ?? EPOCH, time_zone), last_day: dayOf(times.at(-1) ?? EPOCH, time_zone) };
  const dry_run = input.dry_run === "true";
  let new_rows = 0;
  if (!dry_run) {
    await untilVoidingsEnd(db, merchant);
    const mayHaveVoidedRows = await hasVoidedEvents(db, merchant);
    await writeOnce(
      db,
      caller,
      { action: "settlement.upload", subject: source.name, detail: `${period.first_day} to ${period.last_day}` },
      async ({ tx }) => {
        const report_layout = layoutToRemember(input, sample);
        if (report_layout) await tx.update(sources).set({ report_layout }).where(eq(sources.source, source.name));
        return {};
      },
    );
    const eventsOf = (slice: Lines) =>
      slice
        .flatMap((line) => toSettlement({ ...line, accounts: { clearing: clearingOf(source) } }) ?? [])
        .map((part) => ({ source, body: factsEvent(part) }));
    const salesOf = (slice: Lines) =>
      slice
        .filter(({ type, gross }) => !webhooks && type?.isSale && gross > 0n)
        .map(({ id, gross: amount, currency, occurred_at, reference = null }) => ({
          source,
          body: saleEvent(source, { id, amount, currency, occurred_at, reference }),
        }));
    const restoring = (events: ReturnType<typeof salesOf>) =>
      unvoidBodies(
        db,
        caller,
        events.map(({ body }) => ({ source: source.name, body })),
      );
    // One commit, so that an upload that is cut short leaves no part of its report. It takes no lock on the books.
    await db.transaction(async (tx) => {
      for await (const slice of inSlices(lines, 500)) {
        await storeOwnEvents(tx, merchant, salesOf(slice), { is_from_reconciliation: true });
        new_rows += await storeOwnEvents(tx, merchant, eventsOf(slice), { is_from_reconciliation: true });
      }
    });
    for await (const slice of inSlices(mayHaveVoidedRows ? lines : [], 500)) {
      if (!webhooks) await restoring(salesOf(slice));
      new_rows += await restoring(eventsOf(slice));
    }
  }
  return { source: source.name, dry_run, rows: lines.length, new_rows, ...period, totals: totalsOf(lines), warnings };
}
