import axe from "axe-core";
import { chromium } from "playwright-core";
import { findProgram } from "./cluster.ts";

export const startBrowser = () =>
  chromium.launch({
    executablePath: findProgram("chromium"),
    args: ["--disable-quic", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  });

export const PHONE = { locale: "es-CO", viewport: { width: 375, height: 700 } };

/** A signed-in page. `page.errors` collects what the browser complains of, such as a breach of the content policy. */
export async function signIn(browser, url, token, options = {}) {
  const page = await (
    await browser.newContext({ locale: "en-US", timezoneId: "Asia/Tokyo", baseURL: url, ...options })
  ).newPage();
  page.setDefaultTimeout(20_000);
  page.errors = [];
  page.on("console", (message) => /Content Security Policy/i.test(message.text()) && page.errors.push(message.text()));
  await page.goto(`${url}/console`);
  await page.locator("input[name=token]").fill(token);
  await Promise.all([page.waitForURL("**/console"), page.keyboard.press("Enter")]);
  return page;
}

/** What axe finds, and whether the page is wider than the screen. */
export async function faultsOf(page) {
  await page.evaluate(axe.source);
  return page.evaluate(async () => [
    ...(await window.axe.run({ preload: false })).violations.map(
      ({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 120)}`,
    ),
    ...(document.documentElement.scrollWidth > innerWidth ? ["wider than the screen"] : []),
    ...[...document.querySelectorAll(innerWidth < 640 ? ".scroll, .menu, td" : "none")]
      .filter((each) => each.scrollWidth > each.clientWidth + 1)
      .map((each) => `cut off: ${each.outerHTML.slice(0, 120)}`),
  ]);
}

export const textOf = async (page) => (await page.locator("main").innerText()).replace(/\s+/g, " ");

/** Presses a button or a link, and gives the text of the page that follows. */
export async function press(page, name, role = "button") {
  const control = page.getByRole(role, { name, exact: typeof name === "string" }).first();
  await control.waitFor();
  await Promise.all([page.waitForEvent("load"), control.click()]);
  return textOf(page);
}
