import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { describe, expect, it } from "vitest";
import { afterFile } from "../support/cleanups.ts";
import { SECRETS } from "../support/client.ts";
import { capture, manual } from "../support/events.ts";
import { embeddedStorage, lacksProgram, launch, newStorage, tempDir, tempFile } from "../support/launch.ts";
import { cli, MAIN, Server } from "../support/process.ts";

describe("a first try, with only a .env", async () => {
  const cwd = tempDir();
  const unset = Object.fromEntries(Object.keys(SECRETS).map((name) => [name, undefined]));
  writeFileSync(join(cwd, ".env"), `\ufeffASIENTO_DATA_DIR=${embeddedStorage().ASIENTO_DATA_DIR}\r\n`);
  const server = await new Server(unset, { cwd }).start();
  afterFile(() => server.kill());
  const run = (...args) => cli(args, { ASIENTO_URL: server.url }, cwd);

  it("says what to try next, and prints no secret", () => {
    expect(server.output).toMatch(/npx asiento send .*pse-credited\.json/);
    expect(server.output).not.toMatch(/whsec_|asiento_[0-9a-f]/);
  });

  it("sends a file with the generated secrets, and shows the books", async () => {
    const [pse, card] = ["pse-credited", "payment-captured"].map((name) => resolve(`examples/events/${name}.json`));
    const answers = [await run("send", pse), await run("send", pse), await run("send", card)];
    expect(answers.map(({ stdout }) => stdout.split(" ")[0])).toEqual(["accepted", "duplicate", "accepted"]);
    expect((await run("events", "--source", "mono")).stdout).toMatch(
      /collection_intent_credited +cint_example1042 +applied +2/,
    );
    expect((await run("balances")).stdout).toMatch(/assets:mono:acc_example +10,000\.00 COP/);
    expect(JSON.parse((await run("balances", "--json", "--account", "expenses")).stdout).data).toMatchObject([
      { balance: "145000" },
    ]);
    expect((await run("replay", "--source", "mono", "--dry-run")).stdout).toBe("Events that would be replayed: 1\n");
  });

  it("keeps a sender's text from driving the terminal", async () => {
    await run("send", tempFile("event.json", { ...capture("pay_1", 1).body, type: "\u001b[2Jwiped" }));
    expect((await run("events")).stdout).toMatch(/ \[2Jwiped/);
  });

  it.each([
    [["replay"], /Give a filter, or --all/],
    [["events", "--status", "lost"], /400 Bad Request: status/],
    [["send", "nowhere.json"], /nowhere.json cannot be read/],
    [["send", tempFile("notes.json", "hello")], /does not hold one JSON object/],
  ])("fails honestly: %s", async (args, message) => {
    expect(await run(...args)).toMatchObject({ code: 1, stdout: "", stderr: expect.stringMatching(message) });
  });

  it("says so when no server answers", async () => {
    expect(await server.kill("SIGTERM")).toBe(0);
    expect(await run("balances")).toMatchObject({ code: 1, stderr: expect.stringMatching(/No Asiento answers/) });
  });
});

it("shows the help of the very command that is named", async () => {
  const [known, unknown] = [await cli(["help", "tokens", "create"]), await cli(["help", "tokens", "make"])];
  expect([known.code, known.stdout]).toEqual([0, expect.stringMatching(/^Usage: asiento tokens create /)]);
  expect([unknown.code, unknown.stderr]).toEqual([1, expect.stringMatching(/unknown command 'make'/)]);
});

it("migrates and exits", async () => {
  expect(await cli(["migrate"], await newStorage())).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/up to date/),
  });
});

it("reads a .env with a line of spaces and an indented comment, and says which database it opened", async () => {
  const [cwd, { ASIENTO_DATA_DIR }] = [tempDir(), embeddedStorage()];
  writeFileSync(join(cwd, ".env"), `   \n  # the books\nASIENTO_DATA_DIR=${ASIENTO_DATA_DIR}\n`);
  expect((await cli(["migrate"], {}, cwd)).stdout).toContain(`the embedded database in ${ASIENTO_DATA_DIR};`);
});

it("sends a key as curl does", async () => {
  const [app, key, journal] = [await launch(), "nómina–marzo", manual("expenses:x", "assets:x", 5)];
  const sent = await cli(["journals", "post", tempFile("journal.json", journal), "--key", key], {
    ...SECRETS,
    ASIENTO_URL: app.url,
  });
  await app.post("/v1/journals", journal, Buffer.from(key).toString("latin1"));
  expect([sent.code, await app.net("expenses:x")]).toEqual([0, 5n]);
});

it.skipIf(lacksProgram("script")).for([
  ["production", "n", 0],
  ["production", "y", 1],
  ["development", "n", 1],
])("at a terminal, sending to a server in %s and typing %s stores %i events", async ([NODE_ENV, typed, count]) => {
  const app = await launch({ NODE_ENV });
  const command = `'${process.execPath}' '${MAIN}' send examples/events/pse-credited.json`;
  const env = { PATH: process.env.PATH, ...SECRETS, ASIENTO_URL: app.url };
  await new Promise((resolve) => {
    const terminal = execFile("script", ["-qc", command, "/dev/null"], { env }, resolve);
    terminal.stdout.on("data", (text) => text.includes("[y/N]") && terminal.stdin.write(`${typed}\n`));
  });
  expect(await app.list("/v1/events")).toHaveLength(count);
});

it.skipIf(lacksProgram("script"))(
  "at a terminal, asks before it posts a journal in the future or to a new account",
  async () => {
    const app = await launch();
    const command = `'${process.execPath}' '${MAIN}' journals post --debit expenses:x --credit assets:y --amount 5 --effective-at 2062-01-01 --description x`;
    const shown = await new Promise((resolve) => {
      const terminal = execFile(
        "script",
        ["-qc", command, "/dev/null"],
        { env: { PATH: process.env.PATH, ...SECRETS, ASIENTO_URL: app.url } },
        (_, stdout) => resolve(stdout),
      );
      terminal.stdout.on("data", (text) => text.includes("[y/N]") && terminal.stdin.write("n\n"));
    });
    expect([shown, await app.list("/v1/journals")]).toEqual([
      expect.stringMatching(/2062-01-01 is in the future.*no account expenses:x/s),
      [],
    ]);
  },
);

it("runs the demo to its end", async () => {
  const { code, stdout } = await cli(["demo"]);
  expect(code).toBe(0);
  expect(stdout).toMatch(/refund comes before its capture +accepted +waiting, then applied/);
  expect(stdout).toMatch(/assets:payments:main +67,100\.00 COP/);
});
