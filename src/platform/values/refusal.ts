import type { z } from "zod";

export interface Problem {
  error_code: string;
  message: string;
  path: string | null;
}

type Status = 400 | 401 | 403 | 404 | 409 | 413 | 415 | 422 | 429 | 500 | 502 | 503;

/** A request that Asiento will not carry out, with a cause that the caller can act on. */
export class Refusal extends Error {
  readonly status: Status;
  readonly code: string;
  readonly problems: Problem[];

  constructor(status: Status, code: string, message: string, path: string | null = null) {
    super(message);
    this.status = status;
    this.code = code;
    this.problems = [{ error_code: code, message, path }];
  }

  static field(status: Status, code: string, field: string, message: string): Refusal {
    return new Refusal(status, code, `${field}: ${message}`, `#/${field.replaceAll(".", "/")}`);
  }

  static invalid(error: z.ZodError, status: Status = 400): Refusal {
    const problems = error.issues.slice(0, 20).map((issue) => ({
      error_code: "invalid_field",
      message: describeIssue(issue),
      path: `#/${issue.path.join("/")}`,
    }));
    const refusal = new Refusal(status, "invalid_field", problems.map(({ message }) => message).join("; "));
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

export function describeIssue(issue: z.core.$ZodIssue, root: string[] = []): string {
  const path = [...root, ...issue.path].join(".");
  const message = issue.code === "invalid_key" ? (issue.issues[0]?.message ?? issue.message) : issue.message;
  return path ? `${path}: ${message}` : message;
}

/** A mistake in how Asiento was set up or started. Its message is all that the operator needs. */
export class SetupError extends Error {}
