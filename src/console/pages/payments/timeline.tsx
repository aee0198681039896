import type { Child } from "hono/jsx";
import { z } from "zod";
import type { JournalView } from "../../../ledger/journals.ts";
import type { ResourceView } from "../../../ledger/resources/find.ts";
import { providerTitle } from "../../../merchants/merchant.ts";
import { EPOCH } from "../../../platform/values/instant.ts";
import type { Wording } from "../../../platform/values/message.ts";
import { checked } from "../../../platform/values/refusal.ts";
import { idInput } from "../../../platform/values/text.ts";
import { KINDS, lifecycleOf } from "../../../providers/registry.ts";
import type { Match } from "../../../timeline/match.ts";
import { readStory, type Step } from "../../../timeline/story.ts";
import { accountNames, JournalLink, Reversal } from "../../journal-parts.tsx";
import type { Page, PageRequest } from "../../page-request.ts";
import { Badge, Card, capital, Postings, Tiles } from "../../parts.tsx";
import { CommandDecision, commandActions } from "../commands.tsx";
import { Corrections, correctionActions } from "./corrections.tsx";
import { payloadOf } from "./payload.tsx";
import { AuthorizationForms, refundActions, refundForm } from "./refund.tsx";
import { Matches } from "./search.tsx";
import { summarize } from "./summary.ts";

const subjectInput = z.union([
  z.object({ source: idInput, kind: z.enum(KINDS), id: idInput }),
  z.object({ command: idInput }),
  z.object({ source: idInput, event_id: idInput }),
]);

/** What a journal is to its payment: the sale, a refund, or a correction. */
function roleOf({ t, word }: PageRequest, { reverses, is_reclassification, resource_kind: kind }: JournalView): string {
  if (reverses) return t("Reversal", "Reversión");
  if (is_reclassification) return capital(word("reclassification"));
  const what = word(kind && lifecycleOf(kind).isSale ? "sale" : (kind ?? ""));
  return `${capital(what)} · ${capital(word("journal"))}`;
}

async function tell(
  v: PageRequest,
  step: Step,
  parts: readonly ResourceView[],
  provider: string,
): Promise<[heading: Child, ...details: Child[]]> {
  const { t } = v;
  const note = (text: Wording | null) => text && <p>{v.message(text)}</p>;
  switch (step.type) {
    case "event": {
      const { type, status, state, reason, origin, occurred_at, resource_kind, resource_id } = step.event;
      const part = parts.find(({ kind, id }) => kind === resource_kind && id === resource_id);
      const heading =
        origin === "webhook" ? t("Received", "Recibido") : t("Found by reconciliation", "Hallado en una conciliación");
      const moved =
        status === "applied" && state ? t(`Its state is now ${v.word(state)}`, `Pasa a «${v.word(state)}»`) : null;
      return [
        <>
          {heading} <code>{type}</code> <Badge v={v} of={status} />
        </>,
        part && <p>{`${capital(v.word(part.kind))} ${part.id}: ${v.money(part.amount, part.currency)}`}</p>,
        note(reason ?? moved),
        note(step.decline),
        occurred_at && occurred_at > EPOCH && (
          <p class="quiet">{`${t("The provider's time", "Hora del proveedor")}: ${v.time(occurred_at)}`}</p>
        ),
        await payloadOf(v, step.event, 1),
      ];
    }
    case "redelivery":
      return [
        <>
          {t(`Delivery ${step.number} of`, `Entrega ${step.number} de`)} <code>{step.event.type}</code>{" "}
          <Badge v={v} of={step.status} />
        </>,
        step.status === "conflict" ? (
          await payloadOf(v, step.event, step.number)
        ) : (
          <p>{t("Counted, and not posted again.", "Se cuenta, y no se contabiliza de nuevo.")}</p>
        ),
      ];
    case "exception":
      return [
        <>
          {t("Exception", "Excepción")} #{step.exception.id}: {v.word(step.exception.kind)}{" "}
          <Badge v={v} of={step.exception.state} />
        </>,
        note(step.exception.message),
      ];
    case "decision":
      return [
        t(`${step.by} decided “${v.word(step.action)}”`, `${step.by} decidió «${v.word(step.action)}»`),
        step.note && <p>{step.note}</p>,
      ];
    case "journal": {
      const { id, effective_at } = step.journal;
      return [
        <>
          {roleOf(v, step.journal)} <JournalLink v={v} id={id} /> <span class="quiet">{v.date(effective_at)}</span>{" "}
          <Reversal v={v} of={step.journal} />
        </>,
        <Postings v={v} journal={step.journal} />,
      ];
    }
    case "command":
      return [
        <>
          {t("Command", "Instrucción")} <code>{step.command.id}</code>
        </>,
        <p>
          {t("Asked for by", "Pedida por")} {step.command.created_by}
        </p>,
        step.command.reason && <p>{`${capital(v.word(step.command.state))}: ${v.message(step.command.reason)}`}</p>,
      ];
    default: {
      const { number, http_status, error, request_id, idempotency_key, finished_at } = step.attempt;
      const heading = {
        attempt: t(`Attempt ${number} to ${provider}`, `Intento ${number} a ${provider}`),
        lookup: t(`Lookup ${number} at ${provider}`, `Consulta ${number} a ${provider}`),
        ending: t(`Ending its link at ${provider}`, `Cierre de su enlace en ${provider}`),
      }[step.type];
      const outcome =
        error ??
        (finished_at
          ? t(`${provider} answered ${http_status}`, `${provider} respondió ${http_status}`)
          : t("No answer was recorded", "No se registró respuesta"));
      return [
        heading,
        note(outcome),
        <p class="quiet id">{[request_id, idempotency_key].filter(Boolean).join(" · ")}</p>,
      ];
    }
  }
}

