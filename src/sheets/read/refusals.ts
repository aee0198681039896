import type { Message } from "../../platform/values/message.ts";
import { Refusal } from "../../platform/values/refusal.ts";
import { say } from "../messages.ts";

export const unreadable = (message: Message): Refusal => new Refusal(422, "statement_unreadable", message);

export const tooLarge = (what: Message): Refusal =>
  new Refusal(413, "statement_too_large", say.statement_too_large({ what }));

/** The refusal of a whole file for what is wrong in its rows. */
export function refusalOfRows(found: readonly { row: number; field: string; problem: Message }[]): Refusal {
  const problems = found.slice(0, 1000).map(({ row, field, problem }) => ({
    error_code: "invalid_field",
    message: say.in_row({ row, field, problem }),
    path: `#/rows/${row}/${field}`,
  }));
  const reason = say.rows_have_problems({
    count: found.length,
    first: problems.slice(0, 3).map(({ message }) => message),
  });
  return Object.assign(new Refusal(422, "invalid_field", reason), { problems });
}
