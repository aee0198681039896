import type { FC } from "hono/jsx";
import type { OrderAttempt, OrderWithAttempts } from "../../commands/checkouts/attempts.ts";
import { attemptInFlight } from "../../commands/checkouts/attempts.ts";
import { commandsAt } from "../../merchants/merchant.ts";
import { instantAt } from "../../platform/values/clock.ts";
import { PROVIDERS } from "../../providers/all.ts";
import { Act, Field } from "../forms.tsx";
import type { Action, PageRequest } from "../page-request.ts";
import { Badge, Card, Find, Table } from "../parts.tsx";
import { sendAndShow } from "./payments/refund.tsx";

const HOURS = ["1", "8", "23"];

/** Each way in which the merchant can make a checkout, as `source kind`. */
function checkoutsOf(v: PageRequest): [value: string, label: string][] {
  return [...v.merchant.sources.values()].flatMap((source) =>
    commandsAt(source).flatMap(([kind, { link, channel }]): [string, string][] => {
      const rail = { banking: " (PSE)", breb: " (Bre-B)" }[channel] ?? "";
      return link ? [[`${source.name} ${kind}`, `${source.name}${rail}`]] : [];
    }),
  );
}

const NewLink: FC<{ v: PageRequest; order: OrderWithAttempts }> = ({
  v,
  order: { amount, paid, refunded, currency },
}) => {
  const { t } = v;
  const options = checkoutsOf(v);
  const left = `${BigInt(amount) - BigInt(paid) + BigInt(refunded)}`;
  const needsAccount = options.some(([, label]) => label.endsWith(")"));
  if (!options.length)
    return (
      <p class="quiet">
        {t(
          "To make payment links here, set a gateway's key.",
          "Para crear enlaces de pago aquí, defina la llave de una pasarela.",
        )}
      </p>
    );
  return (
    <Act v={v} does="link" fields={{ left, currency }}>
      <Field label={t("Where", "Dónde")} name="through" from={v.form} options={options} />
      <Field
        label={t("Valid for", "Válido por")}
        name="hours"
        from={v.form}
        options={HOURS.map((hours) => [hours, `${hours} h`])}
      />
      {needsAccount && (
        <Field
          label={t("For PSE or Bre-B, the Mono account", "Para PSE o Bre-B, la cuenta de Mono")}
          name="account_id"
          from={v.form}
        />
      )}
      <button type="submit" class="primary">
        {t(
          `Make a payment link for ${v.money(left, currency)}`,
          `Crear un enlace de pago por ${v.money(left, currency)}`,
        )}
      </button>
    </Act>
  );
};

export const OrderAttempts: FC<{ v: PageRequest; order: OrderWithAttempts }> = ({ v, order }) => {
  const { t } = v;
  const { attempts, safe_to_retry } = order;
  const live = attempts.find(({ url }) => url);
  const storyOf = ({ command_id, payment_id }: OrderAttempt) =>
    payment_id ? (
      <Find v={v} text={payment_id} />
    ) : (
      <a href={v.href("/timeline", { command: command_id })}>{t("Its link", "Su enlace")}</a>
    );
  if (attempts.some(({ state }) => state === "creating")) v.c.header("refresh", "2");
  return (
    <Card title={t("Attempts", "Intentos")}>
      <Table
        name={t("Attempts", "Intentos")}
        rows={attempts}
        empty={t("Nobody has tried to pay it.", "Nadie ha intentado pagarlo.")}
        columns={[
          [t("Source", "Fuente"), (row) => row.source],
          [t("State", "Estado"), (row) => <Badge v={v} of={row.state} />],
          [t("Began", "Empezó"), (row) => v.time(row.created_at), "time"],
          [t("Payment", "Pago"), storyOf, "id"],
          [t("Amount", "Valor"), (row) => v.money(row.amount, row.currency), "num"],
        ]}
      />
      <div class="stack">
        {live && (
          <div class="field">
            <label>
              <span>
                {t(
                  `The buyer's link, until ${v.minute(live.expires_at ?? "")}`,
                  `Enlace para el comprador, hasta el ${v.minute(live.expires_at ?? "")}`,
                )}
              </span>
              <input readonly value={live.url ?? ""} size={60} />
            </label>
          </div>
        )}
        {attemptInFlight(attempts) && (
          <p class="notice warn">
            {t(
              "An attempt is undecided. Another could charge the buyer twice.",
              "Hay un intento sin decidir. Otro podría cobrarle dos veces al comprador.",
            )}
          </p>
        )}
        {safe_to_retry && v.may("submitCommand") && <NewLink v={v} order={order} />}
      </div>
    </Card>
  );
};

export const makingLink: Action = {
  async run(v) {
    const { through = "", hours, left, currency, account_id } = v.form;
    const [source, kind] = through.split(" ");
    const isAtBank = !PROVIDERS[v.merchant.sources.get(source ?? "")?.provider ?? "mono"].gateway;
    const params = {
      amount: { amount: left, currency },
      expires_at: instantAt(v.now_ms + Number(hours) * 3_600_000),
      ...(isAtBank && { [kind === "checkout" ? "account_id" : "tenant_account_id"]: account_id }),
    };
    return sendAndShow(v, { source, kind: "checkout", reference: v.query.reference, params });
  },
};
