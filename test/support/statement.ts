import { readStatement } from "../../src/reconcile/statements/file/read.ts";
import { statementOptions } from "../../src/reconcile/statements/options.ts";

export const toTask = (file, options = {}) => ({
  reader: ["reconcile/statements/file/read", "readStatement"],
  bytes: Buffer.from(file),
  options: { ...statementOptions.parse({ account: "assets:bank", ...options }), time_zone: "America/Bogota" },
});

/** What a file says, with each line as "day amount". */
export async function reading(file, given = {}) {
  const { bytes, options } = toTask(file, given);
  const { lines, warnings, ...rest } = await readStatement(bytes, options);
  return { ...rest, lines: lines.map(({ day, amount }) => `${day} ${amount}`), warnings: warnings.join(" ") };
}
