// The taxes within a movement: shares beside its own account, which takes the rest.

import { z } from "zod";
import type { Fact } from "../../lifecycle/resource.ts";
import type { PostingRule } from "../../merchants/merchant.ts";
import { amountInput, sumOf } from "../../platform/values/money.ts";
import { IVA, WITHHELD } from "../accounts/suggested.ts";
import { isUnder } from "../chart.ts";
import type { Share } from "../movements.ts";
import { signedAmountOf } from "../movements.ts";
import type { Circumstances } from "./rules.ts";
import { ivaRateOf } from "./rules.ts";

const TAXES = ["retefuente", "reteiva", "reteica"] as const;

export const withholdInput = z
  .partialRecord(z.enum(TAXES), amountInput)
  .describe(
    "What to withhold from a supplier. `params.amount` is then the gross, which `account` is debited, and the rest is sent.",
  );

/** Credits, as they are stored. */
export type Taxes = { account: string; amount: string }[];

export const withheldTaxes = (withhold: z.infer<typeof withholdInput>): Taxes =>
  Object.entries(withhold).map(([tax, amount]) => ({ account: `${WITHHELD}:${tax}`, amount: `${amount}` }));

/** The IVA in an amount that includes it, rounded half away from zero, so that a whole refund takes back the same. */
export function ivaIn(amount: bigint, percent: number): bigint {
  const rate = BigInt(Math.round(percent * 100));
  const whole = 10_000n + rate;
  return (2n * amount * rate + (amount < 0n ? -whole : whole)) / (2n * whole);
}

/** The IVA that a rule takes out of a sale, or back with its refund. */
function ivaOf(fact: Fact, amount: bigint, rules: readonly PostingRule[], circumstances: Circumstances): Taxes {
  const percent = ivaRateOf(fact, rules, circumstances);
  return percent ? [{ account: IVA, amount: `${ivaIn(amount, percent)}` }] : [];
}

/** A movement's shares: its own account first, and then its command's taxes, or for income a rule's IVA. */
export function sharesWithTaxes(
  fact: Fact,
  account: string,
  taxes: Taxes | null | undefined,
  rules: readonly PostingRule[],
  circumstances: Circumstances,
): Share[] {
  const amount = signedAmountOf(fact);
  const parts = taxes ?? (isUnder(account, "income") ? ivaOf(fact, amount, rules, circumstances) : []);
  return [
    { account, amount: amount - sumOf(parts) },
    ...parts.map((part) => ({ ...part, amount: BigInt(part.amount) })),
  ];
}
