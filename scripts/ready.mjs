// Installs and builds whatever is missing or out of date, so that each npm script works alone in a fresh clone.
import { execSync } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const run = (command) => execSync(command, { stdio: ["ignore", 2, 2] });

if (changedAt("package-lock.json") > changedAt("node_modules/.package-lock.json")) run("npm ci --include=dev");

const sources = readdirSync("src", { recursive: true }).map((file) => changedAt(join("src", file)));
if (Math.max(...sources) > changedAt("dist/cli/main.js")) run("npm run --silent build");
