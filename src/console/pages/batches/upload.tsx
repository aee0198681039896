import type { FC } from "hono/jsx";
import type { BatchRole } from "../../../payouts/columns.ts";
import { BATCH_ROLES, COLUMNS } from "../../../payouts/columns.ts";
import { RefusedRows } from "../../../payouts/from-file.ts";
import { RepeatedBatch } from "../../../payouts/repeats.ts";
import { sha256 } from "../../../platform/values/json.ts";
import type { Bank } from "../../../providers/api.ts";
import { Accounts, Act, Check, Field, FileField } from "../../forms.tsx";
import { accountNames } from "../../journal-parts.tsx";
import type { Action, PageRequest } from "../../page-request.ts";
import { Card, Table } from "../../parts.tsx";
import { sheetOptionsIn } from "../../sheet-upload.tsx";
import { TextOptions } from "../statements/options.tsx";
import { banksAt, PayingAccount } from "./paying-account.tsx";
import { Repeated } from "./repeated.tsx";

const MAX_PROBLEMS_SHOWN = 300;
const FIX = "fix:";

const Options: FC<{ v: PageRequest; accounts: string[] }> = ({ v, accounts }) => {
  const { t } = v;
  const from = v.form.do === "run" ? {} : v.form;
  return (
    <>
      <div class="row">
        <Field
          label={t("The batch's name", "Nombre del lote")}
          name="reference"
          from={from}
          placeholder={t("payroll-2026-03", "nomina-2026-03")}
          required
        />
        <PayingAccount v={v} accounts={accounts} from={from} list="cash" />
        <Field
          label={t("Ledger account", "Cuenta contable")}
          name="account"
          list="accounts"
          from={from}
          placeholder="expenses:payroll"
        />
      </div>
      <details open={Boolean(from.reference) && !v.result}>
        <summary>{t("Options, and columns by heading or number", "Opciones, y columnas por título o número")}</summary>
        <div class="row">
          <TextOptions v={v} from={from} hasDates={false} />
          <Field label={t("Bre-B account that pays", "Cuenta Bre-B que paga")} name="tenant_account_id" from={from} />
          <Field label={t("Rail", "Riel")} name="routing" from={from} placeholder="turbo" />
          <Field label={t("Repeats the batch with the id", "Repite el lote con el id")} name="repeats" from={from} />
          <Field label={t("Corrects the batch with the id", "Corrige el lote con el id")} name="corrects" from={from} />
          <Field
            label={t("Hidden rows", "Filas ocultas")}
            name="hidden_rows"
            from={from}
            options={[
              ["", t("Ask", "Preguntar")],
              ["skip", t("Leave them out", "Omitirlas")],
              ["pay", t("Pay them", "Pagarlas")],
            ]}
          />
          <Field label={t("Columns to ignore", "Columnas que se ignoran")} name="ignore_columns" from={from} />
          {BATCH_ROLES.map((role) => (
            <Field
              label={`${t("Column", "Columna")}: ${COLUMNS[role][v.language]}`}
              name={`${role}_column`}
              from={from}
            />
          ))}
        </div>
      </details>
      <Accounts v={v} names={accounts} />
    </>
  );
};

/** What was mended in the file that the form carries, but for the cells that have a box again. */
const KeptFixes: FC<{ v: PageRequest; except?: string[] }> = ({ v, except = [] }) => (
  <>
    {Object.entries(v.form).map(
      ([name, value]) =>
        name.startsWith(FIX) && !except.includes(name) && <input type="hidden" name={name} value={value} />,
    )}
    <input type="hidden" name="mended_file" value={v.form.mended_file} />
  </>
);

export const UploadBatch: FC<{ v: PageRequest; accounts: string[] }> = ({ v, accounts }) => (
  <Card
    title={v.t("New batch", "Nuevo lote")}
    aside={
      <a href={v.href("/exports/batch-template", { format: "xlsx", language: v.language })}>
        {v.t("Download the template", "Descargar la plantilla")}
      </a>
    }
  >
    <Act v={v} does="upload" class="stack" hasFile>
      <FileField v={v} />
      <KeptFixes v={v} />
      <Options v={v} accounts={accounts} />
      <p>
        <button type="submit" class="primary">
          {v.t("Check it, and keep it for approval", "Revisarlo y dejarlo para aprobación")}
        </button>
      </p>
    </Act>
  </Card>
);

