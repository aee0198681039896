import { SCOPES } from "../merchants/tokens/token.ts";
import { describeIssue, SetupError } from "../platform/values/refusal.ts";
import { urlInput } from "../platform/values/settings.ts";
import { PROVIDERS } from "../providers/all.ts";
import { PROVIDER_NAMES } from "../providers/registry.ts";
import { type Environment, isSet, readVariable } from "./environment.ts";
import { type MerchantFile, merchantFile, type SourceFile, sourceFile } from "./file.ts";

export type Declared = Record<string, MerchantFile>;

export function readUrl(env: Environment, variable: string): string | undefined {
  const url = readVariable(env, variable);
  const problem = url && urlInput.safeParse(url).error?.issues[0]?.message;
  if (problem) throw new SetupError(`${variable} ${problem}.`);
  return url;
}

/** The built-in source with the API that plain variables describe. What the file says of it comes first. */
function withApi(source: SourceFile, env: Environment): SourceFile {
  const variables = { urlIn: (name: string) => readUrl(env, name), isSet: (name: string) => isSet(env, name) };
  const { api, builtIn } = PROVIDERS[source.provider];
  const own = Object.entries(builtIn?.variables ?? {}).map(([field, variable]) => [field, readVariable(env, variable)]);
  const parsed = sourceFile.safeParse({ ...api?.builtInSettings(variables), ...Object.fromEntries(own), ...source });
  if (parsed.success) return parsed.data;
  throw new SetupError(
    parsed.error.issues
      .map((issue) => `${builtIn?.variables?.[String(issue.path[0])] ?? builtIn?.source}: ${describeIssue(issue)}`)
      .join("\n"),
  );
}

/** The plain variables describe the merchant `default`, unless the file has a use of its own for them. */
export function withBuiltIns(declared: Declared, env: Environment): Declared {
  const all = Object.values(declared);
  const named = all.flatMap(({ sources, tokens }) => [...Object.values(sources), ...Object.values(tokens)]);
  const isFree = (variable: string) => isSet(env, variable) && !named.some(({ secret_env }) => secret_env === variable);
  const base = structuredClone(declared.default ?? merchantFile.parse({}));
  for (const provider of PROVIDER_NAMES) {
    const { builtIn } = PROVIDERS[provider];
    if (!builtIn) continue;
    const { source: name, secret_env } = builtIn;
    if (isFree(secret_env) && !all.some(({ sources }) => name in sources))
      base.sources[name] = sourceFile.parse({ provider, ...(PROVIDERS[provider].webhooks && { secret_env }) });
    const source = base.sources[name];
    if (source?.provider === provider) base.sources[name] = withApi(source, env);
  }
  if (isFree("ASIENTO_API_TOKEN"))
    base.tokens.ASIENTO_API_TOKEN = { secret_env: "ASIENTO_API_TOKEN", scopes: [...SCOPES], personal_data: true };
  const url = readUrl(env, "ASIENTO_NOTIFY_URL");
  if (url) base.notify ??= { url, secret_env: "ASIENTO_NOTIFY_SECRET" };
  return { ...declared, default: base };
}
