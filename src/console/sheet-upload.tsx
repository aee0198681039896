// The form for a spreadsheet that is taken whole or not at all.

import type { Child, FC, PropsWithChildren } from "hono/jsx";
import type { AnswerOf, OperationId } from "../config/operations.ts";
import type { Message, Wording } from "../platform/values/message.ts";
import { Act, Field, FileField } from "./forms.tsx";
import type { Action, Fields, PageRequest } from "./page-request.ts";
import { EncodingOption } from "./pages/statements/options.tsx";
import { Card, Notices } from "./parts.tsx";

export const SheetUpload: FC<PropsWithChildren<{ v: PageRequest; does: string; title: string; template: string }>> = ({
  v,
  does,
  title,
  template,
  children,
}) => {
  const { t } = v;
  const from = v.form.do === does ? v.form : {};
  return (
    <Card
      title={title}
      aside={
        <a href={v.href(`/exports/${template}`, { format: "xlsx", language: v.language })}>
          {t("Download the template", "Descargar la plantilla")}
        </a>
      }
    >
      <Act v={v} does={does} class="stack" hasFile>
        <FileField v={v} />
        <details open={v.form.do === does}>
          <summary>{t("Options", "Opciones")}</summary>
          <div class="row">
            {children ?? <EncodingOption v={v} from={from} />}
            <Field label={t("Sheet", "Hoja")} name="sheet" from={from} />
            <Field label={t("Columns to ignore", "Columnas que se ignoran")} name="ignore_columns" from={from} />
          </div>
        </details>
        <p>
          <button type="submit" class="primary">
            {t("Upload", "Subir")}
          </button>
        </p>
      </Act>
    </Card>
  );
};

/** The options that were typed into that form. */
export function sheetOptionsIn({ form: { do: _does, key: _key, carried: _carried, ...options } }: PageRequest): Fields {
  return options;
}

/** An action that sends its file to an operation, and shows what `tell` makes of the answer over an empty form. */
export const uploading = <Id extends OperationId>(
  id: Id,
  tell: (answer: AnswerOf<Id>, v: PageRequest) => Child | Promise<Child>,
): Action => ({
  uploadsTo: id,
  async run(v, file) {
    const answer = await v.ask(id, { query: sheetOptionsIn(v), file });
    v.form = {};
    return { shown: await tell(answer, v) };
  },
});

export const Uploaded: FC<{ v: PageRequest; summary: Message; warnings: readonly Wording[] }> = ({
  v,
  summary,
  warnings,
}) => (
  <>
    <p class="notice good" role="status">
      {v.message(summary)}
    </p>
    <Notices v={v} of={warnings} />
  </>
);
