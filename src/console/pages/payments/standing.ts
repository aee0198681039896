// What a customer calls about beyond one payment's own money: its order, a second payment, and what is still open.

import type { ExpectedPayment } from "../../../ledger/allocation/schema.ts";
import { excessOf, netOf } from "../../../ledger/allocation/shares.ts";
import { folded } from "../../../platform/values/text.ts";
import { lifecycleOf } from "../../../providers/registry.ts";
import { type Match, resourceMatch } from "../../../timeline/match.ts";
import type { Step, Story } from "../../../timeline/story.ts";
import type { Locale } from "../../../wording/locale.ts";

const isPaid = ({ type, kind, state }: Match): boolean =>
  type === "command"
    ? state === "settled"
    : Boolean(/captured|refunded/.test(state ?? "") || lifecycleOf(kind).settled?.includes(state ?? ""));

/** Several people may pay on one link. */
const mayBeSameOrder = (a: Match, b: Match): boolean =>
  (["reference", "counterparty_name"] as const).every(
    (name) => !a[name] || !b[name] || folded(a[name]) === folded(b[name]),
  );

export function ofOtherAttempt(
  { t, word, money, minute }: Locale,
  { resource, related, order }: Story,
): string | undefined {
  const own = resource && resourceMatch(resource);
  const other = own && related.attempts.find((each) => isPaid(each) && mayBeSameOrder(own, each));
  // An order says better whether two payments were one too many.
  if (!other || (order && isPaid(own))) return undefined;
  const { state, amount, currency, at } = other;
  const what = [money(amount, currency), minute(at)].filter(Boolean).join(", ");
  const since = state?.endsWith("refunded")
    ? t(` It is now “${word(state)}”.`, ` Ahora está en «${word(state)}».`)
    : "";
  return isPaid(own)
    ? t(
        `It may have been paid twice: another attempt on the same link or reference was paid too: ${what}.${since}`,
        `Puede haberse pagado dos veces: otro intento del mismo enlace o referencia también se pagó: ${what}.${since}`,
      )
    : t(
        `Another attempt on the same link or reference was paid: ${what}.${since}`,
        `Otro intento del mismo enlace o referencia sí se pagó: ${what}.${since}`,
      );
}

export function ofOrder({ t, word, money }: Locale, order: ExpectedPayment): string {
  const { reference, state, currency } = order;
  const its = t(`Its order, ${reference},`, `Su pedido, ${reference},`);
  const excess = excessOf(order, order);
  const [net, amount, gap] = [netOf(order, order), order.amount, excess < 0n ? -excess : excess].map((each) =>
    money(each, currency),
  );
  if (state === "partly_paid")
    return t(
      `${its} is ${gap} short: ${net} of ${amount} is paid.`,
      `A su pedido, ${reference}, le faltan ${gap}: van ${net} de ${amount}.`,
    );
  if (excess <= 0n) return t(`${its} is “${word(state)}”.`, `${its} está en «${word(state)}».`);
  const what = order.is_canceled
    ? t("was canceled", "se canceló")
    : excess === order.amount
      ? t("was paid twice", "se pagó dos veces")
      : t("was overpaid", "se pagó de más");
  return t(`${its} ${what}: ${gap} is owed back.`, `${its} ${what}: hay ${gap} por devolver.`);
}

export function ofOpenExceptions({ t, word }: Locale, steps: readonly Step[]): string | undefined {
  const open = steps.flatMap((step) =>
    step.type === "exception" && !step.exception.resolution ? word(step.exception.kind) : [],
  );
  const kinds = [...new Set(open)].join(", ");
  return kinds && t(`An exception is open: ${kinds}.`, `Hay una excepción abierta: ${kinds}.`);
}
