import { describe, expect, it } from "vitest";
import { GATEWAYS } from "../support/charging.ts";
import { afterFile } from "../support/cleanups.ts";
import { newGateways } from "../support/gateways.ts";
import { cli } from "../support/process.ts";

const gateways = newGateways();
const env = await gateways.start();
afterFile(gateways.stop);

const PAYMENTS = {
  stripe: () => gateways.stripe.charge(1_000_000),
  wompi: () => gateways.wompi.attempt(1_000_000, "order-1"),
  mercadopago: () => gateways.mercadopago.pay(1_000_000),
};

async function check(source, ...args) {
  const { code, stdout, stderr } = await cli(["check", "--source", source, "--json", ...args], env);
  return {
    code,
    stderr,
    results: JSON.parse(stdout || "[]")
      .map(({ result }) => result[0])
      .join(""),
  };
}

// Each finding by its first letter: confirmed, untested, wrong or failed.
describe.for(GATEWAYS)("the check of %s", (source) => {
  it("only reads, and then with --write tries a checkout and a refund", async () => {
    const { id } = PAYMENTS[source]();
    expect([await check(source), gateways[source].writes]).toMatchObject([{ code: 0, results: "ccuu" }, []]);
    const results = source === "wompi" ? "ccuccc" : "ccccccccc";
    expect(await check(source, "--write", "--refund", `${id}`)).toMatchObject({ code: 0, results });
  });
});

it("finds that a gateway has made a second checkout for one key", async () => {
  gateways.mercadopago.faults.push(undefined, undefined, undefined, { status: 404 });
  expect(await check("mercadopago", "--write")).toMatchObject({ code: 1, results: "cccwccu" });
});

it("refuses a flag that is another provider's", async () => {
  expect((await check("stripe", "--write", "--account", "acc_1")).stderr).toMatch(/are for Mono/);
});
