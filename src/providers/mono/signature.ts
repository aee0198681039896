import { timedHmac } from "../signature.ts";

export const MONO_SIGNATURE = timedHmac("Mono-Signature");
