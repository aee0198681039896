import type { Child } from "hono/jsx";
import { z } from "zod";
import { sourceOf } from "../../config/config.ts";
import { readRaw } from "../../inbox/deliveries.ts";
import type { EventView } from "../../inbox/events.ts";
import { canonicalJson, parseJson } from "../../platform/values/json.ts";
import type { Wording } from "../../platform/values/message.ts";
import { checked } from "../../platform/values/refusal.ts";
import { idInput, searchInput } from "../../platform/values/text.ts";
import { KINDS, PROVIDERS } from "../../providers/registry.ts";
import { search, searchLoosely } from "../../timeline/search.ts";
import { readStory, type Step } from "../../timeline/story.ts";
import { JournalLink } from "../journal-parts.tsx";
import type { Page, PageRequest } from "../page-request.ts";
import { Badge, Card, capital, Postings, Table, Tiles } from "../parts.tsx";
import { CommandDecision, commandActions } from "./commands.tsx";

const MAX_PAYLOAD_SHOWN = 20_000;

const subjectInput = z.union([
  z.object({ source: idInput, kind: z.enum(KINDS), id: idInput }),
  z.object({ command: idInput }),
  z.object({ source: idInput, event_id: idInput }),
]);

function indented(body: Buffer): string {
  try {
    return JSON.stringify(JSON.parse(canonicalJson(parseJson(body))) ?? undefined, null, 2) ?? body.toString();
  } catch {
    return body.toString();
  }
}

async function payloadOf(v: PageRequest, event: EventView, delivery: number): Promise<Child> {
  if (!v.token.personal_data) return null;
  if (!v.can("operate")) return null;
  if (PROVIDERS[sourceOf(v.merchant, event.source).provider].secretTypes?.includes(event.type ?? ""))
    return (
      <p class="quiet">
        {v.t(
          "Its payload may hold a one-time code, and is not shown.",
          "Su contenido puede llevar un código de un solo uso y no se muestra.",
        )}
      </p>
    );
  const text = indented(await readRaw(v.db, v.merchant, event, delivery));
  return (
    <details>
      <summary>{v.t("Payload", "Contenido")}</summary>
      <pre>{text.length > MAX_PAYLOAD_SHOWN ? `${text.slice(0, MAX_PAYLOAD_SHOWN)}…` : text}</pre>
    </details>
  );
}

async function tell(v: PageRequest, step: Step): Promise<[heading: Child, ...details: Child[]]> {
  const { t } = v;
  const note = (text: Wording | null) => text && <p>{v.message(text)}</p>;
  switch (step.type) {
    case "event": {
      const { type, status, state, reason, origin } = step.event;
      const heading =
        origin === "webhook" ? t("Received", "Recibido") : t("Found by reconciliation", "Hallado en una conciliación");
      const moved =
        status === "applied" && state ? t(`Its state is now ${v.word(state)}`, `Pasa a «${v.word(state)}»`) : null;
      return [
        <>
          {heading} <code>{type}</code> <Badge v={v} of={status} />
        </>,
        note(reason ?? moved),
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
    case "journal": {
      const { id, reverses, effective_at } = step.journal;
      return [
        <>
          {reverses
            ? t("Reversal", "Reversión")
            : capital(v.word(step.journal.is_reclassification ? "reclassification" : "journal"))}{" "}
          <JournalLink v={v} id={id} /> <span class="quiet">{v.date(effective_at)}</span>
        </>,
        <Postings v={v} journal={step.journal} />,
      ];
    }
    case "command":
      return [
        <>
          {t("Command", "Orden")} <code>{step.command.id}</code>
        </>,
        <p>
          {t("Asked for by", "Pedida por")} {step.command.created_by}
        </p>,
      ];
    default: {
      const { number, http_status, error, request_id, idempotency_key, finished_at } = step.attempt;
      const heading =
        step.type === "attempt"
          ? t(`Attempt ${number} to Mono`, `Intento ${number} a Mono`)
          : t(`Lookup ${number} at Mono`, `Consulta ${number} a Mono`);
      const outcome =
        error ??
        (finished_at
          ? t(`Mono answered ${http_status}`, `Mono respondió ${http_status}`)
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
    const { resource, command, steps } = v.visible(await readStory(v.db, v.merchant, checked(subjectInput, v.query)));
    const items = [];
    for (const step of steps) {
      const [heading, ...details] = await tell(v, step);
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
      ({ id, reverses, is_reclassification }) =>
        !reverses && !is_reclassification && !resource.journals.some((other) => other.reverses === id),
    );
    const body = (
      <>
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
        <Card title={t("Timeline", "Historia")}>
          <ol class="timeline">{items}</ol>
        </Card>
      </>
    );
    return {
      title: command?.reference ?? resource?.external_id ?? resource?.reference ?? main?.id ?? t("Event", "Evento"),
      body,
    };
  },
  actions: commandActions,
};

export const results: Page = {
  path: "/search",
  async show(v) {
    const { t } = v;
    const text = v.query.q?.trim() ? checked(searchInput, v.query.q) : "";
    const exact = text ? await search(v.db, v.merchant, text) : [];
    const matches = exact.length ? exact : await searchLoosely(v.db, v.merchant, text);
    const linkTo = ({ subject }: (typeof matches)[number]) => v.href("/timeline", { ...subject });
    if (exact.length === 1 && exact[0]) return v.c.redirect(linkTo(exact[0]));
    const body = (
      <Card>
        <Table
          name={t("Matches", "Resultados")}
          rows={matches}
          empty={t(
            "Nothing has this id or reference. For an old or unpaid one, type all of it. If the payer is sure, run a reconciliation: its webhook may have been lost.",
            "Nada tiene este id o referencia. Si es antigua o no se ha pagado, escríbala completa. Si el pagador está seguro, haga una conciliación: su webhook pudo perderse.",
          )}
          columns={[
            ["Id", (match) => <a href={linkTo(match)}>{match.id}</a>, "id"],
            [t("Kind", "Tipo"), (match) => capital(v.word(match.kind))],
            [t("Reference", "Referencia"), (match) => match.reference, "id"],
            [t("State", "Estado"), (match) => <Badge v={v} of={match.state} />],
            [t("When", "Cuándo"), (match) => v.time(match.at), "time"],
            [t("Amount", "Valor"), (match) => v.money(match.amount, match.currency), "num"],
          ]}
        />
      </Card>
    );
    return { title: `${t("Search", "Búsqueda")}: ${text}`, body };
  },
};
