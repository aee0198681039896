import { readFileSync } from "node:fs";
import { z } from "zod";
import { isUnder } from "../ledger/chart.ts";
import { nameInput, USUAL_LIMITS } from "../merchants/stored-sources.ts";
import { SCOPES } from "../merchants/tokens/token.ts";
import { alegraSettings, siigoSettings } from "../merchants/voucher-settings.ts";
import { accountInput } from "../platform/values/account.ts";
import { dayInput } from "../platform/values/calendar.ts";
import { isCurrency } from "../platform/values/currency.ts";
import { minorUnitsInput } from "../platform/values/money.ts";
import { describeIssue, SetupError } from "../platform/values/refusal.ts";
import { urlInput, variableInput } from "../platform/values/settings.ts";
import { folded } from "../platform/values/text.ts";
import { PROVIDERS } from "../providers/all.ts";
import { MODES } from "../providers/provider.ts";
import { KINDS, PROVIDER_NAMES, type ProviderName } from "../providers/registry.ts";

function isTimeZone(timeZone: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat("en", { timeZone }));
  } catch {
    return false;
  }
}

const sourceOf = (provider: ProviderName) =>
  z.strictObject({
    ...PROVIDERS[provider].settings,
    ...PROVIDERS[provider].api?.settings,
    provider: z.literal(provider),
    secret_env: PROVIDERS[provider].webhooks
      ? variableInput
      : z.undefined("is only for a provider with webhooks").optional(),
    ignore: z.array(z.string()).default([]),
    mode: z.enum(MODES).optional(),
    clearing_days: z.int().min(1).max(366).default(USUAL_LIMITS.clearing_days),
    in_transit_days: z.int().min(1).max(366).default(USUAL_LIMITS.in_transit_days),
    requests_per_second: z.number().min(0.1).max(1000).default(5),
    reconcile_days: z.int().min(1).max(366).default(7),
    reconcile_daily: z.boolean().default(true),
  });

const [first, ...others] = PROVIDER_NAMES;
export const sourceFile = z.discriminatedUnion("provider", [sourceOf(first), ...others.map(sourceOf)], {
  error: `must be one of ${PROVIDER_NAMES.join(", ")}`,
});
export type SourceFile = z.infer<typeof sourceFile>;

const words = z.string().refine((text) => folded(text) !== "", "must hold a letter or a digit");

const postingRule = z
  .strictObject({
    kind: z.enum(KINDS).optional(),
    source: nameInput.optional(),
    provider_account: z.string().optional(),
    reference_prefix: z.string().optional(),
    counterparty: words.optional(),
    description: words.optional(),
    account: accountInput,
    iva: z.number().min(0).max(100).multipleOf(0.01).optional(),
  })
  .refine(({ account, iva }) => iva === undefined || isUnder(account, "income"), {
    error: "is only for an account under income",
    path: ["iva"],
  });

const accountPrefix = z
  .string()
  .transform((prefix) => prefix.replace(/:\*?$/, ""))
  .pipe(accountInput);

const tokenFile = z.strictObject({
  secret_env: variableInput,
  scopes: z.array(z.enum(SCOPES)).min(1),
  personal_data: z.boolean().default(true),
});

export const merchantFile = z.strictObject({
  time_zone: z.string().refine(isTimeZone, "must be a time zone such as America/Bogota").default("America/Bogota"),
  books_start: dayInput.optional(),
  sources: z.record(nameInput, sourceFile).default({}),
  notify: z.strictObject({ url: urlInput, secret_env: variableInput }).optional(),
  alert_url_env: variableInput.optional(),
  tokens: z.record(nameInput, tokenFile).default({}),
  retention: z.strictObject({ days: z.int().min(1).max(36_600), keep_identity: z.boolean().default(true) }).optional(),
  posting_rules: z.array(postingRule).default([]),
  no_overdraft: z.array(accountPrefix).default([]),
  may_overdraw: z
    .array(accountPrefix.refine((prefix) => isUnder(prefix, "liabilities"), "must be under liabilities"))
    .default([]),
  second_approver_over: z
    .record(z.string().refine(isCurrency, "must be an ISO 4217 code such as COP"), minorUnitsInput)
    .optional(),
  siigo: siigoSettings.prefault({}),
  alegra: alegraSettings.prefault({}),
  account_codes: z.record(accountInput, z.union([z.string().min(1), z.int().transform(String)])).default({}),
});
export type MerchantFile = z.infer<typeof merchantFile>;

const configFile = z.strictObject({ merchants: z.record(nameInput, merchantFile) });

export function readConfigFile(path: string): Record<string, MerchantFile> {
  let json: unknown;
  try {
    json = JSON.parse(new TextDecoder().decode(readFileSync(path)));
  } catch (error) {
    throw new SetupError(`ASIENTO_CONFIG: ${path} cannot be read as JSON: ${(error as Error).message}`);
  }
  const parsed = configFile.safeParse(json);
  if (parsed.success) return parsed.data.merchants;
  throw new SetupError(parsed.error.issues.map((issue) => `${path}: ${describeIssue(issue)}`).join("\n"));
}
