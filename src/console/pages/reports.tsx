import { loadOwners } from "../../commands/parties/pay.ts";
import type { BalanceView } from "../../ledger/balances.ts";
import { hasManyAccounts } from "../../ledger/journals.ts";
import { type TrialBalanceView, trialBalanceInput, trialBalancePages } from "../../ledger/reports/trial-balance.ts";
import { todayIn } from "../../platform/values/calendar.ts";
import { checked } from "../../platform/values/refusal.ts";
import { ExportButtons, exportAddress } from "../exports.tsx";
import { Field, Filters } from "../forms.tsx";
import { About, accountFilter, JournalLink, laterJournals, Period } from "../journal-parts.tsx";
import { type Page, type PageRequest, periodOf } from "../page-request.ts";
import {
  AccountLink,
  accountTitle,
  Card,
  type Column,
  capital,
  Find,
  More,
  orBlank,
  Table,
  Tiles,
  type With,
} from "../parts.tsx";
import { partyAddress } from "./parties/form.tsx";

const MAX_ROWS_SHOWN = 3000;

const nothingYet = ({ t }: PageRequest) =>
  t("Nothing was posted by then. Choose a later date.", "No había asientos a esa fecha. Elija una posterior.");

const AsOf: With<object> = ({ v }) => (
  <Field label={v.t("As of", "Al")} name="as_of" type="date" from={{ as_of: asOf(v) }} />
);

const asOf = ({ query, merchant }: PageRequest): string => query.as_of ?? todayIn(merchant.time_zone);

export const balances: Page = {
  path: "/balances",
  filtered: async (v) => ({
    title: v.t("Balances", "Saldos"),
    filters: (
      <Filters v={v}>
        {await accountFilter(v, v.query)}
        <AsOf v={v} />
      </Filters>
    ),
  }),
  async show(v) {
    const { t } = v;
    const { account, cursor } = v.query;
    const as_of = asOf(v);
    // Only today has money that is pending or held.
    const isToday = as_of === todayIn(v.merchant.time_zone);
    const page = await v.ask("listBalances", {
      query: { account, as_of: isToday ? undefined : as_of, cursor, limit: 200 },
    });
    const holds: Column<BalanceView>[] = [
      [t("Unreleased", "Por liberar"), (row) => orBlank(v, row.unreleased, row.currency), "num"],
      [t("Held", "Retenido"), (row) => orBlank(v, row.held, row.currency), "num"],
      [t("Available", "Disponible"), (row) => v.money(row.available, row.currency), "num"],
    ];
    const body = (
      <>
        {await laterJournals(v, as_of)}
        <Card>
          <Table
            name={t("Balances", "Saldos")}
            rows={page.data}
            foot={page.totals.filter((total) => (account ? total.account === account : !total.account.includes(":")))}
            empty={nothingYet(v)}
            columns={[
              [
                t("Account", "Cuenta"),
                ({ account, currency }) => <AccountLink v={v} account={account} query={{ currency, through: as_of }} />,
                "id",
              ],
              [t("Balance", "Saldo"), (row) => v.money(row.balance, row.currency), "num"],
              ...(page.data.some(({ balance, available }) => balance !== available) ? holds : []),
              [t("Pending in", "Por recibir"), (row) => orBlank(v, row.pending_in, row.currency), "num"],
              [t("Pending out", "Por pagar"), (row) => orBlank(v, row.pending_out, row.currency), "num"],
            ]}
          />
          <More v={v} cursor={page.next_cursor} />
        </Card>
      </>
    );
    return { body };
  },
};

