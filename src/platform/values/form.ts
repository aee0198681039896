const FORM = /^[\w.%[\]-]+=[^&]*(&[\w.%[\]-]*(=[^&]*)?)*$/;

/** The fields of a form's body. Undefined for what is no form, or has a name twice, since readers differ on which counts. */
export function parseForm(bytes: Uint8Array): Record<string, string> | undefined {
  const text = new TextDecoder().decode(bytes).trim();
  const entries = FORM.test(text) ? [...new URLSearchParams(text)] : [];
  return entries.length && new Map(entries).size === entries.length ? Object.fromEntries(entries) : undefined;
}

/** What is null or no text becomes empty. */
export const toForm = (fields: Record<string, unknown>): string =>
  `${new URLSearchParams(Object.entries(fields).map(([name, value]): [string, string] => [name, typeof value === "object" ? "" : `${value ?? ""}`]))}`;
