import type { Child, FC } from "hono/jsx";
import { settlingSources } from "../../merchants/settling.ts";
import { untilProcessed } from "../../posting/queue.ts";
import type { GatewaysView } from "../../reconcile/gateways/report.ts";
import type { SettlementView } from "../../reconcile/gateways/upload.ts";
import { voiding } from "../correcting.ts";
import { Field, Filters } from "../forms.tsx";
import { type Page, type PageRequest, periodOf } from "../page-request.ts";
import { Card, type Column, Notices, orBlank, Table, Tiles } from "../parts.tsx";
import { sheetOptionsIn } from "../sheet-upload.tsx";
import { VoidPeriod } from "../void-period.tsx";
import { UploadReport } from "./upload-report.tsx";

type Row = GatewaysView["data"][number];

const Stage: FC<{ v: PageRequest; of: Row["clearing"]; currency: string }> = ({
  v,
  of: { amount, since, overdue },
  currency,
}) => (
  <>
    {orBlank(v, amount, currency)}
    {since && <div class="quiet">{`${v.t("since", "desde el")} ${v.date(since)}`}</div>}
    {overdue !== "0" && (
      <div>
        <span class="badge bad">{`${v.money(overdue, currency)} ${v.t("overdue", "atrasados")}`}</span>
      </div>
    )}
  </>
);

const Totals: FC<{ v: PageRequest; of: SettlementView }> = ({
  v,
  of: { rows, new_rows, dry_run, first_day, last_day, totals, warnings },
}) => (
  <>
    <p class="notice good" role="status">
      {`${v.t("Rows", "Filas")}: ${v.count(rows)} (${v.day(first_day)} – ${v.day(last_day)}). `}
      {dry_run ? v.t("Nothing was stored.", "No se guardó nada.") : `${v.t("New", "Nuevas")}: ${v.count(new_rows)}.`}
    </p>
    <Notices v={v} of={warnings} />
    {totals.map(({ currency, gross, fees, withheld, net }) => (
      <Tiles
        tiles={[
          [v.t("Gross", "Bruto"), v.money(gross, currency)],
          [v.t("Fees", "Comisiones"), v.money(fees, currency)],
          [v.t("Withheld", "Retenciones"), v.money(withheld, currency)],
          [v.t("Net", "Neto"), v.money(net, currency)],
        ]}
      />
    ))}
  </>
);

export const gateways: Page = {
  path: "/gateways",
  filtered: (v) => ({
    title: v.t("Gateways", "Pasarelas"),
    filters: (
      <Filters v={v}>
        <Field label={v.t("What they kept, from", "Descuentos desde")} name="from" type="date" from={v.query} />
        <Field label={v.t("Through", "Hasta")} name="through" type="date" from={v.query} />
      </Filters>
    ),
  }),
  async show(v) {
    const { t } = v;
    const { from, data } = await v.ask("getGateways", { query: periodOf(v.query) });
    const stage = (name: "clearing" | "balance" | "in_transit") => (row: Row) => (
      <Stage v={v} of={row[name]} currency={row.currency} />
    );
    const figure = (name: "sales" | "fees" | "withheld" | "disputes") => (row: Row) => v.money(row[name], row.currency);
    const name: Column<Row> = [
      t("Gateway", "Pasarela"),
      (row) => (
        <a href={v.href("/statement", { account: `assets:${row.source}`, currency: row.currency })}>{row.source}</a>
      ),
    ];
    const body = (
      <>
        {v.result}
        <Card title={t("What they owe now", "Lo que deben hoy")}>
          <Table
            name={t("What they owe now", "Lo que deben hoy")}
            rows={data}
            empty={t(
              "No gateway has had a movement. Set its webhook's secret, and point it at Asiento.",
              "Ninguna pasarela ha tenido movimientos. Defina el secreto de su webhook y apúntelo a Asiento.",
            )}
            columns={[
              name,
              [t("Total", "Total"), (row) => v.money(row.owed, row.currency), "num"],
              [t("Not settled yet", "Por liquidar"), stage("clearing"), "num"],
              [t("In its balance", "En su saldo"), stage("balance"), "num"],
              [t("On its way to the bank", "En camino al banco"), stage("in_transit"), "num"],
            ]}
          />
          <p class="more quiet">
            {t(
              "Webhooks tell no fees, withholdings or exchange rates. What is not settled yet still includes them, until you upload the gateway's report or reconcile Stripe with its key.",
              "Los webhooks no informan comisiones, retenciones ni tasas de cambio. Lo que está por liquidar aún las incluye, hasta que suba el reporte de la pasarela o concilie Stripe con su llave.",
            )}
          </p>
        </Card>

        <Card title={`${t("What they kept, from", "Lo que descontaron, desde el")} ${v.date(from)}`}>
          <Table
            name={t("What they kept", "Lo que descontaron")}
            rows={data}
            empty={t("Nothing.", "Nada.")}
            columns={[
              name,
              [t("Sales", "Ventas"), figure("sales"), "num"],
              [t("Fees", "Comisiones"), figure("fees"), "num"],
              [t("Withheld", "Retenciones"), figure("withheld"), "num"],
              [t("Disputes", "Contracargos"), figure("disputes"), "num"],
            ]}
          />
        </Card>
        {v.may("uploadSettlement") && !v.form.carried && <UploadReport v={v} />}
        {v.may("voidEvents") && (
          <VoidPeriod
            v={v}
            title={t(
              "A report was wrong: void its rows, by their dates",
              "Un reporte estaba mal: anular sus filas, por sus fechas",
            )}
            sources={settlingSources(v.merchant).map((source) => source.name)}
          />
        )}
      </>
    );
    return { body };
  },
  actions: {
    void: voiding(({ form }) => {
      const { from, to } = periodOf(form);
      return { source: form.source, rows_from: from, rows_to: to };
    }),
    upload: {
      uploadsTo: "uploadSettlement",
      async run(v, file) {
        const query = sheetOptionsIn(v);
        /** The form again, with the file in it and its columns to choose from. */
        async function again(): Promise<Child> {
          const sample = v.may("previewSettlement")
            ? await v.ask("previewSettlement", { query, file }).catch(() => undefined)
            : undefined;

          return <UploadReport v={v} sample={sample} />;
        }
        const settlement = await v.ask("uploadSettlement", { query, file }).catch(async (error: unknown) => {
          if (file.length) v.result = await again();
          throw error;
        });
        if (settlement.dry_run)
          return {
            shown: (
              <>
                <Totals v={v} of={settlement} />
                {await again()}
              </>
            ),
          };
        v.form = {};
        await untilProcessed(v.db, v.merchant);
        return { shown: <Totals v={v} of={settlement} /> };
      },
    },
  },
};
