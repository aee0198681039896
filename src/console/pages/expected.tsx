import type { FC } from "hono/jsx";
import { EXPECTED_STATES } from "../../ledger/allocation/shares.ts";
import { sumOf } from "../../platform/values/money.ts";
import { addressOf } from "../../timeline/resource.ts";
import { amountIn } from "../amounts.ts";
import { Accounts, Act, Check, choices, Field, Filters } from "../forms.tsx";
import { accountNames, doubtsOfForm } from "../journal-parts.tsx";
import type { Page, PageRequest } from "../page-request.ts";
import { Badge, Card, capital, Find, More, orBlank, Table, Tiles } from "../parts.tsx";
import { makingLink, OrderAttempts } from "./order-attempts.tsx";
import { OrderChanges, orderActions, SplitFields, splitsIn } from "./order-changes.tsx";
import { OrderShares, shareActions } from "./order-shares.tsx";
import { extraRefundForm, refundActions } from "./payments/refund.tsx";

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
        <SplitFields v={v} from={from} />
        <Accounts v={v} names={accounts} />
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
        <Field label={v.t("Reference", "Referencia")} name="reference" from={v.query} />
        <Field label={v.t("Party", "Tercero")} name="party" from={v.query} />
        <Field label={v.t("Account", "Cuenta")} name="account" from={v.query} />
        <Check label={v.t("With money on hold", "Con dinero por liberar")} name="unreleased" from={v.query} />
      </Filters>
    ),
  }),
  async show(v) {
    const { t } = v;
    const { state, older_than_days, reference, party, account, unreleased, cursor } = v.query;
    const page = await v.ask("listExpectedPayments", {
      query: { state, older_than_days, reference, party, account, unreleased, cursor, limit: 50 },
    });
    const body = (
      <>
        <Card>
          <Table
            name={t("Orders", "Pedidos")}
            rows={page.data}
            empty={t(
              "No order matches. Your app registers them, or a person does on this page.",
              "Ningún pedido coincide. Los registra su aplicación, o una persona en esta página.",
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
              [t("Unreleased", "Por liberar"), (row) => orBlank(v, `${sumOf(row.unreleased)}`, row.currency), "num"],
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
      needs: "expectPayment",
      doubts: doubtsOfForm,
      async run(v) {
        const { reference, currency: typed = "" } = v.form;
        const currency = typed.toUpperCase();
        const splits = splitsIn(v, currency);
        await v.ask("expectPayment", {
          body: {
            reference,
            currency,
            amount: amountIn(v, "amount", currency),
            splits,
            chargebacks: v.form.chargebacks,
          },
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
    const { state, amount, paid, refunded, disputed, currency, movements } = order;
    const undo = ({ source, kind, id, parent_id }: (typeof movements)[number]) =>
      v.may("applyToExpectedPayment") && (
        <Act
          v={v}
          does="unapply"
          fields={{
            source,
            resource_id: addressOf({ source, kind, id, parent_id }).id,
            note: t("Undone in the console", "Deshecho en la consola"),
          }}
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
            [
              t("Refunded", "Reembolsado"),
              v.money(refunded, currency),
              { note: disputed !== "0" && `${t("Charged back", "Contracargos")}: ${v.money(disputed, currency)}` },
            ],
          ]}
        />
        {await extraRefundForm(v, order)}
        <OrderAttempts v={v} order={order} />
        <OrderShares v={v} order={order} />{" "}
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
                    ? undo(row) || t("By a person", "Por una persona")
                    : t("By its reference", "Por su referencia"),
              ],
            ]}
          />
        </Card>
        <OrderChanges v={v} order={order} accounts={await accountNames(v)} />
      </>
    );
    return { title: `${t("Order", "Pedido")} ${order.reference}`, body };
  },
  actions: { ...orderActions, ...shareActions, ...refundActions, link: makingLink },
};
