import { expect } from "vitest";
import { Client } from "./client.ts";
import { manual, newId } from "./events.ts";
import { launchWithMono } from "./launch.ts";
import { quickSource } from "./mono.ts";

let made = 0;

export const bankAccount = (number) => ({ bank_code: "007", type: "savings_account", number });

/** A marketplace whose changes of parties need a second person. */
export async function marketplace() {
  const APPROVER_TOKEN = newId("token");
  const tokens = { approver: { secret_env: "APPROVER_TOKEN", scopes: ["read", "approve"] } };
  const merchants = { default: { ...quickSource().default, second_approver_over: { COP: "100000000" }, tokens } };
  const setup = await launchWithMono({ merchants, APPROVER_TOKEN });
  const { app } = setup;
  /** A seller under a prefix, so that a test's run pays its own sellers alone. */
  async function addSeller(prefix, owed, more = {}) {
    const number = String(1_100_000_000 + made++);
    const id = `s${number}`;
    const party = {
      id,
      name: `Seller ${made}`,
      document_type: "CC",
      document_number: number,
      account: `${prefix}:${id}`,
      destination: bankAccount(number),
      ...more,
    };
    const { status, json } = await app.post("/v1/parties", party);
    expect(status, json.message).toBe(201);
    if (owed) await app.post("/v1/journals", manual("assets:mono:acc_1", party.account, owed));
    return party;
  }
  return {
    ...setup,
    approver: new Client(app.url, APPROVER_TOKEN),
    addSeller,
    newPrefix: () => `liabilities:${newId("market")}`,
    run: (prefix, more = {}) =>
      app.post("/v1/payout-runs", { account_id: "acc_1", reference: newId("week"), prefix, ...more }),
  };
}
