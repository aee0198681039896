import type { Command } from "commander";
import type { TokenView } from "../merchants/tokens/manage.ts";
import { SCOPES } from "../merchants/tokens/token.ts";
import { type Flags, listing, submit, withKey } from "./lists.ts";
import { type Columns, jsonOption, shortTime } from "./output.ts";

const COLUMNS: Columns<TokenView> = {
  Name: (row) => row.name,
  State: (row) => row.state,
  Scopes: (row) => row.scopes.join(", "),
  "Made by": (row) => row.created_by,
  Expires: (row) => shortTime(row.expires_at),
  "Last used": (row) => shortTime(row.last_used_at),
};

export function tokenCommands(program: Command): void {
  const tokens = program.command("tokens").description("make, list and revoke people's tokens");
  listing(tokens.command("list", { isDefault: true }), "/v1/tokens", COLUMNS, "There is no token.");
  tokens
    .command("create <name>")
    .requiredOption("--scopes <list>", `of ${SCOPES.join(", ")}, separated by commas`)
    .option("--expires-at <date or time>")
    .option("--no-personal-data", "it sees no names, documents or typed texts")
    .addOption(jsonOption())
    .action((name: string, flags: Flags) => {
      const body = {
        name,
        scopes: String(flags.scopes).split(/[,\s]+/),
        expires_at: flags.expiresAt,
        personal_data: flags.personalData ? undefined : false,
      };
      return submit(
        flags,
        "/v1/tokens",
        { body },
        ({ secret }) => `The token ${name} is shown only this once:\n${secret}`,
      );
    });
  withKey(tokens.command("revoke <name>")).action((name: string, flags: Flags) =>
    submit(flags, "/v1/tokens/{name}/revocation", { path: { name } }, () => `The token ${name} is revoked.`),
  );
}
