import type { Logger } from "pino";
import { z } from "zod";
import type { Token } from "../../config/config.ts";
import type { Db } from "../../platform/db/database.ts";
import { loggable } from "../../platform/db/errors.ts";
import { languageInput } from "../../platform/values/message.ts";
import { currencyInput } from "../../platform/values/money.ts";
import { Refusal } from "../../platform/values/refusal.ts";
import { requirePersonalData } from "../../privacy/hide.ts";
import { say } from "../messages.ts";
import { type Contents, journalContents, journalsFilter } from "./contents.ts";
import { CSV_FAILURE, writeCsv } from "./csv.ts";
import { HLEDGER_FAILURE, HLEDGER_HEAD, writeTransaction } from "./hledger.ts";
import type { Sheet } from "./sheet.ts";
import { daysOf } from "./sheet.ts";
import { siigoExport } from "./siigo/export.ts";
import { siigoOptions } from "./siigo/settings.ts";
import { writeXlsx } from "./xlsx.ts";

export const formatInput = z.object({
  format: z.enum(["csv", "xlsx", "hledger"]).default("csv"),
  decimal: z
    .enum(["point", "comma"])
    .default("point")
    .describe("For CSV. With a comma, fields are separated by semicolons."),
});
type Format = z.infer<typeof formatInput>;

export const journalsExportInput = journalsFilter.safeExtend({
  ...formatInput.shape,
  format: z.enum(["csv", "xlsx", "hledger", "siigo"]).default("csv"),
  language: languageInput
    .optional()
    .describe("Describes the journals that have no description. For Siigo, es by default."),
  currency: currencyInput.optional().describe("For Siigo: COP leaves out what is in other currencies."),
  ...siigoOptions.shape,
});

/** A zip, and so an XLSX file, needs no mark of failure: a cut one has no index, and does not open. */
const FILES = {
  csv: { type: "text/csv; charset=utf-8", failure: CSV_FAILURE },
  xlsx: { type: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", failure: "" },
  journal: { type: "text/plain; charset=utf-8", failure: HLEDGER_FAILURE },
  zip: { type: "application/zip", failure: "" },
};

interface File {
  name: string;
  extension: keyof typeof FILES;
  chunks: AsyncGenerator<string | Uint8Array>;
}

/** A download, made as fast as it is read. A failure spoils the file and then cuts the connection. */
function respond({ name, extension, chunks }: File, log: Logger): Response {
  const { type, failure } = FILES[extension];
  let hasFailed = false;
  const body = new ReadableStream<Uint8Array>({
    async pull(controller) {
      if (hasFailed) return void setTimeout(() => controller.error(new Error("an export failed")), 100);
      try {
        const { done, value } = await chunks.next();
        if (done) controller.close();
        else controller.enqueue(Buffer.from(value));
      } catch (error) {
        log.error(loggable(error), "an export failed");
        hasFailed = true;
        controller.enqueue(Buffer.from(failure));
      }
    },
    cancel: async () => void (await chunks.return(undefined)),
  });
  const plainName = name
    .normalize("NFD")
    .toLowerCase()
    .replace(/[ :/]/g, "-")
    .replace(/[^\w.-]/g, "");
  const headers = {
    "content-type": type,
    "content-disposition": `attachment; filename="${plainName}.${extension}"`,
    "cache-control": "no-store",
    "transfer-encoding": "chunked",
    "x-content-type-options": "nosniff",
  };
  return new Response(body, { headers });
}

const fileNameOf = ({ name, about = [] }: Pick<Sheet, "name" | "about">): string =>
  [name, ...about].filter(Boolean).join("_");

export function downloadSheet(
  sheet: Sheet,
  { format, decimal }: Format & { format: "csv" | "xlsx" },
  log: Logger,
): Response {
  return respond(
    {
      name: fileNameOf(sheet),
      extension: format,
      chunks: format === "csv" ? writeCsv(sheet, decimal) : writeXlsx(sheet),
    },
    log,
  );
}

async function* writeHledger({ entries }: Contents, token: Token): AsyncGenerator<string> {
  yield HLEDGER_HEAD;
  for await (const batch of entries) yield batch.map((entry) => writeTransaction(entry, token.merchant)).join("");
}

export function download(contents: Contents, token: Token, { format, decimal }: Format, log: Logger): Response {
  const { sheet } = contents;
  if (format === "hledger")
    return respond({ name: fileNameOf(sheet), extension: "journal", chunks: writeHledger(contents, token) }, log);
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
    return respond(
      { name: fileNameOf({ name: "siigo", about: daysOf(query) }), ...(await siigoExport(db, token.merchant, query)) },
      log,
    );
  }
  const { account, from, to, language, ...others } = query;
  const [stray] = Object.entries(others).find(([, value]) => value !== undefined) ?? [];
  if (stray) throw Refusal.field(400, "invalid_field", stray, say.option_only_for_siigo());
  return download(journalContents(db, token, { account, from, to }, language), token, { format, decimal }, log);
}
