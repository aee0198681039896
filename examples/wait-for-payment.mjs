// Registers an order, follows the feed until it is paid, and prints the balances. Set ASIENTO_URL and ASIENTO_API_TOKEN.
import { createClient } from "asiento/client";

const [reference, amount] = process.argv.slice(2);
const asiento = createClient({ url: process.env.ASIENTO_URL, token: process.env.ASIENTO_API_TOKEN });

await asiento.post("/v1/expected-payments", { body: { reference, amount, currency: "COP" } });

const isPaid = ({ type, data }) =>
  type === "expected_payment.changed" && data.reference === reference && data.state === "paid";
for await (const { changes } of asiento.follow()) if (changes.some(isPaid)) break;

console.log(`${reference} is paid`);
for await (const { account, balance } of asiento.list("/v1/balances")) console.log(account, balance);
