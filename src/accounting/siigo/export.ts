import { sql } from "drizzle-orm";
import type { z } from "zod";
import { loadChart } from "../../ledger/accounts/labels.ts";
import { END_OF_TIME, lastJournalNumber } from "../../ledger/as-of.ts";
import { everyJournal, type JournalQuery } from "../../ledger/journals.ts";
import type { Merchant } from "../../merchants/merchant.ts";
import type { SiigoSettings, siigoOptions } from "../../merchants/voucher-settings.ts";
import type { Db } from "../../platform/db/database.ts";
import { startOf } from "../../platform/values/calendar.ts";
import { EPOCH } from "../../platform/values/instant.ts";
import type { Language } from "../../platform/values/message.ts";
import { Refusal } from "../../platform/values/refusal.ts";
import type { Cell } from "../../sheets/write/sheet.ts";
import { writeXlsx } from "../../sheets/write/xlsx.ts";
import type { ZippedFile } from "../../sheets/write/zip.ts";
import { writeZip } from "../../sheets/write/zip.ts";
import { say } from "../messages.ts";
import { MAX_LINES, PESOS, titleOf, type Voucher, VoucherMaker, withOptions } from "../vouchers/lines.ts";
import { isSentTo } from "../vouchers/run.ts";
import { voucherFiles } from "../vouchers/schema.ts";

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

function rowsOf(voucher: Voucher, type: number, number: number): Cell[][] {
  const { day, lines } = voucher;
  return lines.map(({ code, third_party, cost_center, direction, amount, description }) => {
    const cells: Partial<Record<(typeof HEADINGS)[number], Cell>> = {
      "Tipo de comprobante": type,
      "Consecutivo comprobante": number,
      "Fecha de elaboración ": day.split("-").reverse().join("/"),
      "Código cuenta contable": code,
      "Identificación tercero": third_party,
      Descripción: [...description.replace(/\s+/g, " ")].slice(0, MAX_DESCRIPTION).join(""),
      "Código centro/subcentro de costos": cost_center,
      [direction === "debit" ? "Débito" : "Crédito"]: { amount: String(amount), currency: PESOS },
      Observaciones: titleOf(voucher),
    };
    return HEADINGS.map((heading) => cells[heading] ?? null);
  });
}

/** Each file's rows. Without `consecutiveFrom`, a voucher's number follows from its first journal's, so that no two exports share one. */
async function* filesOf(
  vouchers: AsyncIterable<Voucher>,
  plan: SiigoSettings,
  consecutiveFrom?: number,
): AsyncGenerator<Cell[][]> {
  let rows: Cell[][] = [];
  let count = 0;
  for await (const voucher of vouchers) {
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

async function* numbered(files: AsyncIterable<Cell[][]>, count: number): AsyncGenerator<ZippedFile> {
  let number = 0;
  for await (const rows of files)
    yield [`siigo-${String(++number).padStart(String(count).length, "0")}.xlsx`, workbookOf(rows)];
}

type Query = Pick<JournalQuery, "account" | "from" | "to"> &
  z.infer<typeof siigoOptions> & { language?: Language | undefined };

/** Siigo Nube's import of journals: one workbook, or several in a zip. All is read once first, so that a refusal comes before any byte. */
export async function siigoExport(
  db: Db,
  merchant: Merchant,
  query: Query,
): Promise<{ extension: "xlsx" | "zip"; chunks: AsyncGenerator<Uint8Array> }> {
  const { account, from, to, language = "es", first_number, again, ...options } = query;
  const plan = { ...withOptions(merchant.siigo, options), language };
  const through_number = await lastJournalNumber(db, merchant);
  const maker = new VoucherMaker(db, merchant, await loadChart(db, merchant), plan);
  const only = again ? undefined : sql`not ${isSentTo(merchant, "siigo")}`;
  const files = () =>
    filesOf(
      maker.vouchersOf(everyJournal(db, merchant, { account, from, to, through_number, only })),
      plan,
      first_number,
    );

  let count = 0;
  let last: Cell[][] = [];
  for await (last of files()) count++;
  for (const [code, why] of maker.problems) throw new Refusal(422, code, why);
  if (!count) throw new Refusal(422, "nothing_to_export", say.siigo_nothing());
  const [starts_at = EPOCH, ends_at = END_OF_TIME] = [from, to].map(
    (time) => time && startOf(time, merchant.time_zone),
  );
  await db.transaction((tx) =>
    tx.insert(voucherFiles).values({ merchant: merchant.id, starts_at, ends_at, through_number }),
  );
  return count === 1
    ? { extension: "xlsx", chunks: workbookOf(last) }
    : { extension: "zip", chunks: writeZip(numbered(files(), count)) };
}
