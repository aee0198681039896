import { z } from "zod";
import type { AccountView } from "../../ledger/accounts/edit.ts";
import { accountCodeInput } from "../../ledger/accounts/edit.ts";
import { loadAccountFinder } from "../../ledger/accounts/find.ts";
import { accountForCode } from "../../ledger/accounts/from-file.ts";
import { loadChart } from "../../ledger/accounts/labels.ts";
import { checked, Refusal } from "../../platform/values/refusal.ts";
import { ExportLinks } from "../exports.tsx";
import { Act, Field, Filters } from "../forms.tsx";
import { accountFilter } from "../journal-parts.tsx";
import { say } from "../messages.ts";
import type { Page } from "../page-request.ts";
import type { Column } from "../parts.tsx";
import { AccountLink, accountTitle, Card, More, Table } from "../parts.tsx";
import { SheetUpload, Uploaded, uploading } from "../sheet-upload.tsx";
export const accountsPage: Page = {
  path: "/accounts",
  filtered: async (v) => ({
    title: v.t("Chart of accounts", "Plan de cuentas"),
    filters: (
      <Filters v={v} tools={<ExportLinks v={v} what="accounts" query={{}} />}>
        {await accountFilter(v, v.query)}
      </Filters>
    ),
  }),
  async show(v) {
    const { t, chart } = v;
    const { account, cursor, edit } = v.query;
    const page = await v.ask("listAccounts", { query: { account, cursor, language: v.language, limit: 200 } });
    const known = edit
      ? { edited: edit, code: chart.codeOf(edit), name: chart.nameOf(edit, "es"), name_en: chart.nameOf(edit, "en") }
      : {};
    const from = v.form.do === "save" ? v.form : known;
    const mayEdit = v.may("saveAccount");
    const editing: Column<AccountView> = [
      t("Change", "Cambiar"),
      (row) => (
        <a
          href={v.href(v.path, { account, cursor, edit: row.account })}
          aria-label={`${t("Edit", "Editar")} ${row.name}`}
        >
          {t("Edit", "Editar")}
        </a>
      ),
    ];
    const body = (
      <>
        {v.result}
        {mayEdit && (
          <details class="card stack" open={Boolean(edit) || v.form.do === "save"}>
            <summary>{edit ? accountTitle(v, edit) : t("Add an account", "Agregar una cuenta")}</summary>
            <Act v={v} does="save" fields={{ edited: edit }}>
              <Field label={t("Code", "Código")} name="code" from={from} placeholder="51201001" required={!edit} />
              <Field label={t("Name in Spanish", "Nombre")} name="name" from={from} required={!edit} />
              <Field label={t("Name in English", "Nombre en inglés")} name="name_en" from={from} />
              <button type="submit" class="primary">
                {t("Save", "Guardar")}
              </button>
            </Act>
            {edit && (
              <p class="quiet">
                {t("An empty field brings the suggestion back.", "Un campo vacío vuelve a lo sugerido.")}
              </p>
            )}
          </details>
        )}
        <Card>
          <Table
            name={t("Chart of accounts", "Plan de cuentas")}
            rows={page.data.filter((row) => row.account.includes(":"))}
            empty={t("No account is in use yet.", "Aún no hay cuentas en uso.")}
            columns={[
              [t("Account", "Cuenta"), (row) => <AccountLink v={v} account={row.account} />, "id"],
              [
                t("Code", "Código"),
                (row) =>
                  row.is_code_suggested ? (
                    <span class="badge warn">{t("Suggested", "Sugerido")}</span>
                  ) : (
                    <span class="badge good">{t("Yours", "Propio")}</span>
                  ),
              ],
              ...(mayEdit ? [editing] : []),
            ]}
          />
          <More v={v} cursor={page.next_cursor} />
        </Card>
        {v.may("uploadChart") && (
          <SheetUpload
            v={v}
            does="upload"
            title={t("Import your own chart", "Importar su plan de cuentas")}
            template="accounts"
          />
        )}
      </>
    );
    return { body };
  },
  actions: {
    save: {
      async run(v) {
        const { edited, code = null, name = null, name_en = null } = v.form;
        const account =
          edited ??
          accountForCode(
            checked(z.object({ code: accountCodeInput }), { code }).code,
            await loadAccountFinder(v.db, v.merchant),
            v.chart,
          );
        if (!account) throw Refusal.field(400, "invalid_field", "code", say.code_without_class());
        await v.ask("saveAccount", { body: { account, code, name, name_en } });
        return v.href(v.path, { account: v.query.account, cursor: v.query.cursor, done: 1 });
      },
    },
    upload: uploading("uploadChart", async ({ saved, warnings }, v) => {
      v.chart = await loadChart(v.db, v.merchant);
      return <Uploaded v={v} summary={say.chart_uploaded({ count: saved })} warnings={warnings} />;
    }),
  },
};
