import type { FC } from "hono/jsx";
import type { RepeatedBatch, RepeatedRow } from "../../../payouts/repeats.ts";
import { Act, Check } from "../../forms.tsx";
import type { Fields, PageRequest } from "../../page-request.ts";
import { Card, Table } from "../../parts.tsx";

const MAX_ROWS_SHOWN = 300;

const changeOf = ({ amount, paid }: RepeatedRow): "new" | "changed" | "same" => {
  if (!paid) return "new";
  return paid === amount ? "same" : "changed";
};

/** Who was paid what, with what has changed, and the ways to go on. `fields` send the refused form again. */
export const Repeated: FC<{ v: PageRequest; of: RepeatedBatch; does: "upload" | "retry"; fields: Fields }> = ({
  v,
  of: { batches, rows },
  does,
  fields,
}) => {
  const { t } = v;
  const money = (amount: bigint) => v.money(amount, batches[0]?.currency ?? "");
  const dueOf = ({ amount, paid }: RepeatedRow) => (amount > paid ? amount - paid : 0n);
  const due = rows.reduce((sum, row) => sum + dueOf(row), 0n);
  const total = rows.reduce((sum, { amount }) => sum + amount, 0n);
  const withNamed = (name: string) => ({
    ...fields,
    [name]: [fields[name], ...batches.map(({ id }) => id)].filter(Boolean).join(),
  });
  const labels = { new: t("New", "Nuevo"), changed: t("Changed", "Cambió"), same: t("Same", "Igual") };
  const shown = rows
    .toSorted((a, b) => Number(changeOf(a) === "same") - Number(changeOf(b) === "same"))
    .slice(0, MAX_ROWS_SHOWN);
  const title = t("What these people have had already", "Lo que ya recibieron estas personas");
  return (
    <>
      <Card title={title}>
        <Table
          name={title}
          rows={shown}
          empty=""
          columns={[
            [t("Row", "Fila"), ({ row }) => row, "num"],
            [t("Payee", "Beneficiario"), (row) => v.token.personal_data && row.counterparty_name],
            [
              t("Change", "Cambio"),
              (row) => <span class={changeOf(row) === "same" ? "badge" : "badge warn"}>{labels[changeOf(row)]}</span>,
            ],
            [
              t("Batch", "Lote"),
              ({ batch }) => batch && <a href={v.href(`/batches/${batch.id}`)}>{batch.reference}</a>,
              "id",
            ],
            [t("Date", "Fecha"), ({ day }) => day && v.day(day), "time"],
            [t("Paid or on its way", "Pagado o en camino"), ({ paid }) => money(paid), "num"],
            [t("Now", "Ahora"), ({ amount }) => money(amount), "num"],
            [t("Left to pay", "Falta pagar"), (row) => money(dueOf(row)), "num"],
          ]}
        />
        {rows.length > shown.length && (
          <p class="notice warn">
            {t(
              `These are ${shown.length} of ${rows.length} rows.`,
              `Estas son ${shown.length} de ${rows.length} filas.`,
            )}
          </p>
        )}
      </Card>
      {due > 0n && (
        <Act v={v} does={does} fields={withNamed("corrects")} hasFile>
          <button type="submit" class="primary">
            {t(
              `Pay only the new rows and the differences: ${money(due)}`,
              `Pagar solo las filas nuevas y las diferencias: ${money(due)}`,
            )}
          </button>
        </Act>
      )}
      <Act v={v} does={does} fields={withNamed("repeats")} hasFile>
        <Check
          label={t("These people are owed all of this again", "A estas personas se les debe todo esto otra vez")}
          name="confirmed"
          from={{}}
          required
        />
        <button type="submit">
          {t(`Pay everyone again: ${money(total)}`, `Pagar a todos de nuevo: ${money(total)}`)}
        </button>
      </Act>
    </>
  );
};
