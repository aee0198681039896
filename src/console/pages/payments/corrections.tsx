import type { FC } from "hono/jsx";
import type { Message } from "../../../platform/values/message.ts";
import type { Story } from "../../../timeline/story.ts";
import { correcting, voiding } from "../../correcting.ts";
import { Accounts, Correction, Field } from "../../forms.tsx";
import { doubtsOfForm } from "../../journal-parts.tsx";
import type { Action, PageRequest } from "../../page-request.ts";

/** The forms that void a payment or one of its events, take that back, and move it to another account. */
export const Corrections: FC<{ v: PageRequest; story: Story; accounts: string[] }> = ({
  v,
  story: { resource, steps },
  accounts,
}) => {
  const { t } = v;
  const events = steps.flatMap((step) => (step.type === "event" ? step.event : []));
  const source = resource?.source ?? events[0]?.source;
  const choose = (isVoided: boolean) => {
    const own = events.filter(({ status }) => (status === "voided") === isVoided);
    const whole: [string, string][] = resource ? [["", t("All of this payment's", "Todos los de este pago")]] : [];
    const each = own.map(({ event_id, state, status, received_at }): [string, string] => [
      event_id,
      `${v.time(received_at)} · ${v.word(state ?? status)}`,
    ]);
    return (
      own.length > 0 && (
        <Field label={t("Events", "Eventos")} name="event_id" from={v.form} options={[...whole, ...each]} />
      )
    );
  };
  const [standing, voided] = [choose(false), choose(true)];
  const fields = { source, resource_id: resource?.id ?? "" };
  const mayMove =
    v.may("moveResource") && [resource, ...(resource?.parts ?? [])].some((each) => each?.posting === "posted");
  const isMoved = resource?.decisions.findLast(({ action }) => action.endsWith("move"))?.action === "move";
  return (
    <>
      {mayMove && (
        <Correction
          v={v}
          does="move"
          fields={fields}
          title={t("Move it to another account", "Moverlo a otra cuenta")}
          button={t("Move it", "Moverlo")}
        >
          <Field label={t("Account", "Cuenta")} name="account" list="accounts" from={v.form} required />
          <Accounts v={v} names={accounts} />
        </Correction>
      )}
      {mayMove && isMoved && (
        <Correction
          v={v}
          does="unmove"
          fields={fields}
          title={t("Take the move back", "Deshacer el traslado")}
          button={t("Move it back", "Devolverlo")}
        />
      )}
      {v.may("voidEvents") && standing && (
        <Correction
          v={v}
          does="void"
          fields={{ source }}
          title={t("It never happened: void it", "Nunca ocurrió: anularlo")}
          button={t("Void", "Anular")}
        >
          <input type="hidden" name="resource_id" value={resource?.id} />
          {standing}
        </Correction>
      )}
      {v.may("voidEvents") && voided && (
        <Correction
          v={v}
          does="unvoid"
          fields={{ source, undo: "true" }}
          title={t("Take the voiding back", "Deshacer la anulación")}
          button={t("Bring it back", "Recuperarlo")}
        >
          <input type="hidden" name="resource_id" value={resource?.id} />
          {voided}
        </Correction>
      )}
    </>
  );
};

const voidingOne = voiding(({ form: { source, event_id, resource_id } }) =>
  event_id ? { source, event_ids: [event_id] } : { source, resource_id },
);

const moving = (undo: boolean): Action =>
  correcting("moveResource", {
    inputOf: ({ form: { source, resource_id, account } }) => ({ body: { source, resource_id, account, undo } }),
    introduce: async ({ warnings }, v) => [...(await doubtsOfForm(v)), ...(warnings as Message[])],
    mayOverdraw: true,
  });

export const correctionActions: Record<string, Action> = {
  void: voidingOne,
  unvoid: voidingOne,
  move: moving(false),
  unmove: moving(true),
};
