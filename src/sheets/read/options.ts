import { z } from "zod";
import { coded } from "../../platform/values/message.ts";
import { searchInput } from "../../platform/values/text.ts";
import { say } from "../messages.ts";

function isEncoding(name: string): boolean {
  try {
    return Boolean(new TextDecoder(name));
  } catch {
    return false;
  }
}

export const columnInput = searchInput.optional().describe("Its heading, or its number from 1.");

/** How a file is written, where that cannot be told from it. */
export const textOptions = z.object({
  ignore_columns: searchInput.optional().describe("The columns that do not change the money, separated by commas."),
  encoding: z.string().refine(isEncoding, coded(say.encoding_invalid())).optional().describe("By default utf-8."),
  delimiter: z.enum(["comma", "semicolon", "tab", "pipe"]).optional(),
  decimal: z.enum(["point", "comma"]).optional(),
  date_order: z.enum(["dmy", "mdy", "ymd"]).optional(),
  sheet: searchInput.optional().describe("The name of the sheet in an XLSX file."),
});
