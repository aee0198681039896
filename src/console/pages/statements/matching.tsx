import type { FC } from "hono/jsx";
import { journalsByNumber } from "../../../ledger/journals.ts";
import { Refusal } from "../../../platform/values/refusal.ts";
import { readNumbers } from "../../../platform/values/text.ts";
import { journalsNearby } from "../../../reconcile/statements/nearby.ts";
import type { StatementDifference, StatementMatch } from "../../../reconcile/statements/view.ts";
import { correcting } from "../../correcting.ts";
import { Accounts, Act, Check, Correction, Field, TICKED_FORM, Tick } from "../../forms.tsx";
import { aboutOf, accountNames, doubtsOfForm } from "../../journal-parts.tsx";
import { say } from "../../messages.ts";
import { done, type PageRequest, paramsOf, tickedIds } from "../../page-request.ts";
import { Badge, Card, More, orBlank, Table } from "../../parts.tsx";
import { Nearby } from "./nearby.tsx";
import { aboutLine, JournalLinks, Proof, statementPage } from "./parts.tsx";

const PAGE = 200;

const Remedy: FC<{ v: PageRequest; of: StatementDifference }> = ({ v, of: { kind, row, journal_ids } }) =>
  kind === "only_in_statement" && v.may("bookStatementLine") ? (
    <Act v={v} does="book" fields={{ row: String(row) }} class="inline">
      <input
        name="account"
        value={v.form.row === String(row) ? v.form.account : undefined}
        list="accounts"
        placeholder="expenses:taxes:gmf"
        aria-label={v.t(`Account for row ${row}`, `Cuenta para la fila ${row}`)}
        required
      />
      <button type="submit">{v.t("Book", "Contabilizar")}</button>
    </Act>
  ) : (
    <JournalLinks v={v} ids={journal_ids} />
  );

const TickFor: FC<{ v: PageRequest; of: StatementDifference }> = ({
  v,
  of: {
    kind,
    row,
    journal_ids: [journal],
  },
}) => {
  const id = kind === "only_in_books" ? `journal ${journal}` : `row ${row}`;
  const label =
    kind === "only_in_books"
      ? v.t(`Tick journal ${journal}`, `Marcar el asiento ${journal}`)
      : v.t(`Tick row ${row}`, `Marcar la fila ${row}`);
  return kind === "lookalike" || !v.may("matchStatementLines") ? null : (
    <Tick id={id} label={label} checked={Boolean(v.form[`id:${id}`])} />
  );
};

