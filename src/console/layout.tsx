import { raw } from "hono/html";
import type { Child, FC, PropsWithChildren } from "hono/jsx";
import type { OperationId } from "../config/operations.ts";
import type { BulkView } from "../merchants/requests/bulk.ts";
import type { StatusView } from "../status/status.ts";
import type { PageContext, PageRequest } from "./page-request.ts";

const Brand: FC<{ v: PageContext }> = ({ v }) => (
  <a class="brand" href={v.href("")}>
    <img src={v.href("/assets/icon.svg")} alt="" width="22" height="22" />
    Asiento
  </a>
);

const LanguageSwitch: FC<{ v: PageContext }> = ({ v }) => (
  <a lang={v.t("es", "en")} href={v.href(v.path, { ...v.query, done: undefined, lang: v.t("es", "en") })}>
    {v.t("Español", "English")}
  </a>
);

export const Document: FC<PropsWithChildren<{ v: PageContext; title: string }>> = ({ v, title, children }) => (
  <>
    {raw("<!doctype html>")}
    <html lang={v.language}>
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>{`${title} · Asiento`}</title>
        <link rel="stylesheet" href={v.href("/assets/console.css")} />
        <link rel="icon" href={v.href("/assets/icon.svg")} />
      </head>
      <body>{children}</body>
    </html>
  </>
);

export const Problem: FC<{ text: string | undefined }> = ({ text }) =>
  text ? (
    <p class="notice bad" role="alert">
      {text}
    </p>
  ) : null;

/** For those who are not signed in. */
export const Bare: FC<PropsWithChildren<{ v: PageContext; title: string; isWide?: boolean }>> = ({
  v,
  title,
  isWide,
  children,
}) => (
  <Document v={v} title={title}>
    <div class={isWide ? "bare wide" : "bare"}>
      <header>
        <Brand v={v} />
        <LanguageSwitch v={v} />
      </header>
      <main>
        <h1>{title}</h1>
        {children}
      </main>
    </div>
  </Document>
);

export const SignIn: FC<{ v: PageContext; problem?: string }> = ({ v, problem }) => (
  <Bare v={v} title={v.t("Sign in", "Ingresar")}>
    <Problem text={problem} />
    <form class="card stack" method="post" action={v.href("/sign-in", { next: v.query.next })}>
      <div class="field">
        <label>
          <span>{v.t("API token", "Token de API")}</span>
          <input name="token" type="password" autocomplete="current-password" required />
        </label>
      </div>
      <button class="primary" type="submit">
        {v.t("Sign in", "Ingresar")}
      </button>
      <p class="quiet">
        {v.t(
          "Ask whoever runs Asiento. On a first try it is ASIENTO_API_TOKEN in .asiento/secrets.env.",
          "Pídalo a quien administra Asiento. En una primera prueba es ASIENTO_API_TOKEN, en .asiento/secrets.env.",
        )}
      </p>
    </form>
  </Bare>
);

/** What a decision on several rows did, and why each of the others was left. */
const Outcome: FC<{ v: PageRequest; of: BulkView }> = ({ v, of: { resolved, results } }) => (
  <div class={resolved === results.length ? "notice good" : "notice bad"} role="status">
    <p>{v.t(`Resolved: ${resolved} of ${results.length}.`, `Resueltas: ${resolved} de ${results.length}.`)}</p>
    {results.map(({ id, message }) => message && <p>{`${id}: ${v.message(message)}`}</p>)}
  </div>
);

