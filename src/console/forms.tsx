import { randomUUID } from "node:crypto";
import { type Child, createContext, type FC, useContext } from "hono/jsx";
import { z } from "zod";
import { sha256 } from "../platform/values/json.ts";
import type { Message } from "../platform/values/message.ts";
import type { Refusal } from "../platform/values/refusal.ts";
import type { Fields, PageRequest } from "./page-request.ts";
import { accountTitle, capital, type With } from "./parts.tsx";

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

/** What is wrong with a form, by field. That of a form that acts has been announced at the top of its page. */
const Problems = createContext<{ at: Fields; isAnnounced?: boolean }>({ at: {} });

export const Field: FC<FieldProps> = ({ label, name, from, options, type, ...rest }) => {
  const { at, isAnnounced } = useContext(Problems);
  const problem = at[name];
  const flagged = problem && { "aria-invalid": "true" as const, "aria-describedby": `${name}-problem` };
  return (
    <div class="field">
      {/* biome-ignore lint/a11y/noLabelWithoutControl: either branch is its control */}
      <label>
        <span>{label}</span>
        {options ? (
          <select name={name} aria-label={label} required={rest.required} {...flagged}>
            {options.map(([value, text]) => (
              <option value={value} selected={from[name] === value}>
                {text}
              </option>
            ))}
          </select>
        ) : (
          // A browser empties a date or a number that it cannot read, and what was typed must stay.
          <input
            name={name}
            value={from[name]}
            type={problem && !isAnnounced && !isReadable(type, from[name]) ? undefined : type}
            autocomplete="off"
            {...rest}
            {...flagged}
          />
        )}
      </label>
      {problem && (
        <p class="problem" id={`${name}-problem`} role={isAnnounced ? undefined : "alert"}>
          {problem}
        </p>
      )}
    </div>
  );
};

const isReadable = (type: string | undefined, value: string | undefined): boolean =>
  !value || (type === "date" ? z.iso.date() : z.coerce.number()).safeParse(value).success;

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

/** The filters that are typed. The others are chosen from a list, and so are right. */
const TYPED_FILTERS = [
  "account",
  "document",
  "month",
  "as_of",
  "currency",
  "depth",
  "from",
  "older_than_days",
  "party",
  "reference",
  "resource_id",
  "search",
  "through",
  "type",
];

export const problemsByField = (v: PageRequest, { problems }: Refusal): Fields =>
  Object.fromEntries(problems.map(({ path, message }) => [path?.slice(2) ?? "", v.message(message)]));

/** Puts each of a refusal's problems at its filter. False where one has no filter to be shown at. */
export function placeProblems(v: PageRequest, refusal: Refusal): boolean {
  const placed = problemsByField(v, refusal);
  Object.assign(v.problems, placed);
  return Object.keys(placed).every((field) => TYPED_FILTERS.includes(field));
}

/** A page's filters. `tools` are further buttons, which act on what is typed whether or not it has been applied. */
export const Filters: With<{ tools?: Child }> = ({ v, tools, children }) => (
  // Without autocomplete, going back shows the filters of the rows that are shown.
  <form class="bar" action={v.href(v.path)} autocomplete="off">
    <div class="row filters">
      <Problems.Provider value={{ at: v.problems }}>{children}</Problems.Provider>
      <button type="submit">{v.t("Show", "Ver")}</button>
    </div>
    {tools}
  </form>
);

/** Asks for what the form's action had doubts about. The tick holds for these very doubts. */
const Doubts: With<{ of: Message[] }> = ({ v, of }) => (
  <div class="notice warn doubts" role="alert">
    {of.map((doubt) => (
      <p>{v.message(doubt)}</p>
    ))}
    <label class="inline">
      <input type="checkbox" name="confirmed_doubts" value={sha256(of.join())} autofocus />
      {v.t("It is right as it is", "Está bien así")}
    </label>
  </div>
);

const wasSent = ({ form }: PageRequest, does: string, fields: Fields): boolean =>
  Object.entries({ do: does, ...fields }).every(([name, value]) => form[name] === value);

/** The choice of a file, which a form that carries one already need not make again. */
export const FileField: With<object> = ({ v }) => (
  <Field
    label={
      v.form.carried
        ? v.t("Your file is kept. Another one", "Su archivo se conserva. Otro archivo")
        : v.t("File (CSV or Excel)", "Archivo (CSV o Excel)")
    }
    name="file"
    type="file"
    from={{}}
    required={!v.form.carried}
  />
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
    {hasFile && v.form.carried && <input type="hidden" name="carried" value={v.form.carried} />}
    {v.doubts && wasSent(v, does, fields) && <Doubts v={v} of={v.doubts} />}
    <Problems.Provider value={{ at: (wasSent(v, does, fields) && v.refused) || {}, isAnnounced: true }}>
      {children}
    </Problems.Provider>
  </form>
);

/** A folded form for a correction, with its note. The first press only shows what it would do. */
export const Correction: With<{ does: string; title: string; button: string; fields?: Fields }> = ({
  v,
  does,
  title,
  button,
  fields = {},
  children,
}) => {
  const isSent = wasSent(v, does, fields);
  return (
    <details class="card stack" open={isSent}>
      <summary>{title}</summary>
      <Act v={v} does={does} fields={fields} class="stack">
        {children}
        <div class="row">
          <Field label={v.t("Why", "Motivo")} name="note" from={isSent ? v.form : {}} required />
          <button type="submit" class={isSent && v.doubts ? "primary" : undefined}>
            {isSent && v.doubts ? button : v.t("See what would change", "Ver qué cambiaría")}
          </button>
        </div>
      </Act>
    </details>
  );
};

export const Accounts: With<{ names: readonly string[]; id?: string }> = ({ v, names, id = "accounts" }) => (
  <datalist id={id}>
    {[...new Set(names)].map((name) => (
      <option value={name} label={id === "accounts" ? accountTitle(v, name) : undefined} />
    ))}
  </datalist>
);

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
