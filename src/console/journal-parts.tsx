import type { FC } from "hono/jsx";
import { listBalances } from "../ledger/balances.ts";
import { inLanguage } from "../ledger/describe.ts";
import type { JournalView } from "../ledger/journals.ts";
import type { PageRequest } from "./page-request.ts";
import { capital, Field, Find, Table } from "./parts.tsx";

export const aboutOf = (
  v: PageRequest,
  { description, resource_kind, reverses, is_reclassification }: Omit<JournalView, "id">,
): string =>
  (v.token.personal_data && description ? inLanguage(description, v.language) : null) ??
  `${capital(v.word(resource_kind ?? "journal"))}${reverses ? `, ${v.t("reversal", "reversión")}` : is_reclassification ? `, ${v.word("reclassification")}` : ""}`;

export const JournalLink: FC<{ v: PageRequest; id: string }> = ({ v, id }) => (
  <a href={v.href(`/journals/${id}`)}>#{id}</a>
);

export async function accountNames({ db, merchant }: PageRequest): Promise<string[]> {
  return (await listBalances(db, merchant, { limit: 1000 })).data.map(({ account }) => account);
}

export const JournalsTable: FC<{ v: PageRequest; journals: JournalView[] }> = ({ v, journals }) => {
  const first = (journal: JournalView, side: string) =>
    journal.postings.find(({ direction }) => direction === side)?.account;
  const total = ({ postings }: JournalView) => {
    const currency = postings[0]?.currency ?? null;
    return v.money(
      postings.reduce(
        (sum, each) => sum + (each.direction === "debit" && each.currency === currency ? BigInt(each.amount) : 0n),
        0n,
      ),
      currency,
    );
  };
  return (
    <Table
      name={v.t("Journals", "Asientos")}
      rows={journals}
      empty={v.t(
        "No journal matches. Try a longer period, or another account.",
        "Ningún asiento coincide. Pruebe un periodo más largo u otra cuenta.",
      )}
      columns={[
        [v.t("Journal", "Asiento"), ({ id }) => <JournalLink v={v} id={id} />],
        [v.t("Date", "Fecha"), (row) => v.date(row.effective_at), "time"],
        [v.t("Description", "Descripción"), (row) => aboutOf(v, row)],
        [
          v.t("Reference", "Referencia"),
          (row) =>
            row.resource_id ? (
              <Find v={v} text={row.resource_id}>
                {row.reference ?? row.resource_id}
              </Find>
            ) : (
              row.reference
            ),
          "id",
        ],
        [v.t("Debit", "Débito"), (row) => first(row, "debit"), "id"],
        [v.t("Credit", "Crédito"), (row) => first(row, "credit"), "id"],
        [v.t("Amount", "Valor"), total, "num"],
      ]}
    />
  );
};

export const Period: FC<{ v: PageRequest }> = ({ v }) => (
  <>
    <Field label={v.t("From", "Desde")} name="from" type="date" from={v.query} />
    <Field label={v.t("Through", "Hasta")} name="through" type="date" from={v.query} />
  </>
);
