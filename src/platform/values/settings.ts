import { z } from "zod";

export const variableInput = z
  .string()
  .regex(/^[A-Z_][A-Z0-9_]*$/, "must be the name of an environment variable, in capitals, and not the secret itself");

export const urlInput = z
  .url({ protocol: /^https?$/, error: "must be a URL that starts with https://", abort: true })
  .refine((url) => !new URL(url).username && !new URL(url).password, "must not hold a user name or a password");

export const baseUrlInput = urlInput.transform((url) => url.replace(/\/+$/, ""));
