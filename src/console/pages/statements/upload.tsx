import type { FC } from "hono/jsx";
import { readTypedBalance } from "../../../platform/values/money.ts";
import { Refusal } from "../../../platform/values/refusal.ts";
import type { LayoutView } from "../../../reconcile/statements/layouts.ts";
import type { PreviewView } from "../../../reconcile/statements/preview.ts";
import { Accounts, Act, Field, FileField } from "../../forms.tsx";
import { doubtsOfForm } from "../../journal-parts.tsx";
import { say } from "../../messages.ts";
import { type Action, type Fields, type PageRequest, periodOf } from "../../page-request.ts";
import { Card, type Column, Notices, Table, Tiles } from "../../parts.tsx";
import { ColumnChoices, ReadingOptions } from "./options.tsx";
import { Proof } from "./parts.tsx";

function fieldsOf(v: PageRequest): Fields {
  const fields: Fields = { ...v.form, ...periodOf(v.form) };
  for (const name of ["opening_balance", "closing_balance"]) {
    const text = fields[name];
    const [, sign = "", digits = ""] = /^(-?)(.*)$/s.exec(text?.trim() ?? "") ?? [];
    const amount = text && readTypedBalance(sign + v.ungrouped(digits), fields.currency?.toUpperCase() ?? "COP");
    if (text && amount === undefined) throw new Refusal(400, "invalid_field", say.balance_mistyped({ text }));
    fields[name] = amount?.toString();
  }
  return fields;
}

const Buttons: FC<{ v: PageRequest }> = ({ v }) => (
  <>
    {v.token.personal_data && (
      <button type="submit" name="do" value="preview">
        {v.t("Preview", "Vista previa")}
      </button>
    )}
    <button type="submit" class="primary">
      {v.t("Upload and match", "Subir y conciliar")}
    </button>
  </>
);

const Target: FC<{ v: PageRequest; from: Fields; layouts: LayoutView[] }> = ({ v, from, layouts }) => (
  <>
    <Field label={v.t("Account", "Cuenta")} name="account" list="accounts" from={from} required />
    <Field
      label={v.t("Layout", "Formato")}
      name="layout"
      from={from}
      options={[
        ["", v.t("The account's, or automatic", "El de la cuenta, o automático")],
        ...[...new Set(layouts.map(({ name }) => name))].map((name): [string, string] => [
          name,
          name === "none" ? v.t("None", "Ninguno") : name,
        ]),
      ]}
    />
  </>
);

export const UploadForm: FC<{ v: PageRequest; accounts: string[]; layouts: LayoutView[] }> = ({
  v,
  accounts,
  layouts,
}) => {
  const cash = accounts.filter((name) => name.startsWith("assets"));
  const from = { currency: "COP", ...v.form };
  return (
    <Act v={v} does="upload" class="stack" hasFile>
      <div class="row">
        <FileField v={v} />
        <Target v={v} from={from} layouts={layouts} />
        <Buttons v={v} />
      </div>
      <details open={Boolean(v.form.account)}>
        <summary>{v.t("Options", "Opciones")}</summary>
        <ReadingOptions v={v} from={from} />
      </details>
      <Accounts v={v} names={cash} />
    </Act>
  );
};

const Lines: FC<{ v: PageRequest; preview: PreviewView }> = ({ v, preview }) => (
  <>
    <Tiles
      tiles={[
        [v.t("Lines", "Líneas"), v.count(preview.lines)],
        [v.t("Money in", "Entradas"), v.money(preview.total_in, preview.currency)],
        [v.t("Money out", "Salidas"), v.money(preview.total_out, preview.currency)],
      ]}
    />
    <Proof v={v} of={preview} />
    <Card title={v.t("The first lines, as they were read", "Las primeras líneas, como se leyeron")}>
      <Table
        name={v.t("Lines", "Líneas")}
        rows={preview.first_lines}
        empty=""
        columns={[
          [v.t("Row", "Fila"), (line) => line.row, "num"],
          [v.t("Date", "Fecha"), (line) => v.day(line.date), "time"],
          [v.t("Reference", "Referencia"), (line) => line.reference, "id"],
          [v.t("Description", "Descripción"), (line) => line.description],
          [v.t("Amount", "Valor"), (line) => v.money(line.amount, preview.currency), "num"],
        ]}
      />
    </Card>
  </>
);

async function showPreview(v: PageRequest, file: Uint8Array) {
  const { t, form } = v;
  const preview = await v.ask("previewBankStatement", { query: fieldsOf(v), file });

  const { data: layouts } = await v.ask("listStatementLayouts");
  const headingOf = ({ number, heading, role }: PreviewView["columns"][number]) =>
    `${number}. ${heading}${role ? ` (${v.word(role)})` : ""}`;
  const doubts = await doubtsOfForm(v);
  const shown = (
    <>
      <Notices v={v} of={doubts} tone="warn" />
      {!preview.problem && <Lines v={v} preview={preview} />}
      {preview.rows.length > 0 && (
        <Card title={t("The file, as it stands", "El archivo, tal como viene")}>
          <Table
            name={t("Rows", "Filas")}
            rows={preview.rows}
            empty=""
            columns={[
              [t("Row", "Fila"), ({ row }) => row, "num"],
              ...preview.columns.map(
                (column): Column<PreviewView["rows"][number]> => [
                  headingOf(column),
                  ({ cells }) => cells[column.number - 1],
                  "time",
                ],
              ),
            ]}
          />
        </Card>
      )}
      <Act v={v} does="upload" class="card stack" hasFile>
        <input type="hidden" name="previewed_account" value={form.account} />
        <h2>{t("Nothing is stored yet", "Aún no se ha guardado nada")}</h2>
        <div class="row">
          <Target v={v} from={form} layouts={layouts} />
          <Field label={t("Save this layout as", "Guardar este formato como")} name="save_layout" from={form} />
          <Buttons v={v} />
        </div>
        <ColumnChoices v={v} columns={preview.columns} />
        <details open={Boolean(preview.problem) || form.do === "upload"}>
          <summary>{t("Options", "Opciones")}</summary>
          <ReadingOptions v={v} from={form} />
        </details>
        <Accounts v={v} names={[]} />
      </Act>
    </>
  );
  return { shown, problem: preview.problem };
}

export const uploadActions: Record<string, Action> = {
  preview: {
    async run(v, file) {
      const { shown, problem } = await showPreview(v, file);
      return { shown: [problem && <Notices v={v} of={[problem]} tone="bad" />, shown] };
    },
  },
  upload: {
    uploadsTo: "uploadBankStatement",
    // A preview asks about a new account by itself.
    doubts: async (v) => (v.token.personal_data ? [] : doubtsOfForm(v)),
    async run(v, file) {
      const isUnconfirmed = v.token.personal_data && v.form.account !== v.form.previewed_account;
      if (isUnconfirmed && (await doubtsOfForm(v)).length) return { shown: (await showPreview(v, file)).shown };
      try {
        return v.href(
          `/reconciliation/statements/${(await v.ask("uploadBankStatement", { query: fieldsOf(v), file })).id}`,
        );
      } catch (error) {
        if (error instanceof Refusal && v.token.personal_data)
          v.result = (await showPreview(v, file).catch(() => undefined))?.shown;
        throw error;
      }
    },
  },
};
