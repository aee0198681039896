import type { FC } from "hono/jsx";
import { findBatch, mayApprove } from "../../../commands/approvals/batches.ts";
import { findDoubts } from "../../../ledger/doubts.ts";
import { hasScope } from "../../../merchants/tokens/token.ts";
import { RepeatedBatch } from "../../../payouts/repeats.ts";
import type { BatchItemView } from "../../../payouts/results.ts";
import type { BatchView } from "../../../payouts/view.ts";
import { Refusal } from "../../../platform/values/refusal.ts";
import type { Bank } from "../../../providers/api.ts";
import { ExportLinks } from "../../exports.tsx";
import { Act, Check } from "../../forms.tsx";
import { accountNames } from "../../journal-parts.tsx";
import { say } from "../../messages.ts";
import { done, type Page, type PageRequest, paramsOf } from "../../page-request.ts";
import { AccountLink, Badge, Card, capital, More, Notices, Table, Tiles } from "../../parts.tsx";
import { partyAddress } from "../parties/form.tsx";
import { banksAt } from "./paying-account.tsx";
import { Repeated } from "./repeated.tsx";
import { NewRun, runningPayouts, SkippedAccounts } from "./run.tsx";
import { UploadBatch, uploadingBatch } from "./upload.tsx";

export const batchList: Page = {
  path: "/batches",
  async show(v) {
    const { t } = v;
    const title = t("Batches", "Lotes de pago");
    if (v.result) return { title, body: v.result };
    const page = await v.ask("listBatches", { query: { state: v.query.state, cursor: v.query.cursor, limit: 20 } });
    const accounts = await accountNames(v);
    const body = (
      <>
        <Card>
          <Table
            name={title}
            rows={page.data}
            empty={t(
              "No batch yet. Fill in the template and upload it.",
              "Aún no hay lotes. Llene la plantilla y súbala.",
            )}
            columns={[
              [t("Batch", "Lote"), (row) => <a href={v.href(`/batches/${row.id}`)}>{row.reference}</a>, "id"],
              [t("State", "Estado"), (row) => <Badge v={v} of={row.state} />],
              [t("Made", "Creado"), (row) => v.time(row.created_at), "time"],
              [t("By", "Por"), (row) => row.created_by],
              [t("Payments", "Pagos"), (row) => v.count(row.count), "num"],
              [t("Total", "Total"), (row) => v.money(row.total, row.currency), "num"],
            ]}
          />
          <More v={v} cursor={page.next_cursor} />
        </Card>
        {v.may("uploadBatch") && <UploadBatch v={v} accounts={accounts} />}
        {v.may("runPayouts") && <NewRun v={v} accounts={accounts} />}
      </>
    );
    return { title, body };
  },
  actions: { upload: uploadingBatch, run: runningPayouts },
};

const Approval: FC<{ v: PageRequest; batch: BatchView; isAllowed: boolean }> = ({ v, batch, isAllowed }) => {
  const { t } = v;
  if (hasScope(v.token, "approve") && !v.token.personal_data)
    return (
      <p class="notice warn">
        {t(
          "This token cannot see the payees, so it cannot approve them.",
          "Este token no puede ver a los beneficiarios, así que no puede aprobarlos.",
        )}
      </p>
    );
  if (!isAllowed)
    return (
      <p class="notice warn">
        {batch.needs_second_approver
          ? t(
              "Nothing is sent until a second person approves it.",
              "No se envía nada hasta que una segunda persona lo apruebe.",
            )
          : t(
              "Nothing is sent until someone who may approve does so.",
              "No se envía nada hasta que lo apruebe alguien con ese permiso.",
            )}
      </p>
    );
  const total = v.money(batch.total, batch.currency);
  return (
    <Act v={v} does="approve" class="card stack" fields={{ total: batch.total }}>
      <Check
        label={t(`I have reviewed the payees, and approve ${total}`, `Revisé los beneficiarios y apruebo ${total}`)}
        name="confirmed"
        from={{}}
        required
      />
      <p>
        <button type="submit" class="primary">
          {t("Approve and send", "Aprobar y enviar")}
        </button>
      </p>
    </Act>
  );
};

