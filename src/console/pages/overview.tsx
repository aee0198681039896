import { lastJournalNumber } from "../../ledger/as-of.ts";
import { addDays, todayIn } from "../../platform/values/calendar.ts";
import { DailyChart } from "../chart.tsx";
import { JournalsTable, laterJournals } from "../journal-parts.tsx";
import type { Page } from "../page-request.ts";
import { Card, Empty, Tiles } from "../parts.tsx";
import { sourceActions, sourcesOverview } from "./sources.tsx";

export const overview: Page = {
  path: "",
  actions: sourceActions,
  async show(v) {
    const { db, merchant, t } = v;
    const title = t("Overview", "Resumen");
    const today = todayIn(merchant.time_zone);
    const { data } = await v.ask("getOverview");
    if (!data.length && !(await lastJournalNumber(db, merchant))) {
      const body = (
        <>
          <p class="notice">
            {t(
              "Nothing is posted yet. Each source has its next step here.",
              "Aún no hay asientos. Aquí está el siguiente paso de cada fuente.",
            )}
          </p>
          {await sourcesOverview(v)}
        </>
      );
      return { title, body };
    }
    const to = addDays(today, 1);

    const latest = await v.ask("listJournals", { query: { to, order: "desc", limit: 8 } });
    const body = (
      <>
        {await laterJournals(v, today)}
        {data.map(({ currency, days, pending_in, pending_out, ...figures }) => {
          const sum = (side: "money_in" | "money_out") => days.reduce((total, day) => total + BigInt(day[side]), 0n);
          const others = v.money(figures.other_liabilities, currency);
          const pending = (amount: string) => `${v.money(amount, currency)} ${t("pending", "pendientes")}`;
          const legend = (
            <p class="legend">
              <span class="in">{t("In", "Entradas")}</span>
              <span class="out">{t("Out", "Salidas")}</span>
            </p>
          );
          return (
            <>
              <Tiles
                tiles={[
                  [
                    t("Cash", "Efectivo"),
                    v.money(figures.cash, currency),
                    {
                      href: v.href("/balances", { account: "assets" }),
                      note: t("Today, in the bank accounts", "Hoy, en las cuentas bancarias"),
                    },
                  ],
                  [
                    t("Gateways owe", "Deben las pasarelas"),
                    v.money(figures.owed_by_gateways, currency),
                    {
                      href: v.href("/gateways"),
                      note: t("Sold, and not in the bank yet", "Vendido, y aún no está en el banco"),
                    },
                  ],
                  [
                    t("Owed to sellers", "Se debe a vendedores"),
                    v.money(figures.owed_to_sellers, currency),
                    {
                      href: v.href("/balances", { account: "liabilities" }),
                      note: t(`Other liabilities: ${others}`, `Otros pasivos: ${others}`),
                    },
                  ],
                ]}
              />
              <Tiles
                tiles={[
                  [
                    t(`In, last ${days.length} days`, `Entradas, últimos ${days.length} días`),
                    v.money(sum("money_in"), currency),
                    { note: pending(pending_in) },
                  ],
                  [
                    t(`Out, last ${days.length} days`, `Salidas, últimos ${days.length} días`),
                    v.money(sum("money_out"), currency),
                    { note: pending(pending_out) },
                  ],
                ]}
              />
              <Card
                title={t(`Money in and out by day (${currency})`, `Entradas y salidas por día (${currency})`)}
                aside={legend}
              >
                {sum("money_in") || sum("money_out") ? (
                  <DailyChart v={v} days={days} currency={currency} />
                ) : (
                  <Empty>
                    {t(
                      "No money moved in these days. Older movements are under Journals.",
                      "No hubo movimientos en estos días. Los anteriores están en Asientos.",
                    )}
                  </Empty>
                )}
              </Card>
            </>
          );
        })}
        <Card
          title={t("Latest journals", "Últimos asientos")}
          aside={<a href={v.href("/journals")}>{t("See all", "Ver todos")}</a>}
        >
          <JournalsTable v={v} journals={latest.data} />
        </Card>
      </>
    );
    return { title, body };
  },
};
