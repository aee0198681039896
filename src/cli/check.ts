import { setTimeout as sleep } from "node:timers/promises";
import type { Command } from "commander";
import { loadProxy, loadSourceWithApi } from "../config/load.ts";
import { readEvent } from "../inbox/read.ts";
import type { Source, SourceApi } from "../merchants/merchant.ts";
import { commandsAt } from "../merchants/merchant.ts";
import { openCalls } from "../platform/calls/call.ts";
import { CALL_TIMEOUT_MS } from "../platform/calls/dispatcher.ts";
import { isRecord, parseJson } from "../platform/values/json.ts";
import { SetupError } from "../platform/values/refusal.ts";
import { PROVIDERS } from "../providers/all.ts";
import type { Finding, Writes } from "../providers/api.ts";
import type { Pacing } from "../providers/client.ts";
import { runChecks } from "../providers/findings.ts";
import { gatewayChecks } from "../providers/gateway-checks.ts";
import { canAsk, confirm } from "./confirm.ts";
import { readInput } from "./files.ts";
import { type JsonFlag, jsonOption, print, table } from "./output.ts";

type Flags = JsonFlag & {
  source: string;
  write?: boolean;
  account?: string;
  tenantAccount?: string;
  transfer?: string;
  refund?: string;
  payment?: string;
  yes?: boolean;
};

function describe(findings: Finding[]): string {
  const count = (result: Finding["result"]) => findings.filter((each) => each.result === result).length;
  const rows = table(findings, {
    Result: (row) => row.result,
    Assumption: (row) => row.assumption,
    Detail: (row) => row.detail,
  });
  return `${rows}\n\nConfirmed: ${count("confirmed")}. Wrong: ${count("wrong")}. Failed: ${count("failed")}. Untested: ${count("untested")}.`;
}

async function readTransfer(file: string): Promise<unknown> {
  const command = parseJson(await readInput(file));
  if (isRecord(command) && command.kind === "bank_transfer") return command.params;
  throw new SetupError(`${file} must hold a command of the kind bank_transfer.`);
}

/** With no database, and one call at a time. */
async function check(source: Source, { connect, requests_per_second }: SourceApi, writes: Writes): Promise<Finding[]> {
  const { call, close } = await openCalls(loadProxy(process.env));
  let held_until_ms = 0;
  const paceOf = (fingerprint: string): Pacing => ({
    fingerprint,
    takeTurn: () => sleep(1000 / requests_per_second),
    heldUntil: async () => held_until_ms,
    async hold(until_ms) {
      held_until_ms = until_ms;
    },
  });
  const connection = connect({ clock: Date.now, timeout_ms: CALL_TIMEOUT_MS, call, paceOf });
  const sandbox = {
    connection,
    commands: Object.fromEntries(commandsAt(source)),
    settings: source.settings,
    translate: (body: Uint8Array) => readEvent(source, body),
    signal: new AbortController().signal,
  };
  return runChecks(connection.checks?.(writes) ?? gatewayChecks(sandbox, writes)).finally(close);
}

function refuseStrayFlags(flags: Flags, isGateway: boolean): void {
  const ofMono = flags.account ?? flags.tenantAccount ?? flags.transfer;
  if (isGateway ? ofMono : flags.refund)
    throw new SetupError("--account, --tenant-account and --transfer are for Mono, and --refund is for a gateway.");
  if (isGateway && flags.refund && !flags.write) throw new SetupError("To refund, give --write too.");
  if (!isGateway && Boolean(flags.write) !== Boolean(ofMono))
    throw new SetupError("To write, give --write together with --account, --tenant-account or --transfer.");
}

async function run(flags: Flags): Promise<void> {
  const source = loadSourceWithApi(process.env, flags.source);
  if (!source) throw new SetupError(`There is no source ${flags.source}.`);
  const { api, gateway } = PROVIDERS[source.provider];
  if (!source.api)
    throw new SetupError(
      `The source ${flags.source} has no API.${api ? ` Set ${api.variablesFor()} to your sandbox's.` : ""}`,
    );
  refuseStrayFlags(flags, Boolean(gateway));
  const writes = {
    checkout: flags.write,
    payment_id: flags.payment,
    refund_of: flags.refund,
    account_id: flags.account,
    tenant_account_id: flags.tenantAccount,
    transfer: flags.transfer && (await readTransfer(flags.transfer)),
  };
  if (flags.write && !flags.yes && canAsk())
    await confirm(
      `This creates records${flags.transfer || flags.refund ? ", and may pay twice" : ""}. Are the credentials a sandbox's?`,
    );
  const findings = await check(source, source.api, writes);
  print(flags, findings, describe);
  if (findings.some(({ result }) => result === "wrong" || result === "failed")) process.exitCode = 1;
}

export function checkCommand(program: Command): void {
  program
    .command("check")
    .description("try Asiento's assumptions against a source's sandbox; it only reads, unless given --write")
    .option("--source <name>", "whose credentials to use", "mono")
    .option("--write", "at a gateway, also make a checkout and end it; at Mono, create what the next options name")
    .option("--payment <payment-id>", "a gateway's payment, to read")
    .option("--refund <payment-id>", "a gateway's payment, to refund 1,500 pesos of; it may be refunded twice")
    .option("--account <id>", "a Banking account, to make a payment link for")
    .option("--tenant-account <id>", "a Bre-B account, to make a collection for")
    .option("--transfer <file>", "a bank_transfer command, to send under two keys; it may be paid twice")
    .option("--yes", "do not ask before writing")
    .addOption(jsonOption())
    .action(run);
}