export const differences = statementPage(
  "",
  async (v, statement) => {
    const { t } = v;
    const page = await v.ask("listStatementDifferences", {
      params: paramsOf(v),
      query: { limit: PAGE, cursor: v.query.cursor },
    });
    const spare = page.data.flatMap(({ kind, journal_ids }) =>
      kind === "only_in_books" ? journal_ids.map(Number) : [],
    );
    const described = new Map(
      v.visible(await journalsByNumber(v.db, v.merchant, spare)).map((each) => [each.id, aboutOf(v, each)]),
    );
    const mayMatch = v.may("matchStatementLines") && page.data.some(({ kind }) => kind === "only_in_statement");
    const nearby = mayMatch ? v.visible(await journalsNearby(v.db, v.merchant, Number(statement.id))) : [];
    return (
      <>
        {v.result}
        <Proof v={v} of={statement} />
        <Card>
          <Table
            name={t("Differences", "Diferencias")}
            rows={page.data}
            empty={t(
              "Every line has its journal, and every journal its line.",
              "Cada línea tiene su asiento, y cada asiento su línea.",
            )}
            columns={[
              [t("Tick", "Marcar"), (row) => <TickFor v={v} of={row} />, "time"],
              [t("Difference", "Diferencia"), (row) => <Badge v={v} of={row.kind} />],
              [t("Row", "Fila"), (row) => row.row, "num"],
              [t("Date", "Fecha"), (row) => v.day(row.date), "time"],
              [
                t("Description", "Descripción"),
                (row) =>
                  aboutLine({
                    ...row,
                    description: row.description ?? described.get(row.journal_ids[0] ?? "") ?? null,
                  }),
              ],
              [t("Statement", "Extracto"), (row) => orBlank(v, row.statement_amount, statement.currency), "num"],
              [t("Books", "Libros"), (row) => orBlank(v, row.books_amount, statement.currency), "num"],
              [t("Journal", "Asiento"), (row) => <Remedy v={v} of={row} />],
            ]}
          />
          <More v={v} cursor={page.next_cursor} />
        </Card>
        <Nearby v={v} journals={nearby} of={statement} />
        {v.may("matchStatementLines") && (
          <div class="bar">
            {page.data.length > 0 && (
              <Act v={v} does="match" id={TICKED_FORM}>
                <Field
                  label={t("More journals, by number", "Más asientos, por número")}
                  name="journals"
                  from={v.form}
                  placeholder="12, 20-35"
                />
                <button type="submit">{t("Match the ticked ones", "Emparejar las marcadas")}</button>
              </Act>
            )}
            <Act v={v} does="rematch">
              <button type="submit">
                {t("Match again with today's journals", "Conciliar de nuevo con los asientos de hoy")}
              </button>
            </Act>
          </div>
        )}
        <Accounts v={v} names={await accountNames(v)} />
        {v.may("removeBankStatement") && (
          <Correction
            v={v}
            does="remove"
            title={t("Remove this statement", "Eliminar este extracto")}
            button={t("Remove", "Eliminar")}
          >
            <Check
              label={t("Also reverse what was booked from it", "Reversar también lo que se contabilizó desde él")}
              name="reverse_bookings"
              from={v.form}
            />
          </Correction>
        )}
      </>
    );
  },
  {
    book: {
      needs: "bookStatementLine",
      doubts: async (v) => (v.form.force ? [] : doubtsOfForm(v)),
      async run(v) {
        const { row, account, force } = v.form;
        try {
          await v.ask("bookStatementLine", {
            params: paramsOf(v),
            body: { row: Number(row), account, force: Boolean(force) },
          });
          return done(v);
        } catch (error) {
          if (error instanceof Refusal && error.code === "may_be_posted")
            v.result = (
              <Act v={v} does="book" fields={{ row, account, force: "true" }}>
                <button type="submit">
                  {v.t("It is other money: book it anyway", "Es otro dinero: contabilizar de todos modos")}
                </button>
              </Act>
            );
          throw error;
        }
      },
    },
    match: {
      async run(v) {
        const ticked = (kind: string) =>
          tickedIds(v).flatMap((id) => (id.startsWith(`${kind} `) ? Number(id.split(" ")[1]) : []));
        const typed = readNumbers(v.form.journals ?? "");
        if (!typed) throw new Refusal(400, "invalid_field", say.numbers_mistyped({ text: v.form.journals }));
        await v.ask("matchStatementLines", {
          params: paramsOf(v),
          body: { rows: ticked("row"), journal_ids: [...ticked("journal"), ...typed] },
        });
        return done(v);
      },
    },
    remove: correcting("removeBankStatement", {
      inputOf: (v) => ({ params: paramsOf(v), body: { reverse_bookings: Boolean(v.form.reverse_bookings) } }),
      introduce: ({ bookings, reversed }) => [say.removing_statement({ reversed, kept: bookings - reversed })],
      next: (v) => v.href("/reconciliation", { done: 1 }),
    }),
    rematch: { run: (v) => v.ask("rematchBankStatement", { params: paramsOf(v) }).then(() => done(v)) },
  },
);

export const matches = statementPage(
  "/matches",
  async (v) => {
    const { t } = v;
    const page = await v.ask("listStatementMatches", {
      params: paramsOf(v),
      query: { limit: PAGE, cursor: v.query.cursor },
    });
    const reasons = {
      booking: t("Booked from this line", "Se contabilizó desde esta línea"),
      by_hand: t("Matched by hand", "Se emparejó a mano"),
      reference: t("Same reference and amount", "Misma referencia y valor"),
      amount_and_date: t("Same amount, near in date", "Mismo valor y fecha cercana"),
    };
    const undo = ({ row, how }: StatementMatch) =>
      how === "booking" ? (
        <span class="quiet">{t("Reverse its journal", "Reverse su asiento")}</span>
      ) : (
        row !== null &&
        v.may("unmatchStatementLine") && (
          <Act v={v} does="unmatch" fields={{ row: String(row) }} class="inline">
            <button type="submit" aria-label={t(`Undo row ${row}`, `Deshacer la fila ${row}`)}>
              {t("Undo", "Deshacer")}
            </button>
          </Act>
        )
      );
    return (
      <Card>
        <Table
          name={t("Matches", "Coincidencias")}
          rows={page.data}
          empty={t("No line has matched a journal.", "Ninguna línea coincide con un asiento.")}
          columns={[
            [t("Row", "Fila"), (row) => row.row, "num"],
            [t("Date", "Fecha"), (row) => v.day(row.date), "time"],
            [t("Description", "Descripción"), (row) => aboutLine(row)],
            [t("Amount", "Valor"), (row) => v.money(row.statement_amount, row.currency), "num"],
            [t("Journals", "Asientos"), (row) => <JournalLinks v={v} ids={row.journal_ids} />],
            [t("Why", "Por qué"), (row) => row.how && reasons[row.how]],
            [t("Undo", "Deshacer"), undo],
          ]}
        />
        <More v={v} cursor={page.next_cursor} />
      </Card>
    );
  },
  {
    unmatch: {
      run: (v) =>
        v.ask("unmatchStatementLine", { params: paramsOf(v), body: { row: Number(v.form.row) } }).then(() => done(v)),
    },
  },
);
