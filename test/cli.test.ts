import { writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { describe, expect, it } from "vitest";
import { SECRETS } from "./support/client.ts";
import { capture } from "./support/events.ts";
import { afterFile, embeddedStorage, newStorage, tempDir, tempFile } from "./support/launch.ts";
import { cli, Server } from "./support/process.ts";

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

it("migrates and exits", async () => {
  expect(await cli(["migrate"], await newStorage())).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/up to date/),
  });
});

it("runs the demo to its end", async () => {
  const { code, stdout } = await cli(["demo"]);
  expect(code).toBe(0);
  expect(stdout).toMatch(/refund comes before its capture +accepted +waiting, then applied/);
  expect(stdout).toMatch(/assets:payments:main +67,100\.00 COP/);
});
