import { partyStatementSheet } from "../../../payouts/parties/statement.ts";
import { todayIn } from "../../../platform/values/calendar.ts";
import type { Cell } from "../../../sheets/write/sheet.ts";
import { localeOf } from "../../../wording/locale.ts";
import { ExportLinks } from "../../exports.tsx";
import { Filters } from "../../forms.tsx";
import { Period } from "../../journal-parts.tsx";
import { Document } from "../../layout.tsx";
import type { Page } from "../../page-request.ts";
import { paramsOf, periodOf } from "../../page-request.ts";
import type { Column } from "../../parts.tsx";
import { Card, Table } from "../../parts.tsx";
import { partyAddress } from "./form.tsx";

const FIRST_FIGURE = 3;

/** A page to print or save for a seller: in Spanish whoever asks for it, and without the console around it. */
export const partyStatement: Page = {
  path: "/parties/:id/statement",
  section: "/parties",
  async show(v) {
    const period = periodOf(v.query);
    const query = { ...period, currency: v.query.currency };
    const statement = await v.ask("getPartyStatement", { params: paramsOf(v), query });
    const es = { ...v, ...localeOf("es", v.merchant.time_zone) };
    const {
      name,
      headings,
      rows: [[, ...rows] = []],
    } = partyStatementSheet(statement, period, "es");
    const show = (cell: Cell | undefined) => {
      if (typeof cell !== "object" || !cell) return cell;
      return "amount" in cell ? es.amount(cell.amount, cell.currency) : es.day(cell.wall_time);
    };
    const { from, through } = v.query;
    const about = [
      statement.counterparty_name ?? statement.party,
      statement.counterparty_document,
      from && `desde el ${es.day(from)}`,
      `hasta el ${es.day(through ?? todayIn(v.merchant.time_zone))}`,
      `valores en ${statement.currency}`,
    ];
    return v.c.html(
      <Document v={es} title={`${name} ${statement.party}`}>
        <main class="bare wide">
          <h1>{name}</h1>
          <p>{about.filter(Boolean).join(" · ")}</p>
          <div class="unprinted">
            <Filters
              v={es}
              tools={<ExportLinks v={es} what="party-statement" query={{ party: statement.party, ...query }} />}
            >
              <Period v={es} />
            </Filters>
          </div>
          <Card>
            <Table
              name={name}
              rows={rows}
              empty=""
              columns={headings.map(
                (heading, place): Column<Cell[]> => [
                  heading,
                  (row) => show(row[place]),
                  place >= FIRST_FIGURE ? "num" : place ? "id" : "time",
                ],
              )}
            />
          </Card>
          <p class="unprinted">
            <a href={partyAddress(v, statement.party)}>← Volver</a>
          </p>
        </main>
      </Document>,
    );
  },
};
