import type { FC } from "hono/jsx";
import { addDays, monthStartOf, todayIn } from "../../platform/values/calendar.ts";
import { Refusal } from "../../platform/values/refusal.ts";
import type { Checklist } from "../../status/checklist.ts";
import { Act, Check, Correction, Field, Filters } from "../forms.tsx";
import { say } from "../messages.ts";
import type { Page, PageRequest } from "../page-request.ts";
import { Card, Notices, Table } from "../parts.tsx";

const PROBLEMS_SHOWN = 20;

const Checks: FC<{ v: PageRequest; of: Checklist }> = ({ v, of: { checks, through } }) => {
  const { t } = v;
  const places: Record<Checklist["checks"][number]["check"], [label: string, href?: string]> = {
    pending_events: [t("Every event is processed", "Todos los eventos están procesados"), v.href("/health")],
    open_exceptions: [t("No exception is open", "No hay excepciones abiertas"), v.href("/exceptions")],
    unknown_payouts: [t("No payout is unknown", "No hay pagos inciertos"), v.href("/commands", { state: "unknown" })],
    unapplied_money: [t("No money is unapplied", "No hay dinero sin aplicar"), v.href("/balances", { as_of: through })],
    accounts_reconciled: [t("Each account is reconciled", "Cada cuenta está conciliada"), v.href("/reconciliation")],
    last_verification: [t("The books are verified", "Los libros están verificados")],
  };
  return (
    <Table
      name={t("Checklist", "Lista de cierre")}
      rows={checks}
      empty=""
      columns={[
        [
          t("State", "Estado"),
          ({ ok }) => (
            <span class={ok ? "badge good" : "badge warn"}>{ok ? t("Done", "Listo") : t("To do", "Falta")}</span>
          ),
        ],
        [
          t("Check", "Revisión"),
          ({ check }) => (places[check][1] ? <a href={places[check][1]}>{places[check][0]}</a> : places[check][0]),
        ],
        [t("What is left", "Qué falta"), ({ problems }) => problems.map((problem) => <p>{v.message(problem)}</p>)],
      ]}
    />
  );
};

/** By default, last month's. */
const lastDayOf = ({ query, merchant }: PageRequest): string =>
  query.through ?? addDays(monthStartOf(todayIn(merchant.time_zone)), -1);

