import type { FC } from "hono/jsx";
import { NAMED_ROLES } from "../../../reconcile/statements/file/headings.ts";
import type { PreviewView } from "../../../reconcile/statements/preview.ts";
import { Check, Field } from "../../forms.tsx";
import type { Fields, PageRequest } from "../../page-request.ts";

const automatic = (v: PageRequest): [string, string] => ["", v.t("Automatic", "Automático")];

export const ColumnChoices: FC<{ v: PageRequest; columns: PreviewView["columns"] }> = ({ v, columns }) => (
  <div class="row">
    {NAMED_ROLES.map((role) => (
      <Field
        label={`${v.t("Column", "Columna")}: ${v.word(role)}`}
        name={`${role}_column`}
        from={v.form}
        options={[
          automatic(v),
          ...columns.map(({ number, heading }): [string, string] => [String(number), `${number}. ${heading}`]),
        ]}
      />
    ))}
  </div>
);

/** How a file is written, where that cannot be told from it. */
export const EncodingOption: FC<{ v: PageRequest; from: Fields }> = ({ v, from }) => (
  <Field
    label={v.t("Encoding", "Codificación")}
    name="encoding"
    from={from}
    options={[
      ["", v.t("The usual one", "La habitual")],
      ...["utf-8", "windows-1252", "utf-16le"].map((name): [string, string] => [name, name]),
    ]}
  />
);

export const TextOptions: FC<{ v: PageRequest; from: Fields; hasDates?: boolean }> = ({ v, from, hasDates = true }) => (
  <>
    <Field
      label={v.t("Decimal mark", "Separador decimal")}
      name="decimal"
      from={from}
      options={[automatic(v), ["comma", "1.234,50"], ["point", "1,234.50"]]}
    />
    {hasDates && (
      <Field
        label={v.t("Date order", "Orden de la fecha")}
        name="date_order"
        from={from}
        options={[automatic(v), ["dmy", "31/03/2026"], ["mdy", "03/31/2026"], ["ymd", "26/03/31"]]}
      />
    )}
    <EncodingOption v={v} from={from} />
  </>
);

export const ReadingOptions: FC<{ v: PageRequest; from: Fields }> = ({ v, from }) => {
  const { t } = v;
  const typed = (name: string, label: string, type = "text") => (
    <Field label={label} name={name} from={from} type={type} />
  );
  const chosen = (name: string, label: string, ...options: [string, string][]) => (
    <Field label={label} name={name} from={from} options={[automatic(v), ...options]} />
  );
  return (
    <div class="row">
      {typed("from", t("From", "Desde"), "date")}
      {typed("through", t("Through", "Hasta"), "date")}
      {typed("opening_balance", t("Opening balance", "Saldo inicial"))}
      {typed("closing_balance", t("Closing balance", "Saldo final"))}
      {typed("year", t("Year of the oldest line", "Año de la línea más antigua"), "number")}
      {typed("currency", t("Currency", "Moneda"))}
      <TextOptions v={v} from={from} />
      {chosen(
        "debit_sign",
        t("Money out is written", "Las salidas se escriben"),
        ["positive", "500"],
        ["negative", "-500"],
      )}
      {chosen(
        "amount_sign",
        t("A positive amount is", "Un valor positivo es"),
        ["money_in", t("Money in", "Una entrada")],
        ["money_out", t("Money out", "Una salida")],
      )}
      {typed("in_values", t("Directions that are money in", "Naturalezas que son entradas"))}
      {typed("out_values", t("Directions that are money out", "Naturalezas que son salidas"))}
      {typed("bank_account", t("Only the account numbered", "Solo la cuenta número"))}
      {chosen(
        "shared_day",
        t("Shared day", "Día compartido"),
        ["same", t("The files overlap", "Los archivos se traslapan")],
        ["separate", t("One goes on where the other ends", "Uno sigue donde termina el otro")],
      )}
      {typed("fee_columns", t("Columns to take off", "Columnas que se descuentan"))}
      {typed("ignore_columns", t("Columns to ignore", "Columnas ignoradas"))}
      {typed("sheet", t("Sheet", "Hoja"))}
      <Check label={t("The file is filtered", "El archivo está filtrado")} name="filtered" from={from} />
    </div>
  );
};
