import { and, desc, eq, type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import type { Books } from "../../merchants/books/write.ts";
import type { Merchant } from "../../merchants/merchant.ts";
import type { Caller } from "../../merchants/requests/audit.ts";
import { writeOnce } from "../../merchants/requests/write-once.ts";
import type { Db } from "../../platform/db/database.ts";
import { Refusal } from "../../platform/values/refusal.ts";
import { folded } from "../../platform/values/text.ts";
import { listed } from "../../sheets/read/columns.ts";
import type { ReadOptions, Shape } from "./file/reading.ts";
import { say } from "./messages.ts";
import { type LayoutOptions, layoutOptions, type StatementOptions } from "./options.ts";
import { statementLayouts } from "./schema.ts";

type Layout = LayoutOptions & Pick<ReadOptions, "headerless">;

/** What a bank's files do not show by themselves. None has been checked against a download of the bank's own. */
const BANKS = new Map<string, Layout>([
  [
    "bancolombia",
    {
      date_order: "dmy",
      headerless: { account_column: "1", date_column: "4", amount_column: "6", description_column: "8" },
    },
  ],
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

const MAX_SAVED = 500;
/** Each is tried on the file, so only an account's latest are. */
const MAX_TRIED = 10;

const loadSaved = (db: Db, merchant: Merchant, where?: SQL, limit = MAX_SAVED) =>
  db
    .select()
    .from(statementLayouts)
    .where(and(eq(statementLayouts.merchant, merchant.id), where))
    .orderBy(desc(statementLayouts.saved_at))
    .limit(limit);

/** The saved ones, latest first, and then the banks'. */
export async function listLayouts(db: Db, merchant: Merchant): Promise<{ data: LayoutView[] }> {
  const own = (await loadSaved(db, merchant)).map(({ name, account, options }) => ({
    name,
    account,
    options: JSON.parse(options),
  }));
  return { data: [...own, ...[...BANKS].map(([name, options]) => ({ name, account: null, options }))] };
}

const defined = <T extends object>(fields: T): T =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as T;

const answersSign = (options: LayoutOptions): boolean =>
  Boolean(options.amount_sign ?? options.direction_column ?? options.in_values ?? options.out_values);

/** What is given goes over what the layout says of the same thing. Lists of directions add up. */
function under(name: string, layout: Layout, given: ReadOptions): ReadOptions {
  const { amount_column, debit_column, credit_column, amount_sign, direction_column, ...rest } = layout;
  const namesMoney = given.amount_column || given.debit_column || given.credit_column;
  const both = (list: "in_values" | "out_values") =>
    [...new Set([...listed(given[list]), ...listed(layout[list])])].join() || undefined;
  return defined({
    ...rest,
    ...(!namesMoney && { amount_column, debit_column, credit_column }),
    ...(!answersSign(given) && { amount_sign }),
    ...(!given.amount_sign && { direction_column }),
    ...given,
    in_values: both("in_values"),
    out_values: both("out_values"),
    layout: name,
  });
}

/** The options with those of their layout, or with the layouts that the account remembers. */
export async function withLayout(db: Db, merchant: Merchant, options: StatementOptions): Promise<ReadOptions> {
  const name = options.layout && nameOf(options.layout);
  const given = defined({ ...options, layout: name, time_zone: merchant.time_zone });
  const bank = BANKS.get(name ?? "");
  if (name && bank) return under(name, bank, given);

  const isMeant = name ? eq(statementLayouts.name, name) : eq(statementLayouts.account, options.account);
  const found = await loadSaved(db, merchant, isMeant, name ? 1 : MAX_TRIED);
  if (options.layout && (!name || !found.length)) {
    const names = [...new Set((await listLayouts(db, merchant)).data.map((each) => each.name))].join(", ");
    throw Refusal.field(400, "invalid_field", "layout", say.layout_unknown({ names }));
  }
  const saved = found.map((each) => ({
    options: under(each.name, JSON.parse(each.options), given),
    shape: each.shape ?? undefined,
  }));
  return { ...given, saved };
}

/**
 * Saves the options that a file was read with, under the name that was `typed`. An answer about signs is saved without
 * being asked, so that the question comes once. Gives the name of the layout that the file now has.
 */
export async function rememberLayout(
  { tx, merchant }: Books,
  asked: ReadOptions,
  { used, shape, typed }: { used: string | undefined; shape: Shape; typed: string | undefined },
): Promise<string | null> {
  const saved = asked.saved?.find(({ options }) => options.layout === used);
  if (typed === undefined && (!answersSign(asked) || asked.layout === "none")) return used ?? null;
  const name = typed === undefined ? `signs-${shape.columns.slice(0, 6)}` : nameOf(typed);
  if (!name || BANKS.has(name)) throw Refusal.field(400, "invalid_field", "save_layout", say.layout_name_taken());

  const read = saved?.options ?? asked;
  const earlier = asked.saved?.find(({ options }) => options.layout === name)?.shape?.kinds ?? [];
  const kept = {
    options: JSON.stringify({ ...layoutOptions.parse(read), headerless: read.headerless }),
    shape: { ...shape, kinds: [...new Set([...shape.kinds, ...earlier])] },
  };
  const { merchant: owner, name: named, account } = statementLayouts;
  await tx
    .insert(statementLayouts)
    .values({ merchant: merchant.id, name, account: read.account, ...kept })
    .onConflictDoUpdate({ target: [owner, named, account], set: { ...kept, saved_at: sql`now()` } });
  return name;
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