export const timeline: Page = {
  path: "/timeline",
  async show(v) {
    const { t } = v;
    const story = v.visible(await readStory(v.db, v.merchant, checked(subjectInput, v.query)));
    const { resource, command, order, related, steps } = story;
    const others: [title: string, rows: Match[]][] = [
      [t("Refunds that were asked for", "Reembolsos solicitados"), related.refunds],
      [t("The payment that it refunds", "El pago que reembolsa"), related.refunded],
      [
        t(
          "Latest other attempts on the same link or reference",
          "Últimos otros intentos del mismo enlace o referencia",
        ),
        related.attempts,
      ],
    ];
    const items = [];
    for (const step of steps) {
      const [heading, ...details] = await tell(
        v,
        step,
        resource?.parts ?? [],
        command ? providerTitle(v.merchant, command.source) : "",
      );
      items.push(
        <li class={step.type}>
          <time datetime={step.at.slice(0, 19).concat("Z")}>{v.time(step.at)}</time>
          <div>
            <h3>{heading}</h3>
            {details}
          </div>
        </li>,
      );
    }
    const main = resource ?? command;
    const state = command?.state === "unknown" ? command.state : main?.state;
    const isPosted = resource?.journals.some(
      ({ reverses, reversed_by, is_reclassification }) => !reverses && !reversed_by && !is_reclassification,
    );
    const body = (
      <>
        <p class="card summary">{summarize(v, story)}</p>
        {order && (
          <p>
            <a href={v.href("/expected/order", { reference: order.reference })}>
              {t(`Open the order ${order.reference}`, `Abrir el pedido ${order.reference}`)}
            </a>
          </p>
        )}
        {main && (
          <Tiles
            tiles={[
              [
                t("Amount", "Valor"),
                v.money(main.amount, main.currency) || "—",
                {
                  note:
                    resource?.refunded &&
                    resource.refunded !== "0" &&
                    `${v.money(resource.refunded, main.currency)} ${t("refunded", "reembolsados")}`,
                },
              ],
              [
                t("State", "Estado"),
                capital(v.word(state ?? "")),
                {
                  note: isPosted
                    ? t("It is in the books", "Está en los libros")
                    : t("No journal stands for it", "No tiene un asiento vigente"),
                  isAlarm: state === "unknown",
                },
              ],
              [
                capital(v.word(main.kind)),
                <span class="id">{main.id}</span>,
                {
                  note: [main.source, resource?.counterparty_name, resource?.counterparty_document]
                    .filter(Boolean)
                    .join(" · "),
                },
              ],
            ]}
          />
        )}
        {command && <CommandDecision v={v} command={command} />}
        {others.map(
          ([title, rows]) =>
            rows.length > 0 && (
              <Card title={title}>
                <Matches v={v} name={title} rows={rows} />
              </Card>
            ),
        )}
        <Card title={t("Timeline", "Historia")}>
          <ol class="timeline">{items}</ol>
        </Card>
        {resource && <AuthorizationForms v={v} payment={resource} />}
        {resource && (await refundForm(v, resource))}
        <Corrections v={v} story={story} accounts={v.may("moveResource") ? await accountNames(v) : []} />
      </>
    );
    return {
      title: command?.reference ?? resource?.external_id ?? resource?.reference ?? main?.id ?? t("Event", "Evento"),
      body,
    };
  },
  actions: { ...commandActions, ...correctionActions, ...refundActions },
};
