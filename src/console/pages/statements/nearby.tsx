import type { FC } from "hono/jsx";
import type { JournalView } from "../../../ledger/journals.ts";
import { effectOn } from "../../../ledger/journals.ts";
import type { StatementSummary } from "../../../reconcile/statements/view.ts";
import { Tick } from "../../forms.tsx";
import { aboutOf, JournalLink } from "../../journal-parts.tsx";
import type { PageRequest } from "../../page-request.ts";
import { Card, Table } from "../../parts.tsx";
import { aboutLine } from "./parts.tsx";

/** Journals from outside the statement's days, which can be ticked with its lines. */
export const Nearby: FC<{ v: PageRequest; journals: JournalView[]; of: StatementSummary }> = ({
  v,
  journals,
  of: { account, currency },
}) => {
  const { t } = v;
  const title = t(
    "Unmatched journals from just before or after the file",
    "Asientos sin conciliar de poco antes o después del archivo",
  );
  const tick = ({ id }: JournalView) => (
    <Tick
      id={`journal ${id}`}
      label={t(`Tick journal ${id}`, `Marcar el asiento ${id}`)}
      checked={Boolean(v.form[`id:journal ${id}`])}
    />
  );
  function amountOf(journal: JournalView): string {
    const { debits, credits } = effectOn(journal, account, currency);
    return v.money(debits - credits, currency);
  }
  return journals.length ? (
    <Card title={title}>
      <Table
        name={title}
        rows={journals}
        empty=""
        columns={[
          [t("Tick", "Marcar"), tick, "time"],
          [t("Date", "Fecha"), (row) => v.date(row.effective_at), "time"],
          [t("Description", "Descripción"), (row) => aboutLine({ ...row, description: aboutOf(v, row) })],
          [t("Books", "Libros"), amountOf, "num"],
          [t("Journal", "Asiento"), ({ id }) => <JournalLink v={v} id={id} />],
        ]}
      />
    </Card>
  ) : null;
};