export const close: Page = {
  path: "/close",
  filtered: (v) => ({
    title: v.t("Close a period", "Cierre del periodo"),
    filters: (
      <Filters v={v}>
        <Field
          label={v.t("Last day of the period", "Último día del periodo")}
          name="through"
          type="date"
          from={{ through: lastDayOf(v) }}
        />
      </Filters>
    ),
  }),
  async show(v) {
    const { t } = v;
    const through = lastDayOf(v);
    const run = v.query.verification
      ? await v.ask("getVerification", { params: { id: v.query.verification } })
      : undefined;
    if (run?.state === "running") v.c.header("refresh", "1");
    const checklist = await v.ask("getChecklist", { query: { through } });
    const { data: closings } = await v.ask("listClosings", { query: { limit: 50 } });
    const latest = closings.find(({ reopening }) => !reopening);
    const isOpen = through > (latest?.through ?? "");
    const body = (
      <>
        {run?.state === "running" && <p class="notice">{t("Verifying the books…", "Verificando los libros…")}</p>}
        {run?.ok && (
          <p class="notice good">{t("The books and their seals are right.", "Los libros y sus sellos están bien.")}</p>
        )}
        <Notices
          v={v}
          of={
            run?.problems.slice(0, PROBLEMS_SHOWN).map(({ subject, message }) => `${subject}: ${v.message(message)}`) ??
            []
          }
          tone="bad"
        />
        <Card
          title={`${v.day(checklist.from)} – ${v.day(through)}`}
          aside={
            v.may("startVerification") && (
              <Act v={v} does="verify">
                <button type="submit" name="since_seal" value="true">
                  {t("Verify now", "Verificar ahora")}
                </button>
                {latest && (
                  <button type="submit">{t("Verify closed periods too", "Verificar también lo cerrado")}</button>
                )}
              </Act>
            )
          }
        >
          <Checks v={v} of={checklist} />
        </Card>
        {v.may("closePeriod") && isOpen && (
          <Act v={v} does="close" class="card stack" fields={{ through }}>
            <Notices v={v} of={checklist.warnings} tone="warn" />
            {!checklist.ready && (
              <>
                <p class="notice warn">{t("Some checks have not passed.", "Aún faltan revisiones.")}</p>
                <Check label={t("Close it anyway", "Cerrar de todos modos")} name="force" from={v.form} required />
                <Field label={t("Why it cannot wait", "Por qué no puede esperar")} name="note" from={v.form} required />
              </>
            )}
            <Check
              label={t(
                `I understand that nothing more can be posted through ${v.day(through)}`,
                `Entiendo que no se podrá registrar nada más hasta el ${v.day(through)}`,
              )}
              name="confirmed"
              from={{}}
              required
            />
            <p>
              <button type="submit" class="primary">
                {t("Close the period", "Cerrar el periodo")}
              </button>
            </p>
          </Act>
        )}
        {latest && (
          <Card title={t(`The seal through ${v.day(latest.through)}`, `El sello hasta el ${v.day(latest.through)}`)}>
            <div class="stack">
              <p class="seal">{latest.seal}</p>
              <p class="quiet">
                {t(
                  "Keep it outside Asiento. With it, anyone can prove that the period has not changed.",
                  "Guárdelo fuera de Asiento. Con él, cualquiera puede probar que el periodo no ha cambiado.",
                )}
              </p>
              {v.may("startVerification") && (
                <Act v={v} does="verify">
                  <Field label={t("A seal that you kept", "Un sello que guardó")} name="seal" from={v.form} required />
                  <button type="submit">{t("Check it", "Comprobarlo")}</button>
                </Act>
              )}
              {v.may("listVoucherRuns") && (
                <p>
                  <a href={v.href("/vouchers", { through: latest.through })}>
                    {t("Hand the period to Siigo or Alegra", "Llevar el periodo a Siigo o Alegra")}
                  </a>
                </p>
              )}
            </div>
          </Card>
        )}
        <Card title={t("Closed periods", "Periodos cerrados")}>
          <Table
            name={t("Closed periods", "Periodos cerrados")}
            rows={closings}
            empty={t("No period is closed.", "Ningún periodo está cerrado.")}
            columns={[
              [t("Through", "Hasta"), (row) => v.day(row.through), "time"],
              [t("Closed", "Se cerró"), (row) => v.time(row.closed_at), "time"],
              [t("By", "Por"), (row) => row.closed_by],
              [t("Note", "Nota"), (row) => [row.forced && t("Forced", "Forzado"), row.note].filter(Boolean).join(": ")],
              [
                t("Seal", "Sello"),
                ({ seal, replaced_seal }) => (
                  <span title={seal ?? ""}>
                    {seal?.slice(0, 12)}
                    {replaced_seal && `, ${t("in place of", "en lugar de")} ${replaced_seal.slice(0, 12)}`}
                  </span>
                ),
                "id",
              ],
              [
                t("For the auditor", "Para el auditor"),
                ({ through: day, reopening }) =>
                  !reopening && (
                    <a href={v.href("/exports/pack", { through: day, language: v.language })}>
                      {t("Download the pack", "Descargar el paquete")}
                    </a>
                  ),
              ],
              [
                t("Reopened", "Se reabrió"),
                ({ reopening }) =>
                  reopening && [v.time(reopening.at), reopening.by, reopening.note].filter(Boolean).join(" · "),
              ],
            ]}
          />
        </Card>
        {latest && v.may("reopenPeriod") && (
          <Correction
            v={v}
            does="reopen"
            fields={{ through: latest.through }}
            title={t("Reopen the latest closing", "Reabrir el último cierre")}
            button={t("Reopen", "Reabrir")}
          />
        )}
      </>
    );
    return { body };
  },
  actions: {
    verify: {
      run: async (v) =>
        v.href(v.path, {
          through: v.query.through,
          verification: (
            await v.ask("startVerification", { body: { seal: v.form.seal, since_seal: Boolean(v.form.since_seal) } })
          ).id,
        }),
    },
    reopen: {
      needs: "reopenPeriod",
      doubts: async ({ form }) => [say.reopening_period({ through: form.through })],
      async run(v) {
        const { through } = await v.ask("reopenPeriod", { body: { through: v.form.through, note: v.form.note } });
        return v.href(v.path, { through, done: 1 });
      },
    },
    close: {
      async run(v) {
        if (!v.form.confirmed) throw new Refusal(400, "invalid_field", say.not_confirmed());
        const { through } = await v.ask("closePeriod", {
          body: { through: v.form.through, force: Boolean(v.form.force), note: v.form.note },
        });
        return v.href(v.path, { through, done: 1 });
      },
    },
  },
};
