import { expect, it } from "vitest";
import { loadConfig } from "../../src/config/load.ts";
import { prepareForm } from "../../src/providers/payu/commands.ts";
import { digestOf, SANDBOX_KEY } from "../../src/providers/payu/signature.ts";
import { webhooksOf } from "../../src/providers/registry.ts";
import { SECRETS } from "../support/client.ts";
import { LOCAL_SECRETS } from "../support/colombian.ts";

function isTaken(provider, secret, body, { header = undefined, ...source } = {}) {
  const request = { header: () => header, query: new URLSearchParams(), body: Buffer.from(body), now_ms: 0 };
  try {
    return Boolean(webhooksOf(provider).checkSignature(request, [secret], source));
  } catch ({ status }) {
    return status;
  }
}

it.for([
  ['{"id":"1"}', "6579c5ed222a3b0bed42cdd55db999fa86edab213ead9f14fede046dc3821192", "live", true],
  ['{"id":"ñ"}', "843ec9f7a32fc9f3ef339bf594bb9126b4151a9aa961829bf05bacf88136efb2", "live", true],
  ['{"id":"1"}', "d31eeee66956ca1fa118bac2d8b7aa4b5131d4d0d168ccd8492eed5cbff38637", "test", true],
  ['{"id":"1"}', "d31eeee66956ca1fa118bac2d8b7aa4b5131d4d0d168ccd8492eed5cbff38637", "live", 401],
])("Bold's %s with %s, in %s mode: %s", ([body, header, mode, expected]) =>
  expect(isTaken("bold", "example_secret", body, { header, mode })).toBe(expected),
);

// The first is PayU's own. Its manual prints the second for the state 6, which the third is.
it.for([
  ["TestPayU05&value=150.26&currency=USD&state_pol=4", "1d95778a651e11a0ab93c2169a519cd6", true],
  ["TestPayU04&value=150.00&currency=USD&state_pol=4", "b607a2c2fa100e0947b206d41864fb86", true],
  ["TestPayU04&value=150.00&currency=USD&state_pol=6", "df67936f918887b2aa31688a77a10fe1", true],
  [
    "ORD-1&value=59900&currency=COP&state_pol=4",
    "FD1D0CA35D0D658A02E83F79EC5C48613056878E04CFC1299DCC06B098C8E0C1",
    true,
  ],
  ["TestPayU04&value=150.00&currency=USD&state_pol=6", "b607a2c2fa100e0947b206d41864fb86", 401],
  ["TestPayU04&value=9.00&value=150.00&currency=USD&state_pol=4", "b607a2c2fa100e0947b206d41864fb86", 401],
])("PayU's %s with %s: %s", ([fields, sign, expected]) =>
  expect(isTaken("payu", SANDBOX_KEY, `merchant_id=508029&reference_sale=${fields}&sign=${sign}`)).toBe(expected),
);

it("signs PayU's form as its manual does", () => {
  const { sign } = prepareForm(
    { key_env: SANDBOX_KEY, merchant_id_env: "508029", account_id_env: "512321" },
    (text) => text,
  );
  expect(sign('{"referenceCode":"TestPayU","amount":"20000","currency":"COP"}').fields.signature).toBe(
    "af3899a22336b79db46006491d15813158826f944599bf3bf601e2327f898022",
  );
  expect(digestOf("sha1", [SANDBOX_KEY, "508029", "TestPayU", "20000", "COP"])).toBe(
    "fa890d3f94e12b5cdb62e8771453b99b78e7ccdc",
  );
});

it.for([
  ["59900", "8f4de4763076f233d0e7fe096099d8ee5628fd02df85765ef94b59890c8949ee", true],
  ["59900.00", "f7dab770ce9d9f9e8ecbd127efe280981e486f2a540ac2926f1b6e7454b371a9", true],
  ["59900.00", "8f4de4763076f233d0e7fe096099d8ee5628fd02df85765ef94b59890c8949ee", 401],
])("ePayco's %s with %s: %s", ([amount, signature, expected]) => {
  const body = `x_ref_payco=987654321&x_transaction_id=48771234567&x_amount=${amount}&x_currency_code=COP&x_signature=${signature}`;
  expect(isTaken("epayco", "example_p_key", body, { settings: { customer_id: "12345" } })).toBe(expected);
});

it("does not start live with PayU's public key", () => {
  const env = { ...SECRETS, PAYU_API_KEY: SANDBOX_KEY };
  expect(() => loadConfig(env)).toThrow(/PAYU_API_KEY is the key of PayU's sandbox/);
  expect(loadConfig({ ...env, ASIENTO_MODE: "test" }).merchants[0].sources.has("payu")).toBe(true);
});

it.for([
  ["bold", { BOLD_IDENTITY_KEY: "k" }, "https://integrations.api.bold.co/payments/webhook/notifications/1"],
  ["payu", { PAYU_API_LOGIN: "k" }, "https://api.payulatam.com/reports-api/4.0/service.cgi"],
  ["epayco", { EPAYCO_PUBLIC_KEY: "k", EPAYCO_PRIVATE_KEY: "k" }, "https://apify.epayco.co/login"],
])("with only its keys, %s would call its own host", async ([source, env, expected]) => {
  const asked = [];
  const call = async (url) => asked.push(url) && { status: 403 };
  const { api } = loadConfig({ ...SECRETS, ...LOCAL_SECRETS, ...env }).merchants[0].sources.get(source);
  const connection = api.connect({
    call,
    paceOf: () => ({ takeTurn() {}, heldUntil: () => 0 }),
    clock: Date.now,
    timeout_ms: 1000,
  });
  await expect(connection.fetch("1")).rejects.toThrow("403");
  expect(asked).toEqual([expected]);
});
