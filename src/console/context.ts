import type { Context } from "hono";
import { localeOf } from "../wording/locale.ts";
import type { PageContext } from "./page-request.ts";

export const filled = (entries: Iterable<[string, unknown]>): Record<string, string> =>
  Object.fromEntries(
    [...entries].flatMap(([name, value]) =>
      (typeof value === "string" && value) || typeof value === "number" ? [[name, String(value)]] : [],
    ),
  );

/** Links start with `publicPath`, or without one with the prefix of the app that mounts Asiento. */
export function pageContext(c: Context, publicPath: string | undefined, timeZone = "UTC"): PageContext {
  const start = c.req.path.lastIndexOf("/console");
  const base = `${publicPath ?? c.req.path.slice(0, start)}/console`;
  const href: PageContext["href"] = (path, query = {}) =>
    `${base}${path}?${new URLSearchParams(filled(Object.entries(query)))}`.replace(/\?$/, "");
  const { lang: _lang, ...query } = filled(Object.entries(c.req.query()));
  return {
    ...localeOf(c.get("language") === "en" ? "en" : "es", timeZone),
    c,
    path: c.req.path.slice(start + "/console".length),
    query,
    href,
  };
}
