import type { FC } from "hono/jsx";
import type { ExpectedPaymentDetail } from "../../ledger/expected/view.ts";
import { UNAPPLIED } from "../../ledger/movements.ts";
import { amountIn } from "../amounts.ts";
import { correcting } from "../correcting.ts";
import { Accounts, Check, Correction, Field } from "../forms.tsx";
import { doubtsOfForm } from "../journal-parts.tsx";
import type { Action, Fields, PageRequest } from "../page-request.ts";
import { Card, Table } from "../parts.tsx";

/** The lines for splits that a form has at least. */
const SPLIT_LINES = 4;

export const SplitFields: FC<{ v: PageRequest; from: Fields; count?: number }> = ({ v: { t }, from, count = 0 }) => (
  <>
    {Array.from({ length: Math.max(SPLIT_LINES, count) }, (_, line) => (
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
        <Check label={t("On hold", "Retenido")} name={`hold_${line}`} from={from} />
        <Field
          label={t(`Split ${line + 1}: hold until`, `Reparto ${line + 1}: retener hasta`)}
          name={`until_${line}`}
          from={from}
          placeholder={t("YYYY-MM-DD", "AAAA-MM-DD")}
        />
      </div>
    ))}
    <Field
      label={t("Who bears a chargeback", "Quién asume un contracargo")}
      name="chargebacks"
      from={from}
      options={[
        ["merchant", t("You", "Su comercio")],
        ["shares", t("The splits", "Los repartos")],
      ]}
    />
  </>
);

/** The lines of `SplitFields` that were filled. */
export function splitsIn(v: PageRequest, currency: string): object[] {
  const lines = new Set(Object.keys(v.form).flatMap((name) => /^(?:account|amount)_(\d+)$/.exec(name)?.[1] ?? []));
  return [...lines].map((line) => ({
    account: v.form[`account_${line}`],
    amount: amountIn(v, `amount_${line}`, currency),
    hold: Boolean(v.form[`hold_${line}`] || v.form[`until_${line}`]),
    hold_until: v.form[`until_${line}`],
  }));
}

export const OrderChanges: FC<{ v: PageRequest; order: ExpectedPaymentDetail; accounts: string[] }> = ({
  v,
  order,
  accounts,
}) => {
  const { t } = v;
  const { amount, currency, splits, chargebacks, state, versions } = order;
  const typed = (minor: string) => v.money(minor, currency).replace(/[^\d.,]/g, "");
  const lines = splits.flatMap((split, line) => [
    [`account_${line}`, split.account],
    [`amount_${line}`, typed(split.amount)],
    [`hold_${line}`, split.hold && "true"],
    [`until_${line}`, split.hold_until],
  ]);
  const from: Fields =
    v.form.do === "amend" ? v.form : { amount: typed(amount), chargebacks, ...Object.fromEntries(lines) };
  return (
    <>
      {versions.length > 1 && (
        <Card title={t("Its versions", "Sus versiones")}>
          <Table
            name={t("Its versions", "Sus versiones")}
            rows={versions}
            empty=""
            columns={[
              [t("Version", "Versión"), (row) => row.version, "num"],
              [t("When", "Cuándo"), (row) => v.time(row.at), "time"],
              [
                t("Amount", "Valor"),
                (row) => (row.is_canceled ? t("Canceled", "Cancelado") : v.money(row.amount, currency)),
                "num",
              ],
              [
                t("Splits", "Repartos"),
                (row) => row.splits.map((split) => <p>{`${split.account} ${v.money(split.amount, currency)}`}</p>),
                "id",
              ],
              [t("By", "Por"), (row) => row.by],
              [t("Note", "Nota"), (row) => row.note],
            ]}
          />
        </Card>
      )}
      {v.may("applyToExpectedPayment") && (
        <Correction
          v={v}
          does="apply"
          title={t("Apply a payment that came without this reference", "Aplicar un pago que llegó sin esta referencia")}
          button={t("Apply", "Aplicar")}
        >
          <div class="row">
            <Field
              label={t("The payment's or deposit's id", "Id del pago o del depósito")}
              name="resource_id"
              from={v.form}
              required
            />
            <Check
              label={t("Take it from the order that it pays now", "Trasladarlo desde el pedido que paga hoy")}
              name="move"
              from={v.form}
            />
            <a href={v.href("/statement", { account: UNAPPLIED, currency, order: "desc" })}>
              {t("See unapplied money", "Ver el dinero sin aplicar")}
            </a>
          </div>
        </Correction>
      )}
      {v.may("amendExpectedPayment") && (
        <Correction
          v={v}
          does="amend"
          fields={{ currency }}
          title={
            state === "canceled"
              ? t("Bring the order back", "Recuperar el pedido")
              : t("Amend the order", "Modificar el pedido")
          }
          button={t("Amend", "Modificar")}
        >
          <Field label={t("Amount", "Valor")} name="amount" from={from} required />
          <SplitFields v={v} from={from} count={splits.length + 1} />
          <Accounts v={v} names={accounts} />
        </Correction>
      )}
      {v.may("cancelExpectedPayment") && state !== "canceled" && (
        <Correction
          v={v}
          does="cancel"
          title={t("Cancel the order", "Cancelar el pedido")}
          button={t("Cancel it", "Cancelarlo")}
        />
      )}
    </>
  );
};

const paramsOf = (v: PageRequest) => ({ reference: v.query.reference });

export const orderActions: Record<string, Action> = {
  apply: correcting("applyToExpectedPayment", {
    inputOf: (v) => ({
      params: paramsOf(v),
      body: { resource_id: v.form.resource_id?.trim(), move: Boolean(v.form.move) },
    }),
    mayOverdraw: true,
  }),
  unapply: correcting("applyToExpectedPayment", {
    inputOf: (v) => ({
      params: paramsOf(v),
      body: { resource_id: v.form.resource_id, source: v.form.source, undo: true },
    }),
  }),
  amend: correcting("amendExpectedPayment", {
    inputOf(v) {
      const { currency = "" } = v.form;
      return {
        params: paramsOf(v),
        body: {
          amount: amountIn(v, "amount", currency),
          splits: splitsIn(v, currency),
          chargebacks: v.form.chargebacks,
        },
      };
    },
    introduce: (_, v) => doubtsOfForm(v),
    mayOverdraw: true,
  }),
  cancel: correcting("cancelExpectedPayment", {
    inputOf: (v) => ({ params: paramsOf(v), body: {} }),
    mayOverdraw: true,
  }),
};
