import { isRecord, MAX_JSON_DEPTH, parseJson, toJson } from "../platform/values/json.ts";
import { ERASED } from "../platform/values/text.ts";
import { type FieldKind, isName, kindOf } from "./fields.ts";
import { documentIn, type Person } from "./person.ts";

/** Deeper than anything that was read, also where JSON is held as text within JSON. */
const MAX_DEPTH = 2 * MAX_JSON_DEPTH;

const PERSONAL: FieldKind[] = ["document", "identity", "contact", "person", "detail"];

export interface Erasure {
  /** Null for everyone. */
  person: Person | null;
  keep_identity: boolean;
}

export type Row = Record<string, string | null>;

export interface Scrubbed {
  row: Row;
  /** What was taken out, by its path. */
  removed: Record<string, string>;
  /** A key or a reference, which stays, mentions the person. */
  is_in_key: boolean;
}

function jsonIn(text: string): unknown {
  const value = /^\s*[[{]/.test(text) ? parseJson(Buffer.from(text)) : undefined;
  return typeof value === "object" ? value : undefined;
}

/** Every object within a value, with whether it lies in a list. */
function* objectsIn(value: unknown, depth = 0, isListed = false): Generator<[Record<string, unknown>, boolean]> {
  const opened = typeof value === "string" ? jsonIn(value) : value;
  if (typeof opened !== "object" || opened === null || depth > MAX_DEPTH) return;
  if (isRecord(opened)) yield [opened, isListed];
  for (const inner of Object.values(opened)) yield* objectsIn(inner, depth + 1, isListed || Array.isArray(opened));
}

/** Whose something is. `shared` is a list of several people, or what holds one. */
type Owner = "theirs" | "another's" | "shared" | "unknown";

function ownerOf(value: unknown, person: Person): Owner {
  const documents = [...objectsIn(value)].flatMap(([holder, isListed]) => {
    const document = documentIn(holder);
    return document ? [{ isTheirs: person.hasDocumentIn(document), isListed }] : [];
  });
  if (!documents.some(({ isTheirs }) => isTheirs)) return documents.length ? "another's" : "unknown";
  return documents.some(({ isTheirs, isListed }) => !isTheirs && isListed) ? "shared" : "theirs";
}

/** Has the person learn their names and contacts from a row. Returns whether the row has their document as its own. */
export function learnFromRow(row: Row, person: Person): boolean {
  const holders = [...objectsIn(row)].filter(([holder]) => person.hasDocumentIn(documentIn(holder) ?? ""));
  for (const [holder] of holders) person.learnFrom(holder);
  return holders.length > 0;
}

const holdsAnyone = (row: Row): boolean =>
  [...objectsIn(row)].some(([holder]) =>
    Object.entries(holder).some(([name, value]) => value !== null && PERSONAL.includes(kindOf(name))),
  );

/** An e-mail or a phone of theirs, in a field for one, makes a row without any document theirs. */
const hasContactOf = (row: Row, person: Person): boolean =>
  [...objectsIn(row)].some(
    ([holder, isListed]) =>
      !isListed &&
      Object.entries(holder).some(
        ([name, value]) =>
          typeof value === "string" && kindOf(name) === "contact" && person.isMentionedIn(value, false),
      ),
  );

interface Field {
  path: string;
  name: string;
  kind: FieldKind;
  owner: Owner;
  /** The kind of the personal field that it lies within. */
  within: FieldKind | undefined;
  depth: number;
}

/**
 * A row without the person. In a row or a list's item that is theirs, every personal field becomes null and every typed
 * text `[erased]`. Elsewhere only a text that mentions them goes. `isTheirs` is for a row that does not show whose it is.
 */
export function scrub(row: Row, { person, keep_identity }: Erasure, isTheirs = false): Scrubbed {
  const removed: Scrubbed["removed"] = {};
  let is_in_key = false;

  function scrubLeaf(value: string | number, { path, name, kind, owner, within }: Field): unknown {
    const text = String(value);
    const isPersonal = within !== undefined || (PERSONAL.includes(kind) && kind !== "person");
    const isIdentity =
      kind === "document" ||
      kind === "identity" ||
      within === "document" ||
      (within === "person" && /^name$/i.test(name));
    if (!text || text === ERASED || (keep_identity && isIdentity)) return value;
    if (kind === "key" && !(isPersonal && owner === "theirs")) {
      is_in_key ||= name !== "amount" && Boolean(person?.isMentionedIn(text, owner !== "another's"));
      return value;
    }
    const isTyped = kind === "text" || (kind === "reason" && /\s/.test(text));
    const goes =
      (owner === "theirs" && (isPersonal || isTyped)) || person?.isMentionedIn(text, owner !== "another's" || isTyped);
    if (!goes) return value;
    removed[path] = text;
    return (isPersonal && kind !== "detail") || isName(name) ? null : ERASED;
  }

  function scrubObject(holder: Record<string, unknown>, field: Field): Record<string, unknown> {
    const document = documentIn(holder);
    const isAnothers = person && document && !person.hasDocumentIn(document);
    const owner = isAnothers ? "another's" : document ? "theirs" : field.owner;

    const within = PERSONAL.includes(field.kind) ? field.kind : field.within;
    const entries = Object.entries(holder).flatMap(([name, value]) => {
      const path = field.path ? `${field.path}.${name}` : name;
      // A bare `name` beside a document is that person's.
      const kind = document && /^name$/i.test(name) ? "identity" : kindOf(name);
      if (field.depth && person?.isMentionedIn(name, false)) {
        removed[path] = name;
        return [];
      }
      return [[name, visit(value, { path, name, kind, owner, within, depth: field.depth + 1 })]];
    });
    return Object.fromEntries(entries);
  }

  /** Text that holds JSON keeps its very bytes unless something is taken out. */
  function scrubText(text: string, field: Field): unknown {
    const json = jsonIn(text);
    if (json === undefined) return scrubLeaf(text, field);
    const before = Object.keys(removed).length;
    const cleaned = toJson(visit(json, { ...field, depth: field.depth + 1 }));
    // A key that is given twice hides its first value from a parser.
    if (person?.hasDocumentIn(text) && !person.hasDocumentIn(cleaned) && Object.keys(removed).length === before)
      removed[field.path] = text;
    return Object.keys(removed).length > before ? cleaned : text;
  }

  function visit(value: unknown, field: Field): unknown {
    if (typeof value === "number") return scrubLeaf(value, field);
    if (field.depth > MAX_DEPTH) return null;
    if (typeof value === "string") return scrubText(value, field);
    if (isRecord(value)) return scrubObject(value, field);
    if (!Array.isArray(value)) return value;
    return value.map((item, index) => {
      const own = person && typeof item === "object" ? ownerOf(item, person) : "unknown";
      const owner = own === "unknown" ? field.owner : own;
      return visit(item, { ...field, path: `${field.path}.${index}`, owner, depth: field.depth + 1 });
    });
  }

  const shown = person ? ownerOf(row, person) : holdsAnyone(row) ? "theirs" : "unknown";
  const owner = shown === "unknown" && (isTheirs || (person && hasContactOf(row, person))) ? "theirs" : shown;
  const root: Field = { path: "", name: "", kind: "other", owner, within: undefined, depth: 0 };
  return { row: scrubObject(row, root) as Row, removed, is_in_key };
}
