import type { Logger } from "pino";
import { z } from "zod";
import type { Token } from "../../config/config.ts";
import { loggable } from "../../platform/db/errors.ts";
import { HIDDEN_FIELDS, visibleTo } from "../../privacy/hide.ts";
import type { Contents } from "./contents.ts";
import { CSV_FAILURE, writeCsv } from "./csv.ts";
import { HLEDGER_FAILURE, HLEDGER_HEAD, writeTransaction } from "./hledger.ts";
import type { Cell, Sheet } from "./sheet.ts";
import { writeXlsx } from "./xlsx.ts";

export const formatInput = z.object({
  format: z.enum(["csv", "xlsx", "hledger"]).default("csv"),
  decimal: z
    .enum(["point", "comma"])
    .default("point")
    .describe("For CSV. With a comma, fields are separated by semicolons."),
});
type Format = z.infer<typeof formatInput>;

/** An XLSX file needs no mark of failure: a cut one has no index, and does not open. */
const FORMATS = {
  csv: { extension: "csv", type: "text/csv; charset=utf-8", failure: CSV_FAILURE },
  xlsx: { extension: "xlsx", type: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", failure: "" },
  hledger: { extension: "journal", type: "text/plain; charset=utf-8", failure: HLEDGER_FAILURE },
};

async function* visibleRows({ headings, rows }: Sheet, token: Token): AsyncGenerator<Cell[][]> {
  const isHidden = headings.map((heading) => HIDDEN_FIELDS.includes(heading));
  for await (const batch of rows)
    yield token.personal_data
      ? batch
      : batch.map((cells) => cells.map((cell, index) => (isHidden[index] ? null : cell)));
}

async function* write(
  contents: Contents,
  token: Token,
  { format, decimal }: Format,
): AsyncGenerator<string | Uint8Array> {
  const sheet = { ...contents.sheet, rows: visibleRows(contents.sheet, token) };
  if (format === "csv") return yield* writeCsv(sheet, decimal);
  if (format === "xlsx") return yield* writeXlsx(sheet);
  yield HLEDGER_HEAD;
  for await (const batch of contents.entries)
    yield visibleTo(token, batch)
      .map((entry) => writeTransaction(entry, token.merchant))
      .join("");
}

/** The export as a download, made as fast as it is read. A failure spoils the file and then cuts the connection. */
export function download(contents: Contents, token: Token, options: Format, log: Logger): Response {
  const { extension, type, failure } = FORMATS[options.format];
  const chunks = write(contents, token, options);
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
  const name = `${contents.sheet.name.toLowerCase().replace(" ", "-")}.${extension}`;
  const headers = {
    "content-type": type,
    "content-disposition": `attachment; filename="${name}"`,
    "cache-control": "no-store",
  };
  return new Response(body, {
    headers: { ...headers, "transfer-encoding": "chunked", "x-content-type-options": "nosniff" },
  });
}
