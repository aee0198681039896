import { sql } from "drizzle-orm";
import { type EventFilter, eventFilter, recentTypes } from "../../inbox/events.ts";
import { STATUSES } from "../../inbox/schema.ts";
import { startOf } from "../../platform/values/calendar.ts";
import { type Instant, instantInput, toInstant } from "../../platform/values/instant.ts";
import { checked } from "../../platform/values/refusal.ts";
import { voiding } from "../correcting.ts";
import { Accounts, Act, choices, Field, Filters } from "../forms.tsx";
import { Period } from "../journal-parts.tsx";
import { type Page, type PageRequest, periodOf } from "../page-request.ts";
import { Badge, Card, More, Table } from "../parts.tsx";
import { VoidPeriod } from "../void-period.tsx";

const filterOf = ({ query }: PageRequest) => checked(eventFilter, { ...query, ...periodOf(query) });

export const events: Page = {
  path: "/events",
  filtered: async (v) => ({
    title: v.t("Events", "Eventos"),
    filters: (
      <Filters
        v={v}
        tools={
          v.may("replayEvents") && (
            <button type="submit" name="replay" value="1">
              {v.t("Replay these…", "Reprocesar estos…")}
            </button>
          )
        }
      >
        <Field label={v.t("Status", "Estado")} name="status" from={v.query} options={choices(v, STATUSES)} />
        <Field
          label={v.t("Source", "Fuente")}
          name="source"
          from={v.query}
          options={[...choices(v, []), ...[...v.merchant.sources.keys()].map((name): [string, string] => [name, name])]}
        />
        <Field label={v.t("Type", "Tipo")} name="type" list="types" from={v.query} />
        <Accounts v={v} id="types" names={await recentTypes(v.db, v.merchant)} />
        <Field label={v.t("Resource", "Recurso")} name="resource_id" from={v.query} />
        {v.query.event_id && <Field label={v.t("Event", "Evento")} name="event_id" from={v.query} />}
        <Period v={v} />
      </Filters>
    ),
  }),
  async show(v) {
    const { t } = v;
    const page = await v.ask("listEvents", { query: { ...filterOf(v), cursor: v.query.cursor, limit: 50 } });
    if (v.query.replay) return v.c.redirect(v.href("/events/replay", { ...v.query, replay: undefined }));
    const body = (
      <Card>
        <Table
          name={t("Events", "Eventos")}
          rows={page.data}
          empty={t(
            "No event matches. Clear a filter, or see under Health whether deliveries are being refused.",
            "Ningún evento coincide. Quite un filtro, o mire en Estado si se están rechazando entregas.",
          )}
          columns={[
            [
              t("Received", "Recibido"),
              (row) => (
                <a href={v.href("/timeline", { source: row.source, event_id: row.event_id })}>
                  {v.time(row.received_at)}
                </a>
              ),
              "time",
            ],
            [t("Type", "Tipo"), (row) => row.type, "id"],
            [t("Resource", "Recurso"), (row) => row.resource_id, "id"],
            [
              t("Status", "Estado"),
              (row) => (
                <>
                  <Badge v={v} of={row.status} />
                  {row.reason && <span class="reason">{v.message(row.reason)}</span>}
                </>
              ),
            ],
            [t("Deliveries", "Entregas"), (row) => row.delivery_count, "num"],
          ]}
        />
        <More v={v} cursor={page.next_cursor} />
      </Card>
    );
    const sources = [...v.merchant.sources.keys()];
    const title = t("Void what a source received in a period", "Anular lo que una fuente recibió en un periodo");
    return {
      body: (
        <>
          {body}
          {v.may("voidEvents") && <VoidPeriod v={v} title={title} sources={sources} />}
        </>
      ),
    };
  },
  actions: { void: voiding(({ form }) => ({ source: form.source, ...periodOf(form) })) },
};

/** What a replay covers, a line for each condition. */
function conditionsOf(v: PageRequest, until: Instant): string[] {
  const { t } = v;
  const { status, source, type, resource_id, event_id, from, through } = v.query;
  const named = [
    status && `${t("Status", "Estado")}: ${v.word(status)}`,
    source && `${t("Source", "Fuente")}: ${source}`,
    type && `${t("Type", "Tipo")}: ${type}`,
    resource_id && `${t("Resource", "Recurso")}: ${resource_id}`,
    event_id && `${t("Event", "Evento")}: ${event_id}`,
    from && `${t("Received from", "Recibidos desde el")} ${v.day(from)}`,
    through && `${t("Received through", "Recibidos hasta el")} ${v.day(through)}`,
  ].flatMap((line) => line || []);
  return [
    ...(named.length ? named : [t("Every event, with no filter", "Todos los eventos, sin filtro")]),
    `${t("None that arrives after", "Ninguno que llegue después del")} ${v.time(until)}`,
  ];
}

/** The page's filter, without what arrives from `until` on. */
function filterUntil(v: PageRequest, until: Instant | undefined): EventFilter {
  const filter = filterOf(v);
  const end = filter.to && startOf(filter.to, v.merchant.time_zone);
  return { ...filter, to: end && (!until || end < until) ? end : until };
}

export const replaying: Page = {
  path: "/events/replay",
  section: "/events",
  async show(v) {
    const { t } = v;
    const [clock] = await v.db.execute<{ now: string }>(sql`select now()`);
    const until = toInstant(clock?.now ?? new Date());
    const { matched } = await v.ask("replayEvents", { body: { ...filterUntil(v, until), dry_run: true } });
    const body = (
      <Act v={v} does="replay" fields={{ until }} class="card stack">
        <h2>
          {t("Events that match", "Eventos que coinciden")}: {v.count(matched)}
        </h2>
        <ul>
          {conditionsOf(v, until).map((line) => (
            <li>{line}</li>
          ))}
        </ul>
        <p>
          {t(
            "They run through today's code again, behind live events. Nothing is posted twice.",
            "Pasan de nuevo por el código actual, después de los eventos en vivo. Nada se contabiliza dos veces.",
          )}
        </p>
        <p class="tools">
          <button type="submit" class="primary">
            {t("Replay", "Reprocesar")}
          </button>
          <a class="button" href={v.href("/events", v.query)}>
            {t("Back", "Volver")}
          </a>
        </p>
      </Act>
    );
    return { title: t("Replay events", "Reprocesar eventos"), body };
  },
  actions: {
    replay: {
      run: (v) =>
        v
          .ask("replayEvents", {
            body: {
              ...filterUntil(v, checked(instantInput.optional(), v.form.until)),
              dry_run: false,
            },
          })
          .then(() => v.href("/events", { ...v.query, done: 1 })),
    },
  },
};
