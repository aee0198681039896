import type { FC } from "hono/jsx";
import { approvalInput, approveBatch, cancelBatch } from "../../../commands/batches/decide.ts";
import { RepeatedBatch } from "../../../commands/batches/repeats.ts";
import { type BatchItemView, batchItemsInput, listBatchItems } from "../../../commands/batches/results.ts";
import { retryBatch, retryInput } from "../../../commands/batches/retry.ts";
import { findBatch, mayApprove } from "../../../commands/batches/rows.ts";
import {
  accountsOfBatch,
  type BatchView,
  batchesInput,
  getBatch,
  listBatches,
} from "../../../commands/batches/view.ts";
import { findDoubts } from "../../../ledger/doubts.ts";
import { checked, Refusal } from "../../../platform/values/refusal.ts";
import { idInput } from "../../../platform/values/text.ts";
import { requirePersonalData } from "../../../privacy/hide.ts";
import type { Bank } from "../../../providers/api.ts";
import { ExportLinks } from "../../exports.tsx";
import { Act, Check } from "../../forms.tsx";
import { accountNames } from "../../journal-parts.tsx";
import { say } from "../../messages.ts";
import { done, type Page, type PageRequest } from "../../page-request.ts";
import { Badge, Card, capital, More, Notices, Table, Tiles } from "../../parts.tsx";
import { Repeated } from "./repeated.tsx";
import { UploadBatch, uploadingBatch } from "./upload.tsx";

export const batchList: Page = {
  path: "/batches",
  async show(v) {
    const { t } = v;
    const title = t("Batches", "Lotes de pago");
    if (v.result) return { title, body: v.result };
    const page = await listBatches(
      v.db,
      v.merchant,
      checked(batchesInput, { state: v.query.state, cursor: v.query.cursor, limit: 20 }),
    );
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
        {v.can("pay") && <UploadBatch v={v} accounts={await accountNames(v)} />}
      </>
    );
    return { title, body };
  },
  actions: { upload: uploadingBatch },
};

const batchIdOf = ({ c }: PageRequest): string => checked(idInput, c.req.param("id"));

const Approval: FC<{ v: PageRequest; batch: BatchView; isAllowed: boolean }> = ({ v, batch, isAllowed }) => {
  const { t } = v;
  if (v.can("approve") && !v.token.personal_data)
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
          (item) => [item.counterparty_name, item.counterparty_document].filter(Boolean).join(" · "),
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
    const id = batchIdOf(v);
    const batch = await getBatch(db, merchant, id);
    const title = `${t("Batch", "Lote")} ${batch.reference}`;
    if (v.result) return { title, body: v.result };
    const { state, currency, progress } = batch;
    const items = v.visible(
      await listBatchItems(
        db,
        v.token,
        id,
        checked(batchItemsInput, { only: v.query.only, cursor: v.query.cursor, limit: 200 }),
      ),
    );
    const banks = await v.outbox
      .listBanks(merchant, { source: batch.source, kind: "transfers", limit: 1000 })
      .catch(() => ({ data: [] }));
    const isAllowed = v.can("approve") && mayApprove(merchant, await findBatch(db, merchant, id), v.token.stands_for);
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
            <Notices
              v={v}
              of={[
                ...batch.warnings,
                ...(await findDoubts(db, merchant, { accounts: await accountsOfBatch(db, merchant, id) })),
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
            v.can(["pay", "approve"]) &&
            button("cancel", t("Cancel what is not sent", "Cancelar lo que no se ha enviado"))}
          {hasUnpaid &&
            v.can("pay") &&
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
          <Payees v={v} items={items.data} banks={banks.data} />
          <More v={v} cursor={items.next_cursor} />
        </Card>
      </>
    );
    return { title, body };
  },
  actions: {
    approve: {
      scope: "approve",
      async run(v, caller) {
        requirePersonalData(v.token);
        if (!v.form.confirmed) throw new Refusal(400, "invalid_field", say.not_confirmed());
        await approveBatch(v.outbox, caller, batchIdOf(v), checked(approvalInput, { total: v.form.total }));
        return v.href(v.path);
      },
    },
    cancel: {
      scope: ["pay", "approve"],
      run: (v, caller) => cancelBatch(v.outbox, caller, batchIdOf(v)).then(() => done(v)),
    },
    retry: {
      scope: "pay",
      async run(v, caller) {
        const fields = { repeats: v.form.repeats, corrects: v.form.corrects };
        try {
          return v.href(
            `/batches/${(await retryBatch(v.outbox, caller, batchIdOf(v), checked(retryInput, fields))).id}`,
          );
        } catch (error) {
          if (error instanceof RepeatedBatch) v.result = <Repeated v={v} of={error} does="retry" fields={fields} />;
          throw error;
        }
      },
    },
  },
};
