import { todayIn } from "../../platform/values/calendar.ts";
import { amountIn } from "../amounts.ts";
import { Accounts, Act, Field } from "../forms.tsx";
import { AllowOverdraft, accountNames, doubtsOfForm, JournalLink } from "../journal-parts.tsx";
import { say } from "../messages.ts";
import type { Page, PageRequest } from "../page-request.ts";
import { Table } from "../parts.tsx";
import { SheetUpload, Uploaded, uploading } from "../sheet-upload.tsx";
import { TextOptions } from "./statements/options.tsx";

const LINES = [0, 1, 2, 3, 4, 5];

function typedPostings(v: PageRequest) {
  const { form } = v;
  const currency = form.currency?.toUpperCase() ?? "";
  return LINES.flatMap((line) =>
    (["debit", "credit"] as const).flatMap((direction) => {
      const amount = amountIn(v, `${direction}_${line}`, currency) ?? "0";
      return amount === "0"
        ? []
        : {
            account: form[`account_${line}`] ?? "",
            direction,
            amount,
            currency,
            counterparty_document: form[`document_${line}`],
          };
    }),
  );
}

export const newJournal: Page = {
  path: "/journals/new",
  section: "/journals",
  async show(v) {
    const { t } = v;
    const from = {
      currency: "COP",
      effective_at: todayIn(v.merchant.time_zone),
      ...v.form,
    } as PageRequest["form"];
    const input = (name: string, label: string, line: number, more: object) => (
      <input
        name={`${name}_${line}`}
        value={from[`${name}_${line}`]}
        aria-label={`${label} ${line + 1}`}
        autocomplete="off"
        {...more}
      />
    );
    const form = (
      <Act v={v} does="post" class="card stack">
        <div class="row">
          <Field
            label={t("Description", "Descripción")}
            name="description"
            from={from}
            placeholder={t("GMF for March", "GMF de marzo")}
            required
          />
          <Field label={t("Date", "Fecha")} name="effective_at" type="date" from={from} required />
          <Field label={t("Reference", "Referencia")} name="reference" from={from} />
          <Field label={t("Currency", "Moneda")} name="currency" from={from} required />
          <Field label={t("Third party", "Tercero")} name="counterparty_name" from={from} />
          <Field
            label={t("Their NIT or document", "Su NIT o documento")}
            name="document"
            from={from}
            placeholder="800197268-4"
          />
          <Field label={t("Cost centre", "Centro de costos")} name="cost_center" from={from} />
        </div>
        <Table
          name={t("Postings", "Movimientos")}
          rows={LINES}
          empty=""
          columns={[
            [
              t("Account", "Cuenta"),
              (line) =>
                input("account", t("Account", "Cuenta"), line, {
                  list: "accounts",
                  placeholder: line ? undefined : t("Code or name", "Código o nombre"),
                }),
            ],
            [
              t("Debit", "Débito"),
              (line) =>
                input("debit", t("Debit", "Débito"), line, {
                  inputmode: "decimal",
                  placeholder: line ? undefined : v.amount(123450n, "COP"),
                }),
              "num",
            ],
            [
              t("Credit", "Crédito"),
              (line) => input("credit", t("Credit", "Crédito"), line, { inputmode: "decimal" }),
              "num",
            ],
            [
              t("Its own third party", "Su propio tercero"),
              (line) => input("document", t("NIT or document", "NIT o documento"), line, {}),
            ],
          ]}
        />
        <Accounts v={v} names={await accountNames(v)} />
        <AllowOverdraft v={v} />
        <p>
          <button type="submit" class="primary">
            {t("Post journal", "Contabilizar")}
          </button>
        </p>
      </Act>
    );
    const body = (
      <>
        {v.result}
        {v.may("postJournal") && form}
        {v.may("uploadJournals") && (
          <SheetUpload
            v={v}
            does="upload"
            title={t(
              "Opening balances or several journals, from a spreadsheet",
              "Saldos iniciales o varios asientos, desde una hoja de cálculo",
            )}
            template="journals-template"
          >
            <TextOptions v={v} from={v.form} />
          </SheetUpload>
        )}
      </>
    );
    return { title: t("New journal", "Nuevo asiento"), body };
  },
  actions: {
    upload: uploading("uploadJournals", ({ posted, already_posted, warnings }, v) => (
      <>
        <Uploaded v={v} summary={say.journals_uploaded({ count: posted.length, already_posted })} warnings={warnings} />
        <p class="tools">
          {posted.slice(0, 50).map((id) => (
            <JournalLink v={v} id={id} />
          ))}
        </p>
      </>
    )),
    post: {
      needs: "postJournal",
      doubts: doubtsOfForm,
      async run(v) {
        const { description, effective_at, reference, counterparty_name, cost_center, document } = v.form;
        const party = {
          counterparty_name,
          [/-\s*\d\s*$/.test(document ?? "") ? "counterparty_nit" : "counterparty_document"]: document,
        };
        const { id } = await v.ask("postJournal", {
          body: {
            description,
            effective_at,
            reference,
            cost_center,
            ...party,
            postings: typedPostings(v),
            allow_overdraft: Boolean(v.form.allow_overdraft),
          },
        });
        return v.href(`/journals/${id}`, { done: 1 });
      },
    },
  },
};
