import { eventFilter, eventsInput, listEvents } from "../../inbox/events.ts";
import { STATUSES } from "../../inbox/schema.ts";
import { checked } from "../../platform/values/refusal.ts";
import { replay } from "../../posting/replay.ts";
import { Period } from "../journal-parts.tsx";
import { type Page, type PageRequest, periodOf } from "../page-request.ts";
import { Act, Badge, Card, choices, Field, Filters, More, Table } from "../parts.tsx";

const filterOf = ({ query }: PageRequest) => checked(eventFilter, { ...query, ...periodOf(query) });

export const events: Page = {
  path: "/events",
  async show(v) {
    const { t } = v;
    const page = await listEvents(
      v.db,
      v.merchant,
      checked(eventsInput, { ...filterOf(v), cursor: v.query.cursor, limit: 50 }),
    );
    const body = (
      <>
        <Filters v={v}>
          <Field label={t("Status", "Estado")} name="status" from={v.query} options={choices(v, STATUSES)} />
          <Field
            label={t("Source", "Fuente")}
            name="source"
            from={v.query}
            options={[
              ...choices(v, []),
              ...[...v.merchant.sources.keys()].map((name): [string, string] => [name, name]),
            ]}
          />
          <Field label={t("Type", "Tipo")} name="type" from={v.query} />
          <Period v={v} />
        </Filters>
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
      </>
    );
    const tools = v.can("operate") && page.data.length > 0 && (
      <a class="button" href={v.href("/events/replay", { ...v.query, cursor: undefined, done: undefined })}>
        {t("Replay these…", "Reprocesar estos…")}
      </a>
    );
    return { title: t("Events", "Eventos"), tools, body };
  },
};

export const replaying: Page = {
  path: "/events/replay",
  section: "/events",
  async show(v) {
    const { t } = v;
    const { matched } = await replay(
      v.db,
      { merchant: v.merchant, token: v.token.name },
      { ...filterOf(v), dry_run: true },
    );
    const body = (
      <Act v={v} does="replay" class="card stack">
        <h2>
          {t("Events that match", "Eventos que coinciden")}: {v.count(matched)}
        </h2>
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
      scope: "operate",
      run: (v, caller) =>
        replay(v.db, caller, { ...filterOf(v), dry_run: false }).then(() => v.href("/events", { ...v.query, done: 1 })),
    },
  },
};
