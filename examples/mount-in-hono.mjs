// Asiento inside an app of your own. Needs: npm install asiento hono @hono/node-server
import { serve } from "@hono/node-server";
import { startAsiento } from "asiento";
import { Hono } from "hono";

const asiento = await startAsiento();

const app = new Hono();
app.get("/", (c) => c.text("My shop"));
app.route("/asiento", asiento.app);

const server = serve({ fetch: app.fetch, hostname: "127.0.0.1", port: Number(process.env.PORT ?? 3000) });

for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => server.close(() => asiento.stop()));