export const statement: Page = {
  path: "/statement",
  section: "/balances",
  filtered: async (v) => ({
    title: v.t("Account statement", "Libro auxiliar"),
    filters: (
      <Filters v={v} tools={<ExportButtons v={v} />}>
        {await accountFilter(v, { account: "assets", ...v.query })}
        <Field label={v.t("Currency", "Moneda")} name="currency" from={v.query} placeholder="COP" />
        <Period v={v} />
        <Field
          label={v.t("Order", "Orden")}
          name="order"
          from={v.query}
          options={[
            ["asc", v.t("Oldest first", "Primero lo más antiguo")],
            ["desc", v.t("Newest first", "Primero lo más reciente")],
          ]}
        />
      </Filters>
    ),
  }),
  async show(v) {
    const { t } = v;
    const filter = { account: v.query.account ?? "assets", currency: v.query.currency, ...periodOf(v.query) };
    const page = await v.ask("getAccountStatement", {
      query: { ...filter, order: v.query.order, cursor: v.query.cursor },
    });
    const { currency } = page;
    const party = (await loadOwners(v.db, v.merchant, [filter.account]))(filter.account);
    if (v.query.export) return v.c.redirect(exportAddress(v, "statement", { ...filter, currency }, v.query.export));
    const body = (
      <>
        <Tiles
          tiles={[
            [t("Opening balance", "Saldo inicial"), v.money(page.opening_balance, currency)],
            [t("Debits", "Débitos"), v.money(page.debits, currency)],
            [t("Credits", "Créditos"), v.money(page.credits, currency)],
            [t("Closing balance", "Saldo final"), v.money(page.closing_balance, currency)],
          ]}
        />
        <Card>
          <Table
            name={t("Lines", "Movimientos")}
            rows={page.data}
            empty={t(
              "Nothing was posted to this account in the period. Try a longer one.",
              "Esta cuenta no tuvo movimientos en el periodo. Pruebe uno más largo.",
            )}
            columns={[
              [t("Journal", "Asiento"), (line) => <JournalLink v={v} id={line.journal_id} />],
              [t("Date", "Fecha"), (line) => v.date(line.effective_at), "time"],
              [t("Description", "Descripción"), (line) => <About v={v} of={line} />],
              [t("Reference", "Referencia"), (line) => line.reference, "id"],
              [t("Provider's id", "Id del proveedor"), (line) => <Find v={v} text={line.resource_id} />, "id"],
              [t("Debit", "Débito"), (line) => orBlank(v, line.debit, currency), "num"],
              [t("Credit", "Crédito"), (line) => orBlank(v, line.credit, currency), "num"],
              [t("Balance", "Saldo"), (line) => v.money(line.balance, currency), "num"],
            ]}
          />
          <More v={v} cursor={page.next_cursor} />
        </Card>
      </>
    );
    const tools = party && (
      <a class="button" href={partyAddress(v, party.id)}>{`${capital(v.word(party.kind))} ${party.id}`}</a>
    );
    return { title: `${t("Account statement", "Libro auxiliar")}: ${accountTitle(v, filter.account)}`, body, tools };
  },
};

/** A page cannot list every seller. */
const depthOf = async (v: PageRequest): Promise<string | undefined> =>
  v.query.depth ?? ((await hasManyAccounts(v.db, v.merchant)) ? "2" : undefined);

export const trialBalance: Page = {
  path: "/trial-balance",
  filtered: async (v) => ({
    title: v.t("Trial balance", "Balance de prueba"),
    filters: (
      <Filters v={v} tools={<ExportButtons v={v} />}>
        <Field label={v.t("From", "Desde")} name="from" type="date" from={v.query} />
        <AsOf v={v} />
        <Field
          label={v.t("Levels of accounts", "Niveles de cuentas")}
          name="depth"
          type="number"
          from={{ depth: await depthOf(v) }}
          placeholder={v.t("All", "Todos")}
        />
      </Filters>
    ),
  }),
  async show(v) {
    const { t } = v;
    // An export with the field emptied has every account, however many.
    const filter = { from: v.query.from, as_of: asOf(v), depth: v.query.export ? v.query.depth : await depthOf(v) };
    const { pages, totals } = trialBalancePages(v.db, v.merchant, checked(trialBalanceInput, filter));
    if (v.query.export) return v.c.redirect(exportAddress(v, "trial-balance", filter, v.query.export));
    const figure = (amount: string, currency: string) => (amount === "0" ? "" : v.amount(amount, currency));
    const data: TrialBalanceView["data"] = [];
    for await (const rows of pages) if (data.push(...rows) > MAX_ROWS_SHOWN) break;
    const isCut = data.length > MAX_ROWS_SHOWN;
    const body = (
      <>
        {await laterJournals(v, filter.as_of)}
        {isCut && (
          <p class="notice warn">
            {t(
              "There are too many accounts to show. Choose fewer levels, or export all of them.",
              "Son demasiadas cuentas para mostrarlas. Elija menos niveles, o expórtelas todas.",
            )}
          </p>
        )}
        <Card>
          <Table
            name={t("Trial balance", "Balance de prueba")}
            rows={data.slice(0, MAX_ROWS_SHOWN)}
            foot={(isCut ? [] : totals()).map((total) => ({
              ...total,
              account: "Total",
              account_code: null,
              code: "",
              account_name: "",
              opening_balance: "0",
              opening_side: null,
              balance: "0",
            }))}
            empty={nothingYet(v)}
            columns={[
              [
                t("Account", "Cuenta"),
                ({ account, code, currency }) =>
                  code ? (
                    <AccountLink
                      v={v}
                      account={account}
                      query={{ currency, from: filter.from, through: filter.as_of }}
                    />
                  ) : (
                    account
                  ),
                "id",
              ],
              [t("Currency", "Moneda"), (row) => row.currency],
              [
                t("Opening", "Saldo inicial"),
                ({ opening_balance, opening_side, currency }) =>
                  opening_side && `${figure(opening_balance.replace("-", ""), currency)} ${v.word(opening_side)}`,
                "num",
              ],
              [t("Debits", "Débitos"), (row) => figure(row.debits, row.currency), "num"],
              [t("Credits", "Créditos"), (row) => figure(row.credits, row.currency), "num"],
              [t("Debit balance", "Saldo débito"), (row) => figure(row.debit_balance, row.currency), "num"],
              [t("Credit balance", "Saldo crédito"), (row) => figure(row.credit_balance, row.currency), "num"],
            ]}
          />
        </Card>
      </>
    );
    return { body };
  },
};
