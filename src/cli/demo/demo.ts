import { balancesTable, fetchBalances, overviewTable } from "../balances.ts";
import { describeCommand } from "../commands.ts";
import { follow } from "../follow.ts";
import { table } from "../output.ts";
import { describeReconciliation } from "../reconcile.ts";
import { untilSignal } from "../serve.ts";
import { handToAccountant } from "./accountant.ts";
import { sellByCard } from "./card-sale.ts";
import { sellForOthers } from "./marketplace.ts";
import { undoMistake } from "./mistake.ts";
import { leaveLooseEnds, loseWebhook, openBooks, playMonth, uploadBankFile } from "./month.ts";
import { runPayroll } from "./payroll.ts";
import { retryAndRefund } from "./second-attempt.ts";
import { type DemoSetup, startDemo } from "./setup.ts";
import { story } from "./story.ts";
import { sellAtTerminals } from "./terminal.ts";

async function showWebhooks({ client, send, settled }: DemoSetup): Promise<string> {
  const steps = [];
  for (const [what, event] of story()) {
    const sent = await send(event);
    await settled();
    const read = () =>
      client.get("/v1/events/{source}/{event_id}", { path: { source: event.source, event_id: sent.event_id } });
    steps.push({ what, answer: sent.status, first: (await read()).status, read });
  }
  const rows = await Promise.all(steps.map(async (step) => ({ ...step, event: await step.read() })));
  return table(rows, {
    Delivery: ({ what }) => what,
    Answer: ({ answer }) => answer,
    Event: ({ first, event }) => (first === event.status ? first : `${first}, then ${event.status}`),
    Journals: ({ answer, event }) =>
      answer === "accepted"
        ? event.journals.map(({ id, reverses }) => `#${id}${reverses ? ` reverses #${reverses}` : ""}`).join(", ")
        : "",
    Reason: ({ event }) => event.reason,
  });
}

async function showPayout({ mono, pay }: DemoSetup): Promise<string> {
  mono.faults.writes.push("hang");
  const command = await pay("payroll-7", 120_000, "expenses:payroll");
  return `${describeCommand(command)}\nTransfers that Mono made for it: ${mono.rows.bank_transfer.filter(({ entity_id }) => entity_id === command.id).length}`;
}

async function showHealing(demo: DemoSetup): Promise<string> {
  await loseWebhook(demo);
  return describeReconciliation(await follow("/v1/reconciliations", {}, demo.client));
}

/** Runs a real server on a temporary database. All that it prints of Asiento is read back from the API. */
export async function runDemo({ serve = false }): Promise<void> {
  console.log("Starting Asiento on a temporary database, with local stand-ins for Mono, the gateways and Siigo…");
  const signalled = serve && untilSignal();
  const demo = await startDemo(serve ? process.env.PORT || "3000" : "0");
  const show = (title: string, text: string) => console.log(`\n── ${title} ──\n\n${text}`);
  try {
    await openBooks(demo);
    if (serve) await playMonth(demo);
    show("Webhooks, twice and out of order", await showWebhooks(demo));
    show("A payout that times out after Mono has paid it", await showPayout(demo));
    show(
      "A decline at one gateway, a second attempt at another, and a refund whose answer is lost",
      await retryAndRefund(demo),
    );
    show("A card sale, from Stripe's webhooks to the bank", await sellByCard(demo));
    show("A tip at a Bold terminal, and a terminal that has only a report", await sellAtTerminals(demo));
    show("A marketplace's week: holds, a return, an underpaid order and a payout run", await sellForOthers(demo));
    show("A payroll from a spreadsheet, approved by a second person", await runPayroll(demo));
    show("A webhook that never arrives", await showHealing(demo));
    show("A test payment that is voided", await undoMistake(demo));
    show("The accountant's month, and today's voucher for Siigo", await handToAccountant(demo));
    show("The books", balancesTable(await fetchBalances(demo.client)));
    show("Where the money is", overviewTable(await demo.client.get("/v1/reports/overview")));
    if (!serve) return;
    await leaveLooseEnds(demo);
    const bankFile = await uploadBankFile(demo);
    show(
      "The console",
      `Open ${demo.client.url}/console and search for order-1042. Ctrl-C ends the demo and deletes its books.\nThe bank's file for the month is ${bankFile}\nThe approver's token: ${demo.env.APPROVER_TOKEN}\nToken: ${demo.env.ASIENTO_API_TOKEN}`,
    );
    await signalled;
  } finally {
    await demo.stop();
  }
}
