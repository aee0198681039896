import type { FC } from "hono/jsx";
import { PARTY_KINDS } from "../../../commands/parties/schema.ts";
import type { PartyView } from "../../../payouts/parties/view.ts";
import { choices, Field, Filters } from "../../forms.tsx";
import { say } from "../../messages.ts";
import type { Page, PageRequest } from "../../page-request.ts";
import { Badge, Card, capital, More, Table } from "../../parts.tsx";
import { SheetUpload, Uploaded, uploading } from "../../sheet-upload.tsx";
import { banksOf, PartyForm, partyAddress, savingParty } from "./form.tsx";

const PartyState: FC<{ v: PageRequest; party: PartyView }> = ({ v, party }) => (
  <>
    {party.is_paused && <Badge v={v} of="paused" />} {party.pending && <Badge v={v} of="awaiting_approval" />}
  </>
);

export const partyList: Page = {
  path: "/parties",
  filtered: (v) => ({
    title: v.t("Parties", "Terceros"),
    filters: (
      <Filters v={v}>
        <Field label={v.t("Id, name or document", "Código, nombre o documento")} name="search" from={v.query} />
        <Field label={v.t("Kind", "Tipo")} name="kind" from={v.query} options={choices(v, PARTY_KINDS)} />
        <Field
          label={v.t("State", "Estado")}
          name="state"
          from={v.query}
          options={choices(v, ["awaiting_approval", "paused"])}
        />
      </Filters>
    ),
  }),
  async show(v) {
    const { t } = v;
    const { search, kind, state, cursor } = v.query;
    const page = await v.ask("listParties", { query: { search, kind, state, cursor, limit: 100 } });
    const body = (
      <>
        {v.result}
        <Card>
          <Table
            name={t("Parties", "Terceros")}
            rows={page.data}
            empty={t(
              "No party matches. Register your sellers, suppliers and employees below.",
              "Ningún tercero coincide. Registre abajo a sus vendedores, proveedores y empleados.",
            )}
            columns={[
              [t("Id", "Código"), ({ id }) => <a href={partyAddress(v, id)}>{id}</a>, "id"],
              [t("Name", "Nombre"), (row) => row.name],
              [t("Kind", "Tipo"), (row) => capital(v.word(row.kind))],
              [t("Account", "Cuenta"), (row) => row.account, "id"],
              [t("State", "Estado"), (row) => <PartyState v={v} party={row} />],
            ]}
          />
          <More v={v} cursor={page.next_cursor} />
        </Card>
        {v.may("saveParty") && <PartyForm v={v} banks={await banksOf(v)} />}
        {v.may("uploadParties") && (
          <SheetUpload
            v={v}
            does="upload"
            title={t("Many, from a spreadsheet", "Varios, desde una hoja de cálculo")}
            template="parties-template"
          />
        )}
      </>
    );
    return { body };
  },
  actions: {
    save: savingParty,
    upload: uploading("uploadParties", ({ warnings, ...counts }, v) => (
      <Uploaded v={v} summary={say.parties_uploaded(counts)} warnings={warnings} />
    )),
  },
};
