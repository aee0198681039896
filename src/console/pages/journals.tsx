import type { FC } from "hono/jsx";
import { listBalances } from "../../ledger/balances.ts";
import { getJournal, type JournalView, journalsInput } from "../../ledger/journals.ts";
import { manualJournalInput, postManualJournal, reversalInput, reverseJournal } from "../../ledger/manual.ts";
import { findJournals } from "../../timeline/journals.ts";
import { dayOf } from "../../values/calendar.ts";
import { readTypedAmount } from "../../values/money.ts";
import { Refusal } from "../../values/refusal.ts";
import { Accounts, Act, Card, capital, Exports, Field, Filters, Find, More, Postings, Table } from "../parts.tsx";
import { checked, idOf, type Page, periodOf, type Visit } from "../visit.ts";

const LINES = [0, 1, 2, 3, 4, 5];

export const aboutOf = (
  v: Visit,
  { description, resource_kind, reverses }: Pick<JournalView, "description" | "resource_kind" | "reverses">,
): string =>
  description ?? `${capital(v.word(resource_kind ?? ""))}${reverses ? v.t(", reversed", ", reversión") : ""}`;

export const JournalLink: FC<{ v: Visit; id: string }> = ({ v, id }) => <a href={v.href(`/journals/${id}`)}>#{id}</a>;

export async function accountNames({ db, merchant }: Visit): Promise<string[]> {
  return (await listBalances(db, merchant, { limit: 1000 })).data.map(({ account }) => account);
}

export const JournalsTable: FC<{ v: Visit; journals: JournalView[] }> = ({ v, journals }) => {
  const first = (journal: JournalView, side: string) =>
    journal.postings.find(({ direction }) => direction === side)?.account;
  const total = ({ postings }: JournalView) => {
    const currency = postings[0]?.currency ?? null;
    return v.money(
      postings.reduce(
        (sum, each) => sum + (each.direction === "debit" && each.currency === currency ? BigInt(each.amount) : 0n),
        0n,
      ),
      currency,
    );
  };
  return (
    <Table
      name={v.t("Journals", "Asientos")}
      rows={journals}
      empty={v.t(
        "No journal matches. Try a longer period, or another account.",
        "Ningún asiento coincide. Pruebe un periodo más largo u otra cuenta.",
      )}
      columns={[
        [v.t("Journal", "Asiento"), ({ id }) => <JournalLink v={v} id={id} />],
        [v.t("Date", "Fecha"), (row) => v.date(row.effective_at), "time"],
        [v.t("Description", "Descripción"), (row) => aboutOf(v, row)],
        [
          v.t("Reference", "Referencia"),
          (row) =>
            row.resource_id ? (
              <Find v={v} text={row.resource_id}>
                {row.reference ?? row.resource_id}
              </Find>
            ) : (
              row.reference
            ),
          "id",
        ],
        [v.t("Debit", "Débito"), (row) => first(row, "debit"), "id"],
        [v.t("Credit", "Crédito"), (row) => first(row, "credit"), "id"],
        [v.t("Amount", "Valor"), total, "num"],
      ]}
    />
  );
};

export const Period: FC<{ v: Visit }> = ({ v }) => (
  <>
    <Field label={v.t("From", "Desde")} name="from" type="date" from={v.query} />
    <Field label={v.t("Through", "Hasta")} name="through" type="date" from={v.query} />
  </>
);

export const journals: Page = {
  path: "/journals",
  async show(v) {
    const filter = { account: v.query.account, ...periodOf(v.query) };
    const page = await findJournals(
      v.db,
      v.merchant,
      checked(journalsInput, { ...filter, cursor: v.query.cursor, order: "desc", limit: 50 }),
    );
    return {
      title: v.t("Journals", "Asientos"),
      tools: v.can("operate") && (
        <a class="button primary" href={v.href("/journals/new")}>
          {v.t("New journal", "Nuevo asiento")}
        </a>
      ),
      body: (
        <>
          <div class="bar">
            <Filters v={v}>
              <Field label={v.t("Account", "Cuenta")} name="account" list="accounts" from={v.query} />
              <Period v={v} />
            </Filters>
            <Exports v={v} what="journals" query={filter} />
          </div>
          <Accounts names={await accountNames(v)} />
          <Card>
            <JournalsTable v={v} journals={page.data} />
            <More v={v} cursor={page.next_cursor} />
          </Card>
        </>
      ),
    };
  },
};

function typedPostings({ form, t, ungrouped }: Visit) {
  const currency = form.currency?.toUpperCase() ?? "";
  return LINES.flatMap((line) =>
    (["debit", "credit"] as const).flatMap((direction) => {
      const text = form[`${direction}_${line}`];
      const amount = text && readTypedAmount(ungrouped(text), currency);
      if (text && amount === undefined)
        throw new Refusal(
          400,
          "invalid_field",
          t(
            `Line ${line + 1}: "${text}" is not an amount such as 1,234.50`,
            `Línea ${line + 1}: «${text}» no es un valor como 1.234,50`,
          ),
        );
      return amount ? { account: form[`account_${line}`] ?? "", direction, amount: String(amount), currency } : [];
    }),
  );
}

export const newJournal: Page = {
  path: "/journals/new",
  section: "/journals",
  async show(v) {
    const { t } = v;
    const from = { currency: "COP", effective_at: dayOf(new Date(), v.merchant.time_zone), ...v.form } as Visit["form"];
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
      scope: "operate",
      async run(v, caller) {
        const { description, effective_at, reference } = v.form;
        const { id } = await postManualJournal(
          v.db,
          caller,
          checked(manualJournalInput, { description, effective_at, reference, postings: typedPostings(v) }),
        );
        return v.href(`/journals/${id}`, { done: 1 });
      },
    },
  },
};

export const journal: Page = {
  path: "/journals/:id",
  section: "/journals",
  async show(v) {
    const [{ t }, row] = [v, await getJournal(v.db, v.merchant, idOf(v))];
    const facts = [
      v.date(row.effective_at),
      row.original_at && `${t("its own date", "fecha original")}: ${v.date(row.original_at)}`,
      row.reference,
      row.counterparty_name,
      row.counterparty_document,
    ];
    const body = (
      <>
        <Card
          title={aboutOf(v, row)}
          aside={
            row.reverses ? (
              <span>
                {t("Reverses", "Reversa el")} <JournalLink v={v} id={row.reverses} />
              </span>
            ) : (
              <Find v={v} text={row.resource_id}>
                {t("Timeline", "Historia")}
              </Find>
            )
          }
        >
          <div class="stack">
            <p class="quiet">{facts.filter(Boolean).join(" · ")}</p>
            <Postings v={v} journal={row} />
          </div>
        </Card>
        {v.can("operate") && !row.event_id && !row.reverses && (
          <Act v={v} does="reverse">
            <Field
              label={t("Why it is reversed", "Motivo de la reversión")}
              name="description"
              from={v.form}
              required
            />
            <button type="submit">{t("Reverse", "Reversar")}</button>
          </Act>
        )}
      </>
    );
    return { title: `${t("Journal", "Asiento")} #${row.id}`, body };
  },
  actions: {
    reverse: {
      scope: "operate",
      run: async (v, caller) =>
        v.href(
          `/journals/${(await reverseJournal(v.db, caller, idOf(v), checked(reversalInput, { description: v.form.description }))).id}`,
          { done: 1 },
        ),
    },
  },
};
