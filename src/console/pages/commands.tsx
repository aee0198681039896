import type { FC } from "hono/jsx";
import { bulkResolutionInput } from "../../commands/resolve.ts";
import { COMMAND_STATES } from "../../commands/state.ts";
import { type CommandDetail, type CommandView, totalsOfCommands } from "../../commands/view.ts";
import { providerTitle } from "../../merchants/merchant.ts";
import { type Message, moneyOf } from "../../platform/values/message.ts";
import { checked } from "../../platform/values/refusal.ts";
import { Act, Check, choices, Decision, Field, Filters, TICKED_FORM, Tick } from "../forms.tsx";
import { say } from "../messages.ts";
import { type Action, done, type Page, type PageRequest, paramsOf, tickedIds } from "../page-request.ts";
import { Badge, Card, type Column, capital, More, Table } from "../parts.tsx";

const Resolution: FC<{ v: PageRequest; does: string; id?: string; canResend?: boolean }> = ({
  v,
  does,
  id,
  canResend = true,
}) => (
  <Act v={v} does={does} fields={{ id }} id={id ? undefined : TICKED_FORM}>
    <p class="advice">
      {v.t(
        "Paid: it is never sent again, and its journal is posted when the provider's event or a reconciliation confirms it. Not paid: its money is released, and it can be paid again.",
        "Si se pagó: no se envía nunca más, y su asiento se registra cuando el evento del proveedor o una conciliación lo confirme. Si no se pagó: su dinero se libera, y se puede pagar de nuevo.",
      )}
    </p>
    <Decision
      v={v}
      from={v.form}
      options={[
        ...(canResend
          ? [["resend", v.t("Resend with the same key", "Reenviar con la misma llave")] as [string, string]]
          : []),
        ["paid", v.t("It was paid", "Sí se pagó")],
        ["not_paid", v.t("It was not paid", "No se pagó")],
      ]}
    />
    <Field label={v.t("Note", "Nota")} name="note" from={v.form} required />
    {id && (
      <Field
        label={v.t("Its journal, if no event will post it", "Su asiento, si ningún evento la contabilizará")}
        name="journal_id"
        from={v.form}
      />
    )}
    <button type="submit" class="primary">
      {id ? v.t("Resolve", "Resolver") : v.t("Resolve the ticked ones", "Resolver las marcadas")}
    </button>
  </Act>
);

export const CommandDecision: FC<{ v: PageRequest; command: CommandDetail }> = ({
  v,
  command: { id, source, kind, state, batch, reason, journals },
}) => {
  const provider = providerTitle(v.merchant, source);
  if (kind === "checkout")
    return ["queued", "unknown", "accepted"].includes(state) && v.may("cancelCommand") ? (
      <Act v={v} does="cancel" fields={{ id }}>
        <button type="submit">{v.t("End this link", "Cerrar este enlace")}</button>
      </Act>
    ) : null;
  const isUnposted = state === "settled" && reason !== null && !journals.length;
  if (isUnposted && v.may("resolveCommand"))
    return (
      <Card title={v.t("It was marked as paid, and has no journal", "Se marcó como pagada, y no tiene asiento")}>
        <div class="stack">
          <p>
            {v.t(
              `${provider}'s event or a reconciliation will post it. If neither does, post a journal and name it here.`,
              `El evento de ${provider} o una conciliación la contabilizará. Si no ocurre, registre un asiento e indíquelo aquí.`,
            )}
          </p>
          <Resolution v={v} does="resolve" id={id} canResend={false} />
        </div>
      </Card>
    );
  if (batch && state !== "unknown")
    return (
      <p>
        <a href={v.href(`/batches/${batch}`)}>
          {state === "awaiting_approval"
            ? v.t("See its approval", "Ver su aprobación")
            : v.t("See its batch", "Ver su lote")}
        </a>
      </p>
    );
  if (!v.may("resolveCommand")) return null;
  if (state === "queued")
    return (
      <Act v={v} does="cancel" fields={{ id }}>
        <button type="submit">{v.t("Cancel this command", "Cancelar esta instrucción")}</button>
      </Act>
    );
  if (state !== "unknown") return null;
  return (
    <Card title={v.t(`${provider} may or may not have paid this`, `No se sabe si ${provider} pagó esta instrucción`)}>
      <div class="stack">
        <Resolution v={v} does="resolve" id={id} />
      </div>
    </Card>
  );
};

