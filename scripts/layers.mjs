// Fails if a folder of src/ imports one that comes after it in this list, type imports included.
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";

/** `.` stands for the files directly in src/, which assemble the service. */
const LAYERS =
  `platform lifecycle sheets providers merchants exceptions inbox ledger commands orders payouts posting accounting
  reconcile feed timeline status privacy wording config api console . client cli`.split(/\s+/);

const folderOf = (file) => (file.includes(sep) ? file.split(sep)[0] : ".");

for (const file of readdirSync("src", { recursive: true }).filter((name) => /\.tsx?$/.test(name))) {
  const own = LAYERS.indexOf(folderOf(file));
  const targets = [...readFileSync(join("src", file), "utf8").matchAll(/(?:from |import\(?\s*)"(\.[^"]+\.tsx?)"/g)];
  const faults = targets.flatMap(([, path]) => {
    const folder = folderOf(join(dirname(file), path));
    return LAYERS.indexOf(folder) > own
      ? `src/${file} imports ${path}, and ${folder} comes after ${folderOf(file)}`
      : [];
  });
  if (own < 0) faults.push(`src/${file} is in a folder that scripts/layers.mjs does not list`);
  for (const fault of faults) console.error(fault);
  if (faults.length) process.exitCode = 1;
}
