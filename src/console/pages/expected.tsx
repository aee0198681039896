import type { FC } from "hono/jsx";
import { EXPECTED_STATES } from "../../ledger/allocation/shares.ts";
import { UNAPPLIED } from "../../ledger/movements.ts";
import { amountIn } from "../amounts.ts";
import { Accounts, Act, choices, Field, Filters } from "../forms.tsx";
import { accountNames, doubtsOfForm } from "../journal-parts.tsx";
import { done, type Page, type PageRequest } from "../page-request.ts";
import { Badge, Card, capital, Find, More, orBlank, Table, Tiles } from "../parts.tsx";

const SPLITS = [0, 1, 2, 3];

const NewOrder: FC<{ v: PageRequest; accounts: string[] }> = ({ v, accounts }) => {
  const { t } = v;
  const from = { currency: "COP", ...v.form };
  return (
    <details class="card stack" open={v.form.do === "add"}>
      <summary>{t("Register an order", "Registrar un pedido")}</summary>
      <Act v={v} does="add" class="stack">
        <div class="row">
          <Field label={t("Reference", "Referencia")} name="reference" from={from} required />
          <Field label={t("Amount", "Valor")} name="amount" from={from} required />
          <Field label={t("Currency", "Moneda")} name="currency" from={from} required />
        </div>
        {SPLITS.map((line) => (
          <div class="row">
            <Field
              label={t(`Split ${line + 1}: account`, `Reparto ${line + 1}: cuenta`)}
              name={`account_${line}`}
              list="accounts"
              from={from}
            />
            <Field
              label={t(`Split ${line + 1}: amount`, `Reparto ${line + 1}: valor`)}
              name={`amount_${line}`}
              from={from}
            />
          </div>
        ))}
        <Accounts names={accounts} />
        <p>
          <button type="submit" class="primary">
            {t("Register", "Registrar")}
          </button>
        </p>
      </Act>
    </details>
  );
};

export const expectedList: Page = {
  path: "/expected",
  filtered: (v) => ({
    title: v.t("Orders", "Pedidos"),
    filters: (
      <Filters v={v}>
        <Field label={v.t("State", "Estado")} name="state" from={v.query} options={choices(v, EXPECTED_STATES)} />
        <Field
          label={v.t("Older than, in days", "Con más de, en días")}
          name="older_than_days"
          type="number"
          from={v.query}
        />
      </Filters>
    ),
  }),
  async show(v) {
    const { t } = v;
    const { state, older_than_days, cursor } = v.query;
    const page = await v.ask("listExpectedPayments", { query: { state, older_than_days, cursor, limit: 50 } });
    const body = (
      <>
        <Card>
          <Table
            name={t("Orders", "Pedidos")}
            rows={page.data}
            empty={t(
              "No order matches. Your app registers them with POST /v1/expected-payments.",
              "Ningún pedido coincide. Su aplicación los registra con POST /v1/expected-payments.",
            )}
            columns={[
              [
                t("Reference", "Referencia"),
                ({ reference }) => <a href={v.href("/expected/order", { reference })}>{reference}</a>,
                "id",
              ],
              [t("State", "Estado"), (row) => <Badge v={v} of={row.state} />],
              [t("Registered", "Registrado"), (row) => v.time(row.created_at), "time"],
              [t("Expected", "Esperado"), (row) => v.money(row.amount, row.currency), "num"],
              [t("Paid", "Pagado"), (row) => orBlank(v, row.paid, row.currency), "num"],
              [t("Refunded", "Reembolsado"), (row) => orBlank(v, row.refunded, row.currency), "num"],
            ]}
          />
          <More v={v} cursor={page.next_cursor} />
        </Card>
        {v.may("expectPayment") && <NewOrder v={v} accounts={await accountNames(v)} />}
      </>
    );
    return { body };
  },
  actions: {
    add: {
      doubts: doubtsOfForm,
      async run(v) {
        const { reference, currency: typed = "" } = v.form;
        const currency = typed.toUpperCase();
        const splits = SPLITS.map((line) => ({
          account: v.form[`account_${line}`],
          amount: amountIn(v, `amount_${line}`, currency),
        })).filter(({ account, amount }) => account || amount);
        await v.ask("expectPayment", {
          body: { reference, currency, amount: amountIn(v, "amount", currency), splits },
        });
        return v.href("/expected/order", { reference, done: 1 });
      },
    },
  },
};

