import { sourceOf } from "../../merchants/merchant.ts";
import { PROVIDERS } from "../../providers/all.ts";
import { Act, Field } from "../forms.tsx";
import { accountNames } from "../journal-parts.tsx";
import { Problem } from "../layout.tsx";
import { done, type Page, type PageRequest, paramsOf, periodOf } from "../page-request.ts";
import { Badge, Card, Find, orBlank, Table, Tiles } from "../parts.tsx";
import { UploadForm, uploadActions } from "./statements/upload.tsx";

const periodText = (v: PageRequest, { from, to }: { from: string; to: string }): string =>
  `${v.date(from)} – ${v.date(new Date(Date.parse(to) - 1).toISOString())}`;

export const reconciliation: Page = {
  path: "/reconciliation",
  async show(v) {
    const { t, merchant } = v;
    if (v.result) return { title: t("Preview of the statement", "Vista previa del extracto"), body: v.result };
    const { data: layouts } = await v.ask("listStatementLayouts");
    const saved = layouts.filter(({ account }) => account);
    const runs = await v.ask("listReconciliations", { query: { limit: 10 } });
    const statements = await v.ask("listBankStatements", { query: { limit: 24 } });
    const sources = [...merchant.sources.values()]
      .filter(({ api }) => api)
      .map(({ name }): [string, string] => [name, name]);
    const from = v.form.do === "run" ? v.form : {};
    const body = (
      <>
        <Card title={t("Against Mono or a gateway", "Contra Mono o una pasarela")}>
          {v.may("startReconciliation") && sources.length > 0 && (
            <Act v={v} does="run" class="row stack">
              <Field label={t("Source", "Fuente")} name="source" from={from} options={sources} />
              <Field label={t("From", "Desde")} name="from" type="date" from={from} />
              <Field label={t("Through", "Hasta")} name="through" type="date" from={from} />
              <button type="submit" class="primary">
                {t("Reconcile", "Conciliar")}
              </button>
            </Act>
          )}
          <Table
            name={t("Runs", "Conciliaciones")}
            rows={runs.data}
            empty={
              sources.length
                ? t(
                    "No run yet. Without dates, one covers the last days.",
                    "Aún no hay conciliaciones. Sin fechas, cubre los últimos días.",
                  )
                : t(
                    "Set MONO_API_URL and MONO_API_KEY to reconcile with Mono each day.",
                    "Defina MONO_API_URL y MONO_API_KEY para conciliar con Mono cada día.",
                  )
            }
            columns={[
              [
                t("Started", "Inicio"),
                (run) => <a href={v.href(`/reconciliation/runs/${run.id}`)}>{v.time(run.created_at)}</a>,
                "time",
              ],
              [t("Period", "Periodo"), (run) => periodText(v, run), "time"],
              [t("Source", "Fuente"), (run) => run.source],
              [t("State", "Estado"), (run) => <Badge v={v} of={run.state} />],
              [t("Compared", "Comparados"), (run) => v.count(run.compared), "num"],
              [t("Healed", "Corregidas"), (run) => v.count(run.counts.healed), "num"],
              [t("Open", "Abiertas"), (run) => v.count(run.counts.open), "num"],
            ]}
          />
        </Card>
        <Card title={t("Against a bank statement", "Contra un extracto")}>
          {v.may("uploadBankStatement") && <UploadForm v={v} accounts={await accountNames(v)} layouts={layouts} />}
          <Table
            name={t("Statements", "Extractos")}
            rows={statements.data}
            empty={t(
              "No statement yet. Upload one as CSV or XLSX to find fees, GMF and missed deposits.",
              "Aún no hay extractos. Suba uno en CSV o XLSX para hallar comisiones, GMF y depósitos faltantes.",
            )}
            columns={[
              [
                t("Period", "Periodo"),
                (row) => (
                  <a href={v.href(`/reconciliation/statements/${row.id}`)}>
                    {v.day(row.first_day)} – {v.day(row.last_day)}
                  </a>
                ),
                "time",
              ],
              [t("Account", "Cuenta"), (row) => row.account, "id"],
              [t("Lines", "Líneas"), (row) => v.count(row.lines), "num"],
              [t("Matched", "Conciliadas"), (row) => v.count(row.matched), "num"],
              [t("Differences", "Diferencias"), (row) => v.count(row.difference_count), "num"],
              [t("Proved", "Comprobado"), (row) => (row.proved ? t("Yes", "Sí") : "No"), "time"],
            ]}
          />
        </Card>
        {v.may("removeStatementLayout") && saved.length > 0 && (
          <Act v={v} does="forget">
            <Field
              label={t("Saved layouts", "Formatos guardados")}
              name="name"
              from={{}}
              options={saved.map(({ name, account }) => [name, `${name} (${account})`])}
            />
            <button type="submit">{t("Forget it", "Olvidarlo")}</button>
          </Act>
        )}
      </>
    );
    return { title: t("Reconciliation", "Conciliación"), body };
  },
  actions: {
    run: {
      run: async (v) =>
        v.href(
          `/reconciliation/runs/${(await v.ask("startReconciliation", { body: { source: v.form.source, ...periodOf(v.form) } })).id}`,
        ),
    },
    forget: { run: (v) => v.ask("removeStatementLayout", { params: { name: v.form.name } }).then(() => done(v)) },
    ...uploadActions,
  },
};

