import type { Logger } from "pino";
import { z } from "zod";
import { requirePersonalData } from "../merchants/personal-data.ts";
import type { Token } from "../merchants/tokens/token.ts";
import { siigoOptions } from "../merchants/voucher-settings.ts";
import type { Db } from "../platform/db/database.ts";
import { languageInput } from "../platform/values/message.ts";
import { Refusal } from "../platform/values/refusal.ts";
import { downloadFile, downloadSheet, fileNameOf, sheetInput } from "../sheets/write/download.ts";
import { daysOf } from "../sheets/write/sheet.ts";
import { type Contents, journalContents, journalsFilter, LANGUAGE_OF_EXPORT } from "./contents.ts";
import { HLEDGER_FAILURE, HLEDGER_HEAD, writeTransaction } from "./hledger.ts";
import { say } from "./messages.ts";
import { siigoExport } from "./siigo/export.ts";

export const formatInput = z.object({
  format: z.enum(["csv", "xlsx", "hledger"]).default("csv"),
  decimal: sheetInput.shape.decimal,
});
type Format = z.infer<typeof formatInput>;

export const journalsExportInput = journalsFilter.safeExtend({
  ...formatInput.shape,
  format: z.enum(["csv", "xlsx", "hledger", "siigo"]).default("csv"),
  language: languageInput.optional().describe(`${LANGUAGE_OF_EXPORT} For Siigo, es by default.`),
  ...siigoOptions.shape,
});

async function* writeHledger({ entries, chart }: Contents, token: Token): AsyncGenerator<string> {
  yield HLEDGER_HEAD;
  for await (const batch of entries)
    yield batch.map((entry) => writeTransaction(entry, token.merchant.time_zone, chart)).join("");
}

export function download(contents: Contents, token: Token, { format, decimal }: Format, log: Logger): Response {
  const { sheet } = contents;
  if (format === "hledger")
    return downloadFile(
      {
        name: fileNameOf(sheet),
        extension: "journal",
        failure: HLEDGER_FAILURE,
        chunks: writeHledger(contents, token),
      },
      log,
    );
  return downloadSheet(sheet, { format, decimal }, log);
}

export async function downloadJournals(
  db: Db,
  token: Token,
  input: z.infer<typeof journalsExportInput>,
  log: Logger,
): Promise<Response> {
  const { format, decimal, ...query } = input;
  if (format === "siigo") {
    requirePersonalData(token);
    return downloadFile(
      { name: fileNameOf({ name: "siigo", about: daysOf(query) }), ...(await siigoExport(db, token.merchant, query)) },
      log,
    );
  }
  const { account, from, to, language, ...others } = query;
  const [stray] = Object.entries(others).find(([, value]) => value !== undefined) ?? [];
  if (stray) throw Refusal.field(400, "invalid_field", stray, say.option_only_for_siigo());
  return download(await journalContents(db, token, { account, from, to }, language), token, { format, decimal }, log);
}
