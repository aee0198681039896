import type { FC } from "hono/jsx";
import { PESOS } from "../../accounting/vouchers/lines.ts";
import type { VoucherRunView } from "../../accounting/vouchers/run.ts";
import { VOUCHER_TARGETS } from "../../merchants/voucher-settings.ts";
import { addDays, monthStartOf, todayIn } from "../../platform/values/calendar.ts";
import { filled } from "../context.ts";
import { Act, Check, Field } from "../forms.tsx";
import type { Fields, Page, PageRequest } from "../page-request.ts";
import { done } from "../page-request.ts";
import { Badge, Card, capital, Empty, Table } from "../parts.tsx";
import { sheetOptionsIn } from "../sheet-upload.tsx";

/** The options that a file and a run share, as they were last used. */
const SharedOptions: FC<{ v: PageRequest; from: Fields }> = ({ v: { t }, from }) => (
  <>
    <Field label={t("From", "Desde")} name="from" type="date" from={from} />
    <Field label={t("Through", "Hasta")} name="through" type="date" from={from} required />
    <Field
      label={t("A voucher for each", "Un comprobante por")}
      name="vouchers"
      from={from}
      options={[
        ["journal", t("Journal", "Asiento")],
        ["day", t("Day", "Día")],
      ]}
    />
    <Field
      label={t("Sales", "Las ventas")}
      name="sales_invoiced"
      from={from}
      options={[
        ["true", t("Are invoiced there: to customers", "Se facturan allí: van a clientes")],
        ["false", t("Are not invoiced there: to income", "No se facturan allí: van a ingresos")],
      ]}
    />
    <Field
      label={t("Payers", "Los pagadores")}
      name="name_payers"
      from={from}
      options={[
        ["true", t("Under their own documents", "Con su propio documento")],
        ["false", t("Under the default third party", "Con el tercero por defecto")],
      ]}
    />
    <Field label={t("Default third party", "Tercero por defecto")} name="third_party" from={from} required />
    <Field label={t("Voucher type in Siigo", "Tipo de comprobante en Siigo")} name="voucher_type" from={from} />
    <Field label={t("Cost centre", "Centro de costos")} name="cost_center" from={from} />
    <Check label={t("Leave out other currencies", "Omitir otras monedas")} name="only_pesos" from={from} />
  </>
);

const Runs: FC<{ v: PageRequest; runs: VoucherRunView[] }> = ({ v, runs }) => {
  const { t } = v;
  function outcomeOf({ id, state, input, vouchers, sent, problems, error }: VoucherRunView) {
    if (state === "running")
      return (
        v.may("cancelVoucherRun") && (
          <Act v={v} does="cancel" fields={{ id }}>
            <button type="submit">{t("Stop", "Detener")}</button>
          </Act>
        )
      );
    if (problems.length) return problems.map((problem) => <p>{v.message(problem)}</p>);
    if (input.dry_run && state === "done")
      return t(
        `Nothing is missing. Vouchers to send: ${vouchers}.`,
        `No falta nada. Comprobantes por enviar: ${vouchers}.`,
      );
    return [
      state !== "canceled" && t(`Sent: ${sent} of ${vouchers}.`, `Enviados: ${sent} de ${vouchers}.`),
      v.message(error),
    ]
      .filter(Boolean)
      .join(" ");
  }
  return (
    <Table
      name={t("Runs", "Envíos")}
      rows={runs}
      empty={t("Nothing has been sent yet.", "Aún no se ha enviado nada.")}
      columns={[
        [t("When", "Cuándo"), (row) => v.time(row.created_at), "time"],
        [
          t("What", "Qué"),
          ({ input }) =>
            `${input.dry_run ? t("Check", "Revisión") : t("Sending", "Envío")}: ${capital(input.target ?? "")}, ${v.day(input.through ?? "")}`,
        ],
        [t("State", "Estado"), (row) => <Badge v={v} of={row.state} />],
        [t("Result", "Resultado"), outcomeOf],
      ]}
    />
  );
};

