import type { Message } from "../platform/values/message.ts";
import { nitInput } from "../platform/values/nit.ts";
import { describeIssue } from "../platform/values/refusal.ts";
import { folded } from "../platform/values/text.ts";
import type { Bank } from "../providers/api.ts";
import { say } from "./messages.ts";

// What can be told of a Colombian payee before Mono is asked. All of it is pure.

const EXPONENT = /^\d([.,]\d+)?E\+?\d+$/i;

const shortName = (name: string): string =>
  folded(name)
    .replace(/\b(banco|de|del|s ?a( s)?)\b/g, "")
    .replace(/(?<=\S) +colombia *$| /g, "");

/** Finds a bank by its code, from which a spreadsheet may have taken the zeros, or by its name. */
export function bankFinder(banks: readonly Bank[]): (text: string) => Bank | undefined {
  const found = new Map<string, Bank | undefined>();
  function find(text: string): Bank | undefined {
    const isLike = ({ code, name }: Bank) =>
      /^\d+$/.test(text) ? Number(code) === Number(text) : shortName(name) === shortName(text);
    const [like, other] = banks.filter(isLike);
    return banks.find(({ code, name }) => code === text || folded(name) === folded(text)) ?? (other ? undefined : like);
  }
  return (text) => (found.has(text) ? found : found.set(text, find(text))).get(text);
}

export function objectionToAccountNumber(number: string): Message | undefined {
  if (EXPONENT.test(number)) return say.number_shortened();
  return /^\d{4,20}$/.test(number) ? undefined : say.account_number_invalid();
}

/** An alias, an e-mail address, a phone, a merchant's code or a document. */
const KEY = /^(@[\p{L}\d._-]{2,}|[^\s@]+@[^\s@]+\.\p{L}{2,}|(\+|[A-Z]{1,3})?(?!0+$)\d{5,18}(-\d)?)$/iu;

export function objectionToKey(key: string): Message | undefined {
  if (EXPONENT.test(key)) return say.number_shortened();
  return KEY.test(key) ? undefined : say.key_invalid();
}

export function objectionToDocument(type: string | null, number: string): Message | undefined {
  if (EXPONENT.test(number)) return say.number_shortened();
  // A company's has nine digits, so a tenth is its check digit.
  const nit = number.replace(/^([89]\d{8})(\d)$/, "$1-$2");
  if (type === "NIT" && nit.includes("-")) {
    const issue = nitInput.safeParse(nit).error?.issues[0];
    return issue && describeIssue(issue);
  }
  return (type === "NIT" || type === "CC" ? /^\d{3,15}$/ : /^[\dA-Z-]{3,20}$/i).test(number)
    ? undefined
    : say.document_invalid();
}
