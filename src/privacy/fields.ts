// What a field holds, by its name. The same names serve for providers' bodies and for Asiento's own columns.

const ROLE = "payee|payer|creditor|debtor|buyer|customer|cardholder|holder|beneficiary|recipient|owner|counterparty";

/** The first pattern that fits gives the kind. */
const KINDS = {
  /** A person's document. It may also be an object with a `number`. */
  document:
    /(^|_)(document(_number|_id)?|documento|identification(_number)?|(legal|tax|national)_ids?|cedula|nit|dni_number|pse_reference3)$/,
  /** With the document, what supports an entry in the books. */
  identity: new RegExp(`(^|_)((full|first|last|${ROLE})_name|(document|legal_id)_type|lastname|doctype|cc_holder)$`),
  /** Reaches one person only, and so finds them in other places too. */
  contact:
    /(^|_)(e_?mail(_address|_buyer)?|movil|(tele|cell_?|mobile_?)?phone(_number)?|mobile|bank_account|account_number)$/,
  /** All that is within it is about a person. */
  person: new RegExp(
    `^((expected_)?(${ROLE})s?(_account|_data|_details|_info)?|target|query|destination|(billing|shipping)(_details|_data|_address)?|card)$`,
  ),
  /** Says something of a person, and does not tell who. */
  detail:
    /(^|_)(address|ip|user_agent|device|device_id|fingerprint|birth_?date|date_of_birth|nickname(_buyer)?|key_value|quote|cardnumber|cc_number|pse_reference[12]|(billing|shipping|customer)_(city|country))$/,
  /** What the books and their keys rest on. Never erased. */
  key: /^(ids?|key|subject|changes|account|amount|currency|type|state|status|timestamp|id_in_origin)$|reference|_(ids?|key|at)$/,
  /** Typed by someone, and so may say anything. `body` is one that is not JSON. */
  text: /(^|_)(description|note|notes|detail|comment|concept|memo|body|extra\d+)$/,
  /** A code, or where it has spaces a sentence that may quote a provider. */
  reason: /(^|_)(message|reason|error|result)$/,
};

export type FieldKind = keyof typeof KINDS | "other";

export function kindOf(name: string): FieldKind {
  const plain = name.replace(/(?<=[a-z])(?=[A-Z])|[ -]/g, "_").toLowerCase();
  return (Object.entries(KINDS).find(([, pattern]) => pattern.test(plain))?.[0] as FieldKind) ?? "other";
}

export const isName = (name: string): boolean => /name$/i.test(name);
