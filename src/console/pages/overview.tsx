import { listBalances } from "../../ledger/balances.ts";
import { listJournals } from "../../ledger/journals.ts";
import { readDailyTotals } from "../../ledger/reports/daily-totals.ts";
import { addDays, todayIn } from "../../platform/values/calendar.ts";
import { Chart } from "../chart.tsx";
import { JournalsTable, laterJournals } from "../journal-parts.tsx";
import type { Page } from "../page-request.ts";
import { Card, Empty, Tiles } from "../parts.tsx";

const DAYS = 30;

export const overview: Page = {
  path: "",
  async show(v) {
    const { db, merchant, t } = v;
    const title = t("Overview", "Resumen");
    const today = todayIn(merchant.time_zone);
    const { totals } = await listBalances(db, merchant, { account: "assets", today, limit: 1 });
    const cash = totals.filter(({ account }) => account === "assets");
    if (!cash.length) {
      const advice = t(
        "Nothing is posted yet. Point Mono's webhook at /webhooks/mono, or try: ",
        "Aún no hay asientos. Apunte el webhook de Mono a /webhooks/mono, o pruebe: ",
      );
      return {
        title,
        body: (
          <Card>
            <Empty>
              {advice}
              <code>asiento send examples/events/pse-credited.json</code>
            </Empty>
          </Card>
        ),
      };
    }
    const to = addDays(today, 1);
    const { data } = await readDailyTotals(db, merchant, { account: "assets", from: addDays(to, -DAYS), to });
    const latest = await listJournals(db, merchant, { to, order: "desc", limit: 8 });
    const body = (
      <>
        {await laterJournals(v, today)}
        {cash.map(({ currency, balance, pending_in, pending_out }) => {
          const days = data.filter((day) => day.currency === currency);
          const sum = (side: "debits" | "credits") => days.reduce((total, day) => total + BigInt(day[side]), 0n);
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
                    v.money(balance, currency),
                    { href: v.href("/balances"), note: t("Today, in all accounts", "Hoy, en todas las cuentas") },
                  ],
                  [
                    t(`In, last ${DAYS} days`, `Entradas, últimos ${DAYS} días`),
                    v.money(sum("debits"), currency),
                    { note: pending(pending_in) },
                  ],
                  [
                    t(`Out, last ${DAYS} days`, `Salidas, últimos ${DAYS} días`),
                    v.money(sum("credits"), currency),
                    { note: pending(pending_out) },
                  ],
                ]}
              />
              <Card
                title={t(`Money in and out by day (${currency})`, `Entradas y salidas por día (${currency})`)}
                aside={legend}
              >
                {sum("debits") || sum("credits") ? (
                  <Chart v={v} days={days} currency={currency} />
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
