import { buffer } from "node:stream/consumers";
import { Zip, ZipPassThrough } from "fflate";
import type { z } from "zod";
import { lastJournalNumber } from "../../ledger/as-of.ts";
import { codeOf } from "../../ledger/chart.ts";
import { everyJournal, type JournalQuery, type JournalView } from "../../ledger/journals.ts";
import type { Merchant } from "../../merchants/merchant.ts";
import type { siigoOptions } from "../../merchants/siigo-settings.ts";
import type { Db } from "../../platform/db/database.ts";
import type { Language } from "../../platform/values/message.ts";
import { Refusal } from "../../platform/values/refusal.ts";
import type { Cell } from "../../sheets/write/sheet.ts";
import { writeXlsx } from "../../sheets/write/xlsx.ts";
import { say } from "../messages.ts";
import { MAX_LINES, type Plan, type Voucher, vouchersOf } from "./vouchers.ts";

/** Those of Siigo Nube's template, with the spaces that two of them end in. */
const HEADINGS = [
  "Tipo de comprobante",
  "Consecutivo comprobante",
  "Fecha de elaboración ",
  "Sigla moneda",
  "Tasa de cambio",
  "Código cuenta contable",
  "Identificación tercero",
  "Sucursal",
  "Código producto",
  "Código de bodega",
  "Acción",
  "Cantidad producto",
  "Prefijo",
  "Consecutivo",
  "No. cuota",
  "Fecha vencimiento",
  "Código impuesto",
  "Código grupo activo fijo",
  "Código activo fijo",
  "Descripción",
  "Código centro/subcentro de costos",
  "Débito",
  "Crédito",
  "Observaciones",
  "Base gravable libro compras/ventas  ",
  "Base exenta libro compras/ventas",
  "Mes de cierre",
] as const;
const MAX_DESCRIPTION = 100;
const CURRENCY = "COP";

function rowsOf({ day, first, journals, lines }: Voucher, type: number, number: number): Cell[][] {
  return lines.map(({ code, third_party, cost_center, direction, amount, description }) => {
    const cells: Partial<Record<(typeof HEADINGS)[number], Cell>> = {
      "Tipo de comprobante": type,
      "Consecutivo comprobante": number,
      "Fecha de elaboración ": day.split("-").reverse().join("/"),
      "Código cuenta contable": code,
      "Identificación tercero": third_party,
      Descripción: [...description.replace(/\s+/g, " ")].slice(0, MAX_DESCRIPTION).join(""),
      "Código centro/subcentro de costos": cost_center,
      [direction === "debit" ? "Débito" : "Crédito"]: { amount: String(amount), currency: CURRENCY },
      Observaciones: `Asiento #${first}${journals > 1 ? ` (+${journals - 1})` : ""}`,
    };
    return HEADINGS.map((heading) => cells[heading] ?? null);
  });
}

/** Each file's rows. Without `consecutiveFrom`, a voucher's number follows from its first journal's, so that no two exports share one. */
async function* filesOf(
  vouchers: AsyncIterable<Voucher>,
  plan: Plan,
  consecutiveFrom?: number,
): AsyncGenerator<Cell[][]> {
  let rows: Cell[][] = [];
  let count = 0;
  for await (const voucher of vouchers) {
    if (voucher.lines.length > MAX_LINES)
      throw new Refusal(
        422,
        "voucher_too_long",
        say.siigo_journal_too_long({ number: voucher.first, limit: MAX_LINES }),
      );
    if (rows.length + voucher.lines.length > MAX_LINES) {
      yield rows;
      rows = [];
    }
    const number = consecutiveFrom ? consecutiveFrom + count++ : plan.first_number + voucher.first - 1;
    rows.push(...rowsOf(voucher, plan.voucher_type, number));
  }
  if (rows.length) yield rows;
}

const workbookOf = (rows: Cell[][]) => writeXlsx({ name: "Datos", headings: [...HEADINGS], rows: [rows] });

async function* zipped(files: AsyncIterable<Cell[][]>, count: number): AsyncGenerator<Uint8Array> {
  const output: Uint8Array[] = [];
  const zip = new Zip((error, chunk) => {
    if (error) throw error;
    output.push(chunk);
  });
  let number = 0;
  for await (const rows of files) {
    const file = new ZipPassThrough(`siigo-${String(++number).padStart(String(count).length, "0")}.xlsx`);
    zip.add(file);
    file.push(await buffer(workbookOf(rows)), true);
    yield* output.splice(0);
  }
  zip.end();
  yield* output;
}

type Query = Pick<JournalQuery, "account" | "from" | "to" | "currency"> &
  z.infer<typeof siigoOptions> & { language?: Language | undefined };

/** Siigo Nube's import of journals: one workbook, or several in a zip. All is read once first, so that a refusal comes before any byte. */
export async function siigoExport(
  db: Db,
  merchant: Merchant,
  query: Query,
): Promise<{ extension: "xlsx" | "zip"; chunks: AsyncGenerator<Uint8Array> }> {
  const { account, from, to, currency, language = "es", first_number, ...options } = query;
  const given = Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));
  const plan = { ...merchant.siigo, ...given, codes: merchant.account_codes, time_zone: merchant.time_zone, language };
  const through_number = await lastJournalNumber(db, merchant);
  const uncoded = new Set<string>();

  function inPesos(journal: JournalView): JournalView[] {
    const other = journal.postings.find((posting) => posting.currency !== CURRENCY);
    if (other && currency !== CURRENCY)
      throw new Refusal(
        422,
        "other_currency",
        say.siigo_other_currency({ number: journal.id, currency: other.currency }),
      );
    const postings = journal.postings.filter((posting) => posting.currency === CURRENCY);
    for (const posting of postings)
      if (!/^\d+$/.test(codeOf(posting.account, plan.codes) ?? "")) uncoded.add(posting.account);
    return postings.length ? [{ ...journal, postings }] : [];
  }
  async function* journals(): AsyncGenerator<JournalView[]> {
    for await (const page of everyJournal(db, merchant, { account, from, to, through_number }))
      yield page.flatMap(inPesos);
  }
  const files = () => filesOf(vouchersOf(journals(), plan), plan, first_number);

  let count = 0;
  let last: Cell[][] = [];
  for await (last of files()) count++;
  if (uncoded.size)
    throw new Refusal(
      422,
      "accounts_without_code",
      say.accounts_without_code({ accounts: [...uncoded].sort().join(", ") }),
    );
  if (!count) throw new Refusal(422, "nothing_to_export", say.siigo_nothing());
  return count === 1
    ? { extension: "xlsx", chunks: workbookOf(last) }
    : { extension: "zip", chunks: zipped(files(), count) };
}