const Debited: FC<{ v: PageRequest; batch: BatchView }> = ({ v, batch: { debits, count, currency } }) => {
  const title = v.t("The accounts that are debited", "Las cuentas que se debitan");
  const rest = count - debits.reduce((sum, each) => sum + each.count, 0);
  const byRules = v.t(
    "None was named: a posting rule's, or else the expense of payouts",
    "No se indicó: la de una regla contable o, si no, el gasto por pagos",
  );
  return (
    <Card title={title}>
      <Table
        name={title}
        rows={debits}
        empty=""
        columns={[
          [v.t("Account", "Cuenta"), ({ account }) => (account ? <AccountLink v={v} account={account} /> : byRules)],
          [v.t("Payments", "Pagos"), (row) => v.count(row.count), "num"],
          [v.t("Amount", "Valor"), ({ amount }) => v.money(amount, currency), "num"],
        ]}
      />
      {rest > 0 && (
        <p class="more">
          {v.t(
            `Smaller payments from other accounts: ${v.count(rest)}.`,
            `Pagos menores de otras cuentas: ${v.count(rest)}.`,
          )}
        </p>
      )}
    </Card>
  );
};

const Payees: FC<{ v: PageRequest; items: BatchItemView[]; banks: readonly Bank[] }> = ({ v, items, banks }) => {
  const { t } = v;
  const destinationOf = ({ destination: to }: BatchItemView) =>
    to &&
    (to.key ??
      [banks.find(({ code }) => code === to.bank)?.name ?? to.bank, v.word(to.account_type ?? ""), to.account_number]
        .filter(Boolean)
        .join(" · "));
  return (
    <Table
      name={t("Payees", "Beneficiarios")}
      rows={items}
      empty={t("None.", "Ninguno.")}
      columns={[
        [t("Row", "Fila"), (item) => item.row, "num"],
        [
          t("Reference", "Referencia"),
          (item) => <a href={v.href("/timeline", { command: item.id })}>{item.reference}</a>,
          "id",
        ],
        [
          t("Payee", "Beneficiario"),
          ({ party, counterparty_name, counterparty_document }) => {
            const name = [counterparty_name, counterparty_document].filter(Boolean).join(" · ");
            return party ? <a href={partyAddress(v, party)}>{name || party}</a> : name;
          },
        ],
        [t("To", "Destino"), destinationOf],
        [t("Amount", "Valor"), (item) => v.money(item.amount, item.currency), "num"],
        [
          t("State", "Estado"),
          ({ state, reason }) => (
            <>
              <Badge v={v} of={state} />
              {reason && <span class="reason">{v.message(reason)}</span>}
            </>
          ),
        ],
      ]}
    />
  );
};

