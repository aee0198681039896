// The income statement, the balance sheet and the report by third party, a month at a time.

import type { FC } from "hono/jsx";
import { z } from "zod";
import type { StatementRow } from "../../accounting/statements.ts";
import { balanceRows, incomeRows } from "../../accounting/statements.ts";
import type { IncomeStatement } from "../../ledger/reports/financial.ts";
import type { Day } from "../../platform/values/calendar.ts";
import { addDays, addMonths, todayIn } from "../../platform/values/calendar.ts";
import { coded } from "../../platform/values/message.ts";
import { checked } from "../../platform/values/refusal.ts";
import { ExportLinks } from "../exports.tsx";
import { Field, Filters } from "../forms.tsx";
import { accountFilter } from "../journal-parts.tsx";
import { say } from "../messages.ts";
import type { Page, PageRequest } from "../page-request.ts";
import type { Column } from "../parts.tsx";
import { AccountLink, Card, orBlank, Table } from "../parts.tsx";

const MAX_THIRD_PARTIES_SHOWN = 2000;

const monthOf = ({ query, merchant }: PageRequest): string => query.month ?? todayIn(merchant.time_zone).slice(0, 7);

/** The month that was chosen, or its year until its end. */
function chosenPeriod(v: PageRequest): { from: Day; to: Day } {
  const month = z.string().regex(/^2\d{3}-(0[1-9]|1[0-2])$/, coded(say.month_invalid()));
  const first = `${checked(z.object({ month }), { month: monthOf(v) }).month}-01`;
  return { from: v.query.span === "year" ? `${first.slice(0, 4)}-01-01` : first, to: addMonths(first, 1) };
}

const MonthFilter: FC<{ v: PageRequest; hasSpan?: boolean }> = ({ v, hasSpan }) => (
  <>
    <Field label={v.t("Month", "Mes")} name="month" type="month" placeholder="2026-03" from={{ month: monthOf(v) }} />
    {hasSpan && (
      <Field
        label={v.t("Period", "Periodo")}
        name="span"
        from={v.query}
        options={[
          ["", v.t("That month", "Ese mes")],
          ["year", v.t("The year until then", "Acumulado del año")],
        ]}
      />
    )}
  </>
);

const Comparison: FC<{ v: PageRequest }> = ({ v }) => (
  <Field
    label={v.t("Compared with", "Comparado con")}
    name="compare"
    from={v.query}
    options={[
      ["previous", v.t("The period before", "El periodo anterior")],
      ["year", v.t("A year earlier", "Un año antes")],
    ]}
  />
);

type Span = { title: string; from?: Day; through: Day };

const Statement: FC<{ v: PageRequest; name: string; rows: StatementRow[]; spans: [Span, Span] }> = ({
  v,
  name,
  rows,
  spans,
}) => {
  const strong = (row: StatementRow, text: string) => (row.is_total ? <strong>{text}</strong> : text);
  const figure = ({ title, from, through }: Span, when: "amount" | "previous"): Column<StatementRow> => [
    title,
    (row) => {
      const { account, currency } = row;
      const text = v.money(row[when], currency);
      return account ? (
        <a href={v.href("/statement", { account, currency, from, through })}>{text}</a>
      ) : (
        strong(row, text)
      );
    },
    "num",
  ];
  return (
    <Card>
      <Table
        name={name}
        rows={rows}
        empty={v.t(
          "Nothing was posted by then. Choose another month.",
          "No hay asientos en ese periodo. Elija otro mes.",
        )}
        columns={[
          [v.t("Account", "Cuenta"), (row) => strong(row, [row.code, row.name].filter(Boolean).join(" "))],
          figure(spans[0], "amount"),
          figure(spans[1], "previous"),
          [
            v.t("Change", "Variación"),
            (row) => strong(row, v.money(BigInt(row.amount) - BigInt(row.previous), row.currency)),
            "num",
          ],
        ]}
      />
    </Card>
  );
};

