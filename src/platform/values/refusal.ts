import type { z } from "zod";
import { say } from "../messages.ts";
import { type Message, readMessage, several } from "./message.ts";

export interface Problem {
  error_code: string;
  message: Message;
  path: string | null;
}

const MAX_PROBLEMS = 20;

type Status = 400 | 401 | 403 | 404 | 409 | 413 | 415 | 422 | 429 | 500 | 502 | 503;

/** A request that Asiento will not carry out, with a cause that the caller can act on. */
export class Refusal extends Error {
  readonly problems: Problem[];

  constructor(
    readonly status: Status,
    readonly code: string,
    readonly reason: Message,
    path: string | null = null,
  ) {
    super(String(reason));
    this.problems = [{ error_code: code, message: reason, path }];
  }

  static field(status: Status, code: string, field: string, problem: Message): Refusal {
    return new Refusal(status, code, say.in_field({ field, problem }), `#/${field.replaceAll(".", "/")}`);
  }

  static invalid(error: z.ZodError, status: Status = 400): Refusal {
    const problems = error.issues.slice(0, MAX_PROBLEMS).map((issue) => ({
      error_code: "invalid_field",
      message: describeIssue(issue),
      path: `#/${issue.path.join("/")}`,
    }));
    const refusal = new Refusal(status, "invalid_field", several(problems.map(({ message }) => message)));
    refusal.problems.splice(0, 1, ...problems);
    return refusal;
  }
}

/** Fields as their schema reads them, or a refusal that names each bad one. */
export function checked<T extends z.ZodType>(schema: T, fields: unknown): z.output<T> {
  const parsed = schema.safeParse(fields);
  if (!parsed.success) throw Refusal.invalid(parsed.error);
  return parsed.data;
}

/** Our own message for the issue, or one that keeps the schema library's English. */
function problemOf(issue: z.core.$ZodIssue): Message {
  const english = issue.message;
  const own = readMessage(english);
  if (own.code !== "text") return own;
  switch (issue.code) {
    case "invalid_key":
      return problemOf(issue.issues[0] ?? { ...issue, code: "custom" });
    case "invalid_type":
      return say.field_of_other_type({ english });
    case "too_small":
      return say.field_too_small({ english, limit: String(issue.minimum) });
    case "too_big":
      return say.field_too_big({ english, limit: String(issue.maximum) });
    case "invalid_value":
      return say.field_not_among({ english, values: issue.values.join(", ") });
    case "unrecognized_keys":
      return say.fields_unknown({ english, names: issue.keys.join(", ") });
    default:
      return say.field_invalid({ english });
  }
}

export function describeIssue(issue: z.core.$ZodIssue, root: string[] = []): Message {
  const field = [...root, ...issue.path].join(".");
  return field ? say.in_field({ field, problem: problemOf(issue) }) : problemOf(issue);
}

/** A mistake in how Asiento was set up or started. Its message is all that the operator needs. */
export class SetupError extends Error {}
