import type { FC } from "hono/jsx";
import { PARTY_KINDS } from "../../../commands/parties/schema.ts";
import { SPELLINGS } from "../../../payouts/parties/register.ts";
import type { PartyView } from "../../../payouts/parties/view.ts";
import type { Bank } from "../../../providers/api.ts";
import { Act, choices, Field } from "../../forms.tsx";
import { say } from "../../messages.ts";
import type { Action, Fields, PageRequest } from "../../page-request.ts";

/** A party's details as a form's fields. */
export const fieldsOfParty = ({
  name,
  document_type,
  document_number,
  account,
  kind,
  destination,
}: PartyView): Fields =>
  Object.fromEntries(
    Object.entries({ name, document_type, document_number, account, kind, ...destination }).map(([field, text]) => [
      field,
      text ?? undefined,
    ]),
  );

export async function banksOf(v: PageRequest): Promise<readonly Bank[]> {
  return (await v.ask("listBanks").catch(() => ({ data: [] }))).data;
}

/** Registers a party, or with `id` changes that one. */
export const PartyForm: FC<{ v: PageRequest; id?: string; known?: Fields; banks: readonly Bank[] }> = ({
  v,
  id,
  known = {},
  banks,
}) => {
  const { t } = v;
  const isSent = v.form.do === "save";
  const from = isSent ? v.form : known;
  const none: [string, string] = ["", "—"];
  const named = (names: readonly string[]) => choices(v, names).slice(1);
  return (
    <details class="card stack" open={isSent}>
      <summary>
        {id ? t("Change its details", "Cambiar sus datos") : t("Register a party", "Registrar un tercero")}
      </summary>
      <Act v={v} does="save" fields={id ? { id } : { is_new: "true" }} class="stack">
        <div class="row">
          {!id && <Field label={t("Your id for it", "Su código")} name="id" from={from} placeholder="ana" required />}
          <Field label={t("Kind", "Tipo")} name="kind" from={from} options={named(PARTY_KINDS)} />
          <Field label={t("Name", "Nombre")} name="name" from={from} required />
          <Field
            label={t("Type of document", "Tipo de documento")}
            name="document_type"
            from={from}
            options={Object.keys(SPELLINGS.document_type ?? {}).map((type) => [type, type])}
          />
          <Field label={t("Document", "Documento")} name="document_number" from={from} required />
          <Field
            label={t("Ledger account, if not the usual", "Cuenta contable, si no es la habitual")}
            name="account"
            from={from}
          />
        </div>
        <div class="row">
          <Field
            label={t("Bank", "Banco")}
            name="bank_code"
            from={from}
            options={
              banks.length ? [none, ...banks.map(({ code, name }): [string, string] => [code, name])] : undefined
            }
          />
          <Field
            label={t("Type of account", "Tipo de cuenta")}
            name="type"
            from={from}
            options={named(Object.keys(SPELLINGS.account_type ?? {}))}
          />
          <Field label={t("Account number", "Número de cuenta")} name="number" from={from} />
          <Field
            label={t("Or a Bre-B key", "O una llave Bre-B")}
            name="breb_key"
            from={{ breb_key: known.key, ...from }}
          />
        </div>
        <p>
          <button type="submit" class="primary">
            {t("Save", "Guardar")}
          </button>
        </p>
      </Act>
    </details>
  );
};

export const partyAddress = (v: PageRequest, id: string, query: Fields = {}): string =>
  v.href(`/parties/${encodeURIComponent(id)}`, query);

export const savingParty: Action = {
  needs: "saveParty",
  async doubts(v) {
    const { id, is_new } = v.form;
    const known = is_new && (await v.ask("getParty", { params: { id } }).catch(() => undefined));
    return known ? [say.replacing_party({ id })] : [];
  },
  async run(v) {
    const { id, kind, name, document_type, document_number, account, bank_code, type, number, breb_key: key } = v.form;
    const bankAccount = (number || (bank_code && !key)) && { bank_code, type, number };
    const destination = bankAccount || key ? { ...bankAccount, ...(key && { key }) } : undefined;
    const party = await v.ask("saveParty", {
      body: { id, kind, name, document_type, document_number, account, destination },
    });
    return partyAddress(v, party.id, { done: "1" });
  },
};
