import type { FC } from "hono/jsx";
import { folded } from "../../platform/values/text.ts";
import { PROVIDERS } from "../../providers/all.ts";
import type { SourceView } from "../../status/sources.ts";
import { Act, Field } from "../forms.tsx";
import type { Action, Page, PageRequest } from "../page-request.ts";
import { Card, Table } from "../parts.tsx";

/** What is connected, and how to connect the rest. Empty books open on it. */
export async function sourcesOverview(v: PageRequest) {
  const { t } = v;
  const { data } = await v.ask("listSources");
  const others = Object.entries(PROVIDERS).flatMap(([provider, { title, builtIn }]) =>
    builtIn && !data.some((source) => source.provider === provider)
      ? { title, variables: [builtIn.secret_env, ...Object.values(builtIn.variables ?? {})] }
      : [],
  );
  function lastDeliveryOf({ last_delivery_at, has_events, webhook_url }: SourceView): string {
    if (last_delivery_at || !webhook_url) return last_delivery_at ? v.time(last_delivery_at) : "";
    return has_events ? t("None lately", "Ninguna reciente") : t("None yet", "Aún ninguna");
  }
  return (
    <>
      <Card title={t("Connected", "Conectadas")}>
        <Table
          name={t("Connected", "Conectadas")}
          rows={data}
          empty={t("No source is connected.", "No hay fuentes conectadas.")}
          columns={[
            [t("Source", "Fuente"), ({ name }) => <a href={v.href("/events", { source: name })}>{name}</a>],
            [
              t("Its webhook's URL", "URL de su webhook"),
              (row) =>
                row.webhook_url ?? (
                  <a href={v.href("/gateways", { source: row.name })}>{t("Upload its report", "Subir su reporte")}</a>
                ),
              "id",
            ],
            [t("Last delivery", "Última entrega"), lastDeliveryOf, "time"],
            [t("Next step", "Siguiente paso"), (row) => v.message(row.next_step) || t("None", "Ninguno")],
          ]}
        />
      </Card>
      {v.may("addSource") && <NewSource v={v} />}
      {others.length > 0 && (
        <Card title={t("Not connected", "Sin conectar")}>
          <Table
            name={t("Not connected", "Sin conectar")}
            rows={others}
            empty=""
            columns={[
              [t("Provider", "Proveedor"), (row) => row.title],
              [
                t("What whoever runs Asiento must set", "Lo que debe definir quien administra Asiento"),
                (row) => <code>{row.variables.join(", ")}</code>,
                "id",
              ],
            ]}
          />
        </Card>
      )}
    </>
  );
}

const NewSource: FC<{ v: PageRequest }> = ({ v }) => (
  <Card
    title={v.t("A card terminal, or any gateway by its report", "Un datáfono, o cualquier pasarela por su reporte")}
  >
    <div class="stack">
      <Act v={v} does="add-source">
        <Field
          label={v.t("A short name for it", "Un nombre corto")}
          name="name"
          from={v.form}
          placeholder="datafono"
          required
        />
        <button type="submit">{v.t("Add it, and upload its report", "Agregarlo y subir su reporte")}</button>
      </Act>
    </div>
  </Card>
);

export const sourceActions: Record<string, Action> = {
  "add-source": {
    async run(v) {
      const { name } = await v.ask("addSource", { body: { name: folded(v.form.name ?? "").replaceAll(" ", "-") } });
      return v.href("/gateways", { source: name, done: 1 });
    },
  },
};

export const sourcesPage: Page = {
  path: "/sources",
  show: async (v) => ({ title: v.t("Sources", "Fuentes"), body: await sourcesOverview(v) }),
  actions: sourceActions,
};
