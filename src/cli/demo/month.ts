import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { addDays, dayOf, startOf } from "../../platform/values/calendar.ts";
import { sha256 } from "../../platform/values/json.ts";
import { bankFileOf } from "./bank-file.ts";
import { ACCOUNT, type DemoEvent, monoEvent, paymentEvent, pesos } from "./events.ts";
import type { DemoSetup } from "./setup.ts";

const ZONE = "America/Bogota";
const CASH = `assets:mono:${ACCOUNT}`;
const DAYS = 30;

/** A number below `bound` that depends only on `seed`, so that every demo has the same month. */
const draw = (seed: string, bound: number): number => Number.parseInt(sha256(seed).slice(0, 8), 16) % bound;

function eventsOf(day: string, index: number): DemoEvent[] {
  const at = (hour: number) => new Date(Date.parse(startOf(day, ZONE)) + hour * 3_600_000).toISOString();
  const isWeekend = [0, 6].includes(new Date(day).getUTCDay());
  const sales = Array.from({ length: (isWeekend ? 3 : 7) + draw(`sales ${index}`, 6) }, (_, sale): DemoEvent[] => {
    const number = 500 + index * 15 + sale;
    const id = sha256(`${index} ${sale}`).slice(0, 12);
    const reference = `order-${number}`;
    const price = 1000 * (45 + draw(`price ${number}`, 850));
    const time = at(8 + sale);
    if (sale % 4 !== 3) {
      const payer = {
        name: `Example Payer ${number}`,
        document_type: "CC",
        document_number: String(1_000_000_000 + number),
      };
      const paid = monoEvent("collection_intent_credited", {
        id: `cint_${id}`,
        state: "account_credited",
        account_id: ACCOUNT,
        external_id: reference,
        amount: pesos(price),
        payer,
        updated_at: time,
      });
      return number % 9 ? [paid] : [paid, paid];
    }
    const card = { payment_id: `pay_${id}`, reference };
    const captured = paymentEvent(`evt_${id}`, "payment.captured", time, {
      ...card,
      amount: pesos(price),
      fee: pesos((price * 29) / 1000),
    });
    return number % 7
      ? [captured]
      : [
          captured,
          paymentEvent(`evt_${id}_r`, "payment.refunded", at(22), {
            ...card,
            refund_id: `ref_${id}`,
            amount: pesos(price / 2),
          }),
        ];
  });
  const invoice = {
    id: `trn_${sha256(`invoice ${index}`).slice(0, 12)}`,
    state: "approved",
    batch: { account_id: ACCOUNT },
    entity_id: `invoice-${200 + index}`,
    updated_at: at(15.5),
  };
  const amount = index % 14 === 11 ? 6_800_000 : 10_000 * (40 + draw(`invoice ${index}`, 260));
  return [
    ...sales.flat(),
    ...(isWeekend ? [] : [monoEvent("bank_transfer_approved", { ...invoice, amount: pesos(amount) })]),
  ];
}

const firstDay = (): string => addDays(dayOf(new Date(), ZONE), -DAYS);

export async function openBooks({ client }: DemoSetup): Promise<void> {
  const money = { amount: pesos(12_000_000).amount, currency: "COP" };
  const postings = [
    { account: CASH, direction: "debit", ...money },
    { account: "equity:opening", direction: "credit", ...money },
  ];
  await client.post("/v1/journals", {
    body: { description: "Saldo inicial", effective_at: addDays(firstDay(), -1), postings },
  });
}

/** The month before today. */
export async function playMonth({ send, settled }: DemoSetup): Promise<void> {
  const first = firstDay();
  for (let index = 0; index < DAYS; index++) await Promise.all(eventsOf(addDays(first, index), index).map(send));
  await settled();
}

/** Something for each person to mend: a waiting refund, an unknown command and a bad signature. */
export async function leaveLooseEnds({ client, mono, send, pay }: DemoSetup): Promise<void> {
  await send(
    paymentEvent("evt_old", "payment.refunded", new Date().toISOString(), {
      payment_id: "pay_87",
      refund_id: "ref_87",
      reference: "order-87",
      amount: pesos(64_000),
    }),
  );
  mono.faults.writes.push({ status: 504 }, { status: 401 });
  await pay("invoice-311", 1_840_000, "expenses:payouts");
  await fetch(`${client.url}/webhooks/mono`, {
    method: "POST",
    headers: { "mono-signature": "t=1,v1=00" },
    body: "{}",
  });
}

/** Uploads the bank's file for the month, and leaves it where it can be tried again. Gives its path. */
export async function uploadBankFile({ client, env }: DemoSetup): Promise<string> {
  const today = dayOf(new Date(), ZONE);
  const period = { account: CASH, from: addDays(today, -DAYS), to: today, limit: 1000 };
  const body = bankFileOf(await client.get("/v1/reports/statement", { query: period }), addDays(today, -1), ZONE);
  await client.post("/v1/statements", { body, query: { account: CASH } });
  const path = join(env.ASIENTO_DATA_DIR, "extracto.csv");
  await writeFile(path, body);
  return path;
}

/** The stand-in's live balance: the books', with a payment whose webhook is about to be lost. */
export async function loseWebhook({ client, mono }: DemoSetup): Promise<void> {
  const row = mono.add("collection_intent", {
    id: "cint_1044",
    account_id: ACCOUNT,
    external_id: "order-1044",
    amount: pesos(75_000),
  });
  await mono.move("collection_intent", row, "account_credited", { isLost: true });
  const { data } = await client.get("/v1/balances", { query: { account: CASH } });
  mono.balances.set(ACCOUNT, Number(data[0]?.balance) + pesos(75_000).amount);
}
