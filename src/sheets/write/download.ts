import type { Logger } from "pino";
import { z } from "zod";
import { loggable } from "../../platform/db/errors.ts";
import { languageInput } from "../../platform/values/message.ts";
import { CSV_FAILURE, writeCsv } from "./csv.ts";
import type { Sheet } from "./sheet.ts";
import { writeXlsx } from "./xlsx.ts";

/** A zip, and so an XLSX file, needs no mark of failure: a cut one has no index, and does not open. */
const FILES = {
  csv: { type: "text/csv; charset=utf-8", failure: CSV_FAILURE },
  xlsx: { type: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", failure: "" },
  journal: { type: "text/plain; charset=utf-8", failure: "" },
  zip: { type: "application/zip", failure: "" },
};

interface File {
  name: string;
  extension: keyof typeof FILES;
  chunks: AsyncGenerator<string | Uint8Array>;
  /** What to write at its end if it fails, where its format has no such text of its own. */
  failure?: string;
}

export const plainFileName = (name: string): string =>
  name
    .normalize("NFD")
    .toLowerCase()
    .replace(/[ :/]/g, "-")
    .replace(/[^\w.-]/g, "");

/** A download, made as fast as it is read. A failure spoils the file and then cuts the connection. */
export function downloadFile(
  { name, extension, chunks, failure = FILES[extension].failure }: File,
  log: Logger,
): Response {
  const { type } = FILES[extension];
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
  const headers = {
    "content-type": type,
    "content-disposition": `attachment; filename="${plainFileName(name)}.${extension}"`,
    "cache-control": "no-store",
    "transfer-encoding": "chunked",
    "x-content-type-options": "nosniff",
  };
  return new Response(body, { headers });
}

export const fileNameOf = ({ name, about = [] }: Pick<Sheet, "name" | "about">): string =>
  [name, ...about].filter(Boolean).join("_");

export function downloadSheet(
  sheet: Sheet,
  { format, decimal }: Omit<z.infer<typeof sheetInput>, "language">,
  log: Logger,
): Response {
  return downloadFile(
    {
      name: fileNameOf(sheet),
      extension: format,
      chunks: format === "csv" ? writeCsv(sheet, decimal) : writeXlsx(sheet),
    },
    log,
  );
}

export const sheetInput = z.object({
  format: z.enum(["csv", "xlsx"]).default("csv"),
  decimal: z
    .enum(["point", "comma"])
    .default("point")
    .describe("For CSV. With a comma, fields are separated by semicolons."),
  language: languageInput.default("en"),
});
