import type { Child } from "hono/jsx";
import { z } from "zod";
import { findEvent, readRaw } from "../../../inbox/deliveries.ts";
import type { EventView } from "../../../inbox/events.ts";
import { sourceOf } from "../../../merchants/merchant.ts";
import { requireScope } from "../../../merchants/tokens/token.ts";
import { checked, Refusal } from "../../../platform/values/refusal.ts";
import { idInput, numberInput } from "../../../platform/values/text.ts";
import { PROVIDERS } from "../../../providers/all.ts";
import { say } from "../../messages.ts";
import type { Page, PageRequest } from "../../page-request.ts";

const MAX_SHOWN = 20_000;

const deliveryInput = z.object({ source: idInput, event_id: idInput, delivery: numberInput });

const mayHoldCode = ({ merchant }: PageRequest, { source, type }: EventView): boolean =>
  Boolean(PROVIDERS[sourceOf(merchant, source).provider].webhooks?.secretTypes?.includes(type ?? ""));

/** A delivery's body as it arrived, neither parsed nor indented, for those who may read it. */
export async function payloadOf(v: PageRequest, event: EventView, delivery: number): Promise<Child> {
  if (!v.may("getRawDelivery")) return null;
  if (mayHoldCode(v, event)) return <p class="quiet">{v.message(say.payload_secret())}</p>;
  const body = await readRaw(v.db, v.merchant, event, delivery);
  const text = body.toString();
  return (
    <details>
      <summary>{v.t("Payload", "Contenido")}</summary>
      <pre>{text.length > MAX_SHOWN ? `${text.slice(0, MAX_SHOWN)}…` : text}</pre>
      <a href={v.href("/timeline/payload", { source: event.source, event_id: event.event_id, delivery })}>
        {v.t(`Download its exact ${v.count(body.length)} bytes`, `Descargar sus ${v.count(body.length)} bytes exactos`)}
      </a>
    </details>
  );
}

export const payload: Page = {
  path: "/timeline/payload",
  async show(v) {
    requireScope(v.token, "operate");
    const { delivery, ...key } = checked(deliveryInput, v.query);
    if (mayHoldCode(v, (await findEvent(v.db, v.merchant, key)).view))
      throw new Refusal(403, "payload_secret", say.payload_secret());
    return v.c.body(await (await v.ask("getRawDelivery", { params: key, query: { delivery } })).arrayBuffer(), 200, {
      "content-type": "application/octet-stream",
      "content-disposition": `attachment; filename="${key.source}_${key.event_id.replace(/[^\w-]/g, "").slice(0, 64)}_${delivery}.json"`,
    });
  },
};
