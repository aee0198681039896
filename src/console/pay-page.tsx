// The one page that a buyer sees: for a checkout whose provider gives no address of its own. It needs no token, since
// the checkout's id cannot be guessed and the page shows only what the buyer must know.

import { and, eq, inArray, isNotNull } from "drizzle-orm";
import { Hono } from "hono";
import { raw } from "hono/html";
import { languageDetector } from "hono/language";
import { secureHeaders } from "hono/secure-headers";
import { commands } from "../commands/schema.ts";
import type { Merchant } from "../merchants/merchant.ts";
import type { Services } from "../merchants/services.ts";
import type { HostedPage } from "../providers/api.ts";
import { isCommandId } from "../providers/command-ids.ts";
import { kindOf } from "../providers/registry.ts";
import type { Locale } from "../wording/locale.ts";
import { localeOf } from "../wording/locale.ts";
import { Field } from "./forms.tsx";

function Way({ v, page, webhook_url }: { v: Locale; page: HostedPage; webhook_url: string }) {
  if ("key" in page)
    return (
      <>
        <p>
          {v.t(
            "In your bank's app, send that amount by Bre-B to this key:",
            "En la app de su banco, envíe ese valor por Bre-B a esta llave:",
          )}
        </p>
        <p class="summary id">{page.key}</p>
      </>
    );
  return (
    <form class="stack" method="post" action={page.action}>
      <Field
        label={v.t("Your e-mail, for the receipt", "Su correo, para el comprobante")}
        name={page.email_field}
        type="email"
        from={{}}
        required
      />
      {Object.entries({ ...page.fields, [page.webhook_field]: webhook_url }).map(([name, value]) => (
        <input type="hidden" name={name} value={value} />
      ))}
      <button type="submit" class="primary">
        {v.t("Go on to pay", "Continuar con el pago")}
      </button>
    </form>
  );
}

export function createPayPage({ db, clock }: Services, merchants: readonly Merchant[]): Hono {
  const app = new Hono();
  app.use(
    secureHeaders({
      contentSecurityPolicy: {
        defaultSrc: ["'none'"],
        styleSrc: ["'self'"],
        frameAncestors: ["'none'"],
        baseUri: ["'none'"],
      },
      strictTransportSecurity: false,
    }),
    languageDetector({ supportedLanguages: ["es", "en"], fallbackLanguage: "es", caches: false }),
  );
  app.get("/:id", async (c) => {
    const id = c.req.param("id");
    const isThis = and(
      inArray(
        commands.merchant,
        merchants.map((each) => each.id),
      ),
      eq(commands.id, id),
      isNotNull(commands.page_url),
    );
    const [checkout] = isCommandId(id) ? await db.select().from(commands).where(isThis) : [];
    const v = localeOf(
      c.get("language") === "en" ? "en" : "es",
      merchants.find((each) => each.id === checkout?.merchant)?.time_zone ?? "UTC",
    );
    const isLive =
      checkout?.link_state === "live" &&
      checkout.state === "accepted" &&
      Date.parse(checkout.expires_at ?? "") > clock();
    const page = isLive ? kindOf(checkout).link?.page?.(JSON.parse(checkout.answer ?? "{}")) : undefined;
    const title = checkout ? `${v.t("Order", "Pedido")} ${checkout.reference}` : v.t("Payment", "Pago");
    const closed =
      checkout?.state === "settled"
        ? v.t("It is paid. Thank you.", "Ya está pagado. Gracias.")
        : v.t(
            "This link can no longer be used. Ask the shop for another.",
            "Este enlace ya no se puede usar. Pida otro al comercio.",
          );
    c.header("cache-control", "no-store");
    return c.html(
      <>
        {raw("<!doctype html>")}
        <html lang={v.language}>
          <head>
            <meta charset="utf-8" />
            <meta name="viewport" content="width=device-width, initial-scale=1" />
            <title>{title}</title>
            <link rel="stylesheet" href="../console/assets/console.css" />
          </head>
          <body>
            <main class="bare">
              <h1>{title}</h1>
              <div class="card stack">
                {checkout && page ? (
                  <>
                    <p class="summary">{v.money(checkout.amount, checkout.currency)}</p>
                    <Way
                      v={v}
                      page={page}
                      webhook_url={`${new URL(`../webhooks/${checkout.source}`, checkout.page_url ?? "")}`}
                    />
                    <p class="quiet">{`${v.t("Until", "Hasta el")} ${v.minute(checkout.expires_at ?? "")}`}</p>
                  </>
                ) : (
                  <p>{closed}</p>
                )}
              </div>
            </main>
          </body>
        </html>
      </>,
      checkout ? 200 : 404,
    );
  });
  return app;
}
