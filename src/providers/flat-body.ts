// For gateways whose notices are flat fields, in pesos and on Bogotá's clock.

import { z } from "zod";
import { parseForm, toForm } from "../platform/values/form.ts";
import { instantInput } from "../platform/values/instant.ts";
import { isRecord, parseJson } from "../platform/values/json.ts";
import { toMinorUnits } from "../platform/values/money.ts";
import { say } from "./messages.ts";
import { idIn } from "./pages.ts";
import type { Translation } from "./provider.ts";

export type FlatFields = Partial<Record<string, string>>;

/** The fields of a form, or of a JSON object, each as the text that was sent. */
export function flatFieldsOf(body: Uint8Array): FlatFields | undefined {
  const json = parseJson(body);
  if (!isRecord(json)) return parseForm(body);
  return Object.fromEntries(
    Object.keys(json).map((name) => [
      name,
      typeof json[name] === "boolean" ? `${json[name]}` : (idIn(json, name) ?? ""),
    ]),
  );
}

export const asForm = (fields: FlatFields) => ({
  headers: { "content-type": "application/x-www-form-urlencoded" },
  body: Buffer.from(toForm(fields)),
});

/** `2026-03-31 21:07:35`. Colombia has no summer time. */
export const bogotaTimeInput = z
  .string()
  .transform((text) =>
    /^\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d(\.\d+)?$/.test(text) ? `${text.replace(" ", "T")}-05:00` : text,
  )
  .pipe(instantInput);

/** A number in major units, as its digits. A short number's are those that it was written with. */
export const majorUnitsInput = z.union([
  z.number().transform(String),
  z.string(),
  z.object({ $digits: z.string() }).transform(({ $digits }) => $digits),
]);

export function minorUnitsOf(text: string, currency: string): bigint | undefined {
  const [, whole, fraction = ""] = /^(\d{1,19})(?:\.(\d+))?$/.exec(text) ?? [];
  return whole ? toMinorUnits(whole, fraction, currency) : undefined;
}

/** An amount above zero, or the reading of an event that has none at `field`. */
export function amountAt(field: string, text: string, currency: string): bigint | Translation {
  return minorUnitsOf(text, currency) || { outcome: "invalid", reason: say.amount_unreadable({ field }) };
}
