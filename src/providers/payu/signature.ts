import { createHash } from "node:crypto";
import { label } from "../fields.ts";
import type { FlatFields } from "../flat-body.ts";
import { asForm, flatFieldsOf } from "../flat-body.ts";
import type { Webhooks } from "../provider.ts";
import { noSignature, requireMatch } from "../signature.ts";

/** It is in PayU's manual, so anyone can sign with it. */
export const SANDBOX_KEY = "4Vj8eK4rloUd272L48hsrarnUA";

const BY_LENGTH: Partial<Record<number, string>> = { 32: "md5", 40: "sha1", 64: "sha256" };

export const digestOf = (algorithm: string, values: readonly (string | undefined)[]): string =>
  createHash(algorithm).update(values.join("~")).digest("hex");

/** With one decimal where the second is 0. */
export const signedValueOf = (value: string): string =>
  value.includes(".") ? value.replace(/(\.\d)0$/, "$1") : `${value}.0`;

const signatureOf = (
  key: string,
  { merchant_id, reference_sale, value = "", currency, state_pol }: FlatFields,
  algorithm: string,
): string => digestOf(algorithm, [key, merchant_id, reference_sale, signedValueOf(value), currency, state_pol]);

export const checkPayuSignature: Webhooks["checkSignature"] = ({ body }, secrets, { settings }) => {
  const fields = flatFieldsOf(body) ?? {};
  const offered = fields.sign?.toLowerCase();
  if (!offered) throw noSignature("sign");
  const own = { ...fields, merchant_id: label(settings, "merchant_id") ?? fields.merchant_id };
  requireMatch([offered], secrets, (key) => signatureOf(key, own, BY_LENGTH[offered.length] ?? "md5"));
  return {};
};

export const signAsPayu: Webhooks["sign"] = (key, body) => {
  const fields = flatFieldsOf(body) ?? {};
  return asForm({ ...fields, sign: signatureOf(key, fields, "md5") });
};
