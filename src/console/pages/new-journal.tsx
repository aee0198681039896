import { todayIn } from "../../platform/values/calendar.ts";
import { amountIn } from "../amounts.ts";
import { Accounts, Act, Field } from "../forms.tsx";
import { AllowOverdraft, accountNames, doubtsOfForm } from "../journal-parts.tsx";
import type { Page, PageRequest } from "../page-request.ts";
import { Table } from "../parts.tsx";

const LINES = [0, 1, 2, 3, 4, 5];

function typedPostings(v: PageRequest) {
  const { form } = v;
  const currency = form.currency?.toUpperCase() ?? "";
  return LINES.flatMap((line) =>
    (["debit", "credit"] as const).flatMap((direction) => {
      const amount = amountIn(v, `${direction}_${line}`, currency) ?? "0";
      return amount === "0" ? [] : { account: form[`account_${line}`] ?? "", direction, amount, currency };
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
    const body = (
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
                  placeholder: line ? undefined : "expenses:taxes:gmf",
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
          ]}
        />
        <Accounts names={await accountNames(v)} />
        <AllowOverdraft v={v} />
        <p>
          <button type="submit" class="primary">
            {t("Post journal", "Contabilizar")}
          </button>
        </p>
      </Act>
    );
    return { title: t("New journal", "Nuevo asiento"), body };
  },
  actions: {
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
