import { and, desc, eq, sql } from "drizzle-orm";
import { z } from "zod";
import type { Merchant } from "../../config/config.ts";
import type { Books } from "../../platform/books/write.ts";
import type { Db } from "../../platform/db/database.ts";
import type { Caller } from "../../platform/requests/audit.ts";
import { writeOnce } from "../../platform/requests/write-once.ts";
import { Refusal } from "../../platform/values/refusal.ts";
import { folded } from "../../platform/values/text.ts";
import type { ReadOptions } from "./file/reading.ts";
import { say } from "./messages.ts";
import { type LayoutOptions, layoutOptions, type StatementOptions } from "./options.ts";
import { statementLayouts } from "./schema.ts";

type Layout = LayoutOptions & Pick<ReadOptions, "headerless">;

/** What a bank's files do not show by themselves. None has been checked against a download of the bank's own. */
const BANKS = new Map<string, Layout>([
  ["bancolombia", { date_order: "dmy", headerless: { date_column: "4", amount_column: "6", description_column: "8" } }],
  ["bancolombia-personas", { date_order: "dmy", encoding: "windows-1252" }],
  ["bbva", { date_order: "dmy" }],
  ["caja-social", { date_order: "dmy" }],
  ["davivienda", { date_order: "dmy" }],
  ["occidente", { date_order: "dmy" }],
  ["redeban", { date_order: "dmy" }],
  ["none", {}],
]);

/** "Banco de Occidente" is `occidente`. */
const nameOf = (typed: string): string =>
  folded(typed.toLowerCase())
    .replace(/^banco (de )?/, "")
    .replaceAll(" ", "-");

export const layoutView = z
  .object({
    name: z.string(),
    account: z.string().nullable().describe("The account that it was saved for. Null for a bank's."),
    options: z.record(z.string(), z.unknown()),
  })
  .meta({ id: "StatementLayout" });
export type LayoutView = z.infer<typeof layoutView>;

/** The saved ones, latest first, and then the banks'. */
export async function listLayouts(db: Db, merchant: Merchant): Promise<{ data: LayoutView[] }> {
  const saved = await db
    .select()
    .from(statementLayouts)
    .where(eq(statementLayouts.merchant, merchant.id))
    .orderBy(desc(statementLayouts.saved_at));
  const own = saved.map(({ name, account, options }) => ({ name, account, options: JSON.parse(options) }));
  return { data: [...own, ...[...BANKS].map(([name, options]) => ({ name, account: null, options }))] };
}

/** The options over those of their layout, or of the one that the account remembers. */
export async function withLayout(db: Db, merchant: Merchant, options: StatementOptions): Promise<ReadOptions> {
  const { data } = await listLayouts(db, merchant);
  const { layout: typed } = options;
  const layout = data.find(({ name, account }) => (typed ? name === nameOf(typed) : account === options.account));
  if (typed && !layout) {
    const names = [...new Set(data.map(({ name }) => name))].join(", ");
    throw Refusal.field(400, "invalid_field", "layout", say.layout_unknown({ names }));
  }
  const given = Object.fromEntries(
    Object.entries(options).filter(([, value]) => value !== undefined),
  ) as StatementOptions;
  const { amount_column, debit_column, credit_column, ...rest }: Layout = layout?.options ?? {};
  const namesMoney = given.amount_column || given.debit_column || given.credit_column;
  const money = namesMoney ? {} : { amount_column, debit_column, credit_column };
  const defined = Object.fromEntries(Object.entries({ ...rest, ...money }).filter(([, value]) => value !== undefined));
  return { ...defined, ...given, layout: layout?.name, time_zone: merchant.time_zone };
}

export async function saveLayout({ tx, merchant }: Books, typed: string, read: ReadOptions): Promise<void> {
  const name = nameOf(typed);
  if (!name || BANKS.has(name)) throw Refusal.field(400, "invalid_field", "save_layout", say.layout_name_taken());
  const options = JSON.stringify({ ...layoutOptions.parse(read), headerless: read.headerless });
  const { merchant: owner, name: named, account } = statementLayouts;
  await tx
    .insert(statementLayouts)
    .values({ merchant: merchant.id, name, account: read.account, options })
    .onConflictDoUpdate({ target: [owner, named, account], set: { options, saved_at: sql`now()` } });
}

export function removeLayout(db: Db, caller: Caller, typed: string): Promise<{ name: string }> {
  const name = nameOf(typed);
  return writeOnce(db, caller, { action: "layout.remove", subject: name }, async ({ tx, merchant }) => {
    const { count } = await tx
      .delete(statementLayouts)
      .where(and(eq(statementLayouts.merchant, merchant.id), eq(statementLayouts.name, name)));
    if (!count) throw new Refusal(404, "not_found", say.layout_not_found({ name }));
    return { name };
  });
}