export const incomePage: Page = {
  path: "/income-statement",
  filtered: (v) => ({
    title: v.t("Income statement", "Estado de resultados"),
    filters: (
      <Filters v={v}>
        <MonthFilter v={v} hasSpan />
        <Comparison v={v} />
      </Filters>
    ),
  }),
  async show(v) {
    const query = { ...chosenPeriod(v), compare: v.query.compare };
    const statement = await v.ask("getIncomeStatement", { query: { ...query, language: v.language } });
    const spanOf = ({ from, to }: IncomeStatement["compared_with"]) => ({
      title: `${v.shortDay(from)} – ${v.day(addDays(to, -1))}`,
      from,
      through: addDays(to, -1),
    });
    return {
      tools: <ExportLinks v={v} what="income-statement" query={query} />,
      body: (
        <Statement
          v={v}
          name={v.t("Income statement", "Estado de resultados")}
          rows={incomeRows(statement, v.language)}
          spans={[spanOf(statement), spanOf(statement.compared_with)]}
        />
      ),
    };
  },
};

export const positionPage: Page = {
  path: "/balance-sheet",
  filtered: (v) => ({
    title: v.t("Balance sheet", "Estado de situación financiera"),
    filters: (
      <Filters v={v}>
        <MonthFilter v={v} />
        <Comparison v={v} />
      </Filters>
    ),
  }),
  async show(v) {
    const query = { as_of: addDays(chosenPeriod(v).to, -1), compare: v.query.compare };
    const sheet = await v.ask("getBalanceSheet", { query: { ...query, language: v.language } });
    const spanOf = (through: Day) => ({ title: v.day(through), through });
    return {
      tools: <ExportLinks v={v} what="balance-sheet" query={query} />,
      body: (
        <Statement
          v={v}
          name={v.t("Balance sheet", "Estado de situación financiera")}
          rows={balanceRows(sheet, v.language)}
          spans={[spanOf(sheet.as_of), spanOf(sheet.compared_with)]}
        />
      ),
    };
  },
};

export const thirdPartiesPage: Page = {
  path: "/third-parties",
  filtered: async (v) => ({
    title: v.t("By third party", "Movimiento por tercero"),
    filters: (
      <Filters v={v}>
        <MonthFilter v={v} hasSpan />
        {await accountFilter(v, v.query)}
        <Field label={v.t("NIT or document", "NIT o documento")} name="document" from={v.query} />
      </Filters>
    ),
  }),
  async show(v) {
    const { t } = v;
    const query = { ...chosenPeriod(v), account: v.query.account, document: v.query.document };
    const { data } = await v.ask("getThirdParties", { query });
    const body = (
      <Card>
        {data.length > MAX_THIRD_PARTIES_SHOWN && (
          <p class="notice warn">
            {t(
              "These are the first rows. The export has all.",
              "Estas son las primeras filas. El archivo las tiene todas.",
            )}
          </p>
        )}
        <Table
          name={t("By third party", "Movimiento por tercero")}
          rows={data.slice(0, MAX_THIRD_PARTIES_SHOWN)}
          empty={t("Nothing matches in that period.", "Nada coincide en ese periodo.")}
          columns={[
            [
              t("Document", "Documento"),
              (row) => row.counterparty_document ?? t("No third party", "Sin tercero"),
              "id",
            ],
            [t("Name", "Nombre"), (row) => row.counterparty_name],
            [
              t("Account", "Cuenta"),
              ({ account, currency }) => (
                <AccountLink
                  v={v}
                  account={account}
                  query={{ currency, from: query.from, through: addDays(query.to, -1) }}
                />
              ),
              "id",
            ],
            [t("Debits", "Débitos"), (row) => orBlank(v, row.debits, row.currency), "num"],
            [t("Credits", "Créditos"), (row) => orBlank(v, row.credits, row.currency), "num"],
          ]}
        />
      </Card>
    );
    return { tools: <ExportLinks v={v} what="third-parties" query={query} />, body };
  },
};
