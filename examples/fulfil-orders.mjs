// Ships each order once, when all of it is paid, however often Asiento says so. Register each order as an expected
// payment, point ASIENTO_NOTIFY_URL here, and give both programs the same ASIENTO_NOTIFY_SECRET.

import { mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { readPush } from "asiento/client";

const { ASIENTO_NOTIFY_SECRET, SHIPMENTS_DIR = "shipments", PORT = "4000" } = process.env;

mkdirSync(SHIPMENTS_DIR, { recursive: true });

/** The shipment's file is both the effect and the guard. With a database, insert it under a unique order number. */
function ship(order) {
  try {
    writeFileSync(join(SHIPMENTS_DIR, `${encodeURIComponent(order.reference)}.json`), JSON.stringify(order), {
      flag: "wx",
      flush: true,
    });
    console.log(`shipped ${JSON.stringify(order.reference)}`);
  } catch (error) {
    if (error.code !== "EEXIST") throw error;
  }
}

createServer(async (request, response) => {
  try {
    const change = readPush(ASIENTO_NOTIFY_SECRET, await text(request), request.headers);
    if (!change) return void response.writeHead(401).end();
    const { type, data } = change;
    if (type === "expected_payment.changed" && ["paid", "overpaid"].includes(data.state)) ship(data);
    response.writeHead(204).end();
  } catch (error) {
    // Anything but a 2xx brings the notification again.
    console.error(error);
    response.writeHead(500).end();
  }
}).listen(Number(PORT), "127.0.0.1");
