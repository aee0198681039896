import type { FC } from "hono/jsx";
import type { BalanceView } from "../../../ledger/balances.ts";
import { isUnder } from "../../../ledger/chart.ts";
import { hasScope } from "../../../merchants/tokens/token.ts";
import type { PartyView } from "../../../payouts/parties/view.ts";
import { groupBy } from "../../../platform/values/list.ts";
import { Refusal } from "../../../platform/values/refusal.ts";
import type { Bank } from "../../../providers/api.ts";
import { Act, Check } from "../../forms.tsx";
import { say } from "../../messages.ts";
import type { Page, PageRequest } from "../../page-request.ts";
import { done, paramsOf } from "../../page-request.ts";
import type { Column } from "../../parts.tsx";
import { Badge, Card, capital, Table, Tiles } from "../../parts.tsx";
import { banksOf, fieldsOfParty, PartyForm, savingParty } from "./form.tsx";

type Details = NonNullable<PartyView["pending"]> | PartyView;

function destinationOf(v: PageRequest, { destination: to }: Details, banks: readonly Bank[]): string {
  if (!to) return hasScope(v.token, ["pay", "approve"]) ? v.t("None yet", "Aún no tiene") : "";
  return (
    to.key ??
    [banks.find(({ code }) => code === to.bank_code)?.name ?? to.bank_code, v.word(to.type ?? ""), to.number].join(
      " · ",
    )
  );
}

const DetailsTable: FC<{ v: PageRequest; party: PartyView; banks: readonly Bank[] }> = ({ v, party, banks }) => {
  const { t } = v;
  const { pending } = party;
  const rows: Details[] = pending ? [party, pending] : [party];
  const version: Column<Details> = [
    t("Version", "Versión"),
    (row) => (row === pending ? <Badge v={v} of="awaiting_approval" /> : t("Now", "Hoy")),
  ];
  return (
    <Card title={t("Its details", "Sus datos")}>
      <Table
        name={t("Its details", "Sus datos")}
        rows={rows}
        empty=""
        columns={[
          ...(pending ? [version] : []),
          [t("Name", "Nombre"), (row) => row.name],
          [t("Document", "Documento"), (row) => [row.document_type, row.document_number].join(" ")],
          [t("Account", "Cuenta"), (row) => row.account, "id"],
          [t("Paid to", "Se le paga a"), (row) => destinationOf(v, row, banks)],
        ]}
      />
      {pending && (
        <div class="stack">
          <p class="notice warn">
            {t(
              "Until a second person approves this change, it is paid as before.",
              "Hasta que una segunda persona apruebe este cambio, se le paga como antes.",
            )}
          </p>
          {v.may("approveParty") && (
            <div class="row">
              <Act v={v} does="approve" fields={{ change: pending.change }}>
                <Check
                  label={t("I have confirmed it with the party", "Lo confirmé con el tercero")}
                  name="confirmed"
                  from={{}}
                  required
                />
                <button type="submit" class="primary">
                  {t("Approve the change", "Aprobar el cambio")}
                </button>
              </Act>
              <Act v={v} does="approve" fields={{ change: pending.change, reject: "true" }}>
                <button type="submit">{t("Reject it", "Rechazarlo")}</button>
              </Act>
            </div>
          )}
        </div>
      )}
    </Card>
  );
};

/** Each figure leads to what is behind it. */
const Funds: FC<{
  v: PageRequest;
  party: PartyView;
  balance: Pick<BalanceView, "currency" | "balance" | "unreleased" | "held" | "available">;
}> = ({ v, party: { id, account }, balance }) => {
  const { t } = v;
  const { currency } = balance;
  return (
    <Tiles
      tiles={[
        [
          t("Balance", "Saldo"),
          v.money(balance.balance, currency),
          { href: v.href("/statement", { account, currency, order: "desc" }), isAlarm: BigInt(balance.balance) < 0n },
        ],
        [
          t("Unreleased", "Por liberar"),
          v.money(balance.unreleased, currency),
          {
            href: v.href("/expected", { party: id, unreleased: "true" }),
            note: t("Orders on hold", "Pedidos retenidos"),
          },
        ],
        [
          t("Held", "Retenido"),
          v.money(balance.held, currency),
          {
            href: v.href("/commands", { account, holding: "true" }),
            note: t("Payouts and refunds on their way", "Pagos y reembolsos en curso"),
          },
        ],
        [t("Available", "Disponible"), v.money(balance.available, currency)],
      ]}
    />
  );
};

export const partyPage: Page = {
  path: "/parties/:id",
  section: "/parties",
  async show(v) {
    const { t } = v;
    const party = await v.ask("getParty", { params: paramsOf(v) });
    const { id, account, is_paused } = party;
    const isOwed = isUnder(account, "liabilities");
    const { data, totals } = await v.ask("listBalances", { query: { account, limit: 200 } });
    const own = [
      ...groupBy(
        [...totals, ...data].filter((row) => row.account === account),
        (row) => row.currency,
      ).values(),
    ].flatMap(([first]) => first ?? []);
    const nothing = { currency: "COP", balance: "0", unreleased: "0", held: "0", available: "0" };
    const banks = await banksOf(v);
    const body = (
      <>
        {is_paused && (
          <p class="notice warn">
            {t("It is paused: no payout goes to it.", "Está en pausa: no se le envía ningún pago.")}
          </p>
        )}
        {isOwed && (own.length ? own : [nothing]).map((balance) => <Funds v={v} party={party} balance={balance} />)}
        <div class="row">
          {isOwed && (
            <a class="button" href={v.href(`/parties/${encodeURIComponent(id)}/statement`)}>
              {t("Statement to hand over", "Estado de cuenta para entregar")}
            </a>
          )}
          <a class="button" href={v.href("/expected", { party: id })}>
            {t("Its orders", "Sus pedidos")}
          </a>
          <a class="button" href={v.href("/commands", { party: id })}>
            {t("Its payouts", "Sus pagos")}
          </a>
          {v.may("pauseParty") && (
            <Act v={v} does="pause" fields={is_paused ? { undo: "true" } : {}}>
              <button type="submit">
                {is_paused ? t("Pay it again", "Reanudar sus pagos") : t("Pause its payouts", "Pausar sus pagos")}
              </button>
            </Act>
          )}
        </div>
        <DetailsTable v={v} party={party} banks={banks} />
        {v.may("saveParty") && v.token.personal_data && (
          <PartyForm v={v} id={id} known={fieldsOfParty(party)} banks={banks} />
        )}
      </>
    );
    return { title: `${capital(v.word(party.kind))} ${id}`, body };
  },
  actions: {
    save: savingParty,
    pause: {
      run: (v) =>
        v.ask("pauseParty", { params: paramsOf(v), body: { undo: Boolean(v.form.undo) } }).then(() => done(v)),
    },
    approve: {
      async run(v) {
        const { change, reject, confirmed } = v.form;
        if (!reject && !confirmed) throw new Refusal(400, "invalid_field", say.not_confirmed());
        await v.ask("approveParty", { params: paramsOf(v), body: { change, reject: Boolean(reject) } });
        return done(v);
      },
    },
  },
};
