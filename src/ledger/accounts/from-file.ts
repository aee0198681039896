import { z } from "zod";
import type { Merchant } from "../../merchants/merchant.ts";
import type { Caller } from "../../merchants/requests/audit.ts";
import { writeOnce } from "../../merchants/requests/write-once.ts";
import type { Db } from "../../platform/db/database.ts";
import { everyPage } from "../../platform/db/page.ts";
import { sha256 } from "../../platform/values/json.ts";
import type { Language } from "../../platform/values/message.ts";
import { wordingOutput } from "../../platform/values/message.ts";
import { describeIssue } from "../../platform/values/refusal.ts";
import { recordsIn } from "../../sheets/read/isolated.ts";
import type { recordOptions } from "../../sheets/read/records.ts";
import { refusalOfRows } from "../../sheets/read/refusals.ts";
import type { Sheet } from "../../sheets/write/sheet.ts";
import { say } from "../messages.ts";
import { accountCodeInput, accountLabelInput, listAccounts, MAX_LABELS, saveLabels } from "./edit.ts";
import type { AccountFinder } from "./find.ts";
import { loadAccountFinder } from "./find.ts";
import type { Chart } from "./labels.ts";
import { loadChart } from "./labels.ts";

const HEADINGS = {
  code: /^(code|account code|codigo( (de )?(la )?cuenta)?( contable| puc)?|puc|cuenta puc)$/,
  name: /^(name|account name|nombre( (de )?(la )?cuenta)?( contable)?|descripcion|denominacion)$/,
  name_en: /^(english name|name en|nombre en ingles)$/,
  account: /^(account|cuenta|cuenta (de|en) asiento)$/,
};

/** The root of an account, by its code's class in the PUC. Classes 8 and 9 are memorandum accounts. */
const ROOT_OF: Partial<Record<string, string>> = {
  1: "assets",
  2: "liabilities",
  3: "equity",
  4: "income",
  5: "expenses",
  6: "expenses",
  7: "expenses",
};

/** The account that was given this code, or else a new one under its class. Undefined for a memorandum account. */
export function accountForCode(code: string, findAccount: AccountFinder, chart: Chart): string | undefined {
  const known = findAccount(code);
  const root = ROOT_OF[code.charAt(0)];
  return typeof known === "string" && chart.ownCodeOf(known) === code ? known : root && `${root}:${code}`;
}

export const chartUploadView = z.object({ saved: z.int(), warnings: z.array(wordingOutput) });

/** The chart as a spreadsheet that can be corrected and uploaded again. */
export function chartSheet(db: Db, merchant: Merchant, language: Language): Sheet {
  async function* rows(): AsyncGenerator<string[][]> {
    const chart = await loadChart(db, merchant);
    // A root's code would become that of every account with a suggestion of its own.
    for await (const page of everyPage((at) => listAccounts(db, merchant, { ...at, language: "es" })))
      yield page
        .filter(
          ({ account }) =>
            account.includes(":") &&
            (chart.edited.has(account) || chart.suggested.has(account) || !/^liabilities:\w+:/.test(account)),
        )
        .map(({ account, code, name }) => [code, name, chart.nameOf(account, "en"), account]);
  }
  const [name, ...headings] =
    language === "es"
      ? ["Plan de cuentas", "Código", "Nombre", "Nombre en inglés", "Cuenta en Asiento"]
      : ["Chart of accounts", "Code", "Name", "English name", "Account"];
  return { name: name ?? "", headings, text_columns: [0], rows: rows() };
}

/** Takes an accountant's chart. A row without one of Asiento's accounts names the one that has its code, or else makes one. */
export async function uploadChart(
  db: Db,
  caller: Caller,
  options: z.infer<typeof recordOptions>,
  bytes: Uint8Array,
): Promise<z.infer<typeof chartUploadView>> {
  const { lines, warnings } = await recordsIn(bytes, {
    ...options,
    headings: HEADINGS,
    needed: ["name"],
    max_rows: MAX_LABELS,
  });
  const findAccount = await loadAccountFinder(db, caller.merchant);
  const chart = await loadChart(db, caller.merchant);
  // Many charts head the column of codes "Cuenta".
  const records = lines.map(({ row, texts: { account, code, ...names } }) =>
    !code && accountCodeInput.safeParse(account).success
      ? { row, ...names, code: account, account: undefined }
      : { row, ...names, code, account },
  );
  const codes = records.map(({ code }) => accountCodeInput.safeParse(code).data ?? "");
  const groups = new Set(codes.flatMap((code) => [...code].map((_, length) => code.slice(0, length))));
  const problems: Parameters<typeof refusalOfRows>[0][number][] = [];
  const rows = new Map<string, number>();
  const labels = records.flatMap(({ row, account: given, ...fields }, index) => {
    const code = codes[index] ?? "";
    const account = given ?? (code ? accountForCode(code, findAccount, chart) : "assets");
    if (!account || (!given && code && groups.has(code))) return [];
    const { data, error } = accountLabelInput.safeParse({
      ...fields,
      account,
      code: fields.code ?? (given ? undefined : ""),
    });
    for (const issue of error?.issues ?? [])
      problems.push({ row, field: issue.path.join("."), problem: describeIssue({ ...issue, path: [] }) });
    if (data && rows.has(account))
      problems.push({ row, field: "account", problem: say.account_repeated({ row: rows.get(account) }) });
    rows.set(account, row);
    return data ?? [];
  });
  if (problems.length) throw refusalOfRows(problems);
  const skipped = lines.length - labels.length;
  return writeOnce(
    db,
    { ...caller, content: sha256(bytes) },
    { action: "chart.upload", detail: `rows: ${labels.length}` },
    async (books) => ({
      saved: labels.length && (await saveLabels(books, labels)).length,
      warnings: [...warnings, ...(skipped ? [say.chart_rows_skipped({ count: skipped })] : [])],
    }),
  );
}