export const run: Page = {
  path: "/reconciliation/runs/:id",
  section: "/reconciliation",
  async show(v) {
    const { t } = v;
    const { id, source, from, to, state, progress, error, compared, counts, differences, balances } = await v.ask(
      "getReconciliation",
      { params: paramsOf(v) },
    );
    const title = `${t("Reconciliation", "Conciliación")} #${id}`;
    const { title: provider, gateway } = PROVIDERS[sourceOf(v.merchant, source).provider];
    const atProvider = t(`At ${provider}`, `En ${provider}`);
    const period = (
      <p class="quiet">
        {source} · {periodText(v, { from, to })}
      </p>
    );
    if (state === "running" || state === "canceled") {
      const sofar = v.count(Number(/\d+/.exec(progress ?? "")?.[0] ?? 0));
      if (state === "running") v.c.header("refresh", "2");
      const body = (
        <>
          {period}
          <p class="notice" role="status">
            {state === "running"
              ? t(
                  `Comparing with ${provider}: ${sofar} so far. This page reloads by itself.`,
                  `Comparando con ${provider}: van ${sofar}. Esta página se actualiza sola.`,
                )
              : t("It was canceled. What it had healed stays.", "Se canceló. Lo que alcanzó a corregir se conserva.")}
          </p>
          {state === "running" && v.may("cancelReconciliation") && (
            <Act v={v} does="cancel">
              <button type="submit">{t("Cancel the run", "Cancelar la conciliación")}</button>
            </Act>
          )}
        </>
      );
      return { title, body };
    }
    const side = (of: (typeof differences)[number]["ours"]) =>
      of ? `${v.word(of.state)} · ${v.money(of.amount, of.currency)}` : "—";
    const body = (
      <>
        {period}
        <Problem
          text={
            error
              ? `${t("This run is incomplete", "Esta conciliación está incompleta")}: ${v.message(error)}`
              : undefined
          }
        />
        <Tiles
          tiles={[
            [t("Compared", "Comparados"), v.count(compared)],
            [t("Healed", "Corregidas"), v.count(counts.healed)],
            [t("Open", "Abiertas"), v.count(counts.open), { href: v.href("/exceptions"), isAlarm: counts.open > 0 }],
          ]}
        />
        <Card title={t("Differences", "Diferencias")}>
          <Table
            name={t("Differences", "Diferencias")}
            rows={differences}
            empty={
              error
                ? t(
                    "None in what could be read. Mend the cause and run it again.",
                    "Ninguna en lo que se pudo leer. Corrija la causa y repítala.",
                  )
                : balances.some(({ gap }) => gap !== "0")
                  ? t(
                      `None in what ${provider} lists, but the balance has a gap: see below.`,
                      `Ninguna en lo que ${provider} lista, pero el saldo tiene una brecha: véala abajo.`,
                    )
                  : t(
                      `The books agree with all that ${provider} lists.`,
                      `Los libros coinciden con todo lo que ${provider} informa.`,
                    )
            }
            columns={[
              [
                t("Difference", "Diferencia"),
                (row) => (
                  <>
                    <Badge v={v} of={row.kind} /> {row.healed && <Badge v={v} of="healed" />}
                  </>
                ),
                "time",
              ],
              [t("Resource", "Recurso"), (row) => <Find v={v} text={row.resource_id} />, "id"],
              [t("In the books", "En los libros"), (row) => side(row.ours)],
              [atProvider, (row) => (row.kind === "lookalike" ? v.message(row.message) : side(row.theirs))],
            ]}
          />
        </Card>
        <Card title={t("Balances", "Saldos")}>
          <Table
            name={t("Balances", "Saldos")}
            rows={balances}
            empty={t(`No balance was read from ${provider}.`, `No se leyó ningún saldo de ${provider}.`)}
            columns={[
              [t("Account", "Cuenta"), (row) => row.account, "id"],
              [atProvider, (row) => v.money(row.at_provider, row.currency), "num"],
              [t("In the books", "En los libros"), (row) => v.money(row.in_books, row.currency), "num"],
              [t("Gap", "Brecha"), (row) => v.money(row.gap, row.currency), "num"],
              [t("Pending in", "Por recibir"), (row) => orBlank(v, row.pending_in, row.currency), "num"],
              [t("Pending out", "Por pagar"), (row) => orBlank(v, row.pending_out, row.currency), "num"],
            ]}
          />
          <p class="more quiet">
            {gateway
              ? t(
                  "A gap is money from before the periods that were reconciled. Reconcile from an earlier date, or post the opening balance.",
                  "Una brecha es dinero anterior a los periodos conciliados. Concilie desde una fecha anterior, o registre el saldo inicial.",
                )
              : t(
                  "Mono lists no deposits, fees or GMF: a missed one shows only as a gap here, and in a statement.",
                  "Mono no lista depósitos, comisiones ni GMF: si falta uno, solo se ve aquí como brecha, y en un extracto.",
                )}
          </p>
        </Card>
      </>
    );
    return { title, body };
  },
  actions: {
    cancel: {
      run: (v) => v.ask("cancelReconciliation", { params: paramsOf(v) }).then(() => done(v)),
    },
  },
};
