import { pgTable, primaryKey, text } from "drizzle-orm/pg-core";
import { key } from "../../platform/db/columns.ts";

/** What the merchant has said of an account. Where a column is null, the settings or Asiento's suggestion hold. */
export const accountLabels = pgTable(
  "account_labels",
  { merchant: key().notNull(), account: key().notNull(), name_es: text(), name_en: text(), code: text() },
  (table) => [primaryKey({ columns: [table.merchant, table.account] })],
);
export type AccountLabel = Omit<typeof accountLabels.$inferSelect, "merchant">;