const decisionOf = ({ form: { action, note, journal_id } }: PageRequest) => ({ action, note, journal_id });

const tickedDecisionOf = (v: PageRequest) => ({ action: v.form.action, note: v.form.note, ids: tickedIds(v) });

/** What a decision on the ticked payouts comes to, for its maker to confirm. */
async function summarizeTicked(v: PageRequest): Promise<Message[]> {
  const { action, ids } = checked(bulkResolutionInput, tickedDecisionOf(v));
  const total = (await totalsOfCommands(v.db, v.merchant, ids)).map(({ amount, currency }) =>
    say.in_currency({ amount: moneyOf(amount, currency) }),
  );
  return [say[`resolving_${action}`]({ count: ids.length, total })];
}

export const commandActions: Record<string, Action> = {
  resolve: {
    run: (v) => v.ask("resolveCommand", { params: paramsOf(v), body: decisionOf(v) }).then(() => done(v)),
  },
  cancel: {
    run: (v) => v.ask("cancelCommand", { params: paramsOf(v) }).then(() => done(v)),
  },
};

export const commands: Page = {
  path: "/commands",
  filtered: (v) => ({
    title: v.t("Commands", "Instrucciones"),
    filters: (
      <Filters v={v}>
        <Field label={v.t("State", "Estado")} name="state" from={v.query} options={choices(v, COMMAND_STATES)} />
        <Field
          label={v.t("Waiting", "Espera")}
          name="overdue"
          from={v.query}
          options={[...choices(v, []), ["true", v.t("Held for too long", "Retenidas demasiado tiempo")]]}
        />
        <Field
          label={v.t("Journal", "Asiento")}
          name="unposted"
          from={v.query}
          options={[
            ...choices(v, []),
            ["true", v.t("Marked as paid, with none", "Marcadas como pagadas, sin asiento")],
          ]}
        />
        <Field label={v.t("Reference", "Referencia")} name="reference" from={v.query} />
        <Field label={v.t("Party", "Tercero")} name="party" from={v.query} />
        <Field label={v.t("Account", "Cuenta")} name="account" from={v.query} />
        {v.query.holding && (
          <Check label={v.t("Only those on their way", "Solo las que están en curso")} name="holding" from={v.query} />
        )}
        {v.query.batch && <Field label={v.t("Batch", "Lote")} name="batch" from={v.query} />}
      </Filters>
    ),
  }),
  async show(v) {
    const { t } = v;
    const { state, overdue, unposted, batch, reference, party, account, holding, cursor } = v.query;
    const page = await v.ask("listCommands", {
      query: { state, overdue, unposted, batch, reference, party, account, holding, cursor, limit: 200 },
    });
    const canResolve = state === "unknown" && page.data.length > 0 && v.may("resolveCommands");
    const ticks: Column<CommandView> = [
      t("Resolve", "Resolver"),
      (row) => (
        <Tick id={row.id} label={row.reference} checked={v.form.do ? Boolean(v.form[`id:${row.id}`]) : !v.outcome} />
      ),
    ];
    const body = (
      <>
        <Card>
          <Table
            name={t("Commands", "Instrucciones")}
            rows={page.data}
            empty={t(
              "No command matches. They are the payouts, refunds and links that you or your app ask a provider for.",
              "Ninguna instrucción coincide. Son los pagos, reembolsos y enlaces que usted o su aplicación le piden a un proveedor.",
            )}
            columns={[
              ...(canResolve ? [ticks] : []),
              [
                t("Reference", "Referencia"),
                (row) => <a href={v.href("/timeline", { command: row.id })}>{row.reference}</a>,
                "id",
              ],
              [t("Kind", "Tipo"), (row) => capital(v.word(row.kind))],
              [t("State", "Estado"), (row) => <Badge v={v} of={row.state} />],
              [t("Reason", "Motivo"), (row) => v.message(row.reason)],
              [t("Created", "Creada"), (row) => v.time(row.created_at), "time"],
              [t("Amount", "Valor"), (row) => v.money(row.amount, row.currency), "num"],
            ]}
          />
          <More v={v} cursor={page.next_cursor} />
        </Card>
        {canResolve && <Resolution v={v} does="resolve-ticked" />}
      </>
    );
    return { body };
  },
  actions: {
    "resolve-ticked": {
      needs: "resolveCommands",
      doubts: summarizeTicked,
      run: (v) => v.ask("resolveCommands", { body: tickedDecisionOf(v) }),
    },
  },
};
