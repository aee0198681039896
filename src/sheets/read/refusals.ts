import type { Message } from "../../platform/values/message.ts";
import { Refusal } from "../../platform/values/refusal.ts";
import { say } from "../messages.ts";

export const unreadable = (message: Message): Refusal => new Refusal(422, "statement_unreadable", message);

export const tooLarge = (what: Message): Refusal =>
  new Refusal(413, "statement_too_large", say.statement_too_large({ what }));
