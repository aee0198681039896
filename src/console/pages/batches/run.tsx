import type { FC } from "hono/jsx";
import type { Skipped } from "../../../payouts/create.ts";
import { todayIn } from "../../../platform/values/calendar.ts";
import { amountIn } from "../../amounts.ts";
import { Act, Field } from "../../forms.tsx";
import type { Action, PageRequest } from "../../page-request.ts";
import { Card, Table } from "../../parts.tsx";
import { PayingAccount } from "./paying-account.tsx";

const MAX_SKIPPED_SHOWN = 500;

export const NewRun: FC<{ v: PageRequest; accounts: string[] }> = ({ v, accounts }) => {
  const { t } = v;
  const isSent = v.form.do === "run";
  const defaults = {
    prefix: "liabilities:sellers",
    currency: "COP",
    reference: `${t("sellers", "vendedores")}-${todayIn(v.merchant.time_zone)}`,
  };
  const from = isSent ? v.form : defaults;
  return (
    <details class="card stack" open={isSent}>
      <summary>{t("Pay each seller what is available", "Pagar a cada vendedor lo disponible")}</summary>
      <Act v={v} does="run" class="stack">
        <div class="row">
          <Field label={t("The run's name", "Nombre de la liquidación")} name="reference" from={from} required />
          <PayingAccount v={v} accounts={accounts} from={from} list="run-cash" />
          <Field label={t("Least amount to pay", "Valor mínimo a pagar")} name="minimum" from={from} />
          <Field label={t("Accounts", "Cuentas")} name="prefix" from={from} required />
          <Field label={t("Currency", "Moneda")} name="currency" from={from} required />
          <Field label={t("Bre-B account that pays", "Cuenta Bre-B que paga")} name="tenant_account_id" from={from} />
        </div>
        <p>
          <button type="submit" class="primary">
            {t("Make the batch, for approval", "Crear el lote, para aprobación")}
          </button>
        </p>
      </Act>
    </details>
  );
};

export const runningPayouts: Action = {
  async run(v) {
    const { source, account_id, tenant_account_id, reference, prefix, currency: typed = "" } = v.form;
    const currency = typed.toUpperCase();
    const body = {
      source,
      account_id,
      tenant_account_id,
      reference,
      prefix,
      currency,
      minimum: amountIn(v, "minimum", currency),
    };
    const { id, batches } = await v.ask("runPayouts", { body });
    return batches.length > 1 ? v.href("/batches", { done: 1 }) : v.href(`/batches/${id}`);
  },
};

export const SkippedAccounts: FC<{ v: PageRequest; skipped: readonly Skipped[] }> = ({ v, skipped }) => {
  const title = v.t(`Left out: ${v.count(skipped.length)}`, `Quedaron por fuera: ${v.count(skipped.length)}`);
  return skipped.length ? (
    <Card title={title}>
      <Table
        name={title}
        rows={skipped.slice(0, MAX_SKIPPED_SHOWN)}
        empty=""
        columns={[
          [
            v.t("Account", "Cuenta"),
            ({ account }) => <a href={v.href("/parties", { search: account })}>{account}</a>,
            "id",
          ],
          [v.t("Why", "Motivo"), ({ reason }) => v.message(reason)],
        ]}
      />
      {skipped.length > MAX_SKIPPED_SHOWN && (
        <p class="notice warn">
          {v.t(
            `These are the first ${MAX_SKIPPED_SHOWN}. "asiento batches show" lists all.`,
            `Estas son las primeras ${MAX_SKIPPED_SHOWN}. "asiento batches show" las lista todas.`,
          )}
        </p>
      )}
    </Card>
  ) : null;
};
