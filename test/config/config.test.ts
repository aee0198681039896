import { statSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { loadConfig } from "../../src/config/load.ts";
import { SECRETS } from "../support/client.ts";
import { tempDir, tempFile } from "../support/launch.ts";

const file = (merchants) => ({ ASIENTO_CONFIG: tempFile("asiento.json", { merchants }) });
const source = { provider: "mono", secret_env: "MONO_WEBHOOK_SECRET" };

it.each([
  [{ PORT: "http" }, /PORT: must be a number/],
  [{ DATABASE_URL: "mysql://db" }, /DATABASE_URL: must start with postgres/],
  [{ MONO_WEBHOOK_SECRET: "whsec_a " }, /MONO_WEBHOOK_SECRET starts or ends with a space/],
  [{ MONO_WEBHOOK_SECRET: "whsec_a," }, /MONO_WEBHOOK_SECRET has an empty secret/],
  [{ PAYMENTS_WEBHOOK_SECRET: "hunter2" }, /PAYMENTS_WEBHOOK_SECRET is not a Standard Webhooks secret/],
  [{ ASIENTO_API_TOKEN: "short" }, /ASIENTO_API_TOKEN must be at least 16/],
  [{ NODE_ENV: "production" }, /set DATABASE_URL, or ASIENTO_DATA_DIR/],
  [{ NODE_ENV: "production", DATABASE_URL: "postgres://db/a", ASIENTO_API_TOKEN: "" }, /set ASIENTO_API_TOKEN/],
  [{ ASIENTO_API_TOKEN_FILE: tempFile("token", "x") }, /ASIENTO_API_TOKEN and ASIENTO_API_TOKEN_FILE are both set/],
  [{ DATABASE_URL_FILE: "missing" }, /DATABASE_URL_FILE: missing cannot be read/],
  [{ DATABASE_URL_FILE: tempFile("url", "\n") }, /DATABASE_URL_FILE: .* is empty/],
  [{ ASIENTO_PROXY_URL: "proxy:3128" }, /ASIENTO_PROXY_URL must be a URL/],
  [{ ASIENTO_ALERT_URL: "slack" }, /ASIENTO_ALERT_URL must be a URL/],
  [{ ASIENTO_CONFIG: "missing.json" }, /missing.json cannot be read/],
  [file({ a: { timezone: "UTC" } }), /merchants\.a: .*timezone/],
  [file({ a: { time_zone: "Bogota" } }), /merchants\.a\.time_zone/],
  [file({ "A b": {} }), /merchants\.A b: a name has/],
  [file({ a: { sources: { s: { ...source, secret_env: "whsec_abc" } } } }), /secret_env: must be the name/],
  [
    file({ a: { sources: { s: { ...source, secret_env: "NOT_SET" } } } }),
    /NOT_SET is not set, and the source s needs it/,
  ],
  [file({ a: { sources: { s: source } }, b: { sources: { s: source } } }), /Two merchants have a source named s/],
  [
    { T: SECRETS.ASIENTO_API_TOKEN, ...file({ a: { tokens: { t: { secret_env: "T", scopes: ["read"] } } } }) },
    /same secret/,
  ],
])("names the mistake in %o", (env, message) => {
  expect(() => loadConfig({ ...SECRETS, ...env })).toThrow(message);
});

it("generates secrets once for each data folder, for the owner alone, and listens on loopback", () => {
  const [dir, other] = [tempDir(), tempDir()];
  const tokenOf = (ASIENTO_DATA_DIR) => loadConfig({ ASIENTO_DATA_DIR }).tokens[0].hash;
  expect(tokenOf(dir)).toBe(tokenOf(dir));
  expect(tokenOf(dir)).not.toBe(tokenOf(other));
  expect(statSync(join(dir, "secrets.env")).mode & 0o777).toBe(0o600);
  expect(loadConfig({ ASIENTO_DATA_DIR: dir }).host).toBe("127.0.0.1");
});

it("reads each secret from a file too, without the line break that ends it", () => {
  const env = {
    ...SECRETS,
    DATABASE_URL: "postgres://db/books",
    MONO_API_URL: "https://mono.example",
    MONO_API_KEY: "key",
    ASIENTO_ALERT_URL: "https://chat.example/secret",
  };
  const files = Object.entries(env).map(([name, value]) => [`${name}_FILE`, tempFile(name, `${value}\r\n`)]);
  const [fromFiles, fromVariables] = [Object.fromEntries(files), env].map((each) => {
    const config = loadConfig(each);
    const { secrets, api } = config.merchants[0].sources.get("mono");
    return [JSON.stringify(config), secrets, api.connect({ paceOf: (fingerprint) => fingerprint }).paceFor("banking")];
  });
  expect(fromFiles).toEqual(fromVariables);
});

it("invents no source in production", () => {
  const config = loadConfig({
    NODE_ENV: "production",
    ASIENTO_DATA_DIR: tempDir(),
    ASIENTO_API_TOKEN: SECRETS.ASIENTO_API_TOKEN,
  });
  expect([config.merchants[0].sources.size, config.generated_secrets]).toEqual([0, undefined]);
});
