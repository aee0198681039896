import { RECONCILIATION_WORDS } from "../../../reconcile/statements/report-words.ts";
import { ExportLinks } from "../../exports.tsx";
import { JournalLink } from "../../journal-parts.tsx";
import { paramsOf } from "../../page-request.ts";
import { Card, Table, Tiles } from "../../parts.tsx";
import { aboutLine, statementPage } from "./parts.tsx";

const ITEMS_SHOWN = 500;

export const report = statementPage("/report", async (v, { id }) => {
  const { t } = v;
  const { currency, through, bank_balance, books_balance, unexplained, items, item_count, items_total } = await v.ask(
    "getBankReconciliation",
    { params: paramsOf(v) },
  );
  const words = RECONCILIATION_WORDS[v.language].items;

  const unknown = t(
    "The file gave none. Upload it again with its closing balance.",
    "El archivo no lo trae. Súbalo de nuevo con su saldo final.",
  );
  return (
    <>
      <Tiles
        tiles={[
          [
            words.bank_balance,
            v.money(bank_balance, currency) || "—",
            { note: bank_balance === null ? unknown : v.day(through) },
          ],
          [t("Items between them", "Partidas conciliatorias"), v.money(items_total, currency)],
          [
            words.unexplained,
            v.money(unexplained, currency) || "—",
            { isAlarm: Boolean(unexplained) && unexplained !== "0" },
          ],
          [words.books_balance, v.money(books_balance, currency), { note: v.day(through) }],
        ]}
      />
      <Card
        title={t("Each item", "Cada partida")}
        aside={<ExportLinks v={v} what="reconciliation" query={{ statement: id }} />}
      >
        <Table
          name={t("Items", "Partidas")}
          rows={items.slice(0, ITEMS_SHOWN)}
          empty={t(
            "No line or journal is left between the bank and the books.",
            "No queda ninguna línea ni asiento entre el banco y los libros.",
          )}
          columns={[
            [t("Item", "Partida"), (item) => words[item.kind]],
            [t("Date", "Fecha"), (item) => v.day(item.date), "time"],
            [t("Description", "Descripción"), (item) => aboutLine(item)],
            [t("Journal", "Asiento"), ({ journal_id }) => journal_id && <JournalLink v={v} id={journal_id} />, "time"],
            [t("Amount", "Valor"), (item) => v.money(item.amount, currency), "num"],
          ]}
        />
        {item_count > ITEMS_SHOWN && (
          <p class="more">{t(`The export has all ${item_count}.`, `La exportación trae las ${item_count}.`)}</p>
        )}
      </Card>
    </>
  );
});
