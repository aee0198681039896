import { ExportButtons, exportAddress } from "../exports.tsx";
import { Act, Field, Filters } from "../forms.tsx";
import { AllowOverdraft, aboutOf, accountFilter, JournalsTable, Period, Reversal } from "../journal-parts.tsx";
import { type Page, paramsOf, periodOf } from "../page-request.ts";
import { Card, Find, More, Postings } from "../parts.tsx";

export const journals: Page = {
  path: "/journals",
  filtered: async (v) => ({
    title: v.t("Journals", "Asientos"),
    filters: (
      <Filters v={v} tools={<ExportButtons v={v} />}>
        {await accountFilter(v, v.query)}
        <Period v={v} />
      </Filters>
    ),
  }),
  async show(v) {
    const filter = { account: v.query.account, ...periodOf(v.query) };
    const page = await v.ask("listJournals", {
      query: { ...filter, cursor: v.query.cursor, order: "desc", limit: 50 },
    });
    if (v.query.export) return v.c.redirect(exportAddress(v, "journals", filter, v.query.export));
    return {
      tools: (
        <p class="tools">
          {v.may("reclassify") && (
            <a class="button" href={v.href("/journals/reclassify")}>
              {v.t("Reclassify…", "Reclasificar…")}
            </a>
          )}
          {v.may("postJournal") && (
            <a class="button primary" href={v.href("/journals/new")}>
              {v.t("New journal", "Nuevo asiento")}
            </a>
          )}
        </p>
      ),
      body: (
        <Card>
          <JournalsTable v={v} journals={page.data} />
          <More v={v} cursor={page.next_cursor} />
        </Card>
      ),
    };
  },
};

export const journal: Page = {
  path: "/journals/:id",
  section: "/journals",
  async show(v) {
    const { t } = v;
    const row = await v.ask("getJournal", { params: paramsOf(v) });
    const facts = [
      v.date(row.effective_at),
      row.original_at && `${t("its own date", "fecha original")}: ${v.date(row.original_at)}`,
      row.reference,
      row.counterparty_name,
      row.counterparty_document,
      row.cost_center && `${t("cost centre", "centro de costos")} ${row.cost_center}`,
    ];
    const body = (
      <>
        <Card
          title={aboutOf(v, row)}
          aside={
            <p class="tools">
              <Reversal v={v} of={row} />
              <Find v={v} text={row.resource_id}>
                {t("Timeline", "Historia")}
              </Find>
            </p>
          }
        >
          <div class="stack">
            <p class="quiet">{facts.filter(Boolean).join(" · ")}</p>
            <Postings v={v} journal={row} />
          </div>
        </Card>
        {v.may("reverseJournal") && !row.source && !row.reverses && !row.reversed_by && (
          <Act v={v} does="reverse">
            <Field
              label={t("Why it is reversed", "Motivo de la reversión")}
              name="description"
              from={v.form}
              required
            />
            <AllowOverdraft v={v} />
            <button type="submit">{t("Reverse", "Reversar")}</button>
          </Act>
        )}
      </>
    );
    return { title: `${t("Journal", "Asiento")} #${row.id}`, body };
  },
  actions: {
    reverse: {
      run: async (v) =>
        v.href(
          `/journals/${(await v.ask("reverseJournal", { params: paramsOf(v), body: { description: v.form.description, allow_overdraft: Boolean(v.form.allow_overdraft) } })).id}`,
          { done: 1 },
        ),
    },
  },
};