export const batchPage: Page = {
  path: "/batches/:id",
  section: "/batches",
  async show(v) {
    const { t, db, merchant } = v;
    const batch = await v.ask("getBatch", { params: paramsOf(v) });
    const { id } = batch;
    const title = `${t("Batch", "Lote")} ${batch.reference}`;
    if (v.result) return { title, body: v.result };
    const { state, currency, progress } = batch;
    const items = await v.ask("listBatchItems", {
      params: { id },
      query: { only: v.query.only, cursor: v.query.cursor, limit: 200 },
    });
    const banks = await banksAt(v, batch.source);
    const isAllowed =
      v.may("approveBatch") && mayApprove(merchant, await findBatch(db, merchant, id), v.token.stands_for);
    const hasUnpaid = progress.some((each) => ["failed", "rejected", "canceled"].includes(each.state));
    if (state === "sending") v.c.header("refresh", "2");
    const steps = [
      [t("Made by", "Preparado por"), batch.created_by, batch.created_at],
      [t("approved by", "aprobado por"), batch.approved_by, batch.approved_at],
      [t("canceled by", "cancelado por"), batch.canceled_by, batch.canceled_at],
    ].flatMap(([step, by, at]) => (at ? `${step} ${by}, ${v.time(at)}` : []));
    const button = (does: string, label: string) => (
      <Act v={v} does={does}>
        <button type="submit">{label}</button>
      </Act>
    );
    const body = (
      <>
        <Tiles
          tiles={[
            [
              t("State", "Estado"),
              capital(v.word(state)),
              { isAlarm: ["unknown", "failed", "partly_paid"].includes(state) },
            ],
            [t("Payments", "Pagos"), v.count(batch.count)],
            [t("Total", "Total"), v.money(batch.total, currency)],
            [t("From the account", "Desde la cuenta"), <span class="id">{batch.source_accounts.join(", ")}</span>],
          ]}
        />
        <p class="quiet">{`${steps.join("; ")} · ${id}`}</p>
        {state === "awaiting_approval" ? (
          <>
            <Debited v={v} batch={batch} />
            <Notices
              v={v}
              of={[
                ...batch.warnings,
                ...(await findDoubts(db, merchant, { accounts: batch.debits.flatMap(({ account }) => account ?? []) })),
              ]}
            />
            <Approval v={v} batch={batch} isAllowed={isAllowed} />
          </>
        ) : (
          <Card title={t("Progress", "Avance")}>
            <Table
              name={t("Progress", "Avance")}
              rows={progress}
              empty=""
              columns={[
                [t("State", "Estado"), (row) => <Badge v={v} of={row.state} />],
                [t("Reason", "Motivo"), (row) => v.message(row.reason)],
                [t("Payments", "Pagos"), (row) => v.count(row.count), "num"],
                [t("Amount", "Valor"), (row) => v.money(row.amount, currency), "num"],
              ]}
            />
          </Card>
        )}
        <div class="row">
          {(state === "awaiting_approval" || state === "sending") &&
            v.may("cancelBatch") &&
            button("cancel", t("Cancel what is not sent", "Cancelar lo que no se ha enviado"))}
          {hasUnpaid &&
            v.may("retryBatch") &&
            button("retry", t("Make a new batch of the unpaid", "Crear un lote con los no pagados"))}
          {hasUnpaid && (
            <a class="button" href={v.href(v.path, v.query.only ? {} : { only: "unpaid" })}>
              {v.query.only ? t("Show all", "Ver todos") : t("Show only the unpaid", "Ver solo los no pagados")}
            </a>
          )}
          {state === "unknown" && (
            <a class="button" href={v.href("/commands", { state: "unknown", batch: id })}>
              {t("Resolve the unknown ones", "Resolver los inciertos")}
            </a>
          )}
        </div>
        <Card
          title={t("Payees", "Beneficiarios")}
          aside={<ExportLinks v={v} what="batch" query={{ id, only: v.query.only }} />}
        >
          <Payees v={v} items={items.data} banks={banks} />
          <More v={v} cursor={items.next_cursor} />
        </Card>
        <SkippedAccounts v={v} skipped={(await v.ask("listSkipped", { params: { id } })).data} />
      </>
    );
    return { title, body };
  },
  actions: {
    approve: {
      async run(v) {
        if (!v.form.confirmed) throw new Refusal(400, "invalid_field", say.not_confirmed());
        await v.ask("approveBatch", { params: paramsOf(v), body: { total: v.form.total } });
        return v.href(v.path);
      },
    },
    cancel: {
      run: (v) => v.ask("cancelBatch", { params: paramsOf(v) }).then(() => done(v)),
    },
    retry: {
      async run(v) {
        const fields = { repeats: v.form.repeats, corrects: v.form.corrects };
        try {
          return v.href(`/batches/${(await v.ask("retryBatch", { params: paramsOf(v), body: fields })).id}`);
        } catch (error) {
          if (error instanceof RepeatedBatch) v.result = <Repeated v={v} of={error} does="retry" fields={fields} />;
          throw error;
        }
      },
    },
  },
};
