import { expect, it } from "vitest";
import { documentInput, Person } from "../../src/privacy/person.ts";
import { learnFromRow, scrub } from "../../src/privacy/scrub.ts";

const ANA = { name: "Ana Núñez Ruiz", document_type: "CC", document_number: "7.700.112.233", email: "ana@example.com" };
const GONE = { name: null, document_type: null, document_number: null, email: null };
const NAMESAKE = { name: "Ana Núñez Ruiz", document_number: "1000000009" };

function scrubbed(body, { keep_identity = false, everyone = false } = {}) {
  const person = new Person("7700112233");
  const account = { number: "0012345678", bank: { name: "Banco de Ejemplo" } };
  learnFromRow(
    { body: JSON.stringify({ payer: { ...ANA, phone: "+57 300 555 0101", bank_account: account } }) },
    person,
  );
  const { row } = scrub({ body: JSON.stringify(body) }, { person: everyone ? null : person, keep_identity });
  return JSON.parse(row.body);
}

it.each([
  [
    "a payer, with what they typed",
    { payer: ANA, note: "hola", state: "paid" },
    { payer: GONE, note: "[erased]", state: "paid" },
  ],
  [
    "one of a list's people",
    [
      { payee: ANA, note: "a" },
      { payee: NAMESAKE, note: "b" },
    ],
    [
      { payee: GONE, note: "[erased]" },
      { payee: NAMESAKE, note: "b" },
    ],
  ],
  ["one of two parties", { debtor: NAMESAKE, creditor: ANA }, { debtor: NAMESAKE, creditor: GONE }],
  [
    "a document that is a number",
    { payer: { document_number: 7700112233, name: "A" } },
    { payer: { document_number: null, name: null } },
  ],
  [
    "a document within an object",
    { payer: { identification: { number: "7700112233" }, first_name: "A" } },
    { payer: { identification: { number: null }, first_name: null } },
  ],
  [
    "flat fields in camel case",
    { payerDocument: "7700112233", payerName: "A", ipAddress: "10.0.0.1" },
    { payerDocument: null, payerName: null, ipAddress: "[erased]" },
  ],
  [
    "a list of tax ids",
    { customer_details: { name: "A", tax_ids: [{ type: "co_nit", value: "7700112233" }] } },
    { customer_details: { name: null, tax_ids: [{ type: null, value: null }] } },
  ],
  [
    "an address beside their e-mail, with no document",
    { receipt_email: ANA.email, shipping: { address: { line1: "Calle 1" } } },
    { receipt_email: null, shipping: { address: { line1: null } } },
  ],
  ["JSON within a text", { metadata: JSON.stringify({ buyer: ANA }) }, { metadata: JSON.stringify({ buyer: GONE }) }],
  ["a name as a bank writes it", { line: "PAGO DE NUNEZ RUIZ ANA" }, { line: "[erased]" }],
  ["a padded document in a text", { line: "ABONO CC007700112233" }, { line: "[erased]" }],
  [
    "a phone, an e-mail and an account",
    ["3005550101", "ANA@example.com", "cta 12345678"],
    ["[erased]", "[erased]", "[erased]"],
  ],
  ["a field named after them", { metadata: { 7700112233: "x", order: "1" } }, { metadata: { order: "1" } }],
])("takes out %s", (_name, body, expected) => {
  expect(scrubbed(body)).toEqual(expected);
});

it.each([
  ["a namesake with another document", { payer: NAMESAKE }],
  ["ids, references and amounts", { id: "7700112233", external_id: "cc-7700112233", amount: { amount: 7700112233 } }],
  ["a longer number", { line: "177001122334" }],
  ["the person's bank, and half of their name", { line: "Banco de Ejemplo paga a Ana Ruiz" }],
  ["a longer e-mail", { email: "mariana@example.com" }],
])("leaves %s", (_name, body) => {
  expect(scrubbed(body)).toEqual(body);
});

it("keeps the name and the document alone, when asked to", () => {
  const body = { payer: ANA, note: "hola" };
  const expected = { payer: { ...ANA, email: null }, note: "[erased]" };
  expect(scrubbed(body, { keep_identity: true })).toEqual(expected);
  expect(scrubbed(body, { keep_identity: true, everyone: true })).toEqual(expected);
});

it("keeps long numbers exact, and finds a person behind a repeated key", () => {
  const erasure = { person: new Person("7700112233"), keep_identity: false };
  const body = `{"amount":123456789012345678901,"payer":${JSON.stringify(ANA)},"payer":null}`;
  expect(scrub({ body }, erasure).row.body).toBe('{"amount":123456789012345678901,"payer":null}');
});

it.each([
  ["900.123.456-7", "9001234567"],
  ["900 123 456-7", "900123456"],
  ["NIT 900123456", "900.123.456-7"],
  ["ab123456", "AB 123456"],
])("knows the document %s as %s", (asked, stored) => {
  expect(new Person(documentInput.parse(asked)).hasDocumentIn(stored)).toBe(true);
});

it.each(["123", "0000001", "......", "Ana Ruiz"])("refuses %s as a document", (text) => {
  expect(documentInput.safeParse(text).success).toBe(false);
});
