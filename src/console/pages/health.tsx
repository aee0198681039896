import type { StatusView, Stuck } from "../../status/status.ts";
import { Act } from "../forms.tsx";
import { Problem } from "../layout.tsx";
import { done, type Page, type PageRequest } from "../page-request.ts";
import { Badge, Card, Table, Tiles, type With } from "../parts.tsx";

/** The answer to whether anything is stuck, and the way to each thing that is. */
const Verdict: With<{ stuck: StatusView["stuck"] }> = ({ v, stuck }) => {
  const { t, href } = v;
  if (!stuck.length)
    return (
      <p class="notice good" role="status">
        {t("Nothing is stuck, on any server.", "Nada está atascado, en ningún servidor.")}
      </p>
    );
  const places: Record<Stuck, [label: string, href: string]> = {
    events_behind: [
      t("Events are waiting to be posted", "Hay eventos atrasados"),
      href("/events", { status: "pending" }),
    ],
    events_dead: [
      t("Events could not be posted", "Hay eventos que no se pudieron contabilizar"),
      href("/events", { status: "dead" }),
    ],
    signatures_failing: [t("Deliveries are being refused", "Se están rechazando entregas"), "#signatures"],
    fetches_failing: [t("A gateway does not answer", "Una pasarela no responde"), href("/gateways")],
    exceptions_open: [t("Exceptions need a person", "Hay excepciones por atender"), href("/exceptions")],
    refunds_waiting: [
      t("Dismissed refunds still wait", "Hay reembolsos descartados que siguen en espera"),
      href("/exceptions", { state: "resolved", kind: "refund_waiting" }),
    ],
    commands_unposted: [
      t("Payouts were marked as paid, and have no journal", "Hay pagos marcados como hechos que no tienen asiento"),
      href("/commands", { unposted: "true" }),
    ],
    parties_waiting: [
      t("Changes of parties wait for approval", "Hay cambios de terceros por aprobar"),
      href("/parties", { state: "awaiting_approval" }),
    ],
    batches_waiting: [t("Payouts wait for approval", "Hay pagos por aprobar"), href("/batches")],
    commands_unknown: [
      t("Payouts wait for a decision", "Hay pagos que esperan una decisión"),
      href("/commands", { state: "unknown" }),
    ],
    commands_delayed: [
      t("Commands wait to be tried again", "Hay instrucciones que esperan otro intento"),
      href("/commands", { state: "queued" }),
    ],
    commands_overdue: [
      t("Commands are overdue", "Hay instrucciones atrasadas"),
      href("/commands", { overdue: "true" }),
    ],
    pushes_failing: [
      t("Your app is not taking its pushes", "Su aplicación no está recibiendo las notificaciones"),
      "#notifications",
    ],
    reconciliations_failed: [t("A reconciliation failed", "Falló una conciliación"), href("/reconciliation")],
    reconciliations_overdue: [
      t("A reconciliation is overdue", "Hay una conciliación atrasada"),
      href("/reconciliation"),
    ],
    alerts_failing: [t("Alerts are not being delivered", "Las alertas no están llegando"), "#alerts"],
  };
  return (
    <div class="notice bad" role="status">
      <h2>{t("This needs attention", "Esto necesita atención")}</h2>
      <ul class="stuck">
        {stuck.map(({ what, count }) => (
          <li>
            <a href={places[what][1]}>{`${places[what][0]} (${v.count(count)})`}</a>
          </li>
        ))}
      </ul>
    </div>
  );
};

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
    const { t, merchant } = v;
    const { events, fetches, exceptions, commands, notifications, reconciliations, alerts, signature_failures, stuck } =
      await v.ask("getStatus");
    const dead = await v.ask("listNotifications", { query: { state: "dead", limit: 50 } });
    const [retried] = (await v.ask("listNotifications", { query: { state: "pending", limit: 1 } })).data;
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
      v.may("resendNotifications") && (
        <Act v={v} does="resend" fields={{ id }}>
          <button type="submit">{label}</button>
        </Act>
      );
    const body = (
      <>
        <Verdict v={v} stuck={stuck} />
        <Tiles
          tiles={[
            [
              t("Backlog", "Por procesar"),
              v.count(events.pending),
              {
                href: v.href("/events", { status: "pending" }),
                note: oldest,
                isAlarm: stuck.some(({ what }) => what === "events_behind"),
              },
            ],
            alarm(t("Dead events", "Eventos agotados"), events.dead, v.href("/events", { status: "dead" })),
            alarm(t("Open exceptions", "Excepciones abiertas"), exceptions.open, v.href("/exceptions")),
            alarm(
              t("Unknown commands", "Instrucciones inciertas"),
              commands.unknown,
              v.href("/commands", { state: "unknown" }),
            ),
          ]}
        />
        <Tiles
          tiles={[
            alarm(
              t("Failed commands", "Instrucciones fallidas"),
              commands.failed,
              v.href("/commands", { state: "failed" }),
              thisWeek,
            ),
            alarm(
              t("Rejected commands", "Instrucciones rechazadas"),
              commands.rejected,
              v.href("/commands", { state: "rejected" }),
              thisWeek,
            ),
            alarm(
              t("Commands held for too long", "Instrucciones retenidas demasiado tiempo"),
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
              { href: "#notifications", isAlarm: notifications.failing > 0 },
            ],
          ]}
        />
        <Card
          id="alerts"
          title={t("Alerts", "Alertas")}
          aside={
            merchant.alert_url &&
            v.may("sendTestAlert") && (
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
        <Card id="signatures" title={t("Signature failures in the last day", "Fallos de firma en el último día")}>
          <Table
            name={t("Signature failures", "Fallos de firma")}
            rows={signature_failures}
            empty={t(
              "None. If events are missing, check the URL that the sender has.",
              "Ninguno. Si faltan eventos, revise la URL que tiene el remitente.",
            )}
            columns={[
              [t("Cause", "Causa"), (row) => <Badge v={v} of={row.cause} />],
              [t("Source", "Fuente"), (row) => row.source],
              [t("What to check", "Qué revisar"), (row) => remedyFor(v, row.cause)],
              [t("Latest", "Último"), (row) => v.time(row.last_at), "time"],
              [t("Times", "Veces"), (row) => row.count, "num"],
            ]}
          />
        </Card>
        <Card
          id="notifications"
          title={t("Dead notifications", "Notificaciones agotadas")}
          aside={
            notifications.dead > 1 &&
            resend(t(`Resend all ${notifications.dead}`, `Reenviar las ${notifications.dead}`))
          }
        >
          {notifications.retrying > 0 && (
            <div class="stack">
              <Problem
                text={`${t("Still being tried again", "Aún en reintento")}: ${v.count(notifications.retrying)}. ${v.message(retried?.last_error ?? null)}`}
              />
            </div>
          )}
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
    "test-alert": { run: (v) => v.ask("sendTestAlert").then(() => done(v)) },
    resend: {
      run: (v) => v.ask("resendNotifications", { body: { id: v.form.id } }).then(() => done(v)),
    },
  },
};
