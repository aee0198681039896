import type { Child, FC } from "hono/jsx";
import { lastClosing } from "../../../ledger/closing.ts";
import type { StatementSummary } from "../../../reconcile/statements/view.ts";
import { JournalLink } from "../../journal-parts.tsx";
import { type Page, type PageRequest, paramsOf } from "../../page-request.ts";
import { Notices, Tiles } from "../../parts.tsx";

const MAX_LINKS = 12;

type Read = Pick<
  StatementSummary,
  "proved" | "opening_balance" | "closing_balance" | "currency" | "warnings" | "layout"
>;

export const Proof: FC<{ v: PageRequest; of: Read }> = ({ v, of }) => {
  const opening = v.money(of.opening_balance, of.currency);
  const closing = v.money(of.closing_balance, of.currency);
  return (
    <>
      <p class={of.proved ? "notice good" : "notice"}>
        {of.proved
          ? v.t(
              `Proved: the lines lead from the bank's balance of ${opening} to ${closing}.`,
              `Comprobado: las líneas llevan del saldo bancario de ${opening} al de ${closing}.`,
            )
          : v.t(
              "Not proved by the bank's balances. To prove it, upload it with its opening and closing balance, under Options.",
              "Sin comprobar con los saldos del banco. Para comprobarlo, súbalo con su saldo inicial y final, en Opciones.",
            )}
      </p>
      {of.layout && (
        <p class="quiet">{v.t(`Read with the layout ${of.layout}.`, `Leído con el formato ${of.layout}.`)}</p>
      )}
      <Notices v={v} of={of.warnings} />
    </>
  );
};

export const JournalLinks: FC<{ v: PageRequest; ids: string[] }> = ({ v, ids }) => (
  <>
    {ids.slice(0, MAX_LINKS).map((id) => (
      <>
        <JournalLink v={v} id={id} />{" "}
      </>
    ))}
    {ids.length > MAX_LINKS && v.t(`and ${ids.length - MAX_LINKS} more`, `y ${ids.length - MAX_LINKS} más`)}
  </>
);

export const aboutLine = (line: { reference?: string | null; description: string | null }): string =>
  [line.reference, line.description].filter(Boolean).join(" · ");

/** One of a statement's pages, under its totals and the links to the others. */
export function statementPage(
  end: string,
  show: (v: PageRequest, statement: StatementSummary) => Promise<Child>,
  actions?: Page["actions"],
): Page {
  return {
    path: `/reconciliation/statements/:id${end}`,
    section: "/reconciliation",
    ...(actions && { actions }),
    async show(v) {
      const { t } = v;
      const statement = await v.ask("getBankStatement", { params: paramsOf(v) });
      const { id, account, first_day, last_day, lines, matched, difference_count } = statement;
      const tabs = {
        "": t("Differences", "Diferencias"),
        "/matches": t("What matched", "Coincidencias"),
        "/rules": t("Book by rules", "Contabilizar con reglas"),
        "/report": t("Bank reconciliation", "Conciliación bancaria"),
      };
      const closing = await lastClosing(v.db, v.merchant);
      const body = (
        <>
          <p class="quiet">
            {account} · {v.day(first_day)} – {v.day(last_day)}
          </p>
          <Tiles
            tiles={[
              [t("Lines", "Líneas"), v.count(lines)],
              [t("Matched", "Conciliadas"), v.count(matched)],
              [t("Differences", "Diferencias"), v.count(difference_count), { isAlarm: difference_count > 0 }],
            ]}
          />
          <nav class="row" aria-label={t("This statement", "Este extracto")}>
            {Object.entries(tabs).map(([path, label]) => (
              <a
                class="button"
                href={v.href(`/reconciliation/statements/${id}${path}`)}
                aria-current={path === end ? "page" : undefined}
              >
                {label}
              </a>
            ))}
          </nav>
          {closing && first_day <= closing.through && (
            <p class="notice warn">
              {t(
                `The books are closed through ${v.day(closing.through)}. A line up to that day is booked on ${v.date(closing.open_from)}, the first open day.`,
                `Los libros están cerrados hasta el ${v.day(closing.through)}. Una línea de hasta ese día se contabiliza el ${v.date(closing.open_from)}, el primer día abierto.`,
              )}
            </p>
          )}
          {await show(v, statement)}
        </>
      );
      return { title: t("Bank statement", "Extracto bancario"), body };
    },
  };
}
