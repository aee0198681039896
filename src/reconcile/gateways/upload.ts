import { z } from "zod";
import { storeOwnEvents } from "../../inbox/heal.ts";
import { loadParts } from "../../ledger/resources/load.ts";
import type { Merchant, Source } from "../../merchants/merchant.ts";
import type { Caller } from "../../merchants/requests/audit.ts";
import { writeOnce } from "../../merchants/requests/write-once.ts";
import { clearingOf, settlingSources } from "../../merchants/settling.ts";
import type { Db } from "../../platform/db/database.ts";
import { dayOf } from "../../platform/values/calendar.ts";
import { EPOCH } from "../../platform/values/instant.ts";
import { wordingOutput } from "../../platform/values/message.ts";
import { amountOutput } from "../../platform/values/money.ts";
import { Refusal } from "../../platform/values/refusal.ts";
import { inSlices } from "../../platform/values/slices.ts";
import { hasVoidedEvents, untilVoidingsEnd, unvoidBodies } from "../../posting/voiding/voiding.ts";
import { PROVIDERS } from "../../providers/all.ts";
import { factsEvent } from "../../providers/own-events.ts";
import { CLEARING, chargebackRows, DEDUCTIONS, type Deduction, toSettlement } from "../../providers/settlement.ts";
import { readIsolated } from "../../sheets/read/isolated.ts";
import { unreadable } from "../../sheets/read/refusals.ts";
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

/** Stores each row of a gateway's settlement report as an event. A row posts once, in however many reports it comes. */
export async function uploadSettlement(
  db: Db,
  caller: Caller,
  input: SettlementInput,
  bytes: Uint8Array,
): Promise<SettlementView> {
  const { merchant } = caller;
  const { time_zone } = merchant;
  const source = settlingSources(merchant).find(({ name }) => name === input.source);
  if (!source) throw Refusal.field(422, "source_unknown", "source", say.source_not_a_gateway({ source: input.source }));
  const { gateway } = PROVIDERS[source.provider];
  const { reading } = await readIsolated<typeof readReport>({
    reader: ["reconcile/gateways/read-report", "readReport"],
    bytes,
    options: { ...input, time_zone, gateway: gateway ?? OF_PAYMENT_EVENTS },
  });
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
      async () => ({}),
    );
    const eventsOf = (slice: Lines) =>
      slice
        .flatMap((line) => toSettlement({ ...line, accounts: { clearing: clearingOf(source) } }) ?? [])
        .map((part) => ({ source, body: factsEvent(part) }));
    // One commit, so that an upload that is cut short leaves no part of its report. It takes no lock on the books.
    await db.transaction(async (tx) => {
      for await (const slice of inSlices(lines, 500))
        new_rows += await storeOwnEvents(tx, merchant, eventsOf(slice), { is_from_reconciliation: true });
    });
    for await (const slice of inSlices(mayHaveVoidedRows ? lines : [], 500))
      new_rows += await unvoidBodies(
        db,
        caller,
        eventsOf(slice).map(({ body }) => ({ source: source.name, body })),
      );
  }
  return { source: source.name, dry_run, rows: lines.length, new_rows, ...period, totals: totalsOf(lines), warnings };
}
