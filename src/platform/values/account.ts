import { z } from "zod";
import { say } from "../messages.ts";
import { coded } from "./message.ts";

const ROOTS = ["assets", "liabilities", "equity", "income", "expenses"];
const NAME = new RegExp(`^(${ROOTS.join("|")})(:[\\p{L}\\p{N}_.%-]+)*$`, "u");

/** No space, semicolon or bracket, so that a name is safe in any export. */
export const accountInput = z
  .string()
  .max(1000)
  .refine((name) => NAME.test(name), coded(say.account_name_invalid({ roots: ROOTS.join(", ") })))
  // Looser, since few other programs' patterns know \p{L}.
  .meta({ pattern: `^(${ROOTS.join("|")})(:[^\\s:;]+)*$` });