/** Each bad cell with a box for its right value. The form carries the file, and what was mended before. */
const Mend: FC<{ v: PageRequest; of: RefusedRows; banks: readonly Bank[]; accounts: string[] }> = ({
  v,
  of: { problems, lines },
  banks,
  accounts,
}) => {
  const { t, form } = v;
  const byRow = new Map(lines.map(({ row, texts }) => [String(row), texts]));
  const rows = problems.slice(0, MAX_PROBLEMS_SHOWN).map(({ path, message, error_code }, index, all) => {
    const [, , row, role] = path?.split("/") ?? [];
    const isFirst = all[index - 1]?.path?.split("/")[2] !== row;
    // Another reference would pay the same person again.
    const canMend = error_code !== "reference_in_use";
    const texts = byRow.get(row ?? "");
    const payee = texts?.name ?? texts?.party ?? texts?.key;
    return {
      message,
      row,
      role,
      payee,
      written: texts?.[role as BatchRole],
      canMend,
      name: `${FIX}${row}:${role}`,
      skip: isFirst ? `${FIX}${row}:skip` : undefined,
    };
  });
  return (
    <Act v={v} does="upload" class="card stack" hasFile>
      <KeptFixes v={v} except={rows.flatMap(({ name, skip = name }) => [name, skip])} />
      <h2>{t("Mend these here, or in the file", "Corríjalos aquí, o en el archivo")}</h2>
      <Table
        name={t("Problems", "Problemas")}
        rows={rows}
        empty=""
        columns={[
          [t("Payee", "Beneficiario"), ({ payee }) => payee],
          [t("Problem", "Problema"), ({ message }) => v.message(message)],
          [t("It says", "Dice"), ({ written }) => written, "id"],
          [
            t("Right value", "Valor correcto"),
            ({ name, role, message, canMend }) =>
              canMend && (
                <input
                  name={name}
                  value={form[name]}
                  list={role === "bank" ? "banks" : undefined}
                  aria-label={v.message(message)}
                  autocomplete="off"
                />
              ),
          ],
          [
            t("Or", "O"),
            ({ skip, row }) =>
              skip && <Check label={t(`Leave row ${row} out`, `Omitir la fila ${row}`)} name={skip} from={form} />,
          ],
        ]}
      />
      {banks.length > 0 && rows.some(({ role }) => role === "bank") && (
        <details>
          <summary>{t("The banks that Mono pays to", "Los bancos a los que Mono paga")}</summary>
          <p>{banks.map(({ name }) => name).join(" · ")}</p>
          <Accounts v={v} id="banks" names={banks.map(({ name }) => name)} />
        </details>
      )}
      {problems.length > rows.length && (
        <p class="notice warn">
          {t(
            `These are the first ${rows.length} of ${problems.length}.`,
            `Estos son los primeros ${rows.length} de ${problems.length}.`,
          )}
        </p>
      )}
      <Options v={v} accounts={accounts} />
      <p class="tools">
        <button type="submit" class="primary">
          {t("Check it again", "Revisarlo de nuevo")}
        </button>
        <a class="button" href={v.href("/batches")}>
          {t("Start over", "Empezar de nuevo")}
        </a>
      </p>
    </Act>
  );
};

export const uploadingBatch: Action = {
  uploadsTo: "uploadBatch",
  async run(v, file) {
    // What was mended in one file does not hold for another.
    const isOtherFile = v.form.mended_file && v.form.mended_file !== sha256(file);
    for (const name of Object.keys(v.form)) if (isOtherFile && name.startsWith(FIX)) delete v.form[name];
    v.form.mended_file = sha256(file);
    const fixes = Object.entries(v.form).flatMap(([name, value = ""]) =>
      name.startsWith(FIX) ? [[name.slice(FIX.length), value]] : [],
    );
    try {
      const options = { ...v.form, corrections: JSON.stringify(Object.fromEntries(fixes)) };
      return v.href(`/batches/${(await v.ask("uploadBatch", { query: options, file })).id}`);
    } catch (error) {
      const { confirmed: _confirmed, ...fields } = sheetOptionsIn(v);
      if (error instanceof RepeatedBatch) v.result = <Repeated v={v} of={error} does="upload" fields={fields} />;
      if (error instanceof RefusedRows)
        v.result = <Mend v={v} of={error} banks={await banksAt(v, v.form.source)} accounts={await accountNames(v)} />;
      throw error;
    }
  },
};
