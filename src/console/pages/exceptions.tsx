import type { FC } from "hono/jsx";
import { type ExceptionView, exceptionsInput, listExceptions } from "../../exceptions/list.ts";
import { resolutionInput, resolveException } from "../../inbox/resolve-exception.ts";
import { Act, Badge, Card, capital, Empty, Field, Filters, More } from "../parts.tsx";
import { checked, done, idOf, type Page, type Visit } from "../visit.ts";
import { ADVICE_IN_SPANISH } from "../words.ts";

const Exception: FC<{ v: Visit; row: ExceptionView }> = ({ v, row }) => {
  const [{ t }, { id, kind, source, event_id, resource_id, resolution }] = [v, row];
  const story = event_id
    ? v.href("/timeline", { source, event_id })
    : resource_id && v.href("/search", { q: resource_id });
  const from = v.form.id === id ? v.form : {};
  const decisions: [string, string][] = [
    ["post", t("Post it anyway", "Contabilizarlo de todos modos")],
    ["dismiss", t("Dismiss", "Descartar")],
  ];
  return (
    <Card title={capital(v.word(kind))} aside={<strong class="num">{v.money(row.amount, row.currency)}</strong>}>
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
            {[resolution.by, resolution.note].filter(Boolean).join(": ")}
          </p>
        ) : (
          <p class="advice">{t(row.advice, ADVICE_IN_SPANISH[kind])}</p>
        )}
        {!resolution && kind !== "command_unknown" && v.can("operate") && (
          <Act v={v} does="resolve" fields={kind === "refund_waiting" ? { id } : { id, action: "dismiss" }}>
            {kind === "refund_waiting" && (
              <Field label={t("Decision", "Decisión")} name="action" from={from} options={decisions} />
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
  async show(v) {
    const [{ t }, { state, cursor }] = [v, v.query];
    const page = await listExceptions(v.db, v.merchant, checked(exceptionsInput, { state, cursor, limit: 25 }));
    const body = (
      <>
        <Filters v={v}>
          <Field
            label={t("State", "Estado")}
            name="state"
            from={v.query}
            options={[
              ["open", t("Open", "Abiertas")],
              ["resolved", t("Resolved", "Resueltas")],
            ]}
          />
        </Filters>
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
        <More v={v} cursor={page.next_cursor} />
      </>
    );
    return { title: t("Exceptions", "Excepciones"), body };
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
  },
};
