import type { FC } from "hono/jsx";
import type { RuleBookings, RuleView } from "../../../reconcile/statements/rules.ts";
import { Accounts, Act, Check, Field } from "../../forms.tsx";
import { accountNames, doubtsOfForm } from "../../journal-parts.tsx";
import { done, type PageRequest, paramsOf } from "../../page-request.ts";
import { Card, Table } from "../../parts.tsx";
import { aboutLine, statementPage } from "./parts.tsx";

const LINES_SHOWN = 200;

const Preview: FC<{ v: PageRequest; of: RuleBookings }> = ({ v, of: { booked, accounts, lines, currency } }) => {
  const { t } = v;
  const left = lines.filter(({ reason }) => reason);
  const shown = [...left, ...lines.filter(({ reason }) => !reason)].slice(0, LINES_SHOWN);
  return (
    <Card title={t("What the rules would book", "Lo que contabilizarían las reglas")}>
      {lines.length > 0 && (
        <Act v={v} does="book" class="stack">
          {accounts.map(({ account, lines, total }) => (
            <p>{`${account}: ${v.count(lines)} · ${v.money(total, currency)}`}</p>
          ))}
          <div class="row">
            <button type="submit" class="primary">
              {t(`Book the lines: ${booked}`, `Contabilizar las líneas: ${booked}`)}
            </button>
            {left.length > 0 && (
              <Check
                label={t("Also those that may be posted already", "También las que quizá ya estén contabilizadas")}
                name="force"
                from={{}}
              />
            )}
          </div>
        </Act>
      )}
      <Table
        name={t("Lines", "Líneas")}
        rows={shown}
        empty={t("No open line fits a rule.", "Ninguna línea pendiente cumple una regla.")}
        columns={[
          [t("Row", "Fila"), (line) => line.row, "num"],
          [t("Date", "Fecha"), (line) => v.day(line.date), "time"],
          [
            t("Description", "Descripción"),
            (line) => [aboutLine(line), line.reason && <span class="reason">{v.message(line.reason)}</span>],
          ],
          [t("Amount", "Valor"), (line) => v.money(line.amount, currency), "num"],
          [t("Account", "Cuenta"), (line) => (line.reason ? t("Left", "Se omite") : line.account), "id"],
        ]}
      />
      {lines.length > shown.length && (
        <p class="more">{t(`And ${lines.length - shown.length} more.`, `Y ${lines.length - shown.length} más.`)}</p>
      )}
    </Card>
  );
};

export const rules = statementPage(
  "/rules",
  async (v) => {
    const { t } = v;
    const { data } = await v.ask("listBookingRules");
    const preview =
      v.may("bookStatementByRules") &&
      (await v.ask("bookStatementByRules", { params: paramsOf(v), body: { dry_run: true, force: false } }));
    const ways = { both: t("In or out", "Entra o sale"), out: t("Out", "Sale"), in: t("In", "Entra") };
    const remove = ({ id, contains }: RuleView) =>
      v.may("removeBookingRule") && (
        <Act v={v} does="remove" fields={{ rule: id }} class="inline">
          <button type="submit" aria-label={`${t("Remove", "Quitar")} ${contains ?? id}`}>
            {t("Remove", "Quitar")}
          </button>
        </Act>
      );
    return (
      <>
        <Card title={t("Rules, for every statement", "Reglas, para todos los extractos")}>
          {v.may("addBookingRule") && (
            <Act v={v} does="add" class="row stack">
              <Field
                label={t("The description has the words", "La descripción tiene las palabras")}
                name="contains"
                from={v.form}
                placeholder="GMF"
                required
              />
              <Field
                label={t("The money goes", "El dinero")}
                name="direction"
                from={v.form}
                options={Object.entries(ways)}
              />
              <Field
                label={t("Account", "Cuenta")}
                name="account"
                list="accounts"
                from={v.form}
                placeholder="expenses:taxes:gmf"
                required
              />
              <button type="submit">{t("Add the rule", "Agregar la regla")}</button>
            </Act>
          )}
          <Table
            name={t("Rules", "Reglas")}
            rows={data}
            empty={t(
              "No rule yet. Add one for GMF, and one for each of the bank's fees.",
              "Aún no hay reglas. Agregue una para el GMF, y una por cada cobro del banco.",
            )}
            columns={[
              [t("Words", "Palabras"), (rule) => rule.contains],
              [t("Money", "Dinero"), (rule) => ways[rule.direction]],
              [t("Account", "Cuenta"), (rule) => rule.account, "id"],
              [t("Remove", "Quitar"), remove],
            ]}
          />
        </Card>
        {preview && <Preview v={v} of={preview} />}
        <Accounts v={v} names={await accountNames(v)} />
      </>
    );
  },
  {
    add: {
      needs: "addBookingRule",
      doubts: doubtsOfForm,
      async run(v) {
        const { contains, direction, account } = v.form;
        await v.ask("addBookingRule", { body: { contains, direction, account } });
        return done(v);
      },
    },
    remove: {
      run: (v) => v.ask("removeBookingRule", { params: { id: v.form.rule } }).then(() => done(v)),
    },
    book: {
      run: (v) =>
        v
          .ask("bookStatementByRules", { params: paramsOf(v), body: { dry_run: false, force: Boolean(v.form.force) } })
          .then(() => done(v)),
    },
  },
);
