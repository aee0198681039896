import type { FC } from "hono/jsx";
import { addDays, todayIn } from "../../platform/values/calendar.ts";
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

const SiigoForm: FC<{ v: PageRequest; period: Checklist }> = ({ v, period: { from, through } }) => {
  const { t } = v;
  const { voucher_type, vouchers, third_party, cost_center } = v.merchant.siigo;
  const fields = { from, through, voucher_type: String(voucher_type), vouchers, third_party, cost_center };
  return (
    <form class="stack" action={v.href("/exports/journals")}>
      <input type="hidden" name="format" value="siigo" />
      <input type="hidden" name="language" value={v.language} />
      <div class="row">
        <Field label={t("From", "Desde")} name="from" type="date" from={fields} required />
        <Field label={t("Through", "Hasta")} name="through" type="date" from={fields} required />
        <Field
          label={t("A voucher for each", "Un comprobante por")}
          name="vouchers"
          from={fields}
          options={[
            ["journal", t("Journal", "Asiento")],
            ["day", t("Day", "Día")],
          ]}
        />
        <Field label={t("Voucher type", "Tipo de comprobante")} name="voucher_type" from={fields} required />
        <Field
          label={t("First number", "Primer consecutivo")}
          name="first_number"
          from={{}}
          placeholder={t("By the journal's", "Según el asiento")}
        />
        <Field label={t("Default third party", "Tercero por defecto")} name="third_party" from={fields} required />
        <Field label={t("Cost centre", "Centro de costos")} name="cost_center" from={fields} />
        <Check label={t("Leave out other currencies", "Omitir otras monedas")} name="only_pesos" from={{}} />
        <button type="submit">{t("Download for Siigo", "Descargar para Siigo")}</button>
      </div>
      <p class="notice warn">
        {t(
          "If you invoice your sales in Siigo, give income:sales the code of customers (1305) and not of income, or your income is doubled.",
          "Si factura sus ventas en Siigo, asigne a income:sales el código de clientes (1305) y no el de ingresos, o el ingreso quedará duplicado.",
        )}
      </p>
    </form>
  );
};

/** By default, last month's. */
const lastDayOf = ({ query, merchant }: PageRequest): string =>
  query.through ?? addDays(`${todayIn(merchant.time_zone).slice(0, 8)}01`, -1);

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
                <button type="submit">{t("Verify now", "Verificar ahora")}</button>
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
        {v.token.personal_data && (
          <Card title="Siigo Nube">
            <SiigoForm v={v} period={checklist} />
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
        v.href(v.path, { through: v.query.through, verification: (await v.ask("startVerification")).id }),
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
