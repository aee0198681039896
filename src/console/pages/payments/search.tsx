import type { Match } from "../../../timeline/match.ts";
import { addressOf } from "../../../timeline/resource.ts";
import type { SearchView } from "../../../timeline/search.ts";
import type { Page, PageRequest } from "../../page-request.ts";
import { Badge, Card, capital, More, Table, type With } from "../../parts.tsx";

function linkTo(v: PageRequest, match: Match): string {
  const { type, id } = match;
  const source = match.source ?? "";
  if (type === "journal") return v.href(`/journals/${id}`);
  if (type === "expected_payment") return v.href("/expected/order", { reference: id });
  if (type === "batch") return v.href(`/batches/${id}`);
  if (type === "account") return v.href("/statement", { account: id });
  if (type === "command") return v.href("/timeline", { command: id });
  return v.href("/timeline", type === "event" ? { source, event_id: id } : { ...addressOf({ ...match, source }) });
}

export const Matches: With<{ name: string; rows: readonly Match[]; empty?: string }> = ({ v, name, rows, empty }) => (
  <Table
    name={name}
    rows={rows}
    empty={empty}
    columns={[
      ["Id", (match) => <a href={linkTo(v, match)}>{match.type === "journal" ? `#${match.id}` : match.id}</a>, "id"],
      [v.t("Kind", "Tipo"), ({ type, kind }) => (type === "event" ? <code>{kind}</code> : capital(v.word(kind)))],
      [v.t("Reference", "Referencia"), (match) => match.reference, "id"],
      [v.t("Person", "Persona"), (match) => match.counterparty_name],
      [v.t("State", "Estado"), ({ state }) => state && <Badge v={v} of={state} />],
      [v.t("When", "Cuándo"), ({ at }) => at && v.time(at), "time"],
      [v.t("Amount", "Valor"), (match) => v.money(match.amount, match.currency), "num"],
    ]}
  />
);

export const results: Page = {
  path: "/search",
  async show(v) {
    const { t } = v;
    const text = v.query.q?.trim() ?? "";
    const {
      data,
      is_exact,
      next_cursor,
      unreferenced = [],
    }: SearchView = text ? await v.ask("search", { query: v.query }) : { data: [], is_exact: false, next_cursor: null };
    if (is_exact && data.length === 1 && data[0] && !next_cursor && !v.query.cursor)
      return v.c.redirect(linkTo(v, data[0]));
    const healed = t(
      "Payments that were found without their reference: compare the amount and the time",
      "Pagos hallados sin su referencia: compare el valor y la hora",
    );
    const body = (
      <>
        {next_cursor && (
          <p class="notice warn">
            {t(
              "These are only the newest: older records have not been searched yet.",
              "Estos son solo los más recientes: aún no se ha buscado en los registros anteriores.",
            )}
          </p>
        )}
        {!v.token.personal_data && !is_exact && (
          <p class="notice warn">
            {t(
              "This token cannot search by a name or a document.",
              "Este token no puede buscar por nombre ni por documento.",
            )}
          </p>
        )}
        <Card>
          <Matches
            v={v}
            name={t("Matches", "Resultados")}
            rows={data}
            empty={
              next_cursor || !v.token.personal_data || unreferenced.length
                ? t("Nothing that was searched matches.", "Nada de lo que se buscó coincide.")
                : t(
                    "Nothing matches. If the payer is sure, run a reconciliation: its webhook may have been lost.",
                    "Nada coincide. Si el pagador está seguro, haga una conciliación: su webhook pudo perderse.",
                  )
            }
          />
          <More v={v} cursor={next_cursor} label={t("Search older ones", "Buscar en los anteriores")} />
        </Card>
        {unreferenced.length > 0 && (
          <Card title={healed}>
            <Matches v={v} name={healed} rows={unreferenced} />
          </Card>
        )}
      </>
    );
    return { title: `${t("Search", "Búsqueda")}: ${text}`, body };
  },
};
