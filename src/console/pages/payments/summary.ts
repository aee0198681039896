import type { CommandView } from "../../../commands/view.ts";
import type { ResourceView } from "../../../ledger/resources/find.ts";
import { compareText } from "../../../lifecycle/order.ts";
import { isFailure } from "../../../lifecycle/tables.ts";
import { lifecycleOf } from "../../../providers/registry.ts";
import type { Match } from "../../../timeline/match.ts";
import { resourceMatch } from "../../../timeline/match.ts";
import type { ResourceDetail } from "../../../timeline/resource.ts";
import type { Story } from "../../../timeline/story.ts";
import type { Locale } from "../../locale.ts";

/** What became of one movement's money. `was_undone` when its journal has been reversed. */
function ofMovement(
  { t, word, money, minute }: Locale,
  { kind, state, amount, currency, occurred_at }: ResourceView,
  was_undone: boolean,
): string {
  const lifecycle = lifecycleOf(kind);
  const { flow, settled, open } = lifecycle;
  const sum = money(amount, currency) || t("The amount", "El valor");
  const when = minute(occurred_at);
  const stage = t(`“${word(state)}”`, `«${word(state)}»`);
  if (!flow)
    return t(
      `It is ${stage} since ${when}, and moves no money itself.`,
      `Está en ${stage} desde el ${when}, y por sí mismo no mueve dinero.`,
    );
  if (settled?.includes(state))
    return (typeof flow === "string" ? flow : flow[state]) === "in"
      ? t(`${sum} was paid to us on ${when}.`, `Recibimos ${sum} el ${when}.`)
      : t(`${sum} was paid out on ${when}.`, `Pagamos ${sum} el ${when}.`);
  if (open?.includes(state) || !isFailure(lifecycle, state))
    return t(
      `${sum} has not been paid yet: it is ${stage} since ${when}.`,
      `Aún no se completa el pago de ${sum}: está en ${stage} desde el ${when}.`,
    );
  return was_undone
    ? t(
        `${sum} was paid, and then returned on ${when}: it is ${stage}.`,
        `El pago de ${sum} se hizo y luego se devolvió, el ${when}: quedó en ${stage}.`,
      )
    : t(
        `${sum} was not paid: it ended as ${stage} on ${when}.`,
        `El pago de ${sum} no se hizo: quedó en ${stage} el ${when}.`,
      );
}

function ofPart(v: Locale, part: ResourceView): string | undefined {
  const { t, word } = v;
  const { kind, state, posting } = part;
  const sum = v.money(part.amount, part.currency);
  const when = v.minute(part.occurred_at);
  if (kind === "capture") return ofMovement(v, part, true);
  if (kind === "dispute" || kind === "chargeback")
    return t(
      `A dispute of ${sum} is “${word(state)}” since ${when}.`,
      `Un contracargo de ${sum} está en «${word(state)}» desde el ${when}.`,
    );
  if (kind !== "refund" || state === "released" || posting === "rejected") return undefined;
  if (state === "pending")
    return t(
      `A refund of ${sum} is on its way since ${when}.`,
      `Un reembolso de ${sum} está en camino desde el ${when}.`,
    );
  if (state === "failed") return t(`A refund of ${sum} failed on ${when}.`, `Un reembolso de ${sum} falló el ${when}.`);
  return posting === "waiting"
    ? t(
        `A refund of ${sum} was reported on ${when}, and waits for its payment.`,
        `Se informó un reembolso de ${sum} el ${when}, que espera su pago.`,
      )
    : t(`${sum} was refunded on ${when}.`, `Reembolsamos ${sum} el ${when}.`);
}

function ofResource(v: Locale, resource: ResourceDetail): (string | undefined)[] {
  const parts = resource.parts.toSorted((a, b) => compareText(a.occurred_at, b.occurred_at));
  // A payment's money is in its captures.
  const isTold =
    parts.some(({ kind, posting }) => kind === "capture" || posting === "waiting") ||
    resource.state.endsWith("refunded");
  const was_undone = resource.journals.some(({ reversed_by }) => reversed_by);
  return [isTold ? undefined : ofMovement(v, resource, was_undone), ...parts.map((part) => ofPart(v, part))];
}

function ofCommand(v: Locale, { state, amount, currency, reason }: CommandView): string {
  const sum = v.money(amount, currency) || v.t("an open amount", "valor abierto");
  const standing =
    state === "unknown"
      ? v.t(
          `It is not known yet whether Mono carried out the command for ${sum}.`,
          `Aún no se sabe si Mono ejecutó la orden por ${sum}.`,
        )
      : v.t(`The command for ${sum} is “${v.word(state)}”.`, `La orden por ${sum} está en «${v.word(state)}».`);
  return reason ? `${standing} ${v.message(reason).replace(/\.?$/, ".")}` : standing;
}

function ofRefundTransfer({ t, word, money, minute }: Locale, { state, amount, currency, at }: Match): string {
  const sum = money(amount, currency);
  return state === "settled"
    ? t(
        `${sum} was refunded by a transfer ordered on ${minute(at)}.`,
        `Reembolsamos ${sum} con una transferencia ordenada el ${minute(at)}.`,
      )
    : t(
        `A transfer to refund ${sum} is “${word(state ?? "")}”.`,
        `Una transferencia para reembolsar ${sum} está en «${word(state ?? "")}».`,
      );
}

const isPaid = ({ type, kind, state }: Match): boolean =>
  type === "command"
    ? state === "settled"
    : Boolean(/captured|refunded/.test(state ?? "") || lifecycleOf(kind).settled?.includes(state ?? ""));

/** What support can read to the customer: whether, when and how much was paid, refunded or returned, and why. */
export function summarize(v: Locale, { resource, command, related, steps }: Story): string {
  const events = steps.flatMap((step) => (step.type === "event" ? step : []));
  if (!resource && !command)
    return `${v.t("This event moved no money.", "Este evento no movió dinero.")} ${v.message(events[0]?.event.reason ?? null)}`.trim();

  const standing = [resource, ...(resource?.parts ?? [])];
  const decline = events.findLast(
    ({ event, decline }) =>
      decline && standing.some((each) => each?.id === event.resource_id && each.state === event.state),
  )?.decline;
  // Mono's own record says it better, unless a person has decided or must decide.
  const isCommandNews =
    command && (!resource || command.state === "unknown" || (command.reason?.toString() && command.state !== "failed"));
  const paid = resource && !isPaid(resourceMatch(resource)) ? related.attempts.find(isPaid) : undefined;
  return [
    ...(resource ? ofResource(v, resource) : []),
    decline && v.message(decline),
    isCommandNews && ofCommand(v, command),
    ...related.refunded.map(({ id, reference }) =>
      v.t(`It refunds the payment ${reference ?? id}.`, `Es el reembolso del pago ${reference ?? id}.`),
    ),
    ...related.refunds.map((refund) => ofRefundTransfer(v, refund)),
    paid &&
      v.t(
        `Another attempt on the same link or reference was paid, on ${v.minute(paid.at)}.`,
        `Otro intento del mismo enlace o referencia sí se pagó, el ${v.minute(paid.at)}.`,
      ),
  ]
    .filter(Boolean)
    .join(" ");
}
