import { z } from "zod";
import { fingerprintOf } from "../platform/calls/pace.ts";
import { SIGNED } from "./api.ts";
import type { Pacing } from "./client.ts";
import { answeredHere, senderOf } from "./gateway-commands.ts";
import type { ProviderApi } from "./provider.ts";

/** A checkout that is only signed, with keys of its own. */
interface SignedCheckout<Keys> {
  /** The source's field `checkout` in the config file. */
  settings: z.ZodType<Keys>;
  /** That field for the built-in source. */
  builtIn(isSet: (variable: string) => boolean): Keys | undefined;
  variables: string;
  /** Reads the keys. Gives a lasting name for them, and the function that answers a checkout's body. */
  prepare(keys: Keys, secretIn: (variable: string) => string): { credential: string; sign(body: string): object };
}

/** Adds to a gateway's API the channel `SIGNED`, which works with or without the API's own key. */
export function withSignedCheckout<Keys>(api: ProviderApi, checkout: SignedCheckout<Keys>): ProviderApi {
  const own = { checkout: checkout.settings.optional() };
  return {
    settings: { ...api.settings, ...own },
    builtInSettings: (env) => ({ ...api.builtInSettings(env), checkout: checkout.builtIn(env.isSet) }),
    variablesFor: (channel) => (channel === SIGNED ? checkout.variables : api.variablesFor(channel)),
    prepare(settings, secretIn) {
      const access = api.prepare(settings, secretIn);
      const keys = z.object(own).parse(settings).checkout;
      if (keys === undefined) return access;
      const { credential, sign } = checkout.prepare(keys, secretIn);
      const unpaced: Pacing = {
        fingerprint: fingerprintOf(SIGNED, credential),
        takeTurn: async () => {},
        hold: async () => {},
        heldUntil: async () => 0,
      };
      return {
        channels: [...(access?.channels ?? []), SIGNED],
        connect(options) {
          const connection = access?.connect(options);
          const sender = connection?.sender ?? senderOf({});
          return {
            listings: [],
            ...connection,
            paceFor: (channel, priority) =>
              channel === SIGNED || !connection ? unpaced : connection.paceFor(channel, priority),
            sender: {
              ...sender,
              send: async (command, signal) =>
                command.kind === "checkout" ? answeredHere(sign(command.body)) : sender.send(command, signal),
            },
          };
        },
      };
    },
  };
}
