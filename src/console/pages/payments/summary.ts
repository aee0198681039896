import type { CommandView } from "../../../commands/view.ts";
import { debitsOf, type JournalView } from "../../../ledger/journals.ts";
import type { ResourceView } from "../../../ledger/resources/find.ts";
import { compareText } from "../../../lifecycle/order.ts";
import { isFailure } from "../../../lifecycle/tables.ts";
import { EPOCH } from "../../../platform/values/instant.ts";
import { Message } from "../../../platform/values/message.ts";
import { lifecycleOf } from "../../../providers/registry.ts";
import type { Match } from "../../../timeline/match.ts";
import type { ResourceDetail } from "../../../timeline/resource.ts";
import type { Step, Story } from "../../../timeline/story.ts";
import type { Locale } from "../../../wording/locale.ts";
import { ofOpenExceptions, ofOrder, ofOtherAttempt } from "./standing.ts";

/** What became of one movement's money. `journals` are its whole payment's. */
function ofMovement(
  { t, word, money, minute }: Locale,
  { id, kind, state, amount, currency, occurred_at }: ResourceView,
  journals: readonly JournalView[],
): string {
  const lifecycle = lifecycleOf(kind);
  const { flow, settled, open } = lifecycle;
  const undone = journals.findLast(
    (each) => each.reversed_by && each.resource_kind === kind && each.resource_id === id,
  );
  // The event that undoes a movement need not repeat its amount.
  const moved = amount === null && undone ? debitsOf(undone) : { amount, currency };
  const sum = money(moved.amount, moved.currency) || t("An amount that was not reported", "un valor no informado");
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
  return undone
    ? t(
        `${sum} was paid, and then returned on ${when}: it is ${stage}.`,
        `El pago de ${sum} se hizo y luego se devolvió, el ${when}: quedó en ${stage}.`,
      )
    : t(
        `${sum} was not paid: it ended as ${stage} on ${when}.`,
        `El pago de ${sum} no se hizo: quedó en ${stage} el ${when}.`,
      );
}

