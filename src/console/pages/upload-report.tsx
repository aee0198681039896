import type { FC } from "hono/jsx";
import { settlingSources } from "../../merchants/settling.ts";
import { REPORT_ROLES } from "../../reconcile/gateways/options.ts";
import type { Sample } from "../../sheets/read/isolated.ts";
import { Act, Field, FileField } from "../forms.tsx";
import type { PageRequest } from "../page-request.ts";
import type { Column } from "../parts.tsx";
import { Card, capital, Table } from "../parts.tsx";
import { TextOptions } from "./statements/options.tsx";

const roleLabel = (v: PageRequest, role: string): string =>
  role === "fee" ? v.t("Fee", "Comisión") : capital(v.word(role));

/** The file's first rows, and for each role a choice among its columns. */
const ReportColumns: FC<{ v: PageRequest; sample: Sample }> = ({ v, sample: { columns, rows } }) => {
  const options = columns.map(({ number, heading }): [string, string] => [
    heading || `${number}`,
    heading || `${number}`,
  ]);
  const found = (role: string) =>
    columns
      .filter((column) => column.role === role)
      .map(({ heading }) => heading)
      .join(" + ");
  return (
    <>
      <Table
        name={v.t("The file's first rows", "Primeras filas del archivo")}
        rows={rows}
        empty=""
        columns={options.map(
          ([heading], index): Column<Sample["rows"][number]> => [heading, ({ cells }) => cells[index]],
        )}
      />
      <div class="row">
        {REPORT_ROLES.map((role) => (
          <Field
            label={roleLabel(v, role)}
            name={`${role}_column`}
            from={v.form}
            options={[["", found(role) || "—"], ...options]}
          />
        ))}
      </div>
    </>
  );
};

export const UploadReport: FC<{ v: PageRequest; sample?: Sample | undefined }> = ({ v, sample }) => {
  const { t } = v;
  const { carried } = v.form;
  const from = { source: v.query.source, ...v.form };
  return (
    <Card title={t("Book a settlement report", "Contabilizar un reporte de liquidación")}>
      <Act v={v} does="upload" class="stack" hasFile>
        <div class="row">
          <FileField v={v} />
          <Field
            label={t("Gateway", "Pasarela")}
            name="source"
            from={from}
            options={[
              ["", t("Choose…", "Elija…")],
              ...settlingSources(v.merchant).map(({ name }): [string, string] => [name, name]),
            ]}
            required
          />
        </div>
        {sample?.columns[0] && <ReportColumns v={v} sample={sample} />}
        <details open={Boolean(carried)}>
          <summary>{t("Options", "Opciones")}</summary>
          <div class="row">
            <TextOptions v={v} from={from} />
            <Field
              label={t("The file's own types", "Tipos propios del archivo")}
              name="types"
              from={from}
              placeholder={t("Venta QR=sale", "Venta QR=venta")}
            />
            <Field label={t("Columns to ignore", "Columnas que se ignoran")} name="ignore_columns" from={from} />
            <Field label={t("Zone of its times", "Zona de sus horas")} name="zone" from={from} placeholder="UTC-5" />
          </div>
        </details>
        <p class="tools">
          <button type="submit" name="dry_run" value="true">
            {t("Only check it", "Solo revisarlo")}
          </button>
          <button type="submit" class="primary">
            {t("Book it", "Contabilizarlo")}
          </button>
        </p>
      </Act>
    </Card>
  );
};
