// Whose an order's money is, and the two things that an order's seller may need: a release, and a return.

import type { FC } from "hono/jsx";
import type { ExpectedPaymentDetail } from "../../ledger/expected/view.ts";
import { isDay } from "../../platform/values/calendar.ts";
import { sumOf } from "../../platform/values/money.ts";
import { amountIn } from "../amounts.ts";
import { correcting } from "../correcting.ts";
import { Act, Correction, Field } from "../forms.tsx";
import type { Action, PageRequest } from "../page-request.ts";
import { done } from "../page-request.ts";
import type { Column } from "../parts.tsx";
import { AccountLink, Card, Table } from "../parts.tsx";

const RETURNED = "returned:";

type Shares = ExpectedPaymentDetail["shares"];

export const OrderShares: FC<{ v: PageRequest; order: ExpectedPaymentDetail }> = ({ v, order }) => {
  const { t } = v;
  const { currency, splits, shares, unreleased, on_hold, chargebacks } = order;
  if (!splits.length && !shares.length) return null;
  const amountOf = (list: Shares, account: string) => sumOf(list.filter((share) => share.account === account));
  const accounts = [...new Set([...splits, ...shares].map(({ account }) => account))];
  function holdOf(account: string) {
    const split = splits.find((each) => each.account === account && each.hold);
    if (!split) return null;
    const isHeld = on_hold.includes(account);
    const until =
      split.hold_until &&
      ` ${t("until", "hasta el")} ${isDay(split.hold_until) ? v.day(split.hold_until) : v.minute(split.hold_until)}`;
    const state = isHeld
      ? `${t("On hold", "Retenido")}${until ?? ""}: ${v.money(amountOf(unreleased, account), currency)}`
      : t("Released", "Liberado");
    if (!v.may("releaseExpectedPayment")) return state;
    return (
      <Act v={v} does="release" fields={{ released: account, undo: isHeld ? undefined : "true" }}>
        <span>{state}</span>
        <button type="submit">{isHeld ? t("Release", "Liberar") : t("Hold again", "Retener de nuevo")}</button>
      </Act>
    );
  }
  const hold: Column<string> = [t("Hold", "Retención"), holdOf];
  const bearer =
    chargebacks === "shares"
      ? t("Chargebacks come out of the shares.", "Los contracargos salen de los repartos.")
      : t("Chargebacks are yours.", "Los contracargos los asume su comercio.");
  const returnable = accounts.filter((account) => amountOf(splits, account) > 0n);
  return (
    <>
      <Card title={t("Whose money it is", "De quién es el dinero")} aside={<span class="quiet">{bearer}</span>}>
        <Table
          name={t("Splits", "Repartos")}
          rows={accounts}
          empty=""
          columns={[
            [t("Account", "Cuenta"), (account) => <AccountLink v={v} account={account} query={{ currency }} />, "id"],
            [t("Its split", "Su reparto"), (account) => v.money(amountOf(splits, account), currency), "num"],
            [t("Has now", "Tiene hoy"), (account) => v.money(amountOf(shares, account), currency), "num"],
            ...(splits.some((split) => split.hold) ? [hold] : []),
          ]}
        />
      </Card>
      {v.may("returnExpectedPayment") && returnable.length > 0 && order.state !== "canceled" && (
        <Correction
          v={v}
          does="return"
          fields={{ currency }}
          title={t("Return an item", "Devolver un artículo")}
          button={t("Take it off the order", "Retirarlo del pedido")}
        >
          <p>
            {t(
              "Say how much of the item was each account's. You can refund the buyer next.",
              "Indique cuánto del artículo era de cada cuenta. Después podrá reembolsar al comprador.",
            )}
          </p>
          <div class="row">
            {returnable.map((account) => (
              <Field label={account} name={`${RETURNED}${account}`} from={v.form} />
            ))}
          </div>
        </Correction>
      )}
    </>
  );
};

export const shareActions: Record<string, Action> = {
  release: {
    async run(v) {
      const body = { accounts: [v.form.released], undo: Boolean(v.form.undo) };
      await v.ask("releaseExpectedPayment", { params: { reference: v.query.reference }, body });
      return done(v);
    },
  },
  return: correcting("returnExpectedPayment", {
    inputOf(v) {
      const fields = Object.keys(v.form).filter((name) => name.startsWith(RETURNED));
      const splits = fields.map((name) => ({
        account: name.slice(RETURNED.length),
        amount: amountIn(v, name, v.form.currency ?? ""),
      }));
      return {
        params: { reference: v.query.reference },
        body: { splits: splits.filter(({ amount }) => amount && amount !== "0") },
      };
    },
  }),
};
