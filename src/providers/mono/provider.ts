import { firstLabel } from "../fields.ts";
import type { Provider } from "../provider.ts";
import { MONO_COMMANDS } from "./commands.ts";
import { connectToMono } from "./connection.ts";
import { MONO_KINDS } from "./kinds.ts";
import { builtInSettings, monoSettings, readAccess } from "./settings.ts";
import { MONO_SIGNATURE } from "./signature.ts";
import { openMono, translateMono } from "./translate.ts";
export const mono: Provider = {
  title: "Mono",
  builtIn: { source: "mono", secret_env: "MONO_WEBHOOK_SECRET" },
  webhooks: {
    checkSecret: () => undefined,
    ...MONO_SIGNATURE,
    recognizes: ({ event }) => typeof event === "object",
    open: openMono,
    translate: translateMono,
    declineReason: firstLabel("declination_reason", "state_reason", "reason"),
    secretTypes: ["card_token_otp"],
  },
  kinds: MONO_KINDS,
  api: {
    settings: monoSettings.shape,
    builtInSettings,
    prepare(settings, secretIn) {
      const access = readAccess(settings, secretIn);
      const channels = (["banking", "breb"] as const).filter((product) => access?.[product]);
      return access && { channels, connect: (options) => connectToMono(access, options) };
    },
    variablesFor: (channel) =>
      channel === "breb" ? "MONO_BREB_URL, MONO_BREB_CLIENT_ID, MONO_BREB_CLIENT_SECRET" : "MONO_API_URL, MONO_API_KEY",
  },
  commands: MONO_COMMANDS,
};
