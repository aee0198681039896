import { defaultRulesFor } from "../ledger/allocation/default-rules.ts";
import { isUnder } from "../ledger/chart.ts";
import type { Merchant, Source, SourceApi } from "../merchants/merchant.ts";
import type { Token } from "../merchants/tokens/token.ts";
import type { Login, VoucherTarget } from "../merchants/voucher-settings.ts";
import { VOUCHER_TARGETS } from "../merchants/voucher-settings.ts";
import { startOf } from "../platform/values/calendar.ts";
import { sha256 } from "../platform/values/json.ts";
import { SetupError } from "../platform/values/refusal.ts";
import { baseUrlInput } from "../platform/values/settings.ts";
import { PROVIDERS } from "../providers/all.ts";
import { webhooksOf } from "../providers/registry.ts";
import { type Declared, readUrl, withBuiltIns } from "./built-ins.ts";
import type { Config } from "./config.ts";
import { type Environment, isSet, readSecret, readSecrets, readSettings, readVariable } from "./environment.ts";
import { type MerchantFile, readConfigFile, type SourceFile } from "./file.ts";
import { generateSecrets, secretsPath } from "./generated-secrets.ts";

const MIN_TOKEN_LENGTH = 16;

const declaredIn = (env: Environment): Declared => (env.ASIENTO_CONFIG ? readConfigFile(env.ASIENTO_CONFIG) : {});

function toSource(name: string, file: SourceFile, env: Environment): Source {
  const { provider, ignore, mode = readSettings(env).ASIENTO_MODE, clearing_days, in_transit_days } = file;
  const check = (secret: string, all: readonly string[]) => webhooksOf(provider).checkSecret(secret, all, mode);
  const secrets = file.secret_env ? readSecrets(env, file.secret_env, `the source ${name}`, check) : [];
  return { name, provider, secrets, ignore, mode, settings: file, limits: { clearing_days, in_transit_days } };
}

function toApi(name: string, file: SourceFile, env: Environment): SourceApi | undefined {
  const { requests_per_second, reconcile_days, reconcile_daily } = file;
  const secretIn = (variable: string) => readSecret(env, variable, `the API of the source ${name}`);
  const access = PROVIDERS[file.provider].api?.prepare(file, secretIn);
  return access && { requests_per_second, reconcile_days, reconcile_daily, ...access };
}

function readAlertUrl(env: Environment, variable: string | undefined): string | undefined {
  if (variable) readSecret(env, variable, "alerting");
  return readUrl(env, variable ?? "ASIENTO_ALERT_URL");
}

const PROGRAMS = {
  siigo: { url: "https://api.siigo.com", user: "SIIGO_USERNAME", secret: "SIIGO_ACCESS_KEY" },
  alegra: { url: "https://api.alegra.com/api/v1", user: "ALEGRA_EMAIL", secret: "ALEGRA_TOKEN" },
};

/** The plain variables are those of the merchant `default`. */
function toLogin(id: string, file: MerchantFile, target: VoucherTarget, env: Environment): Login | undefined {
  const usual = PROGRAMS[target];
  const isPlain = id === "default" && (isSet(env, usual.user) || isSet(env, usual.secret));
  const { user_env = usual.user, secret_env = usual.secret, api_url } = file[target];
  if (!isPlain && !file[target].secret_env) return undefined;
  const [user = "", secret = ""] = [user_env, secret_env].map((variable) =>
    readSecret(env, variable, `the API of ${target}`),
  );
  return {
    user,
    secret,
    url: api_url ?? baseUrlInput.parse(readUrl(env, `${target.toUpperCase()}_API_URL`) ?? usual.url),
  };
}

function toMerchant(id: string, file: MerchantFile, env: Environment): Merchant {
  const { time_zone, posting_rules, account_codes, siigo, retention } = file;
  const floored = file.may_overdraw.find((prefix) => file.no_overdraft.some((floor) => isUnder(prefix, floor)));
  if (floored)
    throw new SetupError(
      `merchants.${id}.may_overdraw names ${floored}, which no_overdraft forbids. Keep one of them.`,
    );
  const stray = posting_rules.find(({ source }) => source && !(source in file.sources));
  if (stray)
    throw new SetupError(
      `merchants.${id}.posting_rules names the source ${stray.source}, which this merchant does not have.`,
    );
  return {
    id,
    time_zone,
    books_start: file.books_start ? startOf(file.books_start, time_zone) : null,
    sources: new Map(
      Object.entries(file.sources).map(([name, source]) => [
        name,
        { ...toSource(name, source, env), api: toApi(name, source, env) },
      ]),
    ),
    notify: file.notify && {
      url: file.notify.url,
      secrets: readSecrets(env, file.notify.secret_env, "pushing changes", (secret, all) =>
        webhooksOf("standard").checkSecret(secret, all, "live"),
      ),
    },
    alert_url: readAlertUrl(env, file.alert_url_env),
    posting_rules: [
      ...posting_rules,
      ...defaultRulesFor(
        Object.entries(file.sources).map(([name, settings]) => ({ name, provider: settings.provider, settings })),
      ),
    ],
    rules_version: null,
    no_overdraft: file.no_overdraft,
    may_overdraw: file.may_overdraw,
    second_approver_over: file.second_approver_over,
    account_codes,
    siigo,
    alegra: file.alegra,
    voucher_logins: Object.fromEntries(VOUCHER_TARGETS.map((target) => [target, toLogin(id, file, target, env)])),
    retention,
  };
}

