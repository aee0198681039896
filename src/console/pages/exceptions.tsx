import type { FC } from "hono/jsx";
import { EXCEPTION_KINDS, type ExceptionKind } from "../../exceptions/kinds.ts";
import type { ExceptionView } from "../../exceptions/list.ts";
import { actionsFor } from "../../posting/resolve-exception.ts";
import { Accounts, Act, choices, Decision, Field, Filters, TICKED_FORM, Tick } from "../forms.tsx";
import { accountNames, doubtsOfForm } from "../journal-parts.tsx";
import { done, type Page, type PageRequest, paramsOf, tickedIds } from "../page-request.ts";
import { Badge, Card, capital, Empty, More } from "../parts.tsx";

function decisionsOf({ t }: PageRequest, kind: ExceptionKind): [string, string][] {
  const labels = {
    post:
      kind === "same_money"
        ? t("It is other money: post it", "Es otro dinero: contabilizarlo")
        : kind === "sale_untold"
          ? t("Post the sale", "Contabilizar la venta")
          : t("Post the refund anyway", "Contabilizar el reembolso de todos modos"),
    reject:
      kind === "same_money"
        ? t("It is the same money: leave it out", "Es el mismo dinero: dejarlo fuera")
        : t("Reject the refund: it never happened", "Rechazar el reembolso: nunca ocurrió"),
    assign: t("Give it this account", "Asignarle esta cuenta"),
    dismiss: t("Dismiss", "Descartar"),
  };
  return actionsFor(kind).map((action) => [action, labels[action]]);
}

/** What a person can still decide. A dismissed refund still waits, and a decision on the same money can be changed. */
function decisionsLeft(v: PageRequest, { kind, resolution }: ExceptionView): [string, string][] {
  const all = kind === "command_unknown" || !v.may("resolveException") ? [] : decisionsOf(v, kind);
  if (kind === "same_money")
    return all.filter(
      ([action]) => action !== "dismiss" && (!resolution || (action === "post") !== (resolution.action === "post")),
    );
  if (!resolution) return all;
  return (kind === "refund_waiting" || kind === "sale_untold") && resolution.action === "dismiss"
    ? all.filter(([action]) => action !== "dismiss")
    : [];
}

const resolutionOf = ({ form: { action, note, account, refund_of, reference } }: PageRequest) => ({
  action,
  note,
  account,
  refund_of,
  reference,
});

const Exception: FC<{ v: PageRequest; row: ExceptionView }> = ({ v, row }) => {
  const { t } = v;
  const { id, kind, source, event_id, resource_id, resolution } = row;
  const isOfOrder = kind === "overpaid";
  const story = event_id
    ? v.href("/timeline", { source, event_id })
    : resource_id &&
      (isOfOrder ? v.href("/expected/order", { reference: resource_id }) : v.href("/search", { q: resource_id }));
  const from = v.form.id === id ? v.form : {};
  const isOpen = !resolution && kind !== "command_unknown" && v.may("resolveException");
  const decisions = decisionsLeft(v, row);
  const only = decisions.length === 1 ? decisions[0] : undefined;
  const aside = (
    <strong class="num">
      {v.money(row.amount, row.currency)}{" "}
      {isOpen && <Tick id={id} label={t(`Tick #${id}`, `Marcar #${id}`)} checked={Boolean(v.form[`id:${id}`])} />}
    </strong>
  );
  return (
    <Card title={capital(v.word(kind))} aside={aside}>
      <div class="stack">
        <p>{v.message(row.message)}</p>
        <p class="quiet">
          #{id} · {t("Opened on", "Abierta el")} {v.time(row.opened_at)}{" "}
          {story && (
            <>
              ·{" "}
              <a href={story}>
                {kind === "command_unknown" && !resolution
                  ? t("Resolve the command", "Resolver la instrucción")
                  : isOfOrder
                    ? t(
                        "Open the order, to refund the extra payment",
                        "Abrir el pedido, para reembolsar el pago de más",
                      )
                    : t("Timeline", "Historia")}
              </a>
            </>
          )}
        </p>
        {resolution ? (
          <p>
            <Badge v={v} of={resolution.action ?? "resolved"} />{" "}
            {[resolution.by, resolution.note].filter(Boolean).join(": ")}{" "}
            <span class="quiet">{`· ${t("Decided on", "Decidida el")} ${v.time(resolution.at)}`}</span>
          </p>
        ) : (
          <p class="advice">{v.message(row.advice)}</p>
        )}
        {decisions.length > 0 && (
          <Act v={v} does="resolve" fields={only ? { id, action: only[0] } : { id }}>
            {!only && <Decision v={v} from={from} options={decisions} />}
            {kind === "command_lost" && (
              <>
                <Field label={t("Ledger account", "Cuenta contable")} name="account" list="accounts" from={from} />
                <Field
                  label={t("Or the payment that it refunded", "O el pago que reembolsó")}
                  name="refund_of"
                  from={from}
                />
                <Field
                  label={t("Its reference, if known", "Su referencia, si se conoce")}
                  name="reference"
                  from={from}
                />
              </>
            )}
            <Field label={t("Note", "Nota")} name="note" from={from} required />
            <button type="submit">{only?.[1] ?? t("Resolve", "Resolver")}</button>
          </Act>
        )}
      </div>
    </Card>
  );
};

