// Computes a closing's seal again from its pack: unzip cierre_2026-03-31.zip -d marzo && node check-seal.mjs marzo
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";

const read = (name) => readFileSync(join(process.argv[2] ?? ".", name), "utf8");
const { previous_seal, seal } = JSON.parse(read("seal.json"));

// No sealed field is ever quoted, so quoted texts can go before the file is cut into rows.
const rows = read("journals.csv")
  .replace(/"[^"]*"/g, "")
  .trim()
  .split("\r\n")
  .slice(1);
const postings = rows.map((row) => {
  const fields = row.split(",");
  const [number, , account, , , debit, credit, currency] = fields;
  const amount = BigInt((debit || `-${credit}`).replace(".", ""));
  return { number, line: `${number} ${fields.at(-1)} ${account} ${amount} ${currency}\n` };
});

const hash = createHash("sha256").update(`${previous_seal ?? ""}\n`);
for (const { line } of postings.sort((a, b) => a.number - b.number)) hash.update(line);
const found = hash.digest("hex");
console.log(`${found} ${found === seal ? "is" : "IS NOT"} the pack's seal`);
process.exitCode = Number(found !== seal);
