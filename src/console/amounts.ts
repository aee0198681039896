import { readTypedAmount } from "../platform/values/money.ts";
import { Refusal } from "../platform/values/refusal.ts";
import { say } from "./messages.ts";
import type { PageRequest } from "./page-request.ts";

/** The amount in a field of the form, in minor units. Undefined where the field is empty. */
export function amountIn({ form, ungrouped }: PageRequest, field: string, currency: string): string | undefined {
  const text = form[field];
  const amount = text ? readTypedAmount(ungrouped(text), currency) : undefined;
  if (text && amount === undefined)
    throw new Refusal(400, "invalid_field", say.amount_mistyped({ text }), `#/${field}`);
  return amount?.toString();
}
