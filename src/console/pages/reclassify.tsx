import type { FC } from "hono/jsx";
import { OPERATIONS } from "../../config/operations.ts";
import type { ReclassificationView } from "../../ledger/allocation/reclassify.ts";
import { authorize } from "../../merchants/operation.ts";
import { Act, Field } from "../forms.tsx";
import { type Page, type PageRequest, periodOf } from "../page-request.ts";
import { Card, capital, Notices, Table } from "../parts.tsx";

const inputOf = ({ form }: PageRequest, dry_run: boolean) => ({ ...periodOf(form), dry_run });

const Preview: FC<{ v: PageRequest; of: ReclassificationView }> = ({ v, of: { matched, moved, moves, warnings } }) => (
  <>
    <Notices v={v} of={warnings} tone="warn" />
    <Card
      title={v.t(
        `Would move: ${v.count(moved)} of ${v.count(matched)}`,
        `Se moverían: ${v.count(moved)} de ${v.count(matched)}`,
      )}
    >
      <Table
        name={v.t("What would move", "Qué se movería")}
        rows={moves}
        empty={v.t(
          "Today's rules leave every movement of the period where it is.",
          "Las reglas actuales dejan cada movimiento del periodo donde está.",
        )}
        columns={[
          [v.t("From the account", "De la cuenta"), (row) => row.from, "id"],
          [v.t("To the account", "A la cuenta"), (row) => row.to, "id"],
          [v.t("Movements", "Movimientos"), (row) => v.count(row.count), "num"],
          [v.t("Amount", "Valor"), (row) => v.money(row.amount, row.currency), "num"],
        ]}
      />
    </Card>
    {moved > 0 && (
      <Act v={v} does="reclassify" fields={{ from: v.form.from, through: v.form.through }}>
        <button type="submit" class="primary">
          {v.t("Reclassify", "Reclasificar")}
        </button>
      </Act>
    )}
  </>
);

export const reclassifying: Page = {
  path: "/journals/reclassify",
  section: "/journals",
  async show(v) {
    const { t } = v;
    authorize(OPERATIONS.reclassify, v.token);
    const body = (
      <>
        <p class="quiet">
          {t(
            "Puts a period's movements under today's posting rules. Cash does not move, and what belongs to a closed period is posted on the first open day.",
            "Aplica las reglas actuales a los movimientos de un periodo. El efectivo no se mueve, y lo de un periodo cerrado se registra el primer día abierto.",
          )}
        </p>
        <Act v={v} does="preview">
          <Field label={t("From", "Desde")} name="from" type="date" from={v.form} required />
          <Field label={t("Through", "Hasta")} name="through" type="date" from={v.form} required />
          <button type="submit">{t("Show what would move", "Ver qué se movería")}</button>
        </Act>
        {v.result}
      </>
    );
    return { title: capital(v.word("reclassification")), body };
  },
  actions: {
    preview: {
      run: async (v) => ({
        shown: <Preview v={v} of={await v.ask("reclassify", { body: inputOf(v, true) })} />,
      }),
    },
    reclassify: {
      async run(v) {
        await v.ask("reclassify", { body: inputOf(v, false) });
        return v.href("/journals", { from: v.form.from, through: v.form.through, done: "started" });
      },
    },
  },
};
