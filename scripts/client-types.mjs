// Writes src/client/routes.ts from the OpenAPI document of a server that it starts. With --check it only compares.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { compile } from "json-schema-to-typescript";
import { startAsiento } from "../dist/index.js";

const TARGET = new URL("../src/client/routes.ts", import.meta.url);

async function readDocument() {
  const ASIENTO_DATA_DIR = mkdtempSync(join(tmpdir(), "asiento-types-"));
  const asiento = await startAsiento({ env: { ASIENTO_DATA_DIR, LOG_LEVEL: "silent" } });
  try {
    return await (await asiento.app.request("/openapi.json")).json();
  } finally {
    await asiento.stop();
    rmSync(ASIENTO_DATA_DIR, { recursive: true });
  }
}

const objectOf = (properties, required = Object.keys(properties)) => ({ type: "object", properties, required });

function inputOf({ parameters = [], requestBody }) {
  const places = ["path", "query"]
    .map((place) => [place, parameters.filter((each) => each.in === place)])
    .filter(([, own]) => own.length);
  const properties = Object.fromEntries(
    places.map(([place, own]) => [
      place,
      objectOf(
        Object.fromEntries(own.map(({ name, schema }) => [name, schema])),
        own.flatMap(({ name, required }) => (required ? name : [])),
      ),
    ]),
  );
  if (requestBody)
    properties.body = requestBody.content["application/json"]?.schema ?? {
      tsType: "Uint8Array | string",
      required: ["file"],
    };
  return objectOf(
    properties,
    Object.keys(properties).filter((name) => properties[name].required?.length || properties[name].allOf),
  );
}

function routesOf({ paths }, method) {
  const routes = Object.entries(paths).flatMap(([path, { [method]: operation }]) => {
    if (!operation || !path.startsWith("/v1/")) return [];
    const answer = Object.values(operation.responses)[0].content?.["application/json"].schema ?? { tsType: "Response" };
    return [[path, { description: operation.summary, ...objectOf({ input: inputOf(operation), answer }) }]];
  });
  return objectOf(Object.fromEntries(routes));
}

const document = await readDocument();
const schemas = Object.fromEntries(
  Object.entries(document.components.schemas).map(([name, schema]) => [
    name,
    { ...schema, title: name === "Error" ? "Refusal" : name },
  ]),
);
const root = {
  ...objectOf({ get: routesOf(document, "get"), post: routesOf(document, "post") }),
  components: { schemas },
};
const types = await compile(
  JSON.parse(JSON.stringify(root, (name, value) => (name === "default" ? undefined : value))),
  "Routes",
  {
    bannerComment: "// Generated from the OpenAPI document by `npm run client:types`.",
    additionalProperties: false,
    ignoreMinAndMaxItems: true,
  },
);

if (!process.argv.includes("--check")) writeFileSync(TARGET, types);
else if (readFileSync(TARGET, "utf8") !== types) {
  console.error("src/client/routes.ts is out of date. Run: npm run client:types");
  process.exitCode = 1;
}
