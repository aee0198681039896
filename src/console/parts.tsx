import type { Child, FC, PropsWithChildren } from "hono/jsx";
import type { JournalView } from "../ledger/journals.ts";
import type { Wording } from "../platform/values/message.ts";
import type { Fields, PageRequest } from "./page-request.ts";

const TONES = {
  good: /^(applied|accepted|settled|approved|succeeded|successful|account_credited|credited|captured|paid|done|healed|reapplied|resolved|active)$/,
  bad: /^(invalid|conflict|dead|failed|rejected|declined|unknown|signature_\w+|\w+_mismatch|missing_at_\w+|lost|voided|overpaid|charged_back|reversed)$/,
  warn: /^(pending|waiting|awaiting\w*|partly_paid|paused|queued|sending|running|in_progress|open|lookalike|stuck_open|only_in_\w+|several_candidates)$/,
};

export type With<T> = FC<PropsWithChildren<{ v: PageRequest } & T>>;

export const capital = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export const Badge: With<{ of: string }> = ({ v, of }) => (
  <span class={`badge ${Object.entries(TONES).find(([, names]) => names.test(of))?.[0] ?? ""}`}>
    {capital(v.word(of))}
  </span>
);

export const Card: FC<PropsWithChildren<{ id?: string; title?: string; aside?: Child }>> = ({
  id,
  title,
  aside,
  children,
}) => (
  <section class="card" id={id}>
    {title && (
      <div class="card-head">
        <h2>{title}</h2>
        {aside}
      </div>
    )}
    {children}
  </section>
);

export const Empty: FC<PropsWithChildren> = ({ children }) => <p class="empty">{children}</p>;

/** A heading, how to fill the column, and its class: `num` for figures, `id` for ids, `time` for what must not wrap. */
export type Column<T> = [heading: string, cell: (row: T) => Child, kind?: "num" | "id" | "time"];

export function Table<T>({
  name,
  rows,
  columns,
  empty,
  foot = [],
}: {
  name: string;
  rows: readonly T[];
  columns: Column<T>[];
  empty: Child;
  foot?: readonly T[];
}) {
  if (!rows.length) return <Empty>{empty}</Empty>;
  const line = (row: T) => (
    <tr>
      {columns.map(([heading, cell, kind]) => (
        <td class={kind} data-label={heading}>
          {cell(row)}
        </td>
      ))}
    </tr>
  );
  return (
    <section class="scroll" tabindex={0} aria-label={name}>
      <table>
        <thead>
          <tr>
            {columns.map(([heading, , kind]) => (
              <th scope="col" class={kind === "num" ? kind : undefined}>
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>{rows.map(line)}</tbody>
        {foot.length > 0 && <tfoot>{foot.map(line)}</tfoot>}
      </table>
    </section>
  );
}

export const More: With<{ cursor: string | null; label?: string }> = ({
  v,
  cursor,
  label = v.t("Next page", "Página siguiente"),
}) => {
  const page = (at: string | undefined) => v.href(v.path, { ...v.query, done: undefined, cursor: at });
  return cursor || v.query.cursor ? (
    <p class="more tools">
      {v.query.cursor && <a href={page(undefined)}>← {v.t("First page", "Primera página")}</a>}
      {cursor && <a href={page(cursor)}>{label} →</a>}
    </p>
  ) : null;
};

export const Tiles: FC<{
  tiles: [label: string, value: Child, more?: { href?: string; isAlarm?: boolean; note?: Child }][];
}> = ({ tiles }) => (
  <ul class="tiles">
    {tiles.map(([label, value, { href, isAlarm, note } = {}]) => (
      <li class={isAlarm ? "alarm" : undefined}>
        {href ? <a href={href}>{label}</a> : <span>{label}</span>}
        <strong>{value}</strong>
        {note && <small>{note}</small>}
      </li>
    ))}
  </ul>
);

export const Find: With<{ text: string | null }> = ({ v, text, children }) =>
  text ? <a href={v.href("/search", { q: text })}>{children ?? text}</a> : null;

export const accountTitle = ({ chart, language }: PageRequest, account: string): string =>
  `${chart.codeOf(account)} ${chart.nameOf(account, language)}`;

/** An account's code and name, which lead to its lines, above its id. */
export const AccountLink: With<{ account: string; query?: Fields }> = ({ v, account, query }) => (
  <span class="account">
    <a href={v.href("/statement", { account, ...query })}>{accountTitle(v, account)}</a>{" "}
    <small class="quiet">{account}</small>
  </span>
);

export const Postings: With<{ journal: Pick<JournalView, "postings"> }> = ({ v, journal }) => (
  <ul class="postings">
    {journal.postings.map(({ direction, account, amount, currency, counterparty_name, counterparty_document }) => (
      <li>
        <span class="quiet">{capital(v.word(direction))}</span>
        <span>
          <AccountLink v={v} account={account} query={{ currency }} />{" "}
          {[counterparty_name, counterparty_document].filter(Boolean).join(" · ")}
        </span>
        <span class="num">{v.money(amount, currency)}</span>
      </li>
    ))}
  </ul>
);

export const orBlank = (v: PageRequest, amount: string | null, currency: string): string =>
  amount && amount !== "0" ? v.money(amount, currency) : "";

export const Notices: With<{ of: readonly Wording[]; tone?: "warn" | "bad" }> = ({ v, of, tone = "warn" }) => (
  <>
    {of.map((message) => (
      <p class={`notice ${tone}`}>{v.message(message)}</p>
    ))}
  </>
);
