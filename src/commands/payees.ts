import { isRecord, parseJson } from "../platform/values/json.ts";
import type { Params, PayeeField } from "../providers/api.ts";
import { inner, label } from "../providers/fields.ts";
import { type KindAt, kindOf } from "../providers/registry.ts";
import type { Command } from "./schema.ts";

export function fieldOf(kind: KindAt, params: unknown, field: PayeeField): string | null {
  const steps = kindOf(kind).batching?.paths[field]?.split(".");
  return steps ? label(steps.slice(0, -1).reduce(inner, params), steps.at(-1) ?? "") : null;
}

export const paramsOf = (command: Pick<Command, "provider" | "kind" | "body">): Params | undefined =>
  kindOf(command).batching?.paramsIn(parseJson(Buffer.from(command.body)));

export function setAt(params: Params, path: string, value: unknown): void {
  const [name = "", ...rest] = path.split(".");
  if (!rest.length) params[name] = value;
  else {
    if (!isRecord(params[name])) params[name] = {};
    setAt(params[name] as Params, rest.join("."), value);
  }
}
