import type { FC } from "hono/jsx";
import { EXCEPTION_KINDS } from "../../exceptions/kinds.ts";
import { type ExceptionView, exceptionsInput, listExceptions } from "../../exceptions/list.ts";
import { checked } from "../../platform/values/refusal.ts";
import {
  resolutionInput,
  resolutionsInput,
  resolveException,
  resolveExceptions,
} from "../../posting/resolve-exception.ts";
import { Act, choices, Decision, Field, Filters, TICKED_FORM, Tick } from "../forms.tsx";
import { done, idOf, type Page, type PageRequest, tickedIds } from "../page-request.ts";
import { Badge, Card, capital, Empty, More } from "../parts.tsx";

const decisionsOf = ({ t }: PageRequest): [string, string][] => [
  ["post", t("Post the refund anyway", "Contabilizar el reembolso de todos modos")],
  ["reject", t("Reject the refund: it never happened", "Rechazar el reembolso: nunca ocurrió")],
  ["dismiss", t("Dismiss", "Descartar")],
];

const Exception: FC<{ v: PageRequest; row: ExceptionView }> = ({ v, row }) => {
  const { t } = v;
  const { id, kind, source, event_id, resource_id, resolution } = row;
  const story = event_id
    ? v.href("/timeline", { source, event_id })
    : resource_id && v.href("/search", { q: resource_id });
  const from = v.form.id === id ? v.form : {};
  const isOpen = !resolution && kind !== "command_unknown" && v.can("operate");
  // A refund whose exception was dismissed still waits.
  const isDismissedRefund = kind === "refund_waiting" && resolution?.action === "dismiss" && v.can("operate");
  const aside = (
    <strong class="num">
      {v.money(row.amount, row.currency)} {isOpen && <Tick id={id} label={t(`Tick #${id}`, `Marcar #${id}`)} />}
    </strong>
  );
  return (
    <Card title={capital(v.word(kind))} aside={aside}>
      <div class="stack">
        <p>{v.message(row.message)}</p>
        <p class="quiet">
          #{id} · {v.time(row.opened_at)}{" "}
          {story && (
            <>
              ·{" "}
              <a href={story}>
                {kind === "command_unknown" && !resolution
                  ? t("Resolve the command", "Resolver la orden")
                  : t("Timeline", "Historia")}
              </a>
            </>
          )}
        </p>
        {resolution ? (
          <p>
            <Badge v={v} of={resolution.action ?? "resolved"} />{" "}
            {[resolution.by, v.visible(resolution).note].filter(Boolean).join(": ")}
          </p>
        ) : (
          <p class="advice">{v.message(row.advice)}</p>
        )}
        {(isOpen || isDismissedRefund) && (
          <Act v={v} does="resolve" fields={kind === "refund_waiting" ? { id } : { id, action: "dismiss" }}>
            {kind === "refund_waiting" && (
              <Decision v={v} from={from} options={decisionsOf(v).slice(0, isOpen ? 3 : 2)} />
            )}
            <Field label={t("Note", "Nota")} name="note" from={from} required />
            <button type="submit">
              {kind === "refund_waiting" ? t("Resolve", "Resolver") : t("Dismiss", "Descartar")}
            </button>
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
    const page = await listExceptions(
      v.db,
      v.merchant,
      checked(exceptionsInput, { state, kind: v.query.kind, cursor, limit: 50 }),
    );
    const body = (
      <>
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
        {state !== "resolved" && page.data.length > 1 && v.can("operate") && (
          <Card title={t("Several at once", "Varias a la vez")}>
            <Act
              v={v}
              does="resolve-ticked"
              id={TICKED_FORM}
              class="row stack"
              fields={{ shown: page.data.map(({ id }) => id).join() }}
            >
              <Decision v={v} from={{}} options={decisionsOf(v)} />
              <Field label={t("Note for all of them", "Nota para todas")} name="note" from={{}} required />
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
      scope: "operate",
      run: (v, caller) =>
        resolveException(
          v.db,
          caller,
          idOf(v),
          checked(resolutionInput, { action: v.form.action, note: v.form.note }),
        ).then(() => done(v)),
    },
    "resolve-ticked": {
      scope: "operate",
      run(v, caller) {
        const { action, note, all, shown } = v.form;
        return resolveExceptions(
          v.db,
          caller,
          checked(resolutionsInput, { action, note, ids: all ? shown?.split(",") : tickedIds(v) }),
        );
      },
    },
  },
};
