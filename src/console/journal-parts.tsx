import type { Child, FC } from "hono/jsx";
import { loadOwners } from "../commands/parties/pay.ts";
import { inLanguage } from "../ledger/describe.ts";
import { doubtAccount, findDoubts } from "../ledger/doubts.ts";
import { debitsOf, type JournalView } from "../ledger/journals.ts";
import { hasScope } from "../merchants/tokens/token.ts";
import { accountInput } from "../platform/values/account.ts";
import { addDays, type Day, dayInput, todayIn } from "../platform/values/calendar.ts";
import type { Message } from "../platform/values/message.ts";
import { Accounts, Check, Field } from "./forms.tsx";
import type { Fields, PageRequest } from "./page-request.ts";
import { AccountLink, capital, Find, Table, type With } from "./parts.tsx";

export const aboutOf = (
  v: PageRequest,
  { description, resource_kind, reverses, is_reclassification }: Omit<JournalView, "id">,
): string =>
  (v.token.personal_data && description ? inLanguage(description, v.language) : null) ??
  `${capital(v.word(resource_kind ?? "journal"))}${reverses ? `, ${v.t("reversal", "reversión")}` : is_reclassification ? `, ${v.word("reclassification")}` : ""}`;

export const JournalLink: FC<{ v: PageRequest; id: string }> = ({ v, id }) => (
  <a href={v.href(`/journals/${id}`)}>#{id}</a>
);

/** Marks a journal that no longer stands, and links it and its reversal to each other. */
export const Reversal: With<{ of: Pick<JournalView, "reverses" | "reversed_by"> }> = ({
  v,
  of: { reverses, reversed_by },
}) => {
  if (reversed_by)
    return (
      <a class="badge bad" href={v.href(`/journals/${reversed_by}`)}>
        {v.t(`Reversed by #${reversed_by}`, `Reversado por el #${reversed_by}`)}
      </a>
    );
  return reverses ? (
    <a class="badge" href={v.href(`/journals/${reverses}`)}>
      {v.t(`Reverses #${reverses}`, `Reversa el #${reverses}`)}
    </a>
  ) : null;
};

export const About: With<{ of: Omit<JournalView, "id"> }> = ({ v, of }) => (
  <>
    {aboutOf(v, of)} <Reversal v={v} of={of} />
  </>
);

/** Says so when figures through today leave journals out. */
export async function laterJournals(v: PageRequest, through: Day): Promise<Child> {
  const from = addDays(through, 1);
  if (through !== todayIn(v.merchant.time_zone)) return null;
  const { data } = await v.ask("listJournals", { query: { from, order: "asc", limit: 1 } });
  return (
    data.length > 0 && (
      <p class="notice warn">
        <a href={v.href("/journals", { from })}>
          {v.t(
            "Journals dated after today are not in these figures.",
            "Hay asientos con fecha futura, que no están en estas cifras.",
          )}
        </a>
      </p>
    )
  );
}

/** The filter by account, which says when the books have no such account. */
export async function accountFilter(v: PageRequest, from: Fields): Promise<Child> {
  const account = accountInput.safeParse(v.query.account).data;
  const doubt = account && (await doubtAccount(v.db, v.merchant, account));
  if (doubt) v.problems.account = v.message(doubt);
  return (
    <>
      <Field label={v.t("Account", "Cuenta")} name="account" list="accounts" from={from} />
      <Accounts v={v} names={await accountNames(v)} />
    </>
  );
}

/** For an action that posts to the accounts in the form's fields `account`, or `account_0` and so on. */
export async function doubtsOfForm({ db, merchant, form }: PageRequest): Promise<Message[]> {
  const accounts = Object.entries(form).flatMap(
    ([name, value]) => (/^account(_\d+)?$/.test(name) && accountInput.safeParse(value).data) || [],
  );
  const ownerOf = await loadOwners(db, merchant, accounts);
  return findDoubts(db, merchant, {
    accounts: accounts.filter((account) => ownerOf(account)?.account !== account),
    effective_at: dayInput.safeParse(form.effective_at).data,
  });
}

export async function accountNames(v: PageRequest): Promise<string[]> {
  const used = (await v.ask("listBalances", { query: { limit: 1000 } })).data.map(({ account }) => account);
  return [...used, ...[...v.chart.edited.keys()].slice(0, 2000)];
}

export const JournalsTable: FC<{ v: PageRequest; journals: JournalView[] }> = ({ v, journals }) => {
  function first({ postings }: JournalView, side: string): Child {
    const posting = postings.find(({ direction }) => direction === side);
    return posting && <AccountLink v={v} account={posting.account} query={{ currency: posting.currency }} />;
  }
  const total = ({ amount, currency }: ReturnType<typeof debitsOf>) => v.money(amount, currency);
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
        [v.t("Description", "Descripción"), (row) => <About v={v} of={row} />],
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
        [v.t("Amount", "Valor"), (row) => total(debitsOf(row)), "num"],
      ]}
    />
  );
};

export const Period: FC<{ v: PageRequest }> = ({ v }) => (
  <>
    <Field label={v.t("From", "Desde")} name="from" type="date" from={v.query} />
    <Field label={v.t("Through", "Hasta")} name="through" type="date" from={v.query} />
  </>
);

/** Offered only where a floor could refuse the journal, and to whoever may pass one. */
export const AllowOverdraft: FC<{ v: PageRequest }> = ({ v }) =>
  v.merchant.no_overdraft.length > 0 && hasScope(v.token, "operate") ? (
    <Check
      label={v.t("Post it even if it leaves an account below zero", "Contabilizar aunque deje una cuenta bajo cero")}
      name="allow_overdraft"
      from={v.form}
    />
  ) : null;
