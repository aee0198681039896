import type { TokenView } from "../../merchants/tokens/manage.ts";
import { hasScope, SCOPES, type Scope } from "../../merchants/tokens/token.ts";
import { Act, Check, Field } from "../forms.tsx";
import { say } from "../messages.ts";
import { done, type Page, type PageRequest } from "../page-request.ts";
import { Badge, Card, Table } from "../parts.tsx";

const meaningsOf = ({ t }: PageRequest): Record<Scope, string> => ({
  read: t("Read, and use the console", "Consultar y usar la consola"),
  operate: t("Reconcile, close, replay and resolve", "Conciliar, cerrar, reprocesar y resolver"),
  pay: t("Send payouts, and prepare batches", "Enviar pagos y preparar lotes"),
  post: t("Post journals and orders", "Registrar asientos y pedidos"),
  approve: t("Approve batches", "Aprobar lotes"),
  admin: t("Make and revoke tokens", "Crear y revocar tokens"),
});

export const tokensPage: Page = {
  path: "/tokens",
  async show(v) {
    const { t } = v;
    const { data } = await v.ask("listTokens");
    const from =
      v.form.do === "create"
        ? v.form
        : { "scope:read": "true", personal_data: v.token.personal_data ? "true" : undefined };
    const revoke = ({ name, state }: TokenView) =>
      state === "active" && (
        <Act v={v} does="revoke" fields={{ name }}>
          <button type="submit">{t(`Revoke ${name}`, `Revocar ${name}`)}</button>
        </Act>
      );
    const body = (
      <>
        {v.result}
        <Card>
          <Table
            name="Tokens"
            rows={data}
            empty=""
            columns={[
              [t("Name", "Nombre"), (row) => row.name, "id"],
              [t("State", "Estado"), (row) => <Badge v={v} of={row.state} />],
              [t("May", "Puede"), (row) => row.scopes.map((scope) => meaningsOf(v)[scope]).join("; ")],
              [t("Made by", "Creado por"), (row) => row.created_by],
              [t("Expires", "Vence"), (row) => row.expires_at && v.time(row.expires_at), "time"],
              [t("Last used", "Último uso"), (row) => row.last_used_at && v.time(row.last_used_at), "time"],
              [t("Action", "Acción"), revoke],
            ]}
          />
        </Card>
        <Card title={t("New token", "Nuevo token")}>
          <Act v={v} does="create" class="stack">
            <div class="row">
              <Field label={t("Name", "Nombre")} name="name" from={from} required />
              <Field label={t("Last day, if any", "Último día, si lo hay")} name="expires_at" type="date" from={from} />
            </div>
            {SCOPES.map((scope) => (
              <Check label={meaningsOf(v)[scope]} name={`scope:${scope}`} from={from} />
            ))}
            <Check label={t("See names and documents", "Ver nombres y documentos")} name="personal_data" from={from} />
            {v.merchant.second_approver_over && hasScope(v.token, ["pay", "approve"]) && (
              <p class="notice warn">
                {t(
                  "You can pay or approve, so a token that you make counts as you when a second person must approve.",
                  "Usted puede pagar o aprobar, así que un token que cree cuenta como usted cuando debe aprobar una segunda persona.",
                )}
              </p>
            )}
            <p>
              <button type="submit" class="primary">
                {t("Make the token", "Crear el token")}
              </button>
            </p>
          </Act>
        </Card>
      </>
    );
    return { title: "Tokens", body };
  },
  actions: {
    create: {
      async run(v) {
        const { name, expires_at, personal_data } = v.form;
        const scopes = SCOPES.filter((scope) => v.form[`scope:${scope}`]);
        const body = { name: name?.trim().toLowerCase(), scopes, expires_at, personal_data: Boolean(personal_data) };
        const { secret } = await v.ask("createToken", { body });
        v.form = {};
        const shown = (
          <p class="notice good" role="status">
            {v.t(
              `Copy the token of ${body.name} now. It is not shown again:`,
              `Copie ahora el token de ${body.name}. No se vuelve a mostrar:`,
            )}{" "}
            <code>{secret}</code>
          </p>
        );
        return { shown };
      },
    },
    revoke: {
      needs: "revokeToken",
      doubts: async ({ form }) => [say.revoking_token({ name: form.name })],
      run: (v) => v.ask("revokeToken", { params: { name: v.form.name } }).then(() => done(v)),
    },
  },
};
