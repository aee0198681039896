// How a command's id travels to a provider and back.
import { randomBytes } from "node:crypto";
import type { Fact } from "../lifecycle/resource.ts";
import type { Drafting } from "./api.ts";

export const COMMAND_PREFIX = "cmd_";

const COMMAND_ID = `${COMMAND_PREFIX}[0-9a-f]{24}`;
const WHOLE_ID = new RegExp(`^${COMMAND_ID}$`);

export const newCommandId = (): string => COMMAND_PREFIX + randomBytes(12).toString("hex");

/** It is spelt as Asiento spells its commands' ids. */
export const isCommandId = (text: string | null): text is string => text !== null && WHOLE_ID.test(text);

/**
 * The reference for a gateway that has only one field for it, such as `order-7-cmd_01e2…x`: the order's, as far as it
 * fits in 60 plain characters, and the checkout's id. It ends in a letter, because a signature with no separators would
 * let digits slide from the amount into a neighbouring order's reference.
 */
export const taggedReference = ({ id, reference }: Pick<Drafting, "id" | "reference">): string =>
  `${reference.replace(/[^\w-]/g, "").slice(0, 30)}-${id}x`;

/** Digits may follow, where a buyer moved them from the amount. The payment then still finds its checkout, and falls short. */
const TAGGED = new RegExp(`^([\\w-]*)-(${COMMAND_ID})x\\d*$`);

/** The labels of a payment that came with this reference. */
export function labelsOfReference(text: string | null): Pick<Fact, "external_id" | "reference"> {
  const [, reference, external_id] = TAGGED.exec(text ?? "") ?? [];
  return external_id ? { external_id, reference: reference || null } : { external_id: null, reference: text };
}
