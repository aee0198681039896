// What an auditor keeps of a closed period.

import { and, asc, eq, gt, gte, lte, notInArray, sql } from "drizzle-orm";
import type { Logger } from "pino";
import { z } from "zod";
import { journalContents, trialBalanceContents } from "../accounting/contents.ts";
import { worded } from "../accounting/headings.ts";
import { incomeSheet, positionSheet } from "../accounting/statements.ts";
import { lastClosing } from "../ledger/closing.ts";
import { readBalanceSheet, readIncomeStatement } from "../ledger/reports/financial.ts";
import type { Closing } from "../ledger/schema.ts";
import { visibleTo } from "../merchants/personal-data.ts";
import { auditEntries } from "../merchants/requests/schema.ts";
import type { Token } from "../merchants/tokens/token.ts";
import type { Db } from "../platform/db/database.ts";
import { addDays, dayInput, wallTime } from "../platform/values/calendar.ts";
import { EPOCH } from "../platform/values/instant.ts";
import type { Language } from "../platform/values/message.ts";
import { languageInput } from "../platform/values/message.ts";
import { Refusal } from "../platform/values/refusal.ts";
import { reconciliationSheet } from "../reconcile/statements/report.ts";
import { statements } from "../reconcile/statements/schema.ts";
import { writeCsv } from "../sheets/write/csv.ts";
import { downloadFile, plainFileName } from "../sheets/write/download.ts";
import type { Cell, Sheet } from "../sheets/write/sheet.ts";
import { writeXlsx } from "../sheets/write/xlsx.ts";
import type { ZippedFile } from "../sheets/write/zip.ts";
import { writeZip } from "../sheets/write/zip.ts";
import { firstDayOf } from "./checklist.ts";
import { say } from "./messages.ts";

export const packInput = z.object({
  through: dayInput.optional().describe("The last day of a closing that holds. By default, the latest."),
  language: languageInput.default("es"),
});

/** What an app does by itself all day. Every other write is somebody's decision. */
const ROUTINE = [
  "command.create",
  "expected_payment.create",
  "expected_payment.release",
  "verification.start",
  "reconciliation.start",
];
const PAGE = 2000;

/** From the period's first moment until it was closed. */
function decisionsSheet(db: Db, token: Token, closing: Closing, language: Language): Sheet {
  const { merchant } = token;
  const isDecision = and(
    eq(auditEntries.merchant, merchant.id),
    gte(auditEntries.at, closing.sealed_from ?? EPOCH),
    lte(auditEntries.at, closing.closed_at),
    notInArray(auditEntries.action, ROUTINE),
  );
  async function* rows(): AsyncGenerator<Cell[][]> {
    for (let after: number | undefined = 0; after !== undefined; ) {
      const page: (typeof auditEntries.$inferSelect)[] = await db
        .select()
        .from(auditEntries)
        .where(and(isDecision, gt(auditEntries.id, after)))
        .orderBy(asc(auditEntries.id))
        .limit(PAGE);
      yield visibleTo(token, page).map(({ at, token: by, action, subject, detail }) => [
        { wall_time: wallTime(at, merchant.time_zone) },
        by,
        action,
        subject,
        detail,
      ]);
      after = page[PAGE - 1]?.id;
    }
  }
  return worded(language, { name: "Decisions", headings: ["date", "by", "action", "subject", "note"], rows: rows() });
}

async function* filesOf(db: Db, token: Token, closing: Closing, language: Language): AsyncGenerator<ZippedFile> {
  const { merchant } = token;
  const { through, seal, previous_seal, replaced_seal, closed_at, closed_by, forced } = closing;
  const from = await firstDayOf(db, merchant, through);
  const to = addDays(through, 1);
  const workbook = (sheet: Sheet, suffix = ""): ZippedFile => [
    `${plainFileName(sheet.name)}${suffix}.xlsx`,
    writeXlsx(sheet),
  ];
  const about = {
    merchant: merchant.id,
    from,
    through,
    closed_at,
    closed_by,
    forced,
    previous_seal,
    replaced_seal,
    seal,
  };
  yield ["seal.json", [`${JSON.stringify(about, null, 2)}\n`]];
  yield workbook(
    incomeSheet(await readIncomeStatement(db, merchant, { from, to, compare: "previous", language }), language),
  );
  yield workbook(
    positionSheet(await readBalanceSheet(db, merchant, { as_of: through, compare: "previous", language }), language),
  );
  yield workbook((await trialBalanceContents(db, token, { from, as_of: through, language })).sheet);
  const period = { from: closing.sealed_from ?? undefined, to: closing.open_from };
  yield ["journals.csv", writeCsv((await journalContents(db, token, period, language, true)).sheet, "point")];
  const overlapping = and(eq(statements.merchant, merchant.id), sql`last_day >= ${from} and first_day <= ${through}`);
  for (const { id } of await db
    .select({ id: statements.id })
    .from(statements)
    .where(overlapping)
    .orderBy(asc(statements.id)))
    yield workbook(await reconciliationSheet(db, token, id, language), `-${id}`);
  yield workbook(decisionsSheet(db, token, closing, language));
}

export async function downloadPack(
  db: Db,
  token: Token,
  { through, language }: z.infer<typeof packInput>,
  log: Logger,
): Promise<Response> {
  const closing = await lastClosing(db, token.merchant, through ? { before: addDays(through, 1) } : {});
  if (!closing || (through && closing.through !== through))
    throw Refusal.field(404, "not_found", "through", say.no_such_closing());
  const name = `${language === "es" ? "cierre" : "closing"}_${closing.through}`;
  return downloadFile({ name, extension: "zip", chunks: writeZip(filesOf(db, token, closing, language)) }, log);
}
