import { readFileSync } from "node:fs";
import { type Context, Hono } from "hono";
import { csrf } from "hono/csrf";
import { languageDetector } from "hono/language";
import { secureHeaders } from "hono/secure-headers";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import type { CheckToken } from "../api/access.ts";
import { type BodyReader, bodyOf } from "../api/body.ts";
import { loggedRequest, requestId, toRefusal } from "../api/errors.ts";
import { baseUrlOf } from "../api/route.ts";
import type { Config } from "../config/config.ts";
import { type AnswerOf, OPERATIONS } from "../config/operations.ts";
import { loadChart } from "../ledger/accounts/labels.ts";
import { type Asker, authorize, invoke, mayInvoke } from "../merchants/operation.ts";
import { visibleTo } from "../merchants/personal-data.ts";
import type { Services } from "../merchants/services.ts";
import { hasScope, requireScope } from "../merchants/tokens/token.ts";
import { canonicalJson, sha256 } from "../platform/values/json.ts";
import { checked, Refusal } from "../platform/values/refusal.ts";
import { idInput } from "../platform/values/text.ts";
import { MAX_FILE_BYTES } from "../sheets/read/isolated.ts";
import { filled, pageContext } from "./context.ts";
import { carry, fileOf } from "./files.ts";
import { placeProblems, problemsByField } from "./forms.tsx";
import { Bare, Problem, Shell, SignIn } from "./layout.tsx";
import { say } from "./messages.ts";
import type { Action, Fields, Page, PageRequest } from "./page-request.ts";
import { PAGES } from "./pages.ts";
import { type OpenApi, Reference } from "./reference.tsx";
import { signedIn, signIn, signOut } from "./session.ts";
import { putAccountIds } from "./typed-accounts.ts";

const ASSETS = { "console.css": "text/css", "icon.svg": "image/svg+xml" };
/** Room for the largest file in base64. */
const MAX_FORM_BYTES = 1.5 * MAX_FILE_BYTES;
const NONE = ["'none'"];
const SELF = ["'self'"];

