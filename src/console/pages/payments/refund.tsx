// Sending a payment's money back, and deciding an authorisation.

import type { Child, FC } from "hono/jsx";
import type { OrderWithAttempts } from "../../../commands/checkouts/attempts.ts";
import { amountToRefund } from "../../../commands/refunds.ts";
import { refundsUnderWay } from "../../../ledger/allocation/orders.ts";
import { findOrder } from "../../../ledger/expected/view.ts";
import type { ResourceView } from "../../../ledger/resources/find.ts";
import { commandsAt } from "../../../merchants/merchant.ts";
import { moneyOf } from "../../../platform/values/message.ts";
import { sumOf } from "../../../platform/values/money.ts";
import type { Bank, Batching } from "../../../providers/api.ts";
import { lifecycleOf } from "../../../providers/registry.ts";
import { addressOf } from "../../../timeline/resource.ts";
import { amountIn } from "../../amounts.ts";
import { Act, choices, Field } from "../../forms.tsx";
import { say } from "../../messages.ts";
import type { Action, Fields, PageRequest } from "../../page-request.ts";
import { done } from "../../page-request.ts";
import { Card } from "../../parts.tsx";

const MAX_OFFERED = 10;

type Paid = Pick<ResourceView, "source" | "kind" | "id" | "account" | "counterparty_name" | "counterparty_document">;

const commandsOfSource = (v: PageRequest, name: string) => {
  const source = v.merchant.sources.get(name);
  return new Map(source && v.may("submitCommand") ? commandsAt(source) : []);
};

/** Sends a command, and shows this page again; or the command's own, where the provider has not simply taken it. */
export async function sendAndShow(v: PageRequest, body: object): Promise<string> {
  const { id, state } = await v.ask("submitCommand", { body });
  return state === "accepted" || state === "settled" ? done(v) : v.href("/timeline", { command: id });
}

/** The way back of a PSE payment, a Bre-B one or a deposit is a transfer, and so needs the payer's account. */
const PayeeFields: FC<{ v: PageRequest; from: Fields; banks: readonly Bank[]; spellings: Batching["spellings"] }> = ({
  v,
  from,
  banks,
  spellings = {},
}) => (
  <div class="row">
    <Field label={v.t("Name", "Nombre")} name="name" from={from} required />
    <Field
      label={v.t("Type of document", "Tipo de documento")}
      name="document_type"
      from={from}
      options={Object.keys(spellings.document_type ?? {}).map((type) => [type, type])}
    />
    <Field label={v.t("Document", "Documento")} name="document" from={from} required />
    <Field
      label={v.t("Bank", "Banco")}
      name="bank"
      from={from}
      options={banks.length ? banks.map(({ code, name }) => [code, name]) : undefined}
      required
    />
    <Field
      label={v.t("Type of account", "Tipo de cuenta")}
      name="account_type"
      from={from}
      options={choices(v, Object.keys(spellings.account_type ?? {})).slice(1)}
    />
    <Field label={v.t("Account number", "Número de cuenta")} name="account_number" from={from} required />
  </div>
);

/** The form that refunds a payment, by default all that is left of it. Nothing where it cannot be refunded from here. */
export async function refundForm(
  v: PageRequest,
  payment: Paid,
  offer?: { title: string; amount: bigint },
): Promise<Child> {
  const { source, id: payment_id } = payment;
  const kind = payment.kind === "payment" || payment.kind === "capture" ? "refund" : "bank_transfer";
  const rules = commandsOfSource(v, source).get(kind);
  if (!rules) return null;
  const left = await v.ask("getRefundable", { query: { source, payment_id } }).catch(() => undefined);
  if (!left || left.amount === "0") return null;
  const { currency } = left;
  const amount = offer && offer.amount < BigInt(left.amount) ? offer.amount : left.amount;
  const fields = {
    source,
    payment_id,
    kind,
    currency,
    account_id: decodeURIComponent(payment.account.split(":")[2] ?? ""),
  };
  const isSent = v.form.do === "refund";
  const known = {
    amount: v.amount(amount, currency),
    name: payment.counterparty_name ?? "",
    document: payment.counterparty_document ?? "",
  };
  const from = isSent ? v.form : known;
  const banks =
    kind === "refund" ? undefined : await v.ask("listBanks", { query: { source } }).catch(() => ({ data: [] }));
  return (
    <details class="card stack" open={isSent || Boolean(offer)}>
      <summary>{offer?.title ?? v.t("Refund it", "Reembolsarlo")}</summary>
      <Act v={v} does="refund" fields={fields} class="stack">
        {banks && <PayeeFields v={v} from={from} banks={banks.data} spellings={rules.batching?.spellings} />}
        <div class="row">
          <Field
            label={v.t(
              `Amount, up to ${v.money(left.amount, currency)}`,
              `Valor, hasta ${v.money(left.amount, currency)}`,
            )}
            name="amount"
            from={from}
            required
          />
          <button type="submit" class={v.doubts ? "primary" : undefined}>
            {isSent && v.doubts ? v.t("Refund", "Reembolsar") : v.t("Review the refund", "Revisar el reembolso")}
          </button>
        </div>
      </Act>
    </details>
  );
}