function menuOf(
  { t, may }: PageRequest,
  status: StatusView | undefined,
): [group: string, [path: string, label: string, count?: number][]][] {
  const ifMay = (id: OperationId, path: string, label: string): [string, string][] => (may(id) ? [[path, label]] : []);
  return [
    [
      "",
      [
        ["", t("Overview", "Resumen")],
        ["/exceptions", t("Exceptions", "Excepciones"), status?.exceptions.open],
      ],
    ],
    [
      t("Books", "Libros"),
      [
        ["/balances", t("Balances", "Saldos")],
        ["/journals", t("Journals", "Asientos")],
        ["/expected", t("Orders", "Pedidos")],
        ["/parties", t("Parties", "Terceros"), status?.parties.awaiting_approval],

        ["/reconciliation", t("Reconciliation", "Conciliación")],
        ["/gateways", t("Gateways", "Pasarelas")],
      ],
    ],
    [
      t("Accounting", "Contabilidad"),
      [
        ["/accounts", t("Chart of accounts", "Plan de cuentas")],
        ["/trial-balance", t("Trial balance", "Balance de prueba")],
        ["/income-statement", t("Income statement", "Estado de resultados")],
        ["/balance-sheet", t("Balance sheet", "Situación financiera")],
        ...ifMay("getThirdParties", "/third-parties", t("By third party", "Por tercero")),
        ["/close", t("Closing", "Cierre")],
        ...ifMay("listVoucherRuns", "/vouchers", t("Siigo and Alegra", "Siigo y Alegra")),
      ],
    ],
    [
      t("Operations", "Operación"),
      [
        ["/health", t("Health", "Estado"), status?.stuck.length],
        ["/sources", t("Sources", "Fuentes")],
        ["/events", t("Events", "Eventos")],
        ["/commands", t("Commands", "Instrucciones"), status?.commands.unknown],
        ["/batches", t("Batches", "Lotes de pago"), status?.batches.awaiting_approval],
        ...ifMay("listTokens", "/tokens", "Tokens"),
        ...ifMay("erasePerson", "/personal-data", t("Personal data", "Datos personales")),
        ["/api", t("API reference", "API (en inglés)")],
      ],
    ],
  ];
}

interface ShellProps {
  v: PageRequest;
  title: string;
  section: string;
  status: StatusView | undefined;
  tools?: Child;
  problem: string | undefined;
}

export const Shell: FC<PropsWithChildren<ShellProps>> = ({ v, title, section, status, tools, problem, children }) => (
  <Document v={v} title={title}>
    <a class="skip" href="#main">
      {v.t("Skip to content", "Ir al contenido")}
    </a>
    <div class="shell">
      <header>
        <search>
          <form action={v.href("/search")}>
            <input
              type="search"
              name="q"
              value={v.query.q}
              required
              aria-label={v.t("Search", "Buscar")}
              placeholder={v.t("Id, reference, amount or name", "Id, referencia, valor o nombre")}
            />
          </form>
        </search>
        <a class="button to-menu" href="#menu">
          {v.t("Menu", "Menú")}
        </a>
        <span class="quiet who">
          {v.merchant.id} · {v.merchant.time_zone}
        </span>
        <LanguageSwitch v={v} />
        <form method="post" action={v.href("/sign-out")}>
          <button type="submit" class="link">
            {v.t("Sign out", "Salir")}
          </button>
        </form>
      </header>
      <nav id="menu" aria-label={v.t("Main", "Principal")}>
        <Brand v={v} />
        <div class="menu">
          {menuOf(v, status).map(([group, links]) => (
            <>
              {group && <p>{group}</p>}
              {links.map(([path, label, count]) => (
                <a href={v.href(path)} aria-current={path === section ? "page" : undefined}>
                  {label} {count ? <span class="count">{v.count(count)}</span> : null}
                </a>
              ))}
            </>
          ))}
        </div>
      </nav>
      <main id="main">
        <div class="title">
          <h1>{title}</h1>
          {tools}
        </div>
        <Problem text={problem} />
        {v.outcome && <Outcome v={v} of={v.outcome} />}
        {v.query.done && !problem && (
          <p class="notice good" role="status">
            {v.query.done === "started"
              ? v.t(
                  "It has started. Health counts it in the backlog until it ends.",
                  "Ya empezó. Estado lo cuenta como pendiente hasta que termine.",
                )
              : v.t("Done.", "Listo.")}
          </p>
        )}
        {children}
      </main>
    </div>
  </Document>
);
