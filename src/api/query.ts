import { z } from "zod";
import { readCursor, writeCursor } from "../platform/db/page.ts";
import { Refusal } from "../platform/values/refusal.ts";
import { say } from "./messages.ts";

type Query = Record<string, string>;

const PAGING = ["cursor", "limit"];
/** A program may work these out anew for each page, as with `to` set to now. */
const MAY_SLIDE = ["from", "to"];

/** A request's parameters. One that the route does not have is refused, since ignoring it would answer another question. */
export function readQuery(given: Record<string, string[]>, known: readonly string[]): Query {
  for (const [name, values] of Object.entries(given)) {
    const problem = known.length ? say.parameter_unknown({ known: known.join(", ") }) : say.no_parameters();
    if (!known.includes(name)) throw Refusal.field(400, "unknown_parameter", name.slice(0, 100), problem);
    if (values.length > 1) throw Refusal.field(400, "invalid_field", name, say.parameter_repeated());
  }
  return Object.fromEntries(Object.entries(given).map(([name, [value = ""]]) => [name, value]));
}

/** A list's own cursor, followed by the filters that the list was asked with. */
export function withFilters(cursor: string, query: Query): string {
  const filters = Object.entries(query).filter(([name]) => !PAGING.includes(name));
  return filters.length ? `${cursor}.${writeCursor(Object.fromEntries(filters))}` : cursor;
}

/** The query with its cursor's filters, and with the list's own cursor. */
export function withFiltersOfCursor(query: Query, known: readonly string[]): Query {
  const [cursor = "", written] = query.cursor?.split(".") ?? [];
  if (!written) return query;
  const filters = readCursor(
    written,
    z.record(z.string(), z.string()).refine((all) => Object.keys(all).every((name) => known.includes(name))),
  );
  for (const [name, value] of Object.entries(filters ?? {})) {
    if ((query[name] ?? value) !== value && !MAY_SLIDE.includes(name))
      throw Refusal.field(400, "invalid_field", "cursor", say.cursor_of_other_filter({ filter: name }));
  }
  return { ...filters, ...query, cursor };
}
