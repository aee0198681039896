import { isGzipped, isRecord, parseJson } from "../platform/values/json.ts";
import { Message } from "../platform/values/message.ts";
import { idInput } from "../platform/values/text.ts";
import { invalid } from "./fields.ts";
import { say } from "./messages.ts";
import type { Envelope, Opened } from "./provider.ts";

const eventIdInput = idInput.optional();

/** Opens a body that is a JSON object. It may give its own id in the field `id_field`. */
export function openJson(
  body: Uint8Array,
  find: (json: Record<string, unknown>) => Envelope | Message,
  id_field?: string,
): Opened {
  const json = parseJson(body);
  if (!isRecord(json)) return { problem: isGzipped(body) ? say.body_gzipped() : say.body_not_json() };
  const given = id_field && json[id_field];
  const id = eventIdInput.safeParse(Number.isSafeInteger(given) ? String(given) : (given ?? undefined));
  const envelope = find(json);
  if (envelope instanceof Message) return { event_id: id.data, problem: envelope };
  return id.success ? { event_id: id.data, envelope } : { envelope, problem: invalid(id.error, id_field ?? "").reason };
}

export const lacksText = (field: string): Message => say.field_not_text({ field });
