import { sendTestAlert } from "../../exceptions/alerts/send.ts";
import { listNotifications, resendInput, resendNotifications } from "../../feed/notifications.ts";
import { checked } from "../../platform/values/refusal.ts";
import { readStatus } from "../../timeline/status.ts";
import { Problem } from "../layout.tsx";
import { done, type Page, type PageRequest } from "../page-request.ts";
import { Act, Badge, Card, Table, Tiles } from "../parts.tsx";

const BEHIND_AFTER_S = 60;

function remedyFor({ t }: PageRequest, cause: string): string {
  if (cause === "signature_missing")
    return t("No signature header arrived. Check the proxy.", "No llegó el encabezado de firma. Revise el proxy.");
  if (cause === "signature_expired")
    return t("The clocks differ by over five minutes.", "Los relojes difieren en más de cinco minutos.");
  return t("The secret is another, or a proxy rewrote the body.", "El secreto es otro, o un proxy alteró el cuerpo.");
}

export const health: Page = {
  path: "/health",
  async show(v) {
    const { t, db, merchant } = v;
    const { events, fetches, exceptions, commands, notifications, reconciliations, alerts } = await readStatus(
      db,
      merchant,
    );
    const dead = await listNotifications(db, merchant, { state: "dead", limit: 50 });
    const [retried] = (await listNotifications(db, merchant, { state: "pending", limit: 1 })).data;
    const causes = new Map<string, { source: string; cause: string; at: string; count: number }>();
    for (const failure of v.metrics.signatureFailures) {
      const group = causes.get(failure.source + failure.cause) ?? { ...failure, count: 0 };
      causes.set(failure.source + failure.cause, { ...group, count: group.count + 1 });
    }
    const alarm = (
      label: string,
      count: number,
      href: string,
      note?: string,
    ): Parameters<typeof Tiles>[0]["tiles"][number] => [label, v.count(count), { href, note, isAlarm: count > 0 }];
    const thisWeek = t("In the last 7 days", "En los últimos 7 días");
    const { failed, overdue } = reconciliations;
    const oldest = `${t("Oldest", "El más antiguo")}: ${v.count(Math.round(events.oldest_pending_seconds))} s`;
    const resend = (label: string, id?: string) =>
      v.can("operate") && (
        <Act v={v} does="resend" fields={{ id }}>
          <button type="submit">{label}</button>
        </Act>
      );
    const body = (
      <>
        <Tiles
          tiles={[
            [
              t("Backlog", "Por procesar"),
              v.count(events.pending),
              {
                href: v.href("/events", { status: "pending" }),
                note: oldest,
                isAlarm: events.oldest_pending_seconds > BEHIND_AFTER_S,
              },
            ],
            alarm(t("Dead events", "Eventos agotados"), events.dead, v.href("/events", { status: "dead" })),
            alarm(t("Open exceptions", "Excepciones abiertas"), exceptions.open, v.href("/exceptions")),
            alarm(
              t("Unknown commands", "Órdenes inciertas"),
              commands.unknown,
              v.href("/commands", { state: "unknown" }),
            ),
          ]}
        />
        <Tiles
          tiles={[
            alarm(
              t("Failed commands", "Órdenes fallidas"),
              commands.failed,
              v.href("/commands", { state: "failed" }),
              thisWeek,
            ),
            alarm(
              t("Rejected commands", "Órdenes rechazadas"),
              commands.rejected,
              v.href("/commands", { state: "rejected" }),
              thisWeek,
            ),
            alarm(
              t("Commands held for too long", "Órdenes retenidas demasiado tiempo"),
              commands.overdue,
              v.href("/commands", { overdue: "true" }),
            ),
            [
              t("Payments to ask a gateway about", "Pagos por consultar a una pasarela"),
              v.count(fetches.pending),
              { href: v.href("/gateways"), isAlarm: Boolean(fetches.last_error), note: v.message(fetches.last_error) },
            ],
          ]}
        />
        <Tiles
          tiles={[
            alarm(
              t("Failed reconciliations", "Conciliaciones fallidas"),
              failed.length,
              v.href("/reconciliation"),
              failed.join(", "),
            ),
            alarm(
              t("Overdue reconciliations", "Conciliaciones atrasadas"),
              overdue.length,
              v.href("/reconciliation"),
              overdue.join(", "),
            ),
            [
              t("Pushes that keep failing", "Notificaciones que siguen fallando"),
              v.count(notifications.failing),
              {
                isAlarm: notifications.failing > 0,
                note: notifications.failing > 0 && v.message(retried?.last_error ?? null),
              },
            ],
          ]}
        />
        <Card
          title={t("Alerts", "Alertas")}
          aside={
            merchant.alert_url &&
            v.can("operate") && (
              <Act v={v} does="test-alert">
                <button type="submit">{t("Send a test", "Enviar una prueba")}</button>
              </Act>
            )
          }
        >
          <div class="stack">
            <Problem
              text={
                alerts.last_error
                  ? `${t("Alerts that are not delivered", "Alertas sin entregar")}: ${v.count(alerts.unsent)} (${v.message(alerts.last_error)})`
                  : undefined
              }
            />
            <p>
              {merchant.alert_url
                ? t("Trouble is sent to your chat as it happens.", "Los problemas se envían a su chat cuando ocurren.")
                : t("Nobody is alerted. Set ASIENTO_ALERT_URL.", "No se alerta a nadie. Defina ASIENTO_ALERT_URL.")}
            </p>
          </div>
        </Card>
        <Card title={t("Recent signature failures on this server", "Fallos de firma recientes en este servidor")}>
          <Table
            name={t("Signature failures", "Fallos de firma")}
            rows={[...causes.values()]}
            empty={t(
              "None since it started. If events are missing, check the URL that the sender has.",
              "Ninguno desde que arrancó. Si faltan eventos, revise la URL que tiene el remitente.",
            )}
            columns={[
              [t("Cause", "Causa"), (row) => <Badge v={v} of={row.cause} />],
              [t("Source", "Fuente"), (row) => row.source],
              [t("What to check", "Qué revisar"), (row) => remedyFor(v, row.cause)],
              [t("Latest", "Último"), (row) => v.time(row.at), "time"],
              [t("Times", "Veces"), (row) => row.count, "num"],
            ]}
          />
        </Card>
        <Card
          title={t("Dead notifications", "Notificaciones agotadas")}
          aside={
            notifications.dead > 1 &&
            resend(t(`Resend all ${notifications.dead}`, `Reenviar las ${notifications.dead}`))
          }
        >
          <Table
            name={t("Dead notifications", "Notificaciones agotadas")}
            rows={dead.data}
            empty={
              merchant.notify
                ? t(
                    "None. One appears here after three days of retries.",
                    "Ninguna. Aparecen aquí tras tres días de reintentos.",
                  )
                : t(
                    "Nothing is pushed. Set ASIENTO_NOTIFY_URL to tell your app of each change.",
                    "No se envían notificaciones. Defina ASIENTO_NOTIFY_URL para avisar a su aplicación de cada cambio.",
                  )
            }
            columns={[
              ["Id", (row) => row.id, "id"],
              [t("Type", "Tipo"), (row) => row.type, "id"],
              [t("Last error", "Último error"), (row) => v.message(row.last_error)],
              [t("Tries", "Intentos"), (row) => row.tries, "num"],
              [t("Action", "Acción"), (row) => resend(t("Resend", "Reenviar"), row.id)],
            ]}
          />
        </Card>
      </>
    );
    return { title: t("Health", "Estado"), body };
  },
  actions: {
    "test-alert": { scope: "operate", run: (v) => sendTestAlert(v.outbox.call, v.merchant).then(() => done(v)) },
    resend: {
      scope: "operate",
      run: (v, caller) =>
        resendNotifications(v.db, caller, checked(resendInput, { id: v.form.id })).then(() => done(v)),
    },
  },
};
