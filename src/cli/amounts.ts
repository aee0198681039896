import { readTypedAmount } from "../platform/values/money.ts";
import { SetupError } from "../platform/values/refusal.ts";

/** An amount as it is typed after a flag, in minor units. */
export function typedAmount(flag: string, text: unknown, currency: unknown): string {
  const minor = readTypedAmount(String(text), String(currency).toUpperCase());
  if (minor === undefined)
    throw new SetupError(
      `${flag} ${text} is not a plain amount of ${currency}. Write it without thousands marks, such as 1234.50.`,
    );
  return String(minor);
}
