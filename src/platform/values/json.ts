import { hash } from "node:crypto";

export const MAX_JSON_DEPTH = 32;

const MAYBE_INEXACT = /[:,[]\s*-?[\d.]{16}/;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
const decoder = new TextDecoder();

/**
 * Parses JSON without rounding: a number with more digits than a double holds becomes `{ "$digits": "…" }`, which no
 * schema takes for an amount and which still tells two bodies apart. Returns undefined for what is not JSON.
 */
export function parseJson(bytes: Uint8Array): unknown {
  const text = decoder.decode(bytes);
  try {
    const value: unknown = JSON.parse(text);
    if (!MAYBE_INEXACT.test(text)) return value;
    const isExact = (token: string) => token[0] === '"' || token.length < 16 || String(Number(token)) === token;
    return JSON.parse(text.replace(STRING_OR_NUMBER, (token) => (isExact(token) ? token : `{"$digits":"${token}"}`)));
  } catch {
    return undefined;
  }
}

/** The way back from `parseJson`: a long number gets its own digits again. */
export function toJson(value: unknown): string {
  return JSON.stringify(value).replace(/\{"\$digits":"(-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?)"\}/g, "$1");
}

export const isGzipped = (bytes: Uint8Array): boolean => bytes[0] === 0x1f && bytes[1] === 0x8b;

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: these are the characters that JSON escapes
const NEEDS_ESCAPE = /["\\\x00-\x1f\ud800-\udfff]/;
const quote = (text: string): string => (NEEDS_ESCAPE.test(text) ? JSON.stringify(text) : `"${text}"`);

const MAX_SHAPES = 256;
const MAX_SHAPE_LENGTH = 2000;
const shapes = new Map<string | undefined, { names: string[]; members: [string, string][] }[]>();
let shapeCount = 0;

/** The names in order, each with the text before its value. Events come in few shapes, so the work is kept. */
function sortedMembers(names: string[]): [name: string, lead: string][] {
  const known = shapes
    .get(names[0])
    ?.find((shape) => shape.names.length === names.length && shape.names.every((name, index) => name === names[index]));
  if (known) return known.members;
  const members = names.toSorted().map((name, index): [string, string] => [name, `${index ? "," : ""}${quote(name)}:`]);
  if (names.join().length > MAX_SHAPE_LENGTH) return members;
  if (++shapeCount % MAX_SHAPES === 0) shapes.clear();
  shapes.set(names[0], [...(shapes.get(names[0]) ?? []), { names, members }]);
  return members;
}

/**
 * JSON with sorted keys and no spaces. Stored event ids are hashes of this text, so it must never change.
 * What comes from outside goes through `isTooDeep` first.
 */
export function canonicalJson(value: unknown): string {
  if (typeof value === "string") return quote(value);
  if (Array.isArray(value)) return `[${value.map(canonicalJson).join(",")}]`;
  if (!isRecord(value)) return JSON.stringify(value) ?? "null";
  let members = "";
  for (const [name, lead] of sortedMembers(Object.keys(value))) members += lead + canonicalJson(value[name]);
  return `{${members}}`;
}

export const MAX_JSON_VALUES = 500_000;
const [QUOTE, BACKSLASH, COMMA, BRACKET, BRACE] = Buffer.from('"\\,[{');

/** Counted in the bytes, since parsing a few megabytes of `{}` would itself fill the heap. */
export function hasTooManyValues(bytes: Uint8Array): boolean {
  let count = 0;
  let isInText = false;
  for (let index = 0; bytes.length > MAX_JSON_VALUES && index < bytes.length && count <= MAX_JSON_VALUES; index++) {
    const byte = bytes[index];
    if (byte === QUOTE) isInText = !isInText;
    else if (isInText) index += Number(byte === BACKSLASH);
    else if (byte === COMMA || byte === BRACKET || byte === BRACE) count++;
  }
  return count > MAX_JSON_VALUES;
}

export function isTooDeep(value: unknown, depth = 0): boolean {
  if (typeof value !== "object" || value === null) return false;
  return depth >= MAX_JSON_DEPTH || Object.values(value).some((inner) => isTooDeep(inner, depth + 1));
}

export function sha256(content: string | Uint8Array): string {
  return hash("sha256", content, "hex");
}