export function createConsole(options: {
  public_url: Config["public_url"];

  checkToken: CheckToken;
  services: Services;

  bodies: BodyReader;

  openApi(): object;
}): Hono {
  const { public_url, checkToken, services, bodies } = options;
  const { db, tokens, log } = services;
  const contextOf = (c: Context, timeZone?: string) => pageContext(c, public_url?.path, timeZone);
  const app = new Hono();

  async function readForm(c: Context, limit?: number): Promise<{ form: Fields; file: Uint8Array }> {
    const body = new Response(await bodies.read(bodyOf(c), limit), {
      headers: { "content-type": c.req.header("content-type") ?? "" },
    });
    const data = await body
      .formData()
      .catch(() => Promise.reject(new Refusal(400, "bad_request", say.form_unreadable())));
    const file = data.get("file");
    return { form: filled(data), file: new Uint8Array(file instanceof Blob ? await file.arrayBuffer() : []) };
  }

  function asking(c: Context, given: Omit<Asker, "request_id" | "base_url">): PageRequest["ask"] {
    const asker = { ...given, request_id: requestId(c), base_url: baseUrlOf(c, "/console") };
    return (id, input = {}) => invoke(OPERATIONS[id], services, asker, input) as Promise<AnswerOf<typeof id>>;
  }

  async function act(page: Page, v: PageRequest): Promise<Response | undefined> {
    const mayUpload = Object.values(page.actions ?? {}).some(({ uploadsTo }) => uploadsTo && v.may(uploadsTo));
    const { form, file: chosen } = await readForm(v.c, mayUpload ? MAX_FORM_BYTES : undefined);
    v.form = form;
    const action = Object.entries(page.actions ?? {}).find(([name]) => name === form.do)?.[1];
    if (!action) throw new Refusal(400, "bad_request", say.form_unreadable());
    const file = await fileOf(form, chosen);
    let next: Response | undefined;
    try {
      next = await perform(action, v, file);
      return next;
    } finally {
      if (!next && chosen.length) form.carried = await carry(file);
    }
  }

  async function perform(action: Action, v: PageRequest, file: Uint8Array): Promise<Response | undefined> {
    const { form } = v;
    if (action.needs) authorize(OPERATIONS[action.needs], v.token);
    await putAccountIds(v, form);
    const doubts = (await action.doubts?.(v)) ?? [];
    if (doubts.length) v.doubts = doubts;
    if (doubts.length && form.confirmed_doubts !== sha256(doubts.join())) return undefined;

    const content = canonicalJson([form, v.query, sha256(file)]);
    const reading = v.ask;
    v.ask = asking(v.c, { token: v.token, key: checked(idInput, form.key), content, prefer: "wait" });
    const result = await action.run(v, file).finally(() => Object.assign(v, { ask: reading }));
    if (typeof result === "string") return v.c.redirect(result, 303);
    delete v.doubts;
    if ("shown" in result) v.result = result.shown;
    else Object.assign(v, { outcome: result, form: result.resolved === result.results.length ? {} : form });
    return undefined;
  }

  async function serve(page: Page, c: Context): Promise<Response> {
    const token = await signedIn(c, db, tokens);
    const frame = contextOf(c, token?.merchant.time_zone);
    if (!token)
      return c.redirect(
        frame.href("/sign-in", { next: frame.href(frame.path, frame.query).slice(frame.href("").length) }),
        303,
      );
    const { merchant } = token;
    const v: PageRequest = {
      ...frame,
      db,
      now_ms: services.clock(),
      chart: await loadChart(db, merchant),
      problems: {},
      token,
      merchant,
      ask: asking(c, { token, reader: frame }),
      may: (id) => mayInvoke(OPERATIONS[id], token),
      form: {},
      visible: (view) => visibleTo(token, view),
      message: (message) => frame.message(visibleTo(token, message)),
    };
    let refusal: Refusal | undefined;
    const refused = (error: unknown) => {
      refusal ??= toRefusal(error, loggedRequest(c), log);
      return undefined;
    };
    const acted = c.req.method === "POST" ? await act(page, v).catch(refused) : undefined;
    if (refusal) v.refused = problemsByField(v, refusal);
    const shown =
      acted ??
      (await Promise.resolve()
        .then(() => requireScope(token, "read"))
        .then(() => putAccountIds(v, v.query))
        .then(() => page.show(v))
        .catch(refused));
    if (shown instanceof Response) return shown;
    const status = await v.ask("getStatus").catch(() => undefined);
    const heading = hasScope(token, "read") ? await Promise.resolve(page.filtered?.(v)).catch(refused) : undefined;
    const isAtFields = heading && refusal && !shown && placeProblems(v, refusal);
    const title = shown?.title ?? heading?.title ?? v.t("This cannot be shown", "No se puede mostrar");
    return c.html(
      <Shell
        v={v}
        title={title}
        tools={shown?.tools}
        section={page.section ?? page.path}
        status={status}
        problem={refusal && !isAtFields ? v.message(refusal.reason) : undefined}
      >
        {heading?.filters}
        {shown?.body}
      </Shell>,
      (refusal?.status ?? 200) as ContentfulStatusCode,
    );
  }

  app.use(
    secureHeaders({
      contentSecurityPolicy: {
        defaultSrc: NONE,
        styleSrc: SELF,
        imgSrc: SELF,
        formAction: SELF,
        frameAncestors: NONE,
        baseUri: NONE,
      },
      // With no referrer at all, browsers send no Origin either, and the check on forms needs it.
      referrerPolicy: "same-origin",
      // That is for whoever owns the domain to decide.
      strictTransportSecurity: false,
      xFrameOptions: "DENY",
    }),
  );
  for (const [name, type] of Object.entries(ASSETS)) {
    const content = readFileSync(new URL(`../../assets/${name}`, import.meta.url), "utf8");
    app.get(`/assets/${name}`, (c) => c.body(content, 200, { "content-type": type, "cache-control": "max-age=300" }));
  }
  app.use(
    languageDetector({
      supportedLanguages: ["es", "en"],
      fallbackLanguage: "es",
      lookupCookie: "asiento_language",
      cookieOptions: { secure: false, sameSite: "Lax" },
    }),
    csrf({ origin: (origin, c) => origin === public_url?.origin || origin === new URL(c.req.url).origin }),
    (c, next) => {
      c.header("cache-control", "no-store");
      return next();
    },
  );
  app.onError((error, c) => {
    const v = contextOf(c);
    const { status, reason } = toRefusal(error, loggedRequest(c), log);
    return c.html(
      <Bare v={v} title={v.t("This was refused", "Solicitud rechazada")}>
        <Problem text={v.message(reason)} />
      </Bare>,
      status,
    );
  });

  app.get("/api", (c) => c.html(<Reference v={contextOf(c)} document={options.openApi() as OpenApi} />));
  app.get("/sign-in", (c) => c.html(<SignIn v={contextOf(c)} />));
  app.post("/sign-in", async (c) => {
    const v = contextOf(c);
    const { form } = await readForm(c, 4096);
    const token = await checkToken(form.token?.trim(), { door: "console", request_id: requestId(c) });
    if (!token) return c.html(<SignIn v={v} problem={v.t("This token is not known.", "Este token no existe.")} />, 401);
    await signIn(c, db, token, v.href(""));
    return c.redirect(v.href("") + (/^\/[a-z][\w/-]*(\?[!-~]*)?$/.test(v.query.next ?? "") ? v.query.next : ""), 303);
  });
  app.post("/sign-out", async (c) => {
    await signOut(c, db, contextOf(c).href(""));
    return c.redirect(contextOf(c).href("/sign-in"), 303);
  });
  for (const page of PAGES) app.on(page.actions ? ["GET", "POST"] : ["GET"], page.path || "/", (c) => serve(page, c));
  app.get("*", (c) =>
    contextOf(c).path === "/"
      ? c.redirect(contextOf(c).href(""))
      : serve({ path: "*", show: () => Promise.reject(new Refusal(404, "not_found", say.page_not_found())) }, c),
  );
  return app;
}
