import type { FC } from "hono/jsx";
import { Check, Correction, Field } from "./forms.tsx";
import type { PageRequest } from "./page-request.ts";

export const VoidPeriod: FC<{ v: PageRequest; title: string; sources: string[] }> = ({ v, title, sources }) => {
  const from = v.form.do === "void" ? v.form : {};
  const options = sources.map((name): [string, string] => [name, name]);
  return (
    <Correction
      v={v}
      does="void"
      title={title}
      button={from.undo ? v.t("Bring them back", "Recuperarlos") : v.t("Void", "Anular")}
    >
      <div class="row">
        <Field
          label={v.t("Of the source", "De la fuente")}
          name="source"
          from={from}
          options={[["", v.t("Choose…", "Elija…")], ...options]}
          required
        />
        <Field label={v.t("First day", "Primer día")} name="from" type="date" from={from} required />
        <Field label={v.t("Last day", "Último día")} name="through" type="date" from={from} required />
        <Check label={v.t("Take an earlier voiding back", "Deshacer una anulación anterior")} name="undo" from={from} />
      </div>
    </Correction>
  );
};
