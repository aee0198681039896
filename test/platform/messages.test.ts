import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import { z } from "zod";
import { say } from "../../src/lifecycle/messages.ts";
import { fromStored, Message, moneyOf, readMessage, TEMPLATES, toStored } from "../../src/platform/values/message.ts";
import { describeIssue } from "../../src/platform/values/refusal.ts";
import { idInput } from "../../src/platform/values/text.ts";
import { localeOf } from "../../src/wording/locale.ts";
import "../../src/service.ts";

const inSpanish = localeOf("es", "UTC").message;
const waiting = say.refund_not_covered({
  id: "ref_1",
  amount: moneyOf(123_450n, "COP"),
  payment_id: "{id} 1,000.00 COP",
  left: moneyOf(0n, "COP"),
});

it("words a stored message in either language, with its amounts formatted and its ids untouched", () => {
  const stored = readMessage(toStored(waiting));
  expect(JSON.stringify(stored)).toBe(
    '"refund ref_1 is for 1,234.50 COP, and payment {id} 1,000.00 COP has 0.00 COP left to refund"',
  );
  expect(inSpanish(stored)).toBe(
    "El reembolso ref_1 es por 1.234,50 COP, y al pago {id} 1,000.00 COP le quedan 0,00 COP por reembolsar",
  );
  expect(fromStored(toStored({ all: [waiting] }))).toEqual({ all: [waiting] });
});

it("writes a day as its reader does, and leaves alone a name that looks like one and a day that is none", () => {
  const paid = { quote: "Ana", paid: moneyOf(100n, "COP"), batch: "2026-03-15" };
  const [real, unreal] = ["2026-03-31", "2026-02-30"].map((day) => new Message("payee_was_paid", { ...paid, day }));
  expect([`${real}`, localeOf("es", "America/Bogota").message(real), inSpanish(unreal)]).toEqual([
    "Ana was already paid 1.00 COP in the batch 2026-03-15, on 2026-03-31",
    "A Ana ya se le pagó 1,00 COP en el lote 2026-03-15, el 31 mar 2026",
    "A Ana ya se le pagó 1,00 COP en el lote 2026-03-15, el 2026-02-30",
  ]);
});

it.for([
  ["Mono answered 504", "Mono answered 504"],
  ['{"$code":"from_a_later_release","params":{"id":"x"}}', "from_a_later_release: x"],
])("still shows %s", ([stored, shown]) => expect(inSpanish(readMessage(stored))).toBe(shown));

it.for([
  [idInput, "", "note: must not be empty", "Nota: no debe estar vacío"],
  [z.enum(["a", "b"]), "c", 'note: Invalid option: expected one of "a"|"b"', "Nota: debe ser uno de a, b"],
  [z.int().max(5), 6, "note: Too big: expected number to be <=5", "Nota: pasa del máximo, 5"],
])("words a schema's complaint %#", ([schema, value, english, spanish]) => {
  const message = describeIssue(schema.safeParse(value).error.issues[0], ["note"]);
  expect([`${message}`, inSpanish(message)]).toEqual([english, spanish]);
});

it("has no message whose Spanish is its English", () => {
  const untranslated = [...TEMPLATES].filter(
    ([, { en, es }]) => en === es && /[a-z]/.test(en.replace(/\{[\w:]+\}/g, "")),
  );
  expect([TEMPLATES.size > 100, untranslated]).toEqual([true, []]);
});

it("loads every message in the server, those of the readers' own process too", () => {
  const loaded = new Set();
  function load(file) {
    if (loaded.has(file)) return;
    loaded.add(file);
    for (const [, path] of readFileSync(file, "utf8").matchAll(/(?:from|import) "(\.[^"]+)"/g))
      load(join(dirname(file), path));
  }
  load("dist/service.js");
  const all = readdirSync("dist", { recursive: true }).flatMap((name) =>
    name.endsWith("messages.js") ? join("dist", name) : [],
  );
  expect([all.length > 0, all.filter((file) => !loaded.has(file))]).toEqual([true, []]);
});