export const vouchersPage: Page = {
  path: "/vouchers",
  async show(v) {
    const { t, merchant } = v;
    const { data: runs } = await v.ask("listVoucherRuns", { query: { limit: 20 } });
    const [last] = runs;
    if (last?.state === "running" && !v.form.do) v.c.header("refresh", "2");
    const targets = VOUCHER_TARGETS.filter((target) => merchant.voucher_logins[target]);
    const through = v.query.through ?? addDays(monthStartOf(todayIn(merchant.time_zone)), -1);
    const settings = {
      ...merchant.siigo,
      ...merchant[last?.input.target ?? targets[0] ?? "siigo"],
      through,
      ...last?.input,
      ...v.query,
      only_pesos: last?.input.currency,
    };
    const usual = filled(
      Object.entries(settings).map(([name, value]) => [name, typeof value === "boolean" ? `${value}` : value]),
    );
    const from = v.form.do === "send" ? v.form : usual;
    const body = (
      <>
        <Card title={t("Through its API", "Por su API")}>
          {targets.length && v.may("startVouchers") ? (
            <Act v={v} does="send" class="stack">
              <div class="row">
                <Field
                  label={t("Program", "Programa")}
                  name="target"
                  from={from}
                  options={targets.map((target) => [target, capital(target)])}
                />
                <SharedOptions v={v} from={from} />
                <Field
                  label={t("What was downloaded as a file", "Lo que se descargó en archivo")}
                  name="exported"
                  from={v.form}
                  options={[
                    ["", t("Ask", "Preguntar")],
                    ["skip", t("Was imported: leave it out", "Se importó: omitirlo")],
                    ["send", t("Was not imported: send it", "No se importó: enviarlo")],
                  ]}
                />
                <Check
                  label={t("Also the opening balances", "También los saldos iniciales")}
                  name="opening_balances"
                  from={v.form}
                />
              </div>
              <p class="tools">
                <button type="submit" name="dry_run" value="true">
                  {t("See what is missing", "Ver qué falta")}
                </button>
                <button type="submit" class="primary">
                  {t("Send what it does not have", "Enviar lo que no tiene")}
                </button>
              </p>
            </Act>
          ) : (
            !targets.length && (
              <Empty>
                {t(
                  "Whoever runs Asiento must first give it the credentials of Siigo or Alegra.",
                  "Quien administra Asiento debe darle primero las credenciales de Siigo o de Alegra.",
                )}
              </Empty>
            )
          )}
          {targets.length + runs.length > 0 && <Runs v={v} runs={runs} />}
        </Card>
        <Card title={t("As a file for Siigo Nube", "Como archivo para Siigo Nube")}>
          <form class="stack" action={v.href("/exports/journals")}>
            <input type="hidden" name="format" value="siigo" />
            <input type="hidden" name="language" value={v.language} />
            <div class="row">
              <SharedOptions v={v} from={{ ...usual, through, from: monthStartOf(through) }} />
              <Field
                label={t("First number", "Primer consecutivo")}
                name="first_number"
                from={{}}
                placeholder={t("By the journal's", "Según el asiento")}
              />
              <button type="submit">{t("Download for Siigo", "Descargar para Siigo")}</button>
            </div>
          </form>
        </Card>
      </>
    );
    return { title: t("Siigo and Alegra", "Siigo y Alegra"), body };
  },
  actions: {
    send: {
      async run(v) {
        const { only_pesos, dry_run, opening_balances, voucher_type, ...options } = sheetOptionsIn(v);
        const flags = {
          dry_run: Boolean(dry_run),
          opening_balances: Boolean(opening_balances),
          currency: only_pesos && PESOS,
        };
        await v.ask("startVouchers", {
          body: { ...options, ...flags, voucher_type: options.target === "siigo" ? voucher_type : undefined },
        });
        return v.href(v.path);
      },
    },
    cancel: { run: (v) => v.ask("cancelVoucherRun", { params: { id: v.form.id } }).then(() => done(v)) },
  },
};
