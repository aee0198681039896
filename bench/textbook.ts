// The receiver to compare with: correct, durable and plain, with one transaction for each webhook.
import { createHash, createHmac, timingSafeEqual } from "node:crypto";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import postgres from "postgres";

const { DATABASE_URL, MONO_WEBHOOK_SECRET, PORT } = process.env;
const sql = postgres(DATABASE_URL, { max: 10 });

await sql`create table events (id text primary key, body bytea not null)`;
await sql`create table payments (id text primary key, state text not null)`;
await sql`create table journals (number bigint generated always as identity primary key, payment text unique not null)`;
await sql`create table postings (journal bigint references journals, account text, amount bigint, primary key (account, journal))`;
await sql`create table balances (account text primary key, total numeric not null)`;

function isSigned(header, body) {
  const { t, v1 } = Object.fromEntries(header.split(",").map((part) => part.split("=")));
  return timingSafeEqual(
    Buffer.from(v1, "hex"),
    createHmac("sha256", MONO_WEBHOOK_SECRET).update(`${t}.`).update(body).digest(),
  );
}

async function post(tx, body) {
  const { event } = JSON.parse(body);
  const { id, state, account_id, amount } = event.data;
  const hash = createHash("sha256").update(JSON.stringify(event)).digest("hex");
  const stored = await tx`insert into events values (${hash}, ${body}) on conflict do nothing`;
  if (!stored.count) return;
  const moved = await tx`insert into payments values (${id}, ${state})
    on conflict (id) do update set state = ${state} where payments.state <> ${state}`;
  if (!moved.count) return;
  const [{ number }] = await tx`insert into journals (payment) values (${id}) returning number`;
  const legs = [
    [`assets:mono:${account_id}`, amount.amount],
    ["income:sales", -amount.amount],
  ];
  await tx`insert into postings values ${sql(legs.map((leg) => [number, ...leg]))}`;
  // Last, so that the two rows that every payment wants are locked for the shortest time.
  await tx`insert into balances values ${sql(legs)} on conflict (account) do update set total = balances.total + excluded.total`;
}

createServer(async (request, response) => {
  const body = await buffer(request);
  if (request.method === "POST" && !isSigned(request.headers["mono-signature"], body)) response.statusCode = 401;
  else if (request.method === "POST") await sql.begin((tx) => post(tx, body));
  response.end();
}).listen(Number(PORT), "127.0.0.1");
