import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { tmpdir } from "node:os";
import { fileURLToPath } from "node:url";
import { Client, SECRETS } from "./client.ts";
import { freePort, until } from "./wait.ts";

export const MAIN = fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url));

// Each running server listens for this process's exit.
process.setMaxListeners(100);

/** Runs the built command to its end. */
export function cli(args, env = {}, cwd = tmpdir()) {
  return new Promise((resolve) => {
    const options = { cwd, env: { PATH: process.env.PATH, ...env }, maxBuffer: 2 ** 26 };
    execFile(process.execPath, [MAIN, ...args], options, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr }),
    );
  });
}

/** The built server in a process of its own. It keeps its port when it is started again. */
export class Server extends Client {
  output = "";

  constructor(env, { command = [process.execPath, MAIN, "serve"], cwd = tmpdir() } = {}) {
    super("");
    Object.assign(this, { env, command, cwd });
  }

  async spawn() {
    this.port ??= await freePort();
    this.url = `http://127.0.0.1:${this.port}`;
    const env = { PATH: process.env.PATH, PORT: String(this.port), ...SECRETS, ...this.env };
    const child = spawn(this.command[0], this.command.slice(1), { env, cwd: this.cwd });
    const reap = () => child.kill("SIGKILL");
    process.on("exit", reap);
    this.child = child;
    this.exited = once(child, "exit").finally(() => process.off("exit", reap));
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (text) => {
        this.output = `${this.output}${text}`.slice(-100_000);
      });
    }
  }

  isReady() {
    return fetch(`${this.url}/health/ready`).then(
      ({ ok }) => ok,
      () => false,
    );
  }

  async start() {
    await this.spawn();
    await until("readiness", () => {
      if (this.child.exitCode !== null) throw new Error(`the server exited: ${this.output}`);
      return this.isReady();
    });
    return this;
  }

  /** Resolves to the exit code. */
  async kill(signal = "SIGKILL") {
    this.child?.kill(signal);
    return (await this.exited)?.[0];
  }
}
