import type { FC } from "hono/jsx";
import { decimalsOf } from "../platform/values/currency.ts";
import type { OverviewView } from "../reconcile/overview.ts";
import type { PageRequest } from "./page-request.ts";

const HEIGHT = 180;
const STEPS = 4n;

/** The least round number, times the steps, that reaches all the amounts. */
function roundCeiling(amounts: readonly string[], unit: bigint): bigint {
  for (let power = unit; ; power *= 10n) {
    for (const digit of [1n, 2n, 3n, 5n])
      if (amounts.every((amount) => BigInt(amount) <= digit * power * STEPS)) return digit * power * STEPS;
  }
}

/** Money in and out by day, in one currency. Widths are shares, so that it fits any screen and its text stays text. */
export const DailyChart: FC<{ v: PageRequest; days: OverviewView["data"][number]["days"]; currency: string }> = ({
  v,
  days,
  currency,
}) => {
  const unit = 10n ** BigInt(decimalsOf(currency));
  const top = roundCeiling(
    days.flatMap(({ money_in, money_out }) => [money_in, money_out]),
    unit,
  );
  const heightOf = (amount: string | bigint) => Number((BigInt(amount) * BigInt(HEIGHT)) / top);
  const compact = new Intl.NumberFormat(v.t("en-US", "es-CO"), { notation: "compact", maximumFractionDigits: 1 });
  const levels = [4n, 3n, 2n, 1n, 0n].map((step) => (top * step) / STEPS);
  const share = (place: number) => `${((100 * place) / days.length).toFixed(2)}%`;
  const bar = (kind: string, place: number, amount: string) => (
    <rect
      class={kind}
      x={share(place)}
      width={share(0.36)}
      y={HEIGHT - heightOf(amount)}
      height={heightOf(amount)}
      rx="1.5"
    />
  );
  return (
    <div class="chart">
      <div class="levels" aria-hidden="true">
        {levels.map((level) => (
          <span>{compact.format(level / unit)}</span>
        ))}
      </div>
      <svg
        height={HEIGHT + 22}
        role="img"
        aria-label={v.t(`Money in and out by day, in ${currency}`, `Entradas y salidas por día, en ${currency}`)}
      >
        {levels.map((level) => (
          <line x1="0" x2="100%" y1={HEIGHT - heightOf(level)} y2={HEIGHT - heightOf(level)} />
        ))}
        {days.map(({ date, money_in, money_out }, index) => (
          <g>
            <title>{`${v.day(date)}: +${v.money(money_in, currency)} / −${v.money(money_out, currency)}`}</title>
            {bar("in", index + 0.12, money_in)}
            {bar("out", index + 0.52, money_out)}
            {index % 7 === 1 && (
              <text x={share(index + 0.5)} y={HEIGHT + 17} text-anchor="middle">
                {v.shortDay(date)}
              </text>
            )}
          </g>
        ))}
      </svg>
    </div>
  );
};
