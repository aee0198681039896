#!/usr/bin/env node

import { existsSync, readFileSync } from "node:fs";
import { Command } from "commander";
import { parse as parseEnv } from "dotenv";
import { SetupError } from "../platform/values/refusal.ts";
import { VERSION } from "../platform/version.ts";
import { accountingCommands } from "./accounting.ts";
import { balanceCommands } from "./balances.ts";
import { batchCommands } from "./batches.ts";
import { checkCommand } from "./check.ts";
import { checkoutCommands } from "./checkouts.ts";
import { closingCommands } from "./closing.ts";
import { commandCommands, feedCommands } from "./commands.ts";
import { correctionCommands } from "./corrections.ts";
import { eventCommands } from "./events.ts";
import { expectedCommands } from "./expected.ts";
import { gatewayCommands } from "./gateways.ts";
import { journalCommands } from "./journals.ts";
import { plain } from "./output.ts";
import { partyCommands } from "./parties.ts";
import { privacyCommands } from "./privacy.ts";
import { reconcileCommands } from "./reconcile.ts";
import { reportCommands } from "./reports.ts";
import { reviewCommands } from "./review.ts";
import { searchCommand } from "./search.ts";
import { sendCommand } from "./send.ts";
import { serveCommands } from "./serve.ts";
import { statusCommands } from "./status.ts";
import { tokenCommands } from "./tokens.ts";

// The environment wins over the file.
if (existsSync(".env"))
  Object.assign(process.env, { ...parseEnv(new TextDecoder().decode(readFileSync(".env"))), ...process.env });

const program = new Command("asiento")
  .description(
    "Turns payment webhooks into exact double-entry books. Most commands talk to a running server at ASIENTO_URL.",
  )
  .version(VERSION);

for (const register of [
  serveCommands,
  sendCommand,
  statusCommands,
  searchCommand,
  eventCommands,
  balanceCommands,
  journalCommands,
  expectedCommands,
  correctionCommands,
  closingCommands,
  reportCommands,
  accountingCommands,
  reviewCommands,
  checkoutCommands,
  commandCommands,
  partyCommands,
  batchCommands,
  tokenCommands,
  feedCommands,
  reconcileCommands,
  gatewayCommands,
  privacyCommands,
  checkCommand,
])
  register(program);

program
  .command("demo")
  .description("show Asiento at work on a temporary database")
  .option("--serve", "add a month of activity, and leave the console open")
  .action(async (flags: { serve?: boolean }) => (await import("./demo/demo.ts")).runDemo(flags));

program
  .command("help [command...]")
  .description("show a command's help")
  .action((names: string[]) => {
    const inner = (parent: Command, name: string): Command =>
      parent.commands.find((each) => each.name() === name) ?? parent.error(`error: unknown command '${name}'`);
    names.reduce(inner, program).help();
  });

try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof SetupError)) throw error;
  console.error(error.message.split("\n").map(plain).join("\n"));
  process.exitCode = 1;
}
