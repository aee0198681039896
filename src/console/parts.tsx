import { randomUUID } from "node:crypto";
import type { Child, FC, PropsWithChildren } from "hono/jsx";
import type { JournalView } from "../ledger/journals.ts";
import type { Wording } from "../platform/values/message.ts";
import type { Fields, PageRequest } from "./page-request.ts";

const TONES = {
  good: /^(applied|accepted|settled|approved|succeeded|successful|account_credited|credited|captured|paid|done|healed|reapplied|resolved|active)$/,
  bad: /^(invalid|conflict|dead|failed|rejected|declined|unknown|signature_\w+|\w+_mismatch|missing_at_\w+|lost|voided|overpaid)$/,
  warn: /^(pending|waiting|awaiting\w*|partly_paid|queued|sending|running|in_progress|open|lookalike|stuck_open|only_in_\w+|several_candidates)$/,
};

type With<T> = FC<PropsWithChildren<{ v: PageRequest } & T>>;

export const capital = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export const Badge: With<{ of: string }> = ({ v, of }) => (
  <span class={`badge ${Object.entries(TONES).find(([, names]) => names.test(of))?.[0] ?? ""}`}>
    {capital(v.word(of))}
  </span>
);

export const Card: FC<PropsWithChildren<{ title?: string; aside?: Child }>> = ({ title, aside, children }) => (
  <section class="card">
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
      {columns.map(([, cell, kind]) => (
        <td class={kind}>{cell(row)}</td>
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

export const More: With<{ cursor: string | null }> = ({ v, cursor }) =>
  cursor ? (
    <p class="more">
      <a href={v.href(v.path, { ...v.query, done: undefined, cursor })}>{v.t("Next page", "Página siguiente")} →</a>
    </p>
  ) : null;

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

interface FieldProps {
  label: string;
  name: string;
  from: Fields;
  type?: string;
  required?: boolean;
  placeholder?: string;
  list?: string;
  options?: [value: string, label: string][];
}

export const Field: FC<FieldProps> = ({ label, name, from, options, ...rest }) => (
  <div class="field">
    {/* biome-ignore lint/a11y/noLabelWithoutControl: either branch is its control */}
    <label>
      <span>{label}</span>
      {options ? (
        <select name={name} aria-label={label} required={rest.required}>
          {options.map(([value, text]) => (
            <option value={value} selected={from[name] === value}>
              {text}
            </option>
          ))}
        </select>
      ) : (
        <input name={name} value={from[name]} autocomplete="off" {...rest} />
      )}
    </label>
  </div>
);

export const choices = (v: PageRequest, names: readonly string[]): [string, string][] => [
  ["", v.t("All", "Todos")],
  ...names.map((name): [string, string] => [name, capital(v.word(name))]),
];

/** A choice about money, which has no default. */
export const Decision: With<{ from: Fields; options: [value: string, label: string][] }> = ({ v, from, options }) => (
  <Field
    label={v.t("Decision", "Decisión")}
    name="action"
    from={from}
    options={[["", v.t("Choose…", "Elija…")], ...options]}
    required
  />
);

export const TICKED_FORM = "ticked";

/** Puts a row among those that the page's form `TICKED_FORM` acts on. */
export const Tick: FC<{ id: string; label: string; checked?: boolean }> = ({ id, label, checked }) => (
  <input type="checkbox" form={TICKED_FORM} name={`id:${id}`} aria-label={label} checked={checked} />
);

export const Filters: With<object> = ({ v, children }) => (
  <form class="row filters" action={v.href(v.path)}>
    {children}
    <button type="submit">{v.t("Show", "Ver")}</button>
  </form>
);

/** A form that acts. Its key is made when it is drawn, so that sending it twice acts once. */
export const Act: With<{ does: string; fields?: Fields; id?: string; class?: string; hasFile?: boolean }> = ({
  v,
  does,
  fields = {},
  hasFile,
  children,
  ...rest
}) => (
  <form
    method="post"
    action={v.href(v.path, { ...v.query, done: undefined })}
    id={rest.id}
    class={rest.class ?? "row"}
    enctype={hasFile ? "multipart/form-data" : undefined}
  >
    {Object.entries({ do: does, key: randomUUID(), ...fields }).map(([name, value]) => (
      <input type="hidden" name={name} value={value} />
    ))}
    {children}
  </form>
);

export const Accounts: FC<{ names: readonly string[]; id?: string }> = ({ names, id = "accounts" }) => (
  <datalist id={id}>
    {[...new Set(names)].map((name) => (
      <option value={name} />
    ))}
  </datalist>
);

export const Find: With<{ text: string | null }> = ({ v, text, children }) =>
  text ? <a href={v.href("/search", { q: text })}>{children ?? text}</a> : null;

export const Exports: With<{ what: string; query: Fields; formats?: string[] }> = ({
  v,
  what,
  query,
  formats = ["XLSX", "CSV", "hledger"],
}) => (
  <p class="tools">
    <span class="quiet">{v.t("Export", "Exportar")}</span>
    {formats.map((format) => (
      <a
        class="button"
        href={v.href(`/exports/${what}`, {
          ...query,
          format: format.toLowerCase(),
          decimal: v.t("point", "comma"),
          language: v.language,
        })}
      >
        {format}
      </a>
    ))}
  </p>
);

export const Postings: With<{ journal: Pick<JournalView, "postings"> }> = ({ v, journal }) => (
  <ul class="postings">
    {journal.postings.map(({ direction, account, amount, currency }) => (
      <li>
        <span class="quiet">{capital(v.word(direction))}</span>
        <a href={v.href("/statement", { account, currency })}>{account}</a>
        <span class="num">{v.money(amount, currency)}</span>
      </li>
    ))}
  </ul>
);

export const orBlank = (v: PageRequest, amount: string | null, currency: string): string =>
  amount && amount !== "0" ? v.amount(amount, currency) : "";

export const Check: FC<{ label: string; name: string; from: Fields; required?: boolean }> = ({
  label,
  name,
  from,
  required,
}) => (
  <label class="inline">
    <input type="checkbox" name={name} value="true" checked={Boolean(from[name])} required={required} />
    {label}
  </label>
);

export const Notices: With<{ of: readonly Wording[]; tone?: "warn" | "bad" }> = ({ v, of, tone = "warn" }) => (
  <>
    {of.map((message) => (
      <p class={`notice ${tone}`}>{v.message(message)}</p>
    ))}
  </>
);
