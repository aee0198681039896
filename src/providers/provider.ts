import type { Fact } from "../lifecycle/resource.ts";

export type HeaderReader = (name: string) => string | undefined;

/** The parts of a body that every provider has, wherever it keeps them. */
export interface Envelope {
  type: string;
  data: unknown;
  timestamp: unknown;
  /** What makes two deliveries the same event. */
  content: unknown;
}

export type Translation = (
  | { outcome: "facts"; facts: [Fact, ...Fact[]] }
  | { outcome: "ignored" | "invalid"; reason: string }
) & {
  /** The batch that the event belongs to, and whether the event says that it will not be paid. */
  batch?: { id: string | null; end?: "canceled" | "duplicated" | undefined };
};

export interface Provider {
  /** The names of the signature's headers, for messages. */
  signatureHeaders: string;
  /** What is wrong with a secret as it was configured, if anything. */
  checkSecret(secret: string): string | undefined;
  /** The time that the sender claims, every signature that it offers, and its own id for the delivery. */
  readSignature(header: HeaderReader): Signed | undefined;
  digest(secret: string, signed: Pick<Signed, "time" | "id">, body: Uint8Array): string;
  /** The headers that a sender would add. */
  sign(secret: string, body: Uint8Array, signed: { time: string; id: string }): Record<string, string>;
  /** Finds the event in a parsed body, or says what is missing. */
  open(body: Record<string, unknown>): Envelope | string;
  translate(envelope: Envelope): Translation;
}

export interface Signed {
  /** Unix seconds, as they were written. */
  time: string;
  id?: string;
  signatures: string[];
}
