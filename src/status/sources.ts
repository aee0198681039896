import { sql } from "drizzle-orm";
import { z } from "zod";
import { cashAccount } from "../ledger/chart.ts";
import { sources } from "../merchants/books/schema.ts";
import type { Merchant, Source } from "../merchants/merchant.ts";
import { canRead, commandsAt } from "../merchants/merchant.ts";
import type { Caller } from "../merchants/requests/audit.ts";
import { writeOnce } from "../merchants/requests/write-once.ts";
import { learnSources, nameInput } from "../merchants/stored-sources.ts";
import type { Db } from "../platform/db/database.ts";
import { toInstant } from "../platform/values/instant.ts";
import type { Message } from "../platform/values/message.ts";
import { nullableWordingOutput } from "../platform/values/message.ts";
import { Refusal } from "../platform/values/refusal.ts";
import { PROVIDERS } from "../providers/all.ts";
import { BALANCE } from "../providers/settlement.ts";
import { say } from "./messages.ts";
import { readStatus } from "./status.ts";

/** How many of the merchant's latest events are looked through for a source's last delivery. */
const LATEST = 20_000;
/** Under `assets`, these have other meanings. */
const RESERVED = /^(bank|banks|banco|bancos|cash|caja|customers|taxes|in_transit)$/;

export const sourceView = z
  .object({
    name: z.string(),
    provider: z.string(),
    webhook_url: z.string().nullable().describe("Null where it takes no webhooks."),
    has_events: z.boolean(),
    last_delivery_at: z
      .string()
      .nullable()
      .describe(`Null if none of your latest ${LATEST} events is a webhook of its.`),
    can_read: z.boolean().describe("Its provider's API can be asked."),
    commands: z.array(z.string()).describe("The kinds that its settings let it send."),
    next_step: nullableWordingOutput,
  })
  .meta({ id: "Source" });
export type SourceView = z.infer<typeof sourceView>;

function nextStepOf(
  source: Source,
  url: string | null,
  seen: { has_events: boolean; has_report: boolean; is_refused: boolean },
): Message | null {
  const { title: provider, api, gateway, webhooks } = PROVIDERS[source.provider];
  if (webhooks && !url) return say.step_source_gone();
  if (url && seen.is_refused) return say.step_mend_secret({ provider });
  if (url && !seen.has_events) return say.step_point_webhook({ provider });
  if (api && !canRead(source)) return say.step_set_keys({ variables: api.variablesFor() });
  return gateway && !seen.has_report ? say.step_upload_report() : null;
}

export async function listSources(db: Db, merchant: Merchant, base_url: string): Promise<SourceView[]> {
  await learnSources(db, merchant);
  const { signature_failures } = await readStatus(db, merchant);
  const views: SourceView[] = [];
  for (const source of merchant.sources.values()) {
    const { name, provider } = source;
    const [row] = await db.execute<{ has_events: boolean; has_report: boolean; last_at: string | null }>(sql`
      select has_events, exists (select from balances where merchant = ${merchant.id} and account = ${cashAccount(name, BALANCE)}) as has_report,
        case when has_events then (
          select received_at from (select * from inbox_events where merchant = ${merchant.id} order by received_at desc limit ${LATEST}) latest
          where source = ${name} and not is_from_reconciliation limit 1) end as last_at
      from (select (select true from inbox_events where source = ${name} order by event_key limit 1) is not null as has_events) found`);
    const { has_events = false, has_report = false, last_at = null } = row ?? {};
    const webhook_url = source.secrets.length ? `${base_url}/webhooks/${name}` : null;
    const is_refused = signature_failures.some(
      (each) => each.source === name && each.is_recent && each.last_at > (last_at ? toInstant(last_at) : ""),
    );
    views.push({
      name,
      provider,
      webhook_url,
      has_events,
      last_delivery_at: last_at && toInstant(last_at),
      can_read: canRead(source),
      commands: [...new Set(commandsAt(source).map(([kind, { shownAs }]) => shownAs ?? kind))],
      next_step: nextStepOf(source, webhook_url, { has_events, has_report, is_refused }),
    });
  }
  return views;
}

export const newSourceInput = z.strictObject({
  name: nameInput.describe("Its accounts are under assets and this name."),
  provider: z
    .literal("report")
    .default("report")
    .describe("Any other needs secrets, and so is set in the configuration."),
});

export async function addSource(
  db: Db,
  caller: Caller,
  { name, provider }: z.infer<typeof newSourceInput>,
  base_url: string,
): Promise<SourceView> {
  await writeOnce(db, caller, { action: "source.add", subject: name }, async ({ tx, merchant }) => {
    const isKept = RESERVED.test(name) || Object.values(PROVIDERS).some(({ builtIn }) => builtIn?.source === name);
    const added =
      !isKept &&
      (await tx.insert(sources).values({ source: name, merchant: merchant.id, provider }).onConflictDoNothing()).count;
    if (!added) throw Refusal.field(409, "name_in_use", "name", say.source_name_taken());
    return {};
  });
  return (await listSources(db, caller.merchant, base_url)).find((source) => source.name === name) as SourceView;
}
