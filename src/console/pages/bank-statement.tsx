import type { FC } from "hono/jsx";
import { checked } from "../../platform/values/refusal.ts";
import { bookingInput, bookLine } from "../../reconcile/statements/book.ts";
import { getBankStatement, type StatementDifference } from "../../reconcile/statements/view.ts";
import { accountNames, JournalLink } from "../journal-parts.tsx";
import { done, idOf, type Page, type PageRequest } from "../page-request.ts";
import { Accounts, Act, Badge, Card, Field, More, orBlank, Table, Tiles } from "../parts.tsx";

const PAGE = 100;

export const UploadForm: FC<{ v: PageRequest; accounts: string[] }> = ({ v, accounts }) => {
  const { t } = v;
  const cash = accounts.filter((name) => name.startsWith("assets"));
  const from = { account: cash[0], currency: "COP", ...v.form };
  const auto: [string, string] = ["", t("Automatic", "Automático")];
  const columns = {
    date: t("Date", "Fecha"),
    amount: t("Amount", "Valor"),
    debit: t("Money out", "Salidas"),
    credit: t("Money in", "Entradas"),
    direction: t("Debit or credit", "Naturaleza"),
    reference: t("Reference", "Referencia"),
  };
  return (
    <Act v={v} does="upload" class="stack" hasFile>
      <div class="row">
        <Field label={t("File (CSV or XLSX)", "Archivo (CSV o XLSX)")} name="file" type="file" from={{}} required />
        <Field label={t("Account", "Cuenta")} name="account" list="accounts" from={from} required />
        <button type="submit" class="primary">
          {t("Upload and match", "Subir y conciliar")}
        </button>
      </div>
      <details open={v.form.do === "upload"}>
        <summary>{t("Options", "Opciones")}</summary>
        <div class="row">
          <Field label={t("Currency", "Moneda")} name="currency" from={from} />
          <Field
            label={t("Decimal mark", "Separador decimal")}
            name="decimal"
            from={from}
            options={[auto, ["comma", "1.234,50"], ["point", "1,234.50"]]}
          />
          <Field
            label={t("Date order", "Orden de la fecha")}
            name="date_order"
            from={from}
            options={[auto, ["dmy", "31/03/2026"], ["mdy", "03/31/2026"]]}
          />
          <Field
            label={t("Encoding", "Codificación")}
            name="encoding"
            from={from}
            options={["utf-8", "windows-1252", "utf-16le"].map((name) => [name, name])}
          />
          <Field
            label={t("Money out is written", "Las salidas se escriben")}
            name="debit_sign"
            from={from}
            options={[auto, ["positive", "500"], ["negative", "-500"]]}
          />
          <Field label={t("Sheet", "Hoja")} name="sheet" from={from} />
          {Object.entries(columns).map(([role, label]) => (
            <Field label={`${t("Column", "Columna")}: ${label}`} name={`${role}_column`} from={from} />
          ))}
        </div>
      </details>
      <Accounts names={cash} />
    </Act>
  );
};

export const bankStatement: Page = {
  path: "/reconciliation/statements/:id",
  section: "/reconciliation",
  async show(v) {
    const { t } = v;
    const { account, currency, first_day, last_day, lines, matched, differences } = await getBankStatement(
      v.db,
      v.merchant,
      idOf(v),
    );
    const first = Math.max(0, Number(v.query.cursor) || 0);
    const remedy = ({ kind, row, journal_ids }: StatementDifference) =>
      kind === "only_in_statement" && v.can("operate") ? (
        <Act v={v} does="book" fields={{ row: String(row) }} class="inline">
          <input
            name="account"
            list="accounts"
            placeholder="expenses:taxes:gmf"
            aria-label={t(`Account for row ${row}`, `Cuenta para la fila ${row}`)}
            required
          />
          <button type="submit">{t("Book", "Contabilizar")}</button>
        </Act>
      ) : (
        journal_ids.map((id) => (
          <>
            <JournalLink v={v} id={id} />{" "}
          </>
        ))
      );
    const body = (
      <>
        <p class="quiet">
          {account} · {v.day(first_day)} – {v.day(last_day)}
        </p>
        <Tiles
          tiles={[
            [t("Lines", "Líneas"), v.count(lines)],
            [t("Matched", "Conciliadas"), v.count(matched)],
            [t("Differences", "Diferencias"), v.count(differences.length), { isAlarm: differences.length > 0 }],
          ]}
        />
        <Card>
          <Table
            name={t("Differences", "Diferencias")}
            rows={differences.slice(first, first + PAGE)}
            empty={t(
              "Every line has its journal, and every journal its line.",
              "Cada línea tiene su asiento, y cada asiento su línea.",
            )}
            columns={[
              [t("Difference", "Diferencia"), (row) => <Badge v={v} of={row.kind} />],
              [t("Row", "Fila"), (row) => row.row, "num"],
              [t("Date", "Fecha"), (row) => v.day(row.date), "time"],
              [
                t("Description", "Descripción"),
                (row) => [row.reference, v.visible(row).description].filter(Boolean).join(" · "),
              ],
              [t("Statement", "Extracto"), (row) => orBlank(v, row.statement_amount, currency), "num"],
              [t("Books", "Libros"), (row) => orBlank(v, row.books_amount, currency), "num"],
              [t("Journal", "Asiento"), remedy],
            ]}
          />
          <More v={v} cursor={differences.length > first + PAGE ? String(first + PAGE) : null} />
        </Card>
        <Accounts names={await accountNames(v)} />
      </>
    );
    return { title: t("Bank statement", "Extracto bancario"), body };
  },
  actions: {
    book: {
      scope: "operate",
      run: (v, caller) =>
        bookLine(
          v.db,
          caller,
          idOf(v),
          checked(bookingInput, { row: Number(v.form.row), account: v.form.account }),
        ).then(() => done(v)),
    },
  },
};
