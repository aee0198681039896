import { execFile } from "node:child_process";
import { existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { describe, expect, it } from "vitest";
import { AlegraStandIn } from "../src/accounting/alegra/stand-in.ts";
import { afterFile } from "./support/cleanups.ts";
import { SECRETS } from "./support/client.ts";
import { LOCAL_SECRETS } from "./support/colombian.ts";
import { newGateways } from "./support/gateways.ts";
import { lacksProgram, launchWithMono, tempDir } from "./support/launch.ts";
import { startListener } from "./support/listener.ts";
import { quickSource } from "./support/mono.ts";
import { MAIN } from "./support/process.ts";

const PAGES = ["README.md", ...readdirSync("docs").flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : []))];
const read = (page) => readFileSync(page, "utf8");

/** A request is a block of `sh` that a block of `text` or `json` follows at once, as its answer. */
const requestsIn = (text) =>
  [...text.matchAll(/```sh\n([^`]+)```\n\n```(text|json)\n([^`]+)```/g)].map(([, script, format, answer]) => ({
    script,
    format,
    answer,
  }));

/** A person is slower than posting, so each command waits for it. */
const SHELL = `
exec 2>&1
set -e -o pipefail
posted() {
  until command curl -s $ASIENTO_URL/v1/status -H "Authorization: Bearer $ASIENTO_API_TOKEN" | grep '"events":{"pending":0' >/dev/null
  do sleep 0.05; done
}
npx() { posted; shift; node "${MAIN}" "$@"; }
curl() { posted; command curl "$@"; }
`;

/** Empty books under the example's config file, with stand-ins, where Mono and Mercado Pago each have one payment. */
async function newShell() {
  const gateways = newGateways();
  afterFile(gateways.stop);
  const chat = await startListener((_request, response) => response.end());
  const alegra = await new AlegraStandIn().start();
  afterFile(() => alegra.stop());
  const settings = { ...alegra.env, ...LOCAL_SECRETS, ...(await gateways.start()), ASIENTO_ALERT_URL: chat.url };
  const { merchants } = JSON.parse(read("examples/asiento.json"));
  Object.assign(merchants.default, quickSource().default);
  const { app, mono } = await launchWithMono({ ...settings, merchants });
  mono.add("bank_transfer", { id: "trn_example", state: "approved", amount: { amount: 5_000_000, currency: "COP" } });
  gateways.mercadopago.pay(7_500_000);

  const cwd = tempDir();
  symlinkSync(resolve("examples"), join(cwd, "examples"));
  const env = { PATH: process.env.PATH, ...SECRETS, ...settings, ...mono.env, ASIENTO_URL: app.url };
  return (script) =>
    new Promise((done) =>
      execFile("bash", ["-c", SHELL + script], { cwd, env }, (error, output) =>
        done({ output, code: error?.code ?? 0 }),
      ),
    );
}

/** The answers after which the manual says that a command exits 1: a refusal, an open checklist, a difference. */
const FAILS = /^4\d\d |is not ready|^Alegra has no|Differences: [1-9]/m;

const squeezed = (text) => text.replace(/ +/g, " ").replace(/^ | $/gm, "");

/** The answer's lines, whole and in order, among any others. `…` stands for what varies. */
function patternOf(answer) {
  const lines = squeezed(answer).split("\n").filter(Boolean);
  const patterns = lines.map((line) => line.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&").replaceAll("…", ".*"));
  return new RegExp(`^${patterns.join("$[^]+^")}$`, "m");
}

describe.for(PAGES)("%s", (page) => {
  it.skipIf(lacksProgram("curl"))("opens with a request, and each request gets the answer that is shown", async () => {
    expect(requestsIn(read(page).split("\n## ")[0])).not.toEqual([]);
    const run = await newShell();
    for (const { script, format, answer } of requestsIn(read(page))) {
      const { output, code } = await run(script);
      expect(code, `${script}\n${output}`).toBe(FAILS.test(answer) ? 1 : 0);
      if (format === "json") expect(JSON.parse(output), script).toMatchObject(JSON.parse(answer));
      else expect(squeezed(output), script).toMatch(patternOf(answer));
    }
  });
});

describe.for([...PAGES, "CHANGELOG.md"])("%s", (page) => {
  it("links to files and headings that exist", () => {
    const anchorsOf = (file) =>
      [...read(file).matchAll(/^#+ (.+)$/gm)].map(([, heading]) =>
        heading
          .toLowerCase()
          .replace(/[^\w -]/g, "")
          .replaceAll(" ", "-"),
      );
    const broken = [...read(page).matchAll(/\]\((?!https:)([^)#]*)#?([^)]*)\)/g)].filter(([, path, anchor]) => {
      const file = path ? join(dirname(page), path) : page;
      return !existsSync(file) || (anchor && !anchorsOf(file).includes(anchor));
    });
    expect(broken.map(([link]) => link)).toEqual([]);
  });
});
