import { SetupError } from "../platform/values/refusal.ts";
import { SCOPES } from "./config.ts";
import { type Environment, isSet, readVariable } from "./environment.ts";
import { type MerchantFile, merchantFile, type SourceFile, sourceFile, urlInput } from "./file.ts";

export type Declared = Record<string, MerchantFile>;

const SOURCES = {
  mono: { provider: "mono", secret_env: "MONO_WEBHOOK_SECRET" },
  payments: { provider: "standard", secret_env: "PAYMENTS_WEBHOOK_SECRET" },
};

export function readUrl(env: Environment, variable: string): string | undefined {
  const url = readVariable(env, variable);
  const problem = url && urlInput.safeParse(url).error?.issues[0]?.message;
  if (problem) throw new SetupError(`${variable} ${problem}.`);
  return url;
}

function withMonoApi(source: SourceFile, env: Environment): SourceFile {
  const [url, brebUrl] = [readUrl(env, "MONO_API_URL"), readUrl(env, "MONO_BREB_URL")];
  const interactive_key_env = isSet(env, "MONO_INTERACTIVE_API_KEY") ? "MONO_INTERACTIVE_API_KEY" : undefined;
  return sourceFile.parse({
    api: url && { url, key_env: "MONO_API_KEY", interactive_key_env },
    breb: brebUrl && {
      url: brebUrl,
      client_id_env: "MONO_BREB_CLIENT_ID",
      client_secret_env: "MONO_BREB_CLIENT_SECRET",
    },
    ...source,
  });
}

/** The plain variables describe the merchant `default`, unless the file has a use of its own for them. */
export function withBuiltIns(declared: Declared, env: Environment): Declared {
  const all = Object.values(declared);
  const named = all.flatMap(({ sources, tokens }) => [...Object.values(sources), ...Object.values(tokens)]);
  const isFree = (variable: string) => isSet(env, variable) && !named.some(({ secret_env }) => secret_env === variable);
  const base = structuredClone(declared.default ?? merchantFile.parse({}));
  for (const [name, source] of Object.entries(SOURCES)) {
    if (isFree(source.secret_env) && !all.some(({ sources }) => name in sources))
      base.sources[name] = sourceFile.parse(source);
  }
  if (base.sources.mono) base.sources.mono = withMonoApi(base.sources.mono, env);
  if (isFree("ASIENTO_API_TOKEN"))
    base.tokens.ASIENTO_API_TOKEN = { secret_env: "ASIENTO_API_TOKEN", scopes: [...SCOPES] };
  const url = readUrl(env, "ASIENTO_NOTIFY_URL");
  if (url) base.notify ??= { url, secret_env: "ASIENTO_NOTIFY_SECRET" };
  return { ...declared, default: base };
}
