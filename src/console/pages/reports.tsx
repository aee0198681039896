import { type BalanceView, balancesInput, listBalances } from "../../ledger/balances.ts";
import { hasManyAccounts } from "../../ledger/journals.ts";
import { accountStatementInput, readAccountStatement } from "../../ledger/reports/account-statement.ts";
import { type TrialBalanceView, trialBalanceInput, trialBalancePages } from "../../ledger/reports/trial-balance.ts";
import { checked } from "../../platform/values/refusal.ts";
import { aboutOf, accountNames, JournalLink, Period } from "../journal-parts.tsx";
import { type Page, type PageRequest, periodOf } from "../page-request.ts";
import { Accounts, Card, type Column, Exports, Field, Filters, Find, More, orBlank, Table, Tiles } from "../parts.tsx";

const MAX_ROWS_SHOWN = 3000;

const nothingYet = ({ t }: PageRequest) =>
  t("Nothing was posted by then. Choose a later date.", "No había asientos a esa fecha. Elija una posterior.");

export const balances: Page = {
  path: "/balances",
  async show(v) {
    const { t } = v;
    const { account, as_of, cursor } = v.query;
    const page = await listBalances(v.db, v.merchant, checked(balancesInput, { account, as_of, cursor, limit: 200 }));
    const holds: Column<BalanceView>[] = [
      [t("Held", "Retenido"), (row) => orBlank(v, row.held, row.currency), "num"],
      [t("Available", "Disponible"), (row) => v.money(row.available, row.currency), "num"],
    ];
    const body = (
      <>
        <Filters v={v}>
          <Field label={t("Account", "Cuenta")} name="account" list="accounts" from={v.query} />
          <Field label={t("As of", "Al")} name="as_of" type="date" from={v.query} />
        </Filters>
        <Accounts names={await accountNames(v)} />
        <Card>
          <Table
            name={t("Balances", "Saldos")}
            rows={page.data}
            foot={page.totals.filter((total) => (account ? total.account === account : !total.account.includes(":")))}
            empty={nothingYet(v)}
            columns={[
              [
                t("Account", "Cuenta"),
                ({ account, currency }) => (
                  <a href={v.href("/statement", { account, currency, through: as_of })}>{account}</a>
                ),
                "id",
              ],
              [t("Balance", "Saldo"), (row) => v.money(row.balance, row.currency), "num"],
              ...(v.merchant.no_overdraft.length && !as_of ? holds : []),
              [t("Pending in", "Por recibir"), (row) => orBlank(v, row.pending_in, row.currency), "num"],
              [t("Pending out", "Por pagar"), (row) => orBlank(v, row.pending_out, row.currency), "num"],
            ]}
          />
          <More v={v} cursor={page.next_cursor} />
        </Card>
      </>
    );
    return { title: t("Balances", "Saldos"), body };
  },
};

export const statement: Page = {
  path: "/statement",
  section: "/balances",
  async show(v) {
    const { t } = v;
    const filter = { account: v.query.account ?? "assets", currency: v.query.currency, ...periodOf(v.query) };
    const page = await readAccountStatement(
      v.db,
      v.merchant,
      checked(accountStatementInput, { ...filter, order: v.query.order, cursor: v.query.cursor }),
    );
    const { currency } = page;
    const body = (
      <>
        <div class="bar">
          <Filters v={v}>
            <Field label={t("Account", "Cuenta")} name="account" list="accounts" from={filter} required />
            <input type="hidden" name="currency" value={currency} />
            <Period v={v} />
            <Field
              label={t("Order", "Orden")}
              name="order"
              from={v.query}
              options={[
                ["asc", t("Oldest first", "Primero lo más antiguo")],
                ["desc", t("Newest first", "Primero lo más reciente")],
              ]}
            />
          </Filters>
          <Exports v={v} what="statement" query={{ ...filter, currency }} />
        </div>
        <Accounts names={await accountNames(v)} />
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
              [t("Description", "Descripción"), (line) => aboutOf(v, line)],
              [t("Reference", "Referencia"), (line) => line.reference, "id"],
              [t("Provider's id", "Id del proveedor"), (line) => <Find v={v} text={line.resource_id} />, "id"],
              [t("Debit", "Débito"), (line) => orBlank(v, line.debit, currency), "num"],
              [t("Credit", "Crédito"), (line) => orBlank(v, line.credit, currency), "num"],
              [t("Balance", "Saldo"), (line) => v.amount(line.balance, currency), "num"],
            ]}
          />
          <More v={v} cursor={page.next_cursor} />
        </Card>
      </>
    );
    return { title: t("Account statement", "Libro auxiliar"), body };
  },
};

export const trialBalance: Page = {
  path: "/trial-balance",
  async show(v) {
    const { t } = v;
    // A page cannot list every seller.
    const depth = v.query.depth ?? ((await hasManyAccounts(v.db, v.merchant)) ? "2" : undefined);
    const filter = { from: v.query.from, as_of: v.query.as_of, depth };
    const { pages, totals } = trialBalancePages(v.db, v.merchant, checked(trialBalanceInput, filter));
    const data: TrialBalanceView["data"] = [];
    for await (const rows of pages) if (data.push(...rows) > MAX_ROWS_SHOWN) break;
    const isCut = data.length > MAX_ROWS_SHOWN;
    const body = (
      <>
        <div class="bar">
          <Filters v={v}>
            <Field label={t("From", "Desde")} name="from" type="date" from={filter} />
            <Field label={t("As of", "Al")} name="as_of" type="date" from={filter} />
            <Field
              label={t("Levels of accounts", "Niveles de cuentas")}
              name="depth"
              type="number"
              from={filter}
              placeholder={t("All", "Todos")}
            />
          </Filters>
          <Exports v={v} what="trial-balance" query={filter} />
        </div>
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
              opening_balance: "0",
              balance: "0",
            }))}
            empty={nothingYet(v)}
            columns={[
              [t("Account", "Cuenta"), (row) => [row.account_code, row.account].filter(Boolean).join(" "), "id"],
              [t("Currency", "Moneda"), (row) => row.currency],
              [t("Opening", "Saldo inicial"), (row) => orBlank(v, row.opening_balance, row.currency), "num"],
              [t("Debits", "Débitos"), (row) => orBlank(v, row.debits, row.currency), "num"],
              [t("Credits", "Créditos"), (row) => orBlank(v, row.credits, row.currency), "num"],
              [t("Debit balance", "Saldo débito"), (row) => orBlank(v, row.debit_balance, row.currency), "num"],
              [t("Credit balance", "Saldo crédito"), (row) => orBlank(v, row.credit_balance, row.currency), "num"],
            ]}
          />
        </Card>
      </>
    );
    return { title: t("Trial balance", "Balance de prueba"), body };
  },
};