export const expectedOrder: Page = {
  path: "/expected/order",
  section: "/expected",
  async show(v) {
    const { t } = v;
    const order = await v.ask("getExpectedPayment", { params: { reference: v.query.reference } });
    const { state, amount, paid, refunded, currency, splits, shares, movements } = order;
    const shareOf = (list: typeof shares, account: string) =>
      v.money(
        list.reduce((sum, share) => sum + (share.account === account ? BigInt(share.amount) : 0n), 0n),
        currency,
      );
    const undo = (resource_id: string) =>
      v.may("applyToExpectedPayment") && (
        <Act
          v={v}
          does="apply"
          fields={{ resource_id, undo: "true", note: t("Undone in the console", "Deshecho en la consola") }}
        >
          <button type="submit">{t("Take it back", "Retirarlo")}</button>
        </Act>
      );
    const body = (
      <>
        <Tiles
          tiles={[
            [t("State", "Estado"), capital(v.word(state)), { isAlarm: state === "overpaid" }],
            [t("Expected", "Esperado"), v.money(amount, currency)],
            [t("Paid", "Pagado"), v.money(paid, currency)],
            [t("Refunded", "Reembolsado"), v.money(refunded, currency)],
          ]}
        />
        {splits.length > 0 && (
          <Card title={t("Whose money it is", "De quién es el dinero")}>
            <Table
              name={t("Splits", "Repartos")}
              rows={[...new Set([...splits, ...shares].map(({ account }) => account))]}
              empty=""
              columns={[
                [
                  t("Account", "Cuenta"),
                  (account) => <a href={v.href("/statement", { account, currency })}>{account}</a>,
                  "id",
                ],
                [t("Its split", "Su reparto"), (account) => shareOf(splits, account), "num"],
                [t("Has now", "Tiene hoy"), (account) => shareOf(shares, account), "num"],
              ]}
            />
          </Card>
        )}
        <Card title={t("Payments and refunds", "Pagos y reembolsos")}>
          <Table
            name={t("Payments and refunds", "Pagos y reembolsos")}
            rows={movements}
            empty={t("Nothing has been paid under this reference.", "No se ha pagado nada con esta referencia.")}
            columns={[
              ["Id", (row) => <Find v={v} text={row.id} />, "id"],
              [t("Kind", "Tipo"), (row) => capital(v.word(row.kind))],
              [t("State", "Estado"), (row) => <Badge v={v} of={row.state} />],
              [t("When", "Cuándo"), (row) => v.time(row.occurred_at), "time"],
              [t("Amount", "Valor"), (row) => v.money(row.amount, row.currency), "num"],
              [
                t("Counted", "Se cuenta"),
                (row) =>
                  row.is_applied
                    ? undo(row.id) || t("By a person", "Por una persona")
                    : t("By its reference", "Por su referencia"),
              ],
            ]}
          />
        </Card>
        {v.may("applyToExpectedPayment") && (
          <Card
            title={t(
              "Apply a deposit that came without this reference",
              "Aplicar un depósito que llegó sin esta referencia",
            )}
          >
            <Act v={v} does="apply" class="row stack">
              <Field label={t("The deposit's id", "Id del depósito")} name="resource_id" from={v.form} required />
              <Field label={t("Note", "Nota")} name="note" from={v.form} required />
              <button type="submit">{t("Apply", "Aplicar")}</button>
              <a href={v.href("/statement", { account: UNAPPLIED, currency, order: "desc" })}>
                {t("See unapplied money", "Ver el dinero sin aplicar")}
              </a>
            </Act>
          </Card>
        )}
      </>
    );
    return { title: `${t("Order", "Pedido")} ${order.reference}`, body };
  },
  actions: {
    apply: {
      async run(v) {
        const { resource_id, note, undo } = v.form;
        await v.ask("applyToExpectedPayment", {
          params: { reference: v.query.reference },
          body: { resource_id: resource_id?.trim(), note, undo: Boolean(undo) },
        });
        return done(v);
      },
    },
  },
};