function toTokens(merchant: Merchant, file: MerchantFile, env: Environment): Token[] {
  return Object.entries(file.tokens).map(([name, { secret_env, scopes, personal_data }]) => {
    const secret = readSecret(env, secret_env, `the token ${name}`);
    if (secret.length < MIN_TOKEN_LENGTH || !/^[!-~]+$/.test(secret)) {
      throw new SetupError(
        `${secret_env} must be at least ${MIN_TOKEN_LENGTH} ASCII characters without spaces. Make one with: openssl rand -hex 24`,
      );
    }
    return { name, hash: sha256(secret), stands_for: [name], merchant, scopes, personal_data };
  });
}

function refuseOverlaps(merchants: Merchant[], tokens: Token[]): void {
  const names = merchants.flatMap(({ sources }) => [...sources.keys()]);
  const shared = names.find((name, index) => names.indexOf(name) !== index);
  if (shared)
    throw new SetupError(
      `Two merchants have a source named ${shared}. A source's name is its URL, so each needs its own.`,
    );
  for (const token of tokens) {
    const twin = tokens.find((other) => other !== token && other.hash === token.hash);
    if (twin)
      throw new SetupError(`The tokens ${token.name} and ${twin.name} have the same secret. Give each its own.`);
  }
}

function build(declared: Declared, env: Environment): Pick<Config, "merchants" | "tokens"> {
  const built = Object.entries(withBuiltIns(declared, env)).map(([id, file]) => {
    const merchant = toMerchant(id, file, env);
    return { merchant, tokens: toTokens(merchant, file, env) };
  });
  const merchants = built.map(({ merchant }) => merchant);
  const tokens = built.flatMap((each) => each.tokens);
  refuseOverlaps(merchants, tokens);
  return { merchants, tokens };
}

function findSource(env: Environment, name: string): SourceFile | undefined {
  return Object.values(withBuiltIns(declaredIn(env), env)).find(({ sources }) => name in sources)?.sources[name];
}

/** Finds one source without asking for the secrets of any other. */
export function loadSource(env: Environment, name: string): Source | undefined {
  const file = findSource(env, name);
  return file && toSource(name, file, env);
}

/** The same, with the credentials for its API, and without its webhooks' secrets. */
export function loadSourceWithApi(env: Environment, name: string): Source | undefined {
  // A built-in source exists only once it has a webhook's secret.
  const secrets = Object.values(PROVIDERS).flatMap(({ builtIn }) => (builtIn ? [[builtIn.secret_env, "unused"]] : []));
  const file = findSource({ ...env, ...Object.fromEntries(secrets) }, name);
  return (
    file && { name, provider: file.provider, secrets: [], ignore: [], settings: file, api: toApi(name, file, env) }
  );
}

export function loadProxy(env: Environment): Config["proxy"] {
  const url = readVariable(env, "ASIENTO_PROXY_URL");
  if (url && !(/^https?:\/\//.test(url) && URL.canParse(url)))
    throw new SetupError("ASIENTO_PROXY_URL must be a URL such as http://proxy.example:3128.");
  return url ? { url, except: env.NO_PROXY ?? env.no_proxy ?? "" } : undefined;
}

export function loadStorage(env: Environment): Config["storage"] {
  const url = readVariable(env, "DATABASE_URL");
  if (url && !/^postgres(ql)?:\/\//.test(url)) throw new SetupError("DATABASE_URL: must start with postgres://");
  if (env.NODE_ENV === "production" && !url && !env.ASIENTO_DATA_DIR) {
    throw new SetupError(
      "In production, say where the books are kept: set DATABASE_URL, or ASIENTO_DATA_DIR for the embedded database.",
    );
  }
  if (!url) return { dataDir: readSettings(env).ASIENTO_DATA_DIR };
  // The driver reads PGPASSWORD itself, after the URL's own password.
  return { url, password: env.PGPASSWORD_FILE ? readVariable(env, "PGPASSWORD") : undefined };
}

/** Reads and checks the whole configuration. Outside production, it generates the token or the sources if there are none. */
export function loadConfig(env: Environment): Config {
  const {
    HOST: host,
    PORT: port,
    LOG_LEVEL: log_level,
    ASIENTO_PUBLIC_URL: public_url,
    ASIENTO_DATA_DIR,
  } = readSettings(env);
  const is_production = env.NODE_ENV === "production";
  const basics = { host, port, public_url, log_level, is_production, storage: loadStorage(env), proxy: loadProxy(env) };
  const declared = declaredIn(env);
  const given = build(declared, env);
  const hasToken = given.tokens.length > 0;
  const hasSource = given.merchants.some(({ sources }) =>
    // An app that mounts Asiento may have a gateway's variables for its own use.
    [...sources.values()].some(({ provider }) => !PROVIDERS[provider].gateway),
  );

  if (is_production && !hasToken) {
    throw new SetupError(
      "In production, set ASIENTO_API_TOKEN or name a token in ASIENTO_CONFIG. Make one with: openssl rand -hex 24",
    );
  }
  if (is_production || (hasToken && hasSource)) return { ...basics, ...given, generated_secrets: undefined };

  const { ASIENTO_API_TOKEN, ...webhookSecrets } = generateSecrets(ASIENTO_DATA_DIR);
  const completed = { ...env, ...(!hasToken && { ASIENTO_API_TOKEN }), ...(!hasSource && webhookSecrets) };
  return { ...basics, ...build(declared, completed), generated_secrets: secretsPath(ASIENTO_DATA_DIR) };
}
