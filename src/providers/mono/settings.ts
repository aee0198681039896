import { z } from "zod";
import { baseUrlInput, variableInput } from "../../platform/values/settings.ts";
import type { ProviderApi } from "../provider.ts";
export const monoSettings = z.object({
  api: z
    .strictObject({
      url: baseUrlInput,
      key_env: variableInput,
      interactive_key_env: variableInput.optional(),
      reconcile: z.array(z.enum(["bank_transfers", "pse", "balances"])).default(["bank_transfers", "pse", "balances"]),
      core_accounts: z.array(z.string().min(1)).default([]),
    })
    .optional(),
  breb: z
    .strictObject({
      url: baseUrlInput,
      client_id_env: variableInput,
      client_secret_env: variableInput,
      scope: z.string().default("outgoing_transfers collections"),
    })
    .optional(),
  /** In centavos: 1,000 UVB in 2026. It is indexed each year, and a bank may set less. */
  breb_max_amount: z.union([z.int().min(1), z.string().regex(/^[1-9]\d{0,17}$/)]).default(1_211_000_000),
});

/** How to reach Mono's API for one source. */
export interface MonoAccess {
  banking?: {
    url: string;
    key: string;
    interactive_key: string | undefined;
    reconcile: string[];
    core_accounts: string[];
  };
  breb?: { url: string; client_id: string; client_secret: string; scope: string; max_amount: bigint };
}

export const builtInSettings: ProviderApi["builtInSettings"] = ({ urlIn, isSet }) => {
  const url = urlIn("MONO_API_URL");
  const brebUrl = urlIn("MONO_BREB_URL");
  const interactive_key_env = isSet("MONO_INTERACTIVE_API_KEY") ? "MONO_INTERACTIVE_API_KEY" : undefined;
  return {
    api: url && { url, key_env: "MONO_API_KEY", interactive_key_env },
    breb: brebUrl && {
      url: brebUrl,
      client_id_env: "MONO_BREB_CLIENT_ID",
      client_secret_env: "MONO_BREB_CLIENT_SECRET",
    },
  };
};

export function readAccess(settings: object, secretIn: (variable: string) => string): MonoAccess | undefined {
  const { api, breb, breb_max_amount } = monoSettings.parse(settings);
  if (!api && !breb) return undefined;
  return {
    banking: api && {
      ...api,
      key: secretIn(api.key_env),
      interactive_key: api.interactive_key_env && secretIn(api.interactive_key_env),
    },
    breb: breb && {
      ...breb,
      max_amount: BigInt(breb_max_amount),
      client_id: secretIn(breb.client_id_env),
      client_secret: secretIn(breb.client_secret_env),
    },
  };
}
