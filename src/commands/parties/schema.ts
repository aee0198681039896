import { sql } from "drizzle-orm";
import { boolean, jsonb, pgTable, primaryKey, text, uniqueIndex } from "drizzle-orm/pg-core";
import { instant, key } from "../../platform/db/columns.ts";

export const PARTY_KINDS = ["seller", "supplier", "employee"] as const;

/** The sellers, suppliers and employees whom the merchant pays. */
export const parties = pgTable(
  "parties",
  {
    merchant: key().notNull(),
    id: key().notNull(),
    kind: text().$type<(typeof PARTY_KINDS)[number]>().notNull(),
    account: key().notNull(),
    /** A `Payee` as JSON. An erasure finds the person in it by the column's name. */
    payee: text().notNull(),
    /** A change that waits for a second person: the new payee and account, and the names that its maker's token stands for. */
    expected_payee: text(),
    expected_account: text(),
    expected_by: jsonb().$type<string[]>(),
    /** When its payee or its account last changed, until a payout to it has been approved. */
    changed_at: instant(),
    is_paused: boolean().notNull().default(false),
    created_at: instant().notNull().default(sql`now()`),
  },
  (table) => [
    primaryKey({ columns: [table.merchant, table.id] }),
    uniqueIndex("parties_one_per_liability")
      .on(table.merchant, table.account)
      .where(sql`starts_with(account, 'liabilities')`),
  ],
);
export type Party = typeof parties.$inferSelect;

/** Who a party is, and where it is paid. An erasure leaves nulls. */
export interface Payee {
  name: string | null;
  document_type: string | null;
  document_number: string | null;
  destination: { bank_code?: string | null; type?: string | null; number?: string | null; key?: string | null } | null;
}

export const payeeOf = ({ payee }: Pick<Party, "payee">): Payee => JSON.parse(payee);