function ofPart(v: Locale, part: ResourceView, journals: readonly JournalView[]): string | undefined {
  const { t, word } = v;
  const { kind, state, posting } = part;
  const sum = v.money(part.amount, part.currency);
  const when = v.minute(part.occurred_at);
  if (posting === "voided") return undefined;
  if (kind === "capture") return ofMovement(v, part, journals);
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

/** The refunds that only the gateway's report tells of. */
function ofReportedRefunds(
  { t, money }: Locale,
  { refunded = "0", currency, parts }: ResourceDetail,
): string | undefined {
  const told = parts.filter(
    (part) =>
      part.kind === "refund" && part.currency === currency && ["posted", "opening_balance"].includes(part.posting),
  );
  const rest = told.reduce((left, { amount }) => left - BigInt(amount ?? 0), BigInt(refunded));
  if (rest <= 0n) return undefined;
  const sum = money(rest, currency);
  return t(
    `${sum} was refunded, as the gateway's report shows.`,
    `Reembolsamos ${sum}, según el reporte de la pasarela.`,
  );
}

function ofResource(v: Locale, resource: ResourceDetail): (string | undefined)[] {
  const parts = resource.parts.toSorted((a, b) => compareText(a.occurred_at, b.occurred_at));
  const ofParts = parts.map((part) => ofPart(v, part, resource.journals));
  // A payment's money is in its captures.
  if (parts.some(({ kind }) => kind === "capture")) return [...ofParts, ofReportedRefunds(v, resource)];
  if (resource.kind === "payment" && resource.occurred_at <= EPOCH)
    return [v.t("The payment itself has not been reported.", "El pago mismo aún no se ha informado."), ...ofParts];
  return [resource.state.endsWith("refunded") ? undefined : ofMovement(v, resource, resource.journals), ...ofParts];
}

/** Who decided, and their note, are for the timeline and not for the customer. */
function ofCommand(v: Locale, command: CommandView, steps: readonly Step[]): string {
  const { state, amount, currency } = command;
  const sum = v.money(amount, currency) || v.t("an open amount", "valor abierto");
  const isDecided = command.reason instanceof Message && command.reason.code === "person_decided";
  const reason = isDecided ? null : command.reason;
  const decision = isDecided && steps.findLast(({ type }) => type === "decision");
  const when = decision && v.minute(decision.at);
  if (when && state === "settled")
    return v.t(`${sum} was paid out, as we confirmed on ${when}.`, `Pagamos ${sum}, según confirmamos el ${when}.`);
  if (when && state === "failed")
    return v.t(
      `${sum} was not paid, as we confirmed on ${when}.`,
      `El pago de ${sum} no se hizo, según confirmamos el ${when}.`,
    );
  const standing =
    state === "unknown"
      ? v.t(
          `It is not known yet whether the provider carried out the command for ${sum}.`,
          `Aún no se sabe si el proveedor ejecutó la instrucción por ${sum}.`,
        )
      : v.t(`The command for ${sum} is “${v.word(state)}”.`, `La instrucción por ${sum} está en «${v.word(state)}».`);
  return reason ? `${standing} ${v.message(reason).replace(/\.?$/, ".")}` : standing;
}

function ofRefundCommand(
  { t, word, money, minute }: Locale,
  { kind, state, amount, currency, at }: Match,
): string | undefined {
  const sum = money(amount, currency);
  // Once a gateway has made it, it is among the payment's own parts.
  if (kind === "refund")
    return state === "settled"
      ? undefined
      : t(
          `A refund of ${sum} was asked for, and is “${word(state ?? "")}”.`,
          `Se pidió un reembolso de ${sum}, que está en «${word(state ?? "")}».`,
        );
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

function ofMoney(v: Locale, { resource, command, related, steps }: Story): string {
  const events = steps.flatMap((step) => (step.type === "event" ? step : []));
  const unread =
    events.some(({ event }) => ["pending", "invalid", "dead", "conflict"].includes(event.status)) &&
    v.t(
      "A notice from the provider has not been posted, so what was paid is not confirmed yet.",
      "Hay un aviso del proveedor sin contabilizar, así que aún no está confirmado qué se pagó.",
    );
  if (!resource && !command)
    return (
      unread ||
      `${v.t("This event moved no money.", "Este evento no movió dinero.")} ${v.message(events[0]?.event.reason ?? null)}`.trim()
    );

  if (resource?.posting === "voided")
    return [
      v.t(
        "A person has voided it, so the books are as if it had never been reported.",
        "Una persona lo anuló, así que los libros están como si nunca se hubiera informado.",
      ),
      command && ofCommand(v, command, steps),
    ]
      .filter(Boolean)
      .join(" ");

  const standing = [resource, ...(resource?.parts ?? [])];
  const decline = events.findLast(
    ({ event, decline }) =>
      decline && standing.some((each) => each?.id === event.resource_id && each.state === event.state),
  )?.decline;
  // The provider's own record says it better, unless a person has decided or must decide.
  const isCommandNews =
    command && (!resource || command.state === "unknown" || (command.reason?.toString() && command.state !== "failed"));
  const isDeclined = /^(declined|failed|rejected)$/.test(resource?.state ?? "");
  return [
    ...(resource ? ofResource(v, resource) : []),
    decline ? v.message(decline) : isDeclined && v.t("No reason was given.", "No se informó el motivo."),
    isCommandNews && ofCommand(v, command, steps),
    ...related.refunded
      .filter(({ id }) => id !== resource?.id)
      .map(({ id, reference }) =>
        v.t(`It refunds the payment ${reference ?? id}.`, `Es el reembolso del pago ${reference ?? id}.`),
      ),
    ...related.refunds.map((refund) => ofRefundCommand(v, refund)),
    unread,
  ]
    .filter(Boolean)
    .join(" ");
}

/** What support can read to the customer: whether, when and how much was paid, refunded or returned, and why. */
export function summarize(v: Locale, story: Story): string {
  const { order, steps } = story;
  return [ofMoney(v, story), ofOtherAttempt(v, story), order && ofOrder(v, order), ofOpenExceptions(v, steps)]
    .filter(Boolean)
    .join(" ");
}