/** For an order that holds more than it is owed: the refund of its latest payment that has anything left. */
export async function extraRefundForm(v: PageRequest, order: OrderWithAttempts): Promise<Child> {
  if (order.owed_back === "0") return null;
  const underWay = await refundsUnderWay(v.db, v.merchant, [await findOrder(v.db, v.merchant, order.reference)]);
  const extra = BigInt(order.owed_back) - sumOf(underWay);
  const title = v.t("Refund what was paid too much", "Reembolsar lo pagado de más");
  const payments = order.movements.filter(
    ({ kind, posting }) => posting === "posted" && lifecycleOf(kind).flow === "in",
  );
  for (const movement of extra > 0n ? payments.slice(-MAX_OFFERED).reverse() : []) {
    const form = await refundForm(v, { ...movement, id: addressOf(movement).id }, { title, amount: extra });
    if (form) return form;
  }
  return null;
}

export const AuthorizationForms: FC<{ v: PageRequest; payment: ResourceView }> = ({ v, payment }) => {
  const { source, id: payment_id, state, amount, currency } = payment;
  const may = (kind: string) =>
    payment.kind === "payment" && commandsOfSource(v, source).get(kind)?.actsOn?.includes(state);
  const fields = { source, payment_id, currency: currency ?? "" };
  return may("cancel") ? (
    <Card title={v.t("No money has been taken yet", "Aún no se ha cobrado")}>
      <div class="stack">
        {may("capture") && (
          <Act v={v} does="authorization" fields={{ ...fields, kind: "capture" }}>
            <Field
              label={v.t("Amount", "Valor")}
              name="amount"
              from={{ amount: v.amount(amount ?? 0n, currency ?? ""), ...v.form }}
              required
            />
            <button type="submit">{v.t("Capture", "Capturar")}</button>
          </Act>
        )}
        <Act v={v} does="authorization" fields={{ ...fields, kind: "cancel" }}>
          <button type="submit">{v.t("Cancel the payment", "Cancelar el pago")}</button>
        </Act>
      </div>
    </Card>
  ) : null;
};

function moneyIn(v: PageRequest): { amount: string; currency: string } | undefined {
  const { currency = "" } = v.form;
  const amount = amountIn(v, "amount", currency);
  return amount ? { amount, currency } : undefined;
}

/** A form's key is new each time that it is drawn, and so names one command. */
const referenceFor = ({ form: { kind, payment_id = "", key = "" } }: PageRequest): string =>
  `${kind === "bank_transfer" ? "refund" : kind}-${payment_id.slice(0, 200)}-${key.slice(0, 8)}`;

export const refundActions: Record<string, Action> = {
  refund: {
    needs: "submitCommand",
    async doubts(v) {
      const { source, payment_id: id, name: typed } = v.form;
      const left = await v.ask("getRefundable", { query: { source, payment_id: id } });
      const asked = moneyIn(v);
      const { amount, currency } = amountToRefund(id ?? "", asked && { ...asked, amount: BigInt(asked.amount) }, {
        ...left,
        amount: BigInt(left.amount),
      });
      const { data } = await v.ask("findResources", { query: { search: id } });
      const name = typed ?? data.find((each) => each.source === source && each.counterparty_name)?.counterparty_name;
      const about = { amount: moneyOf(amount, currency), id, source };
      return [name ? say.refunding_person({ ...about, name }) : say.refunding_payer(about)];
    },
    run(v) {
      const {
        source,
        kind,
        payment_id,
        account_id,
        name,
        document_type,
        document,
        bank,
        account_type,
        account_number,
      } = v.form;
      const payee = {
        name,
        document_type,
        document_number: document,
        bank_account: { bank_code: bank, type: account_type, number: account_number },
      };
      const params = { amount: moneyIn(v), ...(kind !== "refund" && { account_id, payee }) };
      return sendAndShow(v, { source, kind, reference: referenceFor(v), refund_of: payment_id, params });
    },
  },
  authorization: {
    needs: "submitCommand",
    async doubts(v) {
      const { payment_id: id } = v.form;
      const money = moneyIn(v);
      return [
        money ? say.capturing({ id, amount: moneyOf(money.amount, money.currency) }) : say.canceling_payment({ id }),
      ];
    },
    run(v) {
      const { source, kind, payment_id } = v.form;
      return sendAndShow(v, { source, kind, reference: referenceFor(v), params: { payment_id, amount: moneyIn(v) } });
    },
  },
};