export const exceptions: Page = {
  path: "/exceptions",
  filtered: (v) => ({
    title: v.t("Exceptions", "Excepciones"),
    filters: (
      <Filters v={v}>
        <Field
          label={v.t("State", "Estado")}
          name="state"
          from={v.query}
          options={[
            ["open", v.t("Open", "Abiertas")],
            ["resolved", v.t("Resolved", "Resueltas")],
          ]}
        />
        <Field label={v.t("Kind", "Tipo")} name="kind" from={v.query} options={choices(v, EXCEPTION_KINDS)} />
      </Filters>
    ),
  }),
  async show(v) {
    const { t } = v;
    const { state, cursor } = v.query;
    const page = await v.ask("listExceptions", { query: { state, kind: v.query.kind, cursor, limit: 50 } });
    const kinds = new Set(page.data.map(({ kind }) => kind));
    // Each action once, in the words of the first kind that has it.
    const together = [...kinds]
      .flatMap((kind) => decisionsOf(v, kind))
      .filter(([action], index, all) => all.findIndex(([other]) => other === action) === index);
    const typed = v.form.do === "resolve-ticked" ? v.form : {};
    const body = (
      <>
        {kinds.has("command_lost") && <Accounts v={v} names={await accountNames(v)} />}
        {page.data.map((row) => (
          <Exception v={v} row={row} />
        ))}
        {!page.data.length && (
          <Card>
            <Empty>
              {t(
                "Nothing here needs a person. To be sure of the books, run a reconciliation.",
                "Nada aquí necesita atención. Para confirmar los libros, haga una conciliación.",
              )}
            </Empty>
          </Card>
        )}
        {state !== "resolved" && page.data.length > 1 && v.may("resolveExceptions") && (
          <Card title={t("Several at once", "Varias a la vez")}>
            <Act
              v={v}
              does="resolve-ticked"
              id={TICKED_FORM}
              class="row stack"
              fields={{ shown: page.data.map(({ id }) => id).join() }}
            >
              <Decision v={v} from={typed} options={together} />
              {kinds.has("command_lost") && (
                <Field
                  label={t("Account for all of them", "Cuenta para todas")}
                  name="account"
                  list="accounts"
                  from={typed}
                />
              )}
              <Field label={t("Note for all of them", "Nota para todas")} name="note" from={typed} required />
              <button type="submit">{t("Apply to the ticked ones", "Aplicar a las marcadas")}</button>
              <button type="submit" name="all" value="shown">
                {t(`Apply to the ${page.data.length} shown`, `Aplicar a las ${page.data.length} mostradas`)}
              </button>
            </Act>
          </Card>
        )}
        <More v={v} cursor={page.next_cursor} />
      </>
    );
    return { body };
  },
  actions: {
    resolve: {
      needs: "resolveException",
      doubts: doubtsOfForm,
      run: (v) => v.ask("resolveException", { params: paramsOf(v), body: resolutionOf(v) }).then(() => done(v)),
    },
    "resolve-ticked": {
      needs: "resolveException",
      doubts: doubtsOfForm,
      run(v) {
        const { all, shown } = v.form;
        return v.ask("resolveExceptions", {
          body: { ...resolutionOf(v), ids: all ? shown?.split(",") : tickedIds(v) },
        });
      },
    },
  },
};
