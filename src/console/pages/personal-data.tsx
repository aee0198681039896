import type { FC } from "hono/jsx";
import { OPERATIONS } from "../../config/operations.ts";
import { authorize } from "../../merchants/operation.ts";
import type { ErasureView } from "../../privacy/erase.ts";
import type { PersonReport } from "../../privacy/report.ts";
import { Act, Field } from "../forms.tsx";
import { JournalsTable } from "../journal-parts.tsx";
import type { Action, Page, PageRequest } from "../page-request.ts";
import { Card, capital, Notices, Table, Tiles } from "../parts.tsx";

const Report: FC<{ v: PageRequest; report: PersonReport }> = ({ v, report: { records, journals } }) => (
  <>
    <Card title={v.t("What is held", "Datos que se guardan")}>
      <Table
        name={v.t("Records", "Registros")}
        rows={records}
        empty={v.t("Nothing is held on this document.", "No se guarda nada de este documento.")}
        columns={[
          [v.t("Record", "Registro"), (row) => capital(v.word(row.kind))],
          [v.t("Reference", "Referencia"), (row) => row.reference ?? row.id, "id"],
          [v.t("When", "Cuándo"), (row) => v.time(row.at), "time"],
          [v.t("Data", "Datos"), (row) => [...new Set(Object.values(row.data))].join(" · ")],
        ]}
      />
    </Card>
    {journals.length > 0 && (
      <Card title={v.t("Their journals", "Sus asientos")}>
        <JournalsTable v={v} journals={journals} />
      </Card>
    )}
  </>
);

/** The names that the records give their document's holder. */
const namesIn = ({ records }: PersonReport): string[] => [
  ...new Set(
    records.flatMap(({ data }) => Object.entries(data).flatMap(([path, value]) => (/name$/i.test(path) ? value : []))),
  ),
];

const Counts: FC<{ v: PageRequest; erasure: ErasureView; names?: string[] }> = ({ v, erasure, names }) => (
  <Card
    title={
      erasure.dry_run ? v.t("It would be erased from", "Se borraría de") : v.t("It was erased from", "Se borró de")
    }
  >
    <div class="stack">
      {names && <p class="summary">{[...names.slice(0, 10), v.form.document].join(" · ")}</p>}
      <Tiles
        tiles={[
          [v.t("Events", "Eventos"), v.count(erasure.events)],
          [v.t("Journals", "Asientos"), v.count(erasure.journals)],
          [v.t("Commands", "Instrucciones"), v.count(erasure.commands)],
          [v.t("Other records", "Otros registros"), v.count(erasure.other_records)],
        ]}
      />
      <Notices v={v} of={erasure.warnings} />
      {erasure.dry_run && erasure.events + erasure.journals + erasure.commands + erasure.other_records > 0 && (
        <Act v={v} does="erase" fields={{ document: v.form.document, extent: v.form.extent }}>
          <button type="submit" class="primary">
            {v.t("Erase for good", "Borrar definitivamente")}
          </button>
        </Act>
      )}
    </div>
  </Card>
);

const erasing = (dry_run: boolean): Action => ({
  async run(v) {
    const input = { document: v.form.document, keep_identity: v.form.extent !== "all", dry_run };
    const erasure = await v.ask("erasePerson", { body: input });
    if (!dry_run) {
      v.form = {};
      return { shown: <Counts v={v} erasure={erasure} /> };
    }
    const report = await v.ask("reportPersonalData", { body: { document: v.form.document } });
    const counts = report.records.length > 0 && <Counts v={v} erasure={erasure} names={namesIn(report)} />;
    return { shown: [counts, <Report v={v} report={report} />] };
  },
});

export const personalData: Page = {
  path: "/personal-data",
  async show(v) {
    const { t } = v;
    authorize(OPERATIONS.erasePerson, v.token);
    const { retention } = v.merchant;
    const document = <Field label={t("Document", "Documento")} name="document" from={v.form} required />;
    const body = (
      <>
        <p class="quiet">
          {retention
            ? t(
                `Personal data is erased by itself after ${retention.days} days${retention.keep_identity ? ", except for names and documents" : ""}.`,
                `Los datos personales se borran solos a los ${retention.days} días${retention.keep_identity ? ", salvo nombres y documentos" : ""}.`,
              )
            : t(
                "Personal data is kept until someone erases it.",
                "Los datos personales se guardan hasta que alguien los borre.",
              )}{" "}
          {t(
            "Amounts, keys and references always stay.",
            "Los valores, las claves y las referencias siempre se conservan.",
          )}
        </p>
        <Act v={v} does="report">
          {document}
          <button type="submit">{t("Show what is held", "Ver qué se guarda")}</button>
        </Act>
        <Act v={v} does="preview">
          {document}
          <Field
            label={t("Erase", "Borrar")}
            name="extent"
            from={v.form}
            options={[
              ["contacts", t("All but the name and the document", "Todo menos el nombre y el documento")],
              ["all", t("Everything", "Todo")],
            ]}
          />
          <button type="submit">{t("Preview the erasure", "Previsualizar el borrado")}</button>
        </Act>
        {v.result}
      </>
    );
    return { title: t("Personal data", "Datos personales"), body };
  },
  actions: {
    report: {
      async run(v) {
        const report = await v.ask("reportPersonalData", { body: { document: v.form.document } });
        return { shown: <Report v={v} report={report} /> };
      },
    },
    preview: erasing(true),
    erase: erasing(false),
  },
};
