import { randomBytes } from "node:crypto";
import { existsSync, linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse as parseEnv } from "dotenv";
import type { Environment } from "./environment.ts";

export const secretsPath = (dataDir: string): string => join(dataDir, "secrets.env");

export function newSecrets(): Record<"ASIENTO_API_TOKEN" | "MONO_WEBHOOK_SECRET" | "PAYMENTS_WEBHOOK_SECRET", string> {
  return {
    ASIENTO_API_TOKEN: `asiento_${randomBytes(24).toString("hex")}`,
    MONO_WEBHOOK_SECRET: `whsec_${randomBytes(24).toString("hex")}`,
    PAYMENTS_WEBHOOK_SECRET: `whsec_${randomBytes(24).toString("base64")}`,
  };
}

export function readGeneratedSecrets(dataDir: string): Environment {
  const path = secretsPath(dataDir);
  return existsSync(path) ? parseEnv(readFileSync(path)) : {};
}

/** Makes the secrets of a first try, once, for the owner's eyes only. */
export function generateSecrets(dataDir: string): Environment {
  const path = secretsPath(dataDir);
  if (!existsSync(path)) {
    mkdirSync(dataDir, { recursive: true, mode: 0o700 });
    const draft = `${path}.${process.pid}`;
    const lines = Object.entries(newSecrets()).map(([name, secret]) => `${name}=${secret}\n`);
    writeFileSync(draft, lines.join(""), { mode: 0o600, flush: true });
    try {
      // A link appears whole and never replaces a file, so servers that start together agree on one set.
      linkSync(draft, path);
    } catch (error) {
      if (!existsSync(path)) throw error;
    } finally {
      rmSync(draft);
    }
  }
  return readGeneratedSecrets(dataDir);
}
