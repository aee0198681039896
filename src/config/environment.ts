import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { z } from "zod";
import { describeIssue, SetupError } from "../platform/values/refusal.ts";
import { MODES } from "../providers/provider.ts";

export type Environment = Record<string, string | undefined>;

const PUBLIC_URL = "must be an address such as https://shop.example/books, with no query or password";
const PORT = "must be a number from 0 to 65535";

const settings = z.object({
  HOST: z.string().default("127.0.0.1"),
  PORT: z.coerce.number(PORT).int(PORT).min(0, PORT).max(65535, PORT).default(3000),
  LOG_LEVEL: z.enum(["debug", "info", "warn", "error", "silent"]).default("info"),

  ASIENTO_PUBLIC_URL: z
    .string()
    .refine((url) => /^https?:\/\/[^/?#@\s]+(\/[\w.~-]+)*\/?$/i.test(url) && URL.canParse(url), PUBLIC_URL)
    .transform((url) => ({ origin: new URL(url).origin, path: new URL(url).pathname.replace(/\/$/, "") }))
    .optional(),
  ASIENTO_MODE: z.enum(MODES).default("live"),
  ASIENTO_DATA_DIR: z
    .string()
    .default(".asiento")
    .transform((path) => resolve(path)),
});

/** A variable that is set to nothing, as in a copied `.env`, is not set. */
export function withoutBlanks(env: Environment): Environment {
  return Object.fromEntries(Object.entries(env).filter(([, value]) => value));
}

export function readSettings(env: Environment): z.infer<typeof settings> {
  const parsed = settings.safeParse(withoutBlanks(env));
  if (parsed.success) return parsed.data;
  throw new SetupError(parsed.error.issues.map((issue) => describeIssue(issue)).join("\n"));
}

export const isSet = (env: Environment, variable: string): boolean => Boolean(env[variable] || env[`${variable}_FILE`]);

/** A variable that may hold a secret: its own value, or the content of the file that `NAME_FILE` names. */
export function readVariable(env: Environment, variable: string): string | undefined {
  const path = env[`${variable}_FILE`];
  if (!path) return env[variable] || undefined;
  if (env[variable]) throw new SetupError(`${variable} and ${variable}_FILE are both set. Keep one of them.`);
  let text: string;
  try {
    text = new TextDecoder().decode(readFileSync(path)).trim();
  } catch (error) {
    throw new SetupError(`${variable}_FILE: ${path} cannot be read (${(error as NodeJS.ErrnoException).code}).`);
  }
  if (!text) throw new SetupError(`${variable}_FILE: ${path} is empty.`);
  return text;
}

/** Reads the secret that `user` names. */
export function readSecret(env: Environment, variable: string, user: string): string {
  const value = readVariable(env, variable);
  if (!value) throw new SetupError(`${variable} is not set, and ${user} needs it.`);
  if (value !== value.trim())
    throw new SetupError(`${variable} starts or ends with a space or a line break; copy it again.`);
  return value;
}

/** The same for a comma-separated list, each checked by `check`. */
export function readSecrets(
  env: Environment,
  variable: string,
  user: string,
  check: (secret: string, all: readonly string[]) => string | undefined,
): string[] {
  const secrets = readSecret(env, variable, user).split(/\s*,\s*/);
  for (const secret of secrets) {
    const problem = secret ? check(secret, secrets) : "has an empty secret beside a comma";
    if (problem) throw new SetupError(`${variable} ${problem}.`);
  }
  return secrets;
}
